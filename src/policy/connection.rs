//! A connection from one workload to another: the names of its two policies, and its ports.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::port::{PolicyPort, Ports};
use super::{ConnectionPorts, invalid};
use crate::error::{Locate, quote};
use crate::json::{Fields, Object, each};
use crate::manifest::{PortEntry, pod_ports};
use crate::names::{safe_label, sha256_hex};
use crate::{Error, Result};

/// What tells a workload from every other.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ConnectionEnd")]
struct End {
    cluster_id: String,
    namespace: String,
    kind: String,
    /// Its Pulumi name.
    name: String,
    /// The object's name, or where the program does not choose that, the component's URN.
    id: String,
}

impl End {
    fn identity(&self) -> [&str; 5] {
        [&self.cluster_id, &self.namespace, &self.kind, &self.name, in_any_stack(&self.id)]
    }
}

/// A URN without its stack and project, which can be renamed. Any other text stays as it is.
fn in_any_stack(urn: &str) -> &str {
    urn.splitn(3, "::").nth(2).unwrap_or(urn)
}

/// One call of `allowTo` or `allowFrom`.
#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ConnectionRequest {
    source: End,
    destination: End,
    #[serde(default)]
    #[ts(as = "Option<ConnectionPorts>")]
    args: Value,
    /// The URN of the policies' parent.
    parent: Option<String>,
}

/// The names of a connection's policies, in Pulumi and in the cluster.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ConnectionPlan {
    egress: String,
    ingress: String,
    /// Whether its ports depend on those that the destination declares.
    reads_declared_ports: bool,
}

/// Names a connection's policies. Stacks store these names, so they must never change.
pub fn plan_connection(request: ConnectionRequest) -> Result<ConnectionPlan> {
    let ConnectionRequest { source, destination, args, parent } = request;
    if source.cluster_id != destination.cluster_id {
        return Err(invalid(
            "the workloads are in different clusters, and a policy selects pods only in its own; \
             allow their addresses with toEndpoint and fromCidr",
        ));
    }
    let given = given_ports(args)?;
    // Declared ports are left out, so that a change of them updates the policies in place.
    let ports: BTreeSet<_> = given.iter().map(PolicyPort::canonical).collect();
    let identity =
        json!([source.identity(), destination.identity(), ports, parent.as_deref().map(in_any_stack)]);
    let digest = &sha256_hex(&identity.to_string())[..12];
    let stem = format!("{}-to-{}", safe_label(&source.name), safe_label(&destination.name));
    Ok(ConnectionPlan {
        egress: format!("{stem}-egress-{digest}"),
        ingress: format!("{stem}-ingress-{digest}"),
        reads_declared_ports: given.is_empty() || given.iter().any(|it| matches!(it.ports, Ports::Name(_))),
    })
}

/// The ports that a call gives. Empty only if it has neither `port` nor `ports`.
pub(super) fn given_ports(args: Value) -> Result<Vec<PolicyPort>> {
    if args.is_null() {
        return Ok(Vec::new());
    }
    let mut args = Fields::new(args)
        .map_err(|_| Error::expected("an object such as { port: 5432 } after the workload"))?;
    args.refuse_unknown(&["port", "ports"])?;
    let is_given = args.has("port") || args.has("ports");
    let ports = args.pair("port", |port| {
        if port.is_object() {
            Fields::new(port.clone())?.refuse_unknown(&["port", "range", "protocol"])?;
        }
        PolicyPort::read_any_form(port)
    })?;
    if is_given && ports.is_empty() {
        return Err(invalid("names no port; give one, or leave it out for the declared ones").at("ports"));
    }
    Ok(ports)
}

/// A call's ports, and the spec of the destination's pods.
#[derive(Debug, Default, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct ConnectionPortsRequest {
    #[ts(as = "Option<ConnectionPorts>")]
    args: Value,
    #[ts(as = "Option<Object>")]
    pod: Value,
}

/// The ports of a connection, by number and with their protocols. Never empty, which would be every port.
pub fn connection_ports(
    ConnectionPortsRequest { args, pod }: ConnectionPortsRequest,
) -> Result<Vec<PolicyPort>> {
    ports_of_pod(given_ports(args)?, &pod)
}

pub(super) fn ports_of_pod(given: Vec<PolicyPort>, pod: &Value) -> Result<Vec<PolicyPort>> {
    let declared = declared_ports(pod)?;
    let numbered = |entry: &PortEntry| PolicyPort::declared(entry.number, entry.protocol.as_deref());
    let mut ports: Vec<_> =
        if given.is_empty() { declared.iter().map(numbered).collect() } else { Vec::new() };
    for port in given {
        let Ports::Name(name) = &port.ports else {
            ports.push(port.with_default_protocol());
            continue;
        };
        // A name in a policy would be taken for TCP, and not every CNI resolves one in egress.
        let named = declared.iter().filter(|entry| entry.name.as_ref() == Some(name)).map(numbered);
        let found: Vec<_> = named.filter(|it| port.admits_protocol_of(it)).collect();
        if found.is_empty() {
            let fault = format!("the destination declares no such port as {}; give its number", quote(name));
            return Err(invalid(fault).at("ports"));
        }
        ports.extend(found);
    }
    if ports.is_empty() {
        return Err(invalid(
            "the destination declares no port; add one to its container, or pass one such as { port: 5432 }",
        ));
    }
    Ok(in_order(ports))
}

/// Two calls that differ only in order share their policies, whichever comes first.
pub(super) fn in_order(mut ports: Vec<PolicyPort>) -> Vec<PolicyPort> {
    ports.sort_by_cached_key(PolicyPort::canonical);
    ports.dedup();
    ports
}

fn declared_ports(pod: &Value) -> Result<Vec<PortEntry>> {
    each(pod_ports(pod), |port| PortEntry::read(port.clone(), "containerPort")).at("the destination's ports")
}
