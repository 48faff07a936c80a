//! A NetworkPolicy's spec. What an API server would refuse, and has no meaning, is refused here too.

use ipnet::IpNet;
use k8s_openapi::api::networking::v1::{NetworkPolicyPeer, NetworkPolicyPort, NetworkPolicySpec};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::connectivity::labels::Selector;
use crate::connectivity::ports::{self, Protocol};
use crate::connectivity::ranges::Ranges;
use crate::error::{Locate, quote};
use crate::json::{each, from_value, to_value};
use crate::names::is_port_name;
use crate::{Error, ErrorCode, Result};

/// Into or out of the pods that a policy selects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    Ingress,
    Egress,
}

impl Direction {
    pub const BOTH: [Self; 2] = [Self::Ingress, Self::Egress];

    pub fn name(self) -> &'static str {
        ["ingress", "egress"][self as usize]
    }

    /// The field that holds a rule's peers.
    pub fn preposition(self) -> &'static str {
        ["from", "to"][self as usize]
    }

    pub fn opposite(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

#[derive(PartialEq)]
pub struct Policy {
    pub namespace: String,
    pub selector: Selector,
    /// For each direction that it isolates.
    pub rules: [Option<Vec<PolicyRule>>; 2],
}

#[derive(PartialEq)]
pub struct PolicyRule {
    /// With none, anyone.
    pub peers: Vec<PolicyPeer>,
    pub ports: Ranges,
    /// These are looked up in the destination.
    pub port_names: Vec<(String, Protocol)>,
}

#[derive(PartialEq)]
pub enum PolicyPeer {
    Block {
        cidr: IpNet,
        except: Vec<IpNet>,
    },
    /// Without `namespaces`, in the policy's own.
    Pods {
        namespaces: Option<Selector>,
        pods: Selector,
    },
}

impl Policy {
    /// Also gives the path of the first field that Kubernetes ignores.
    pub fn read(namespace: String, given: Value) -> Result<(Self, Option<String>)> {
        let spec = from_value::<Option<NetworkPolicySpec>>(given.clone())?.unwrap_or_default();
        let stray = first_stray(&given, &to_value(&spec)).map(|path| format!("spec{path}"));
        let (ingress, egress) = (spec.ingress.unwrap_or_default(), spec.egress.unwrap_or_default());

        let types = each(spec.policy_types.unwrap_or_default(), |name| match name.as_str() {
            "Ingress" => Ok(Direction::Ingress),
            "Egress" => Ok(Direction::Egress),
            _ => Err(Error::expected("Ingress or Egress")),
        });
        let types = types.at("policyTypes")?;
        let isolates =
            |direction, by_default| if types.is_empty() { by_default } else { types.contains(&direction) };
        let has_egress = !egress.is_empty();
        let ingress = each(ingress, |rule| PolicyRule::read(rule.from, "from", rule.ports)).at("ingress")?;
        let egress = each(egress, |rule| PolicyRule::read(rule.to, "to", rule.ports)).at("egress")?;
        let is_dead = |direction, count| count > 0 && !isolates(direction, true);
        let dead = [(Direction::Ingress, ingress.len()), (Direction::Egress, egress.len())]
            .into_iter()
            .find(|it| is_dead(it.0, it.1));
        let stray =
            stray.or(dead.map(|(direction, _)| format!("spec.{} (policyTypes lacks it)", direction.name())));
        let rules = [
            isolates(Direction::Ingress, true).then_some(ingress),
            isolates(Direction::Egress, has_egress).then_some(egress),
        ];
        let selector = Selector::read(spec.pod_selector.unwrap_or_default()).at("podSelector")?;
        Ok((Self { namespace, selector, rules }, stray))
    }

    /// Every selector of pods in it.
    pub fn pod_selectors(&self) -> impl Iterator<Item = &Selector> {
        let peers = self.rules.iter().flatten().flatten().flat_map(|rule| &rule.peers);
        let of_peers = peers.filter_map(|peer| match peer {
            PolicyPeer::Pods { pods, .. } => Some(pods),
            PolicyPeer::Block { .. } => None,
        });
        [&self.selector].into_iter().chain(of_peers)
    }
}

impl PolicyRule {
    fn read(
        peers: Option<Vec<NetworkPolicyPeer>>,
        key: &str,
        given: Option<Vec<NetworkPolicyPort>>,
    ) -> Result<Self> {
        let peers = each(peers.unwrap_or_default(), read_peer).at(key)?;
        let mut port_names = Vec::new();
        let Some(given) = given.filter(|ports| !ports.is_empty()) else {
            return Ok(Self { peers, ports: ports::all(), port_names });
        };
        let spans = each(given, |NetworkPolicyPort { port, end_port, protocol }| {
            let protocol = Protocol::read(protocol.as_deref())?;
            let number = |number: i32, least: u16| {
                let fitting = u16::try_from(number).ok().filter(|number| *number >= least);
                fitting.ok_or_else(|| Error::expected(&format!("a port from {least} to 65535")))
            };
            match (port, end_port) {
                (Some(IntOrString::Int(port)), _) => {
                    let first = number(port, 1).at("port")?;
                    Ok(protocol.span(first, number(end_port.unwrap_or(port), first).at("endPort")?))
                }
                (_, Some(_)) => Err(Error::expected("a number, beside endPort").at("port")),
                (None, None) => Ok(protocol.every_port()),
                (Some(IntOrString::String(name)), None) if !is_port_name(&name) => {
                    Err(Error::expected("a name, or a number without quotes; a range takes endPort")
                        .at("port"))
                }
                (Some(IntOrString::String(name)), None) => {
                    port_names.push((name, protocol));
                    Ok(0..0)
                }
            }
        });
        Ok(Self { peers, ports: spans.at("ports")?.into_iter().collect(), port_names })
    }
}

fn read_peer(
    NetworkPolicyPeer { ip_block, namespace_selector, pod_selector }: NetworkPolicyPeer,
) -> Result<PolicyPeer> {
    match (ip_block, namespace_selector.is_some() || pod_selector.is_some()) {
        (Some(block), false) => Ok(PolicyPeer::Block {
            cidr: read_cidr(&block.cidr).at("ipBlock.cidr")?,
            except: each(block.except.iter().flatten(), |text| read_cidr(text)).at("ipBlock.except")?,
        }),
        (None, true) => Ok(PolicyPeer::Pods {
            namespaces: namespace_selector.map(Selector::read).transpose().at("namespaceSelector")?,
            pods: Selector::read(pod_selector.unwrap_or_default()).at("podSelector")?,
        }),
        _ => Err(Error::expected("either an ipBlock, or a podSelector, a namespaceSelector or both")),
    }
}

fn read_cidr(text: &str) -> Result<IpNet> {
    let problem = || format!("{} is not a CIDR; write it as 10.0.0.0/8 or 192.0.2.1/32", quote(text));
    text.parse().map_err(|_| ErrorCode::InvalidAddress.error(problem()))
}

/// The path of the first member of `given` that its typed copy has lost.
fn first_stray(given: &Value, kept: &Value) -> Option<String> {
    match given {
        Value::Object(members) => members.iter().filter(|(_, it)| !it.is_null()).find_map(|(key, member)| {
            let rest = kept.get(key).map_or(Some(String::new()), |kept| first_stray(member, kept))?;
            Some(format!(".{key}{rest}"))
        }),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .find_map(|(at, item)| Some(format!("[{at}]{}", first_stray(item, &kept[at])?))),
        _ => None,
    }
}
