//! Port names in a workload's own policy that its pods do not have. Such a port matches no traffic.

use serde::Deserialize;
use serde_json::Value;
use ts_rs::TS;

use crate::error::quote;
use crate::json::{Object, items};
use crate::manifest::pod_ports;
use crate::names::is_port_name;

/// A policy's `spec`, from either built-in backend, and that of the pods that it governs.
#[derive(Debug, Deserialize, TS)]
pub struct PortNamesRequest {
    #[ts(as = "Object")]
    spec: Value,
    #[ts(as = "Object")]
    pod: Value,
}

/// A warning for each name among the ingress ports that no container declares with that protocol.
pub fn port_name_warnings(PortNamesRequest { spec, pod }: PortNamesRequest) -> Vec<String> {
    let lists = items(&spec["ingress"]).iter().flat_map(|rule| items(&rule["toPorts"]).iter().chain([rule]));
    let named = lists.flat_map(|list| items(&list["ports"])).filter_map(|port| {
        Some((port["port"].as_str().filter(|it| is_port_name(it))?, port["protocol"].as_str()?))
    });
    let is_declared = |name: &str, protocol: &str| {
        let has_protocol =
            |it: &Value| it["protocol"].as_str().unwrap_or("TCP").eq_ignore_ascii_case(protocol);
        pod_ports(&pod).any(|it| it["name"] == name && (protocol == "ANY" || has_protocol(it)))
    };
    let missing: indexmap::IndexSet<_> =
        named.filter(|(name, protocol)| !is_declared(name, protocol)).collect();
    let warning = |(name, protocol): (&str, &str)| {
        format!(
            "no container declares a {protocol} port named {}, so the rule allows nothing on it; \
             give a declared name, or the port's number",
            quote(name)
        )
    };
    missing.into_iter().map(warning).collect()
}
