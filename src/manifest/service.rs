//! The `spec` of a Service.

use std::collections::HashSet;

use serde_json::Value;

use super::{COMMON_ARGUMENTS, ServiceArguments, SpecRequest};
use crate::Result;
use crate::entity::Cluster;
use crate::error::Locate;
use crate::json::{Fields, Object, each};
use crate::network::{Address, Port};

/// A port of a container or of a Service, with the members that tell it from others.
pub(crate) struct PortEntry {
    pub number: Port,
    pub protocol: Option<String>,
    pub name: Option<String>,
    pub given: Object,
}

impl PortEntry {
    pub fn read(value: Value, number_key: &str) -> Result<Self> {
        let fields = Fields::new(value)?;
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
