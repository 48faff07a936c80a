//! The endpoints at which a live Service answers.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::Result;
use crate::error::Locate;
use crate::json::{each, items, member, null_as_default, to_value};
use crate::meta::own_implementation;
use crate::network::{
    Endpoint, Entry, Port, Protocol, SERVICE_KEY, ServiceMetadata, TargetPort, merge_endpoints,
};

/// A Service as the API server returned it, and its cluster.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LiveService {
    cluster: Nodes,
    metadata: Name,
    #[serde(default, deserialize_with = "null_as_default")]
    spec: Spec,
    #[serde(default)]
    status: Value,
    /// The cluster entity whose rights suffice to forward a port to it.
    port_forward_cluster: Option<Value>,
}

#[derive(Debug, Deserialize)]
struct Nodes {
    id: String,
    name: String,
    #[serde(default, deserialize_with = "null_as_default")]
    endpoints: Vec<Value>,
}

#[derive(Debug, Deserialize)]
struct Name {
    name: String,
    namespace: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Spec {
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(rename = "clusterIPs", deserialize_with = "null_as_default")]
    cluster_ips: Vec<Value>,
    #[serde(rename = "externalIPs", deserialize_with = "null_as_default")]
    external_ips: Vec<Value>,
    #[serde(deserialize_with = "null_as_default")]
    ports: Vec<ServicePort>,
    selector: Option<BTreeMap<String, String>>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ServicePort {
    port: u16,
    node_port: Option<u16>,
    target_port: Option<TargetPort>,
    protocol: Option<String>,
}

/// The kinds of host that lead to a Service.
#[derive(Clone, Copy, PartialEq)]
enum Way {
    Internal,
    ExternalIp,
    Node,
    LoadBalancer,
}

impl ServicePort {
    /// Where a host of this kind listens, unless it does not or an endpoint cannot express the protocol.
    fn reached_by(&self, way: Way) -> Option<(Port, Protocol)> {
        let (port, node_port) = (Port::new(self.port), self.node_port.and_then(Port::new));
        let port = match way {
            Way::Internal | Way::LoadBalancer => port,
            Way::ExternalIp => node_port.or(port),
            Way::Node => node_port,
        };
        Some((port?, self.protocol.as_deref().unwrap_or("TCP").parse().ok()?))
    }
}

impl LiveService {
    fn hosts(&self) -> Result<Vec<(Way, Vec<Endpoint>)>> {
        let Self { spec, metadata: Name { name, namespace }, .. } = self;
        let cluster_ips = spec.cluster_ips.iter().filter(|ip| *ip != "None");
        let mut internal = each(cluster_ips, Endpoint::read).at("spec.clusterIPs")?;
        internal.push(format!("{name}.{namespace}.svc.cluster.local").parse().at("metadata")?);
        let mut hosts = vec![(Way::Internal, internal)];

        if matches!(spec.kind.as_deref(), Some("NodePort" | "LoadBalancer")) {
            let balancers = items(&self.status["loadBalancer"]["ingress"]).iter().filter_map(|ingress| {
                ["ip", "hostname"].into_iter().find_map(|key| member(ingress, key).filter(|host| *host != ""))
            });
            hosts.extend([
                (Way::ExternalIp, each(&spec.external_ips, Endpoint::read).at("spec.externalIPs")?),
                (Way::Node, each(&self.cluster.endpoints, Endpoint::read).at("cluster.endpoints")?),
                (Way::LoadBalancer, each(balancers, Endpoint::read).at("status.loadBalancer.ingress")?),
            ]);
        }
        Ok(hosts)
    }

    fn endpoint(&self, way: Way, host: &Endpoint, port: &ServicePort) -> Option<Value> {
        let (number, protocol) = port.reached_by(way)?;
        let mut endpoint = host.clone().on_port(number, protocol);
        let service = ServiceMetadata {
            cluster_id: self.cluster.id.clone(),
            cluster_name: self.cluster.name.clone(),
            name: self.metadata.name.clone(),
            namespace: self.metadata.namespace.clone(),
            is_internal: way == Way::Internal,
            selector: self.spec.selector.clone(),
            target_port: port.target_port.clone().unwrap_or(TargetPort::Number(port.port.into())),
        };
        endpoint.metadata.insert(SERVICE_KEY.to_owned(), to_value(service));
        if let Some(cluster) = &self.port_forward_cluster {
            endpoint.impl_ref = Some(own_implementation(json!({ "cluster": cluster })));
        }
        Some(to_value(endpoint))
    }
}

/// Every host with every port: cluster IPs, the DNS name, external IPs, nodes, then load balancers.
pub fn service_endpoints(service: &LiveService) -> Result<Vec<Value>> {
    let mut all = Vec::new();
    for (way, hosts) in service.hosts()? {
        for host in &hosts {
            all.extend(service.spec.ports.iter().filter_map(|port| service.endpoint(way, host, port)));
        }
    }
    let merged = merge_endpoints(&all)?.into_iter().map(|entry| match entry {
        Entry::Given(index) => all[index].take(),
        Entry::New(endpoint) => endpoint,
    });
    Ok(merged.collect())
}
