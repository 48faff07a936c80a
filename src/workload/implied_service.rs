//! The arguments of the Service that a workload asks for.

use std::collections::{BTreeMap, HashSet};

use serde::Deserialize;
use serde_json::{Value, json};
use ts_rs::TS;

use super::WorkloadArguments;
use super::container::{distinct_ports, take_ports};
use crate::json::{Fields, Object, Shaped, items, member, merged, without_nulls};
use crate::manifest::{PortEntry, ServiceArguments};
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

/// That, with the pods' labels and ports as defaults.
pub fn implied_service(
    ImpliedServiceRequest { mut args, selector }: ImpliedServiceRequest,
) -> Result<Shaped<ServiceArguments>> {
    let mut service = take_given_service(&mut args)?;
    if member(&service, "selector").is_none() {
        let refusal =
            || ErrorCode::InvalidArgument.error("has no labels to select its pods by; set service.selector");
        service["selector"] = selector.filter(|labels| !labels.is_empty()).ok_or_else(refusal)?.into();
    }
    if member(&service, "port").is_none() && member(&service, "ports").is_none() {
        let ports = args.pair("container", |container| take_ports(&mut Fields::new(container)?))?;
        service["ports"] = service_ports(distinct_ports(ports.into_iter().flatten())).into();
    }
    if !service["port"].is_object() && items(&service["ports"]).is_empty() {
        without_ports(&mut service)?;
    }
    Ok(service.into())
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

/// The API server takes a Service without ports only if it is headless.
fn without_ports(service: &mut Value) -> Result<()> {
    let kind = service["type"].as_str().filter(|kind| !kind.is_empty());
    match kind.unwrap_or(if service["external"] == true { "NodePort" } else { "ClusterIP" }) {
        "NodePort" | "LoadBalancer" => {
            return Err(
                ErrorCode::InvalidArgument.error("an external Service needs ports; give a container one")
            );
        }
        "ClusterIP" if member(service, "clusterIP").is_none() => service["clusterIP"] = "None".into(),
        _ => {}
    }
    Ok(())
}
