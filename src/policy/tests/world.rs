//! A small cluster and its surroundings, and every flow to or from a pod of the policy's namespace.

use std::net::IpAddr;

use ipnet::IpNet;

pub const CLUSTER: &str = "here";
pub const API_SERVER: &str = "192.0.2.10";
/// The namespace of the policy.
pub const OWN: &str = "own";
/// Each namespace, with its label `team`.
pub const NAMESPACES: [(&str, &str); 4] = [(OWN, "red"), ("a", "red"), ("b", "blue"), ("kube-system", "ops")];
/// The one label of each pod. Every namespace has all of them.
pub const PODS: [Label; 3] = [("app", "web"), ("app", "db"), ("k8s-app", "kube-dns")];
/// A public host name, and its address.
pub const HOST: (&str, &str) = ("example.com", "203.0.113.9");
/// The port that every pod calls `http`.
pub const HTTP: u16 = 80;

const ADDRESSES: [&str; 11] = [
    "10.1.0.1",
    "10.2.0.7",
    "10.2.0.8",
    "172.16.0.1",
    "192.168.0.1",
    "100.64.0.1",
    "169.254.0.1",
    "fd00::1",
    "198.51.100.1",
    HOST.1,
    API_SERVER,
];
const PORTS: [(u16, &str); 10] = [
    (53, "UDP"),
    (53, "TCP"),
    (HTTP, "TCP"),
    (HTTP, "UDP"),
    (443, "TCP"),
    (6443, "TCP"),
    (7999, "SCTP"),
    (8000, "SCTP"),
    (8010, "SCTP"),
    (8011, "SCTP"),
];

pub type Label = (&'static str, &'static str);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Peer {
    Address(IpAddr),
    Pod { namespace: &'static str, team: &'static str, label: Label },
}

impl Peer {
    pub fn is_within(self, cidr: &str) -> bool {
        let Self::Address(ip) = self else { return false };
        cidr.parse::<IpNet>().map_or_else(|_| cidr.parse() == Ok(ip), |net| net.contains(&ip))
    }

    pub fn is_pod(self, in_namespace: &str, with: Label) -> bool {
        matches!(self, Self::Pod { namespace, label, .. } if namespace == in_namespace && label == with)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Flow {
    /// The label of the pod at the policy's end.
    pub subject: Label,
    pub is_egress: bool,
    pub peer: Peer,
    pub port: u16,
    pub protocol: &'static str,
}

impl Flow {
    /// Only a pod has names for its ports.
    pub fn is_to_port_named_http(self) -> bool {
        self.port == HTTP && (!self.is_egress || matches!(self.peer, Peer::Pod { .. }))
    }
}

pub fn flows() -> Vec<Flow> {
    let pods = NAMESPACES
        .into_iter()
        .flat_map(|(namespace, team)| PODS.map(|label| Peer::Pod { namespace, team, label }));
    let mut flows = Vec::new();
    for peer in pods.chain(ADDRESSES.map(|ip| Peer::Address(ip.parse().unwrap()))) {
        for is_egress in [false, true] {
            let flow = |subject, (port, protocol)| Flow { subject, is_egress, peer, port, protocol };
            flows.extend(PORTS.map(|port| flow(PODS[0], port)));
            // A second subject shows only whether the policy governs it, for which one port is enough.
            flows.push(flow(PODS[1], PORTS[2]));
        }
    }
    flows
}
