//! The arguments of the Service that a workload asks for.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::WorkloadArguments;
use super::container::{distinct_ports, take_ports};
use crate::error::Locate;
use crate::json::{Fields, Object, Shaped, items, member, merged, without_nulls};
use crate::manifest::{PortEntry, ServiceArguments, is_sidecar};
use crate::network::Port;
use crate::{ErrorCode, Result};

/// What a workload's Service is made from.
#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ImpliedServiceRequest {
    /// The workload's arguments. Of its containers, only the ports are read.
    #[ts(as = "WorkloadArguments")]
    args: Fields,
    /// The labels of its pods.
    #[ts(as = "Option<BTreeMap<String, String>>")]
    selector: Option<Object>,
}

/// Takes what a workload's arguments say of its Service: `args.service`, `service`, then `args.external`.
fn take_given_service(args: &mut Fields) -> Result<Value> {
    let of_unit = args.take_with("args", |unit| {
        let mut unit = Fields::new(unit)?;
        Ok((unit.take::<Object>("service")?, unit.take::<bool>("external")?))
    });
    let (first, external) = of_unit?.unwrap_or_default();
    let mut service =
        merged(first.unwrap_or_default().into(), args.take::<Object>("service")?.unwrap_or_default());
    if let Some(external) = external {
        service["external"] = external.into();
    }

    Ok(service)
}

/// What a workload's arguments say of its Service, with no defaults.
pub fn given_service(mut args: Shaped<WorkloadArguments, Fields>) -> Result<Shaped<ServiceArguments>> {
    take_given_service(&mut args).map(Shaped::from)
}

/// The arguments of a workload's Service, and what to say of them.
#[derive(Debug, Serialize, TS)]
pub struct ServicePlan {
    service: Shaped<ServiceArguments>,
    warnings: Vec<String>,
}

/// The arguments alone of [`plan_service`].
pub fn implied_service(request: ImpliedServiceRequest) -> Result<Shaped<ServiceArguments>> {
    Ok(plan_service(request)?.service)
}

/// [`given_service`], with the pods' labels and ports as defaults.
pub fn plan_service(
    ImpliedServiceRequest { mut args, selector }: ImpliedServiceRequest,
) -> Result<ServicePlan> {
    let mut service = take_given_service(&mut args)?;
    if member(&service, "selector").is_none() {
        let refusal =
            || ErrorCode::InvalidArgument.error("has no labels to select its pods by; set service.selector");
        service["selector"] = selector.filter(|labels| !labels.is_empty()).ok_or_else(refusal)?.into();
    }
    let mut warnings = Vec::new();
    if member(&service, "port").is_none() && member(&service, "ports").is_none() {
        warnings.extend(default_ports(&mut service, PodPorts::take(&mut args)?));
    } else if service["port"].is_number() || items(&service["ports"]).iter().any(Value::is_number) {
        service = with_targets(service, &service_ports(PodPorts::take(&mut args)?.all())).at("service")?;
    }
    if !service["port"].is_object() && items(&service["ports"]).is_empty() {
        without_ports(&mut service)?;
    }
    Ok(ServicePlan { service: service.into(), warnings })
}

/// The ports that a running pod declares.
struct PodPorts {
    main: Vec<PortEntry>,
    /// Those of the init containers that keep running.
    sidecars: Vec<PortEntry>,
}

impl PodPorts {
    fn take(args: &mut Fields) -> Result<Self> {
        let main = args.pair("container", |container| take_ports(&mut Fields::new(container)?))?;
        let sidecars = args.pair("initContainer", |container| {
            if is_sidecar(&container) { take_ports(&mut Fields::new(container)?) } else { Ok(Vec::new()) }
        })?;
        let joined = |lists: Vec<Vec<_>>| distinct_ports(lists.into_iter().flatten());
        Ok(Self { main: joined(main), sidecars: joined(sidecars) })
    }

    fn all(self) -> Vec<PortEntry> {
        distinct_ports(self.main.into_iter().chain(self.sidecars))
    }
}

/// Gives the Service the pod's ports, and a warning if it leaves some out.
fn default_ports(service: &mut Value, pod: PodPorts) -> Option<String> {
    let main = pod.main.len();
    let mut ports = pod.all();
    // Stacks have such Services without a sidecar's ports, and an upgrade must open none to the outside.
    let is_exposed = match type_of(service) {
        "NodePort" | "LoadBalancer" => main > 0,
        _ => service["external"] == true || !items(&service["externalIPs"]).is_empty(),
    };
    let left_out = ports.split_off(if is_exposed { main } else { ports.len() });
    service["ports"] = service_ports(ports).into();
    if main == 0 {
        // Stacks have it headless even if a sidecar has ports, and that cannot change in place.
        make_headless(service);
    }
    left_out.first().map(|port| {
        format!(
            "its Service can be reached from outside the cluster, so it leaves out a sidecar's port \"{}\"; \
             list the ports to publish in service.ports",
            port.number
        )
    })
}

/// Leads each port that is a number alone to the `declared` ones of that number, or else to the only one.
fn with_targets(service: Value, declared: &[Value]) -> Result<Value> {
    let is_alone = usize::from(service["port"].is_number() || service["port"].is_object())
        + items(&service["ports"]).len()
        == 1;
    let mut service = Fields::new(service)?;
    let ports = service.pair("port", |port| {
        if !port.is_number() {
            return Ok(vec![port]);
        }
        let number = Port::read(&port)?;
        let same: Vec<_> = declared.iter().filter(|it| it["port"] == number.get()).cloned().collect();
        match declared {
            _ if !same.is_empty() => Ok(same),
            [] => Ok(vec![json!({ "port": number })]),
            [only] if is_alone => Ok(vec![merged(only.clone(), json!({ "port": number }))]),
            _ => Err(ErrorCode::InvalidArgument.error(format!(
                "no container declares the port \"{number}\"; declare it, or say where it leads with {{ port, targetPort }}"
            ))),
        }
    })?;
    Ok(merged(service.rest().into(), json!({ "ports": ports.concat() })))
}

fn service_ports(ports: Vec<PortEntry>) -> Vec<Value> {
    let needs_names = ports.len() > 1;
    // A name that the program chose yields to the port whose default it is, since that has no other.
    let mut taken: HashSet<_> =
        ports.iter().filter(|port| port.name.is_none()).map(PortEntry::default_name).collect();
    let mapped = ports.iter().map(|port| {
        let own = port.name.clone().filter(|name| taken.insert(name.clone()));
        let name = own.or_else(|| needs_names.then(|| port.default_name()));
        without_nulls(json!({ "name": name, "port": port.number, "targetPort": port.number, "protocol": port.protocol }))
    });
    mapped.collect()
}

/// The type as far as it matters here, where the cluster's preference among the external ones does not.
fn type_of(service: &Value) -> &str {
    let given = service["type"].as_str().filter(|kind| !kind.is_empty());
    given.unwrap_or(if service["external"] == true { "NodePort" } else { "ClusterIP" })
}

fn make_headless(service: &mut Value) {
    if type_of(service) == "ClusterIP" && member(service, "clusterIP").is_none() {
        service["clusterIP"] = "None".into();
    }
}

/// The API server takes a Service without ports only if it is headless.
fn without_ports(service: &mut Value) -> Result<()> {
    if matches!(type_of(service), "NodePort" | "LoadBalancer") {
        return Err(ErrorCode::InvalidArgument.error("an external Service needs ports; give a container one"));
    }
    make_headless(service);
    Ok(())
}
