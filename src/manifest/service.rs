//! The `spec` of a Service.

use std::collections::HashSet;

use serde::Serialize;
use serde_json::{Value, json};
use ts_rs::TS;

use super::{COMMON_ARGUMENTS, ServiceArguments, SpecRequest};
use crate::entity::Cluster;
use crate::error::{Locate, quote};
use crate::json::{Fields, Object, each, items};
use crate::names::{DNS_LABEL, is_dns_label};
use crate::network::{Address, Port};
use crate::{Error, Result};

/// A port of a container or of a Service, with the members that tell it from others.
pub(crate) struct PortEntry {
    pub number: Port,
    pub protocol: Option<String>,
    pub name: Option<String>,
    pub given: Object,
}

impl PortEntry {
    /// Reads an object, or a number alone, which is short for one with nothing but `number_key`.
    pub fn read(value: Value, number_key: &str) -> Result<Self> {
        let fields = Fields::new(match value {
            Value::Number(_) => json!({ number_key: Port::read(&value)?.get() }),
            Value::Object(_) => value,
            _ => {
                return Err(Error::expected(&format!("an object with {number_key}, or a number such as 80")));
            }
        })?;
        Ok(Self {
            number: Port::read(fields.get(number_key).unwrap_or(&Value::Null)).at(number_key)?,
            protocol: fields.peek("protocol")?,
            name: fields.peek::<String>("name")?.filter(|name| !name.is_empty()),
            given: fields.rest(),
        })
    }

    /// Such as `tcp-80`. Two ports with the same one are repeats.
    pub fn default_name(&self) -> String {
        format!("{}-{}", self.protocol.as_deref().unwrap_or("tcp").to_lowercase(), self.number)
    }
}

/// The given type, else ClusterIP, or for an external Service what the cluster prefers.
fn type_of(args: &Fields, cluster: &Cluster) -> Result<String> {
    let is_external = args.peek("external")? == Some(true);
    let default = match cluster.quirks.external_service_type.as_deref() {
        _ if !is_external => "ClusterIP",
        Some("LoadBalancer") => "LoadBalancer",
        _ => "NodePort",
    };
    Ok(args.peek::<String>("type")?.filter(|given| !given.is_empty()).unwrap_or_else(|| default.to_owned()))
}

/// The type of the Service that these arguments ask for.
pub fn service_type(request: SpecRequest<ServiceArguments>) -> Result<String> {
    type_of(&request.args, &request.cluster)
}

/// The arguments, with `type`, `ports` and `externalIPs` worked out.
pub fn service_spec(
    SpecRequest { mut args, cluster, patch }: SpecRequest<ServiceArguments>,
) -> Result<Object> {
    let kind = type_of(&args, &cluster)?;
    let is_type_given =
        args.take::<String>("type")?.is_some_and(|given| !given.is_empty()) || args.has("external");
    let is_external = args.flag("external")?;
    let mut ports = args.pair("port", |port| PortEntry::read(port, "port"))?;
    let given_ips: Option<Vec<String>> = args.take("externalIPs")?;
    args.discard(&COMMON_ARGUMENTS);
    let mut spec = args.0.rest();

    if !patch || is_type_given {
        spec.insert("type".to_owned(), kind.into());
    }
    if !patch && ports.len() > 1 {
        name_ports(&mut ports);
    }
    if !patch || !ports.is_empty() {
        spec.insert("ports".to_owned(), ports.into_iter().map(|port| port.given).collect());
    }
    if let Some(ips) = given_ips.filter(|ips| !ips.is_empty()) {
        spec.insert("externalIPs".to_owned(), ips.into());
    } else if is_external {
        let ips = each(&cluster.external_ips, |ip| Address::from_members(ip).map(Address::value));
        spec.insert("externalIPs".to_owned(), ips.at("cluster.externalIps")?.into());
    }
    Ok(spec)
}

/// A `spec`, and what to say of it.
#[derive(Debug, Serialize, TS)]
#[ts(rename = "ServiceSpecPlan")]
pub struct SpecPlan {
    spec: Object,
    warnings: Vec<String>,
}

/// [`service_spec`], with a warning for each name of a port that Kubernetes would refuse.
pub fn plan_service_spec(request: SpecRequest<ServiceArguments>) -> Result<SpecPlan> {
    let spec = service_spec(request)?;
    let names = spec.get("ports").into_iter().flat_map(items).filter_map(|port| port["name"].as_str());
    let refused = names.filter(|name| !name.is_empty() && !is_dns_label(name));
    let warning = |name| format!("Kubernetes refuses the port name {}; use {DNS_LABEL}", quote(name));
    Ok(SpecPlan { warnings: refused.map(warning).collect(), spec })
}

/// The API server requires a name on each of several ports.
fn name_ports(ports: &mut [PortEntry]) {
    let mut taken: HashSet<_> = ports.iter().filter_map(|port| port.name.clone()).collect();
    for (index, port) in ports.iter_mut().enumerate().filter(|(_, port)| port.name.is_none()) {
        let mut name = port.default_name();
        while !taken.insert(name.clone()) {
            name = format!("{name}-{index}");
        }
        port.given.insert("name".to_owned(), name.into());
    }
}
