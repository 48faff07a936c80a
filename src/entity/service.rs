//! The endpoints at which a live Service answers.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};
use ts_rs::TS;

use super::{ClusterEntity, DEFAULT_DOMAIN};
use crate::error::{Locate, quote};
use crate::exact::Exact;
use crate::json::{Object, Shaped, each, items, member, null_as_default, to_value};
use crate::meta::own_implementation;
use crate::network::{
    Endpoint, Port, Protocol, SERVICE_KEY, ServiceEndpoint, ServiceMetadata, TargetPort, merged_endpoints,
};
use crate::{ErrorCode, Result};

/// A Service as the API server returned it, and its cluster.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct LiveService {
    cluster: Nodes,
    #[ts(inline)]
    metadata: Name,
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<Object>")]
    spec: Spec,
    #[serde(default)]
    #[ts(as = "Option<Object>")]
    status: Value,
    /// The cluster entity whose rights suffice to forward a port to the Service.
    #[ts(as = "Option<ClusterEntity>")]
    port_forward_cluster: Option<Value>,
}

/// A cluster and its nodes, without credentials.
#[derive(Debug, Deserialize, TS)]
#[ts(rename = "ClusterNodes", optional_fields)]
pub struct Nodes {
    id: String,
    name: String,
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<Vec<Endpoint>>")]
    endpoints: Vec<Value>,
    /// The domain of its Services. The default is `cluster.local`.
    #[serde(rename = "clusterDomain")]
    domain: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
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
        let domain = self.cluster.domain.as_deref().unwrap_or(DEFAULT_DOMAIN);
        internal.push(format!("{name}.{namespace}.svc.{domain}").parse().at("metadata")?);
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
            endpoint.impl_ref = Some(to_value(own_implementation(json!({ "cluster": cluster }))));
        }
        Some(to_value(endpoint))
    }
}

/// Every host with every port: cluster IPs, the DNS name, external IPs, nodes, then load balancers.
pub fn service_endpoints(service: LiveService) -> Result<Shaped<Vec<Exact<ServiceEndpoint>>, Vec<Value>>> {
    let mut all = Vec::new();
    for (way, hosts) in service.hosts()? {
        for host in &hosts {
            all.extend(service.spec.ports.iter().filter_map(|port| service.endpoint(way, host, port)));
        }
    }
    merged_endpoints(&all).map(Shaped::from)
}

/// The Service and the port behind an endpoint, which must be one that can be forwarded to in that cluster.
pub fn forwarded_service(entity: &Value, cluster_id: Option<&str>) -> Result<(ServiceMetadata, Port)> {
    let endpoint = Endpoint::read(entity)?;
    let refuse = |fault: &str| {
        ErrorCode::InvalidEndpoint.error(format!("the endpoint {} {fault}", quote(&endpoint.to_string())))
    };
    let cluster_id = cluster_id.or(entity["metadata"][SERVICE_KEY]["clusterId"].as_str()).unwrap_or_default();
    let service = ServiceMetadata::in_cluster(entity, cluster_id).ok_or_else(|| {
        refuse(&format!("is not that of a Service with a selector in the cluster {}", quote(cluster_id)))
    })?;
    let transport = endpoint.require_transport()?;
    if transport.protocol != Protocol::Tcp {
        return Err(refuse("is UDP, and Kubernetes forwards only TCP; use a TCP port of the Service"));
    }
    Ok((service, transport.port))
}
