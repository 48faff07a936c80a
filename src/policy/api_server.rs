//! The addresses at which pods reach the API server, which a native policy has to name.

use std::net::{IpAddr, SocketAddr};

use serde_json::Value;

use super::invalid;
use super::peer::Peers;
use super::port::{PolicyPort, Ports};
use super::rule::Rule;
use crate::Result;
use crate::entity::Cluster;
use crate::error::Locate;
use crate::json::{each, items};
use crate::network::{Address, Endpoint, Host, Port, Protocol};

pub const LOCAL_WARNING: &str = "allowKubeApiServer: the kubeconfig reaches the API server on this machine's own \
    address, which in a pod is the pod itself, so the rule opens nothing; set the cluster's fallbackKubeApiAccess \
    to the address and port of the EndpointSlice default/kubernetes";

pub fn rules(cluster: &Cluster) -> Result<Vec<Rule>> {
    let rule = |address: Address, port| {
        let peers = Peers { cidrs: vec![address.as_subnet().to_string()], ..Peers::default() };
        Rule::named(peers, vec![PolicyPort::new(Ports::Number(port), Protocol::Tcp)])
    };
    if let Some(access) = &cluster.quirks.fallback_kube_api_access {
        let read = || {
            Ok(rule(
                access.server_ip.parse().at("serverIp")?,
                Port::read(&access.server_port).at("serverPort")?,
            ))
        };
        return read().map(|rule| vec![rule]).at("cluster.quirks.fallbackKubeApiAccess");
    }
    let rules = each(&cluster.api_endpoints, |input| {
        let endpoint = Endpoint::read(input)?;
        Ok(match endpoint.host {
            Host::Ip(address) => Some(rule(address, endpoint.require_transport()?.port)),
            Host::Name(_) => None,
        })
    });
    let rules: Vec<_> = rules.at("cluster.apiEndpoints")?.into_iter().flatten().collect();
    if rules.is_empty() {
        return Err(invalid(
            "allowKubeApiServer needs the API server's address, and the cluster's apiEndpoints hold none; \
             set the cluster's quirks.fallbackKubeApiAccess",
        ));
    }
    Ok(rules)
}

/// Whether the only address that a cluster gives for its API server is the user's own machine, as with kind.
pub fn is_api_server_local(cluster: &Cluster) -> bool {
    let hosts = cluster.api_endpoints.iter().filter_map(|it| Endpoint::read(it).ok()).map(|it| it.host);
    let (local, others): (Vec<_>, Vec<_>) = hosts.partition(|host| match host {
        Host::Name(name) => name.eq_ignore_ascii_case("localhost"),
        Host::Ip(address) => IpAddr::from(*address).is_loopback() || IpAddr::from(*address).is_unspecified(),
    });
    cluster.quirks.fallback_kube_api_access.is_none()
        && !local.is_empty()
        && others.iter().all(|host| matches!(host, Host::Name(_)))
}

/// Each address of the EndpointSlice `default/kubernetes` with each port, where the API servers publish themselves.
pub fn published_api_endpoints(slice: &Value) -> Vec<String> {
    let addresses = items(&slice["endpoints"]).iter().flat_map(|it| items(&it["addresses"]));
    let ports = || items(&slice["ports"]).iter().filter_map(|it| Port::read(&it["port"]).ok());
    addresses
        .filter_map(|it| it.as_str()?.parse().ok())
        .flat_map(|address| ports().map(move |port| SocketAddr::new(address, port.get()).to_string()))
        .collect()
}
