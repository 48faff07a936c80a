//! `allowTo` and `allowFrom` with a peer that is no workload: a host, a range, a Service, or selected pods.

use std::collections::BTreeMap;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::connection::{given_ports, in_order, ports_of_pod};
use super::peer::{NamespacePeer, Selector, read_namespace_name};
use super::port::{PolicyPort, Ports};
use super::range::Range;
use super::service::ServicePeer;
use super::{ConnectionPorts, invalid};
use crate::connectivity::SILENCE_PREFIX;
use crate::entity::Cluster;
use crate::error::quote;
use crate::json::{Fields, Object, Reference, from_value, member, without_nulls};
use crate::names::{is_dns_subdomain, sha256_hex, slug};
use crate::network::Host;
use crate::{Error, Result};

const KEYS: [&str; 7] = ["host", "anyPublicAddress", "cidr", "except", "namespace", "selector", "name"];
const KINDS: &str = "a workload, a Service, or an object with host, cidr, namespace or selector";

enum Peer {
    Host { name: String, accepts_any_address: bool },
    Range(Range),
    Pods { namespace: Option<String>, selector: Option<LabelSelector> },
    Service(ServicePeer),
}

impl Peer {
    fn read(value: Value) -> Result<Self> {
        if Reference::is(&value) {
            return ServicePeer::read(value).map(Self::Service);
        }
        // Without its `selector` or its `except`, a peer is more than was meant.
        let is_undefined = |key: &&&str| value.get(**key).is_some_and(Value::is_null);
        if let Some(key) = ["host", "cidr", "except", "namespace", "selector"].iter().find(is_undefined) {
            return Err(invalid("is undefined; give it a value, or leave it out").at(key));
        }
        let mut fields = Fields::new(value).map_err(|_| Error::expected(KINDS))?;
        if !KEYS.iter().any(|key| fields.has(key)) {
            return Err(Error::expected(KINDS));
        }
        fields.refuse_unknown(&KEYS)?;
        fields.discard(&["name"]);
        let peer = if let Some(name) = fields.take_with("host", read_host)? {
            Self::Host { name, accepts_any_address: fields.flag("anyPublicAddress")? }
        } else if let Some(cidr) = fields.take::<Value>("cidr")? {
            let except = fields.take::<Value>("except")?;
            Self::Range(Range::read(without_nulls(json!({ "cidr": cidr, "except": except })))?)
        } else if fields.has("namespace") || fields.has("selector") {
            let name_of = |it| read_namespace_name(NamespacePeer::read(it)?.name().into());
            Self::Pods {
                namespace: fields.take_with("namespace", name_of)?,
                selector: fields.take_with("selector", Selector::read)?.map(|it| it.to_label_selector()),
            }
        } else {
            return Err(Error::expected(KINDS));
        };
        match KEYS.iter().find(|key| fields.has(key)) {
            Some(key) => Err(invalid("belongs to another kind of peer; make one call for each").at(key)),
            None => Ok(peer),
        }
    }

    /// Its fields in a rule whose keys start with `side`.
    fn fields(&self, side: &str) -> Value {
        let pods = |namespace: Value, selector: Value| {
            without_nulls(
                json!({ format!("{side}Namespace"): namespace, format!("{side}Selector"): selector }),
            )
        };
        match self {
            Self::Host { name, .. } => json!({ "toFqdn": name }),
            Self::Range(range) => json!({ format!("{side}Cidr"): range }),
            Self::Pods { namespace, selector } => pods(json!(namespace), json!(selector)),
            Self::Service(service) => pods(json!(service.namespace), json!(self.selector())),
        }
    }

    fn selector(&self) -> Option<LabelSelector> {
        match self {
            Self::Host { .. } | Self::Range(_) => None,
            Self::Pods { selector, .. } => selector.clone(),
            Self::Service(service) => Some(Selector::Labels(service.labels.clone()).to_label_selector()),
        }
    }
}

fn read_host(value: Value) -> Result<String> {
    let text: String = from_value(value)?;
    let name = match text.parse() {
        Ok(Host::Ip(_)) => return Err(invalid("is an address; write it as { cidr }")),
        Ok(Host::Name(name)) => name.strip_suffix('.').unwrap_or(&name).to_ascii_lowercase(),
        Err(_) => String::new(),
    };
    if !is_dns_subdomain(&name.replace(['*', '_'], "a")) {
        return Err(Error::expected("a host name such as api.example.com, with no scheme, port or path"));
    }
    Ok(name)
}

/// What a peer adds to the names of its policies.
#[derive(Debug, Serialize, TS)]
pub struct PeerIdentity {
    /// For a reader.
    name: String,
    /// Tells it from every other peer.
    id: String,
}

/// Stacks store the names that follow from this, so it must never change.
pub fn peer_identity(peer: Object) -> Result<PeerIdentity> {
    let peer = Peer::read(peer.into())?;
    let first_label = peer.selector().and_then(|it| it.match_labels?.into_values().next());
    let name = match &peer {
        Peer::Host { name, .. } => name.clone(),
        Peer::Range(range) => range.cidr.clone(),
        Peer::Pods { namespace, .. } => first_label.or(namespace.clone()).unwrap_or_default(),
        Peer::Service(_) => first_label.unwrap_or_default(),
    };
    let name = Some(slug(&name.replace('.', "-"))).filter(|it| !it.is_empty()).unwrap_or("any".to_owned());
    Ok(PeerIdentity { name, id: sha256_hex(&peer.fields("to").to_string()) })
}

/// One call of `allowTo` or `allowFrom` with such a peer.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PeerConnectionRequest {
    /// Whether the peer is the destination.
    is_egress: bool,
    peer: Value,
    #[serde(default)]
    #[ts(as = "Option<ConnectionPorts>", optional)]
    args: Value,
    /// The spec of the workload's pods, if they are the destination.
    #[serde(default)]
    #[ts(as = "Option<Object>", optional)]
    pod: Value,
    cluster: Cluster,
}

/// What the policies of such a connection allow.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct PeerConnection {
    /// The arguments of the workload's own policy, less its namespace and its selector.
    #[ts(as = "Object")]
    own: Value,
    /// Those of the workload's own policy.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[ts(as = "Option<BTreeMap<String, String>>", optional)]
    annotations: BTreeMap<String, &'static str>,
    /// Finds the peer's pods in their namespace.
    #[ts(as = "crate::manifest::LabelSelector")]
    peer_selector: LabelSelector,
    /// Never empty.
    ports: Vec<PolicyPort>,
    warnings: Vec<String>,
}

/// The rule for a peer, on ports that are never all ports by omission.
pub fn peer_connection(request: PeerConnectionRequest) -> Result<PeerConnection> {
    let PeerConnectionRequest { is_egress, peer, args, pod, cluster } = request;
    let home = member(&peer, "clusterId").or(member(&peer["namespace"], "clusterId"));
    if home.is_some_and(|id| id.as_str() != cluster.id.as_deref()) {
        return Err(invalid("the peer is in another cluster; allow its addresses with { cidr }"));
    }
    let (peer, given) = (Peer::read(peer)?, given_ports(args)?);
    let ports = match &peer {
        Peer::Host { .. } if !is_egress => {
            return Err(invalid("no policy can tell a source by its name; give { cidr }").at("host"));
        }
        _ if !is_egress => ports_of_pod(given, &pod)?,
        Peer::Service(service) => in_order(service.targets(&given)?),
        _ => in_order(numbered(given)?),
    };

    let is_native = cluster.has_native_policies();
    let (mut warnings, mut annotations) = (Vec::new(), BTreeMap::new());
    if let Peer::Host { name, accepts_any_address } = &peer {
        if cluster.has_name(name) || !name.contains('.') || name.ends_with(".svc") {
            return Err(invalid("is a name inside the cluster; pass the Service, or a selector").at("host"));
        }
        if is_native && *accepts_any_address {
            annotations
                .insert(format!("{SILENCE_PREFIX}open-to-internet"), "The program sets anyPublicAddress");
        } else if is_native {
            warnings.push(format!(
                "a native policy cannot name a host, so {} opens the given ports at every public IPv4 address, and \
                 at no private one; give {{ cidr }} to be exact, or anyPublicAddress: true to accept that",
                quote(name)
            ));
        }
    }

    let mut rule = peer.fields(if is_egress { "to" } else { "from" });
    rule["toPorts"] = json!(ports);
    let own = if is_egress {
        json!({
            "egressRule": rule,
            // In a native policy a host name brings the rule for DNS with it.
            "allowKubeDns": !(is_native && matches!(peer, Peer::Host { .. })),
            "hardening": { "dnsOverTcp": true, "narrowFqdnFallback": true },
        })
    } else {
        json!({ "ingressRule": rule })
    };
    Ok(PeerConnection {
        own,
        annotations,
        peer_selector: peer.selector().unwrap_or_default(),
        ports,
        warnings,
    })
}

/// The ports of a destination whose own we cannot know.
fn numbered(given: Vec<PolicyPort>) -> Result<Vec<PolicyPort>> {
    if given.is_empty() || given.iter().any(|it| matches!(it.ports, Ports::Name(_))) {
        return Err(invalid(
            "the destination's ports are not known; give them by number, as in { port: 443 }",
        ));
    }
    Ok(given.into_iter().map(PolicyPort::with_default_protocol).collect())
}
