//! From one rule as a program writes it to normalised rules: its main rule, then one for each group of
//! endpoints that needs ports or a namespace of its own, then one for each workload, then one for each Service
//! whose target ports differ from the ports that were given.

use indexmap::IndexMap;
use serde_json::Value;

use super::blanks::Blanks;
use super::budget::Budget;
use super::identity::drop_ignored_labels;
use super::peer::{NamespacePeer, Peers, Selector, WorkloadPeer, read_cidr, read_fqdn};
use super::port::{PolicyPort, Ports};
use super::range::{HOST_BITS_FIX, Range};
use super::rule::{Audience, Direction, Rule};
use super::service::ServicePeer;
use super::{EgressRule, IngressRule};
use crate::Result;
use crate::error::{Locate, quote};
use crate::json::{Fields, keys_of, to_value};
use crate::network::{Address, Endpoint, Host, ServiceMetadata};

/// What one given rule comes to.
#[derive(Default)]
pub struct Expansion {
    pub rules: Vec<Rule>,
    /// Whether it had a peer field. If so it restricts its direction, even when it names nobody.
    pub has_peer_field: bool,
    pub warnings: Vec<String>,
}

/// Reads an `IngressRuleArgs` or `EgressRuleArgs`.
pub fn expand(
    value: Value,
    direction: Direction,
    cluster_id: Option<&str>,
    is_cilium: bool,
    budget: &mut Budget,
) -> Result<Expansion> {
    let keys = match direction {
        Direction::Ingress => keys_of::<IngressRule>(),
        Direction::Egress => keys_of::<EgressRule>(),
    };
    let peer_keys =
        Vec::from_iter(keys.iter().filter(|key| !key.starts_with("toPort")).map(|key| (*key).to_owned()));
    let blanks = Blanks::of(&value, &peer_keys);
    let blank_port = ["toPort", "toPorts"].into_iter().find(|key| value.get(key).is_some());
    let mut fields = Fields::new(value)?;
    let has_peer_field = peer_keys.iter().any(|key| fields.has(key));
    // A misspelt peer field beside a port would leave a rule for anyone.
    fields.refuse_unknown(keys)?;

    let key = |name: &str| format!("{}{name}", direction.prefix());
    let ports = fields.pair("toPort", PolicyPort::read_any_form)?;
    let mut main = Peers {
        all: fields.flag(&key("All"))?,
        cluster_pods: fields.flag(&key("ClusterPods"))?,
        fqdns: fields.pair(&key("Fqdn"), read_fqdn)?,
        services: fields.pair(&key("Service"), ServicePeer::read)?,
        namespaces: fields.pair(&key("Namespace"), NamespacePeer::read)?,
        namespace_selectors: fields.pair(&key("NamespaceSelector"), Selector::read)?,
        selectors: fields.pair(&key("Selector"), Selector::read)?,
        ..Peers::default()
    };
    let mut warnings = Vec::new();
    fields.pair(&key("Cidr"), |cidr| add_cidr(&mut main, cidr, &mut warnings))?;
    budget.pair_up(&main)?;
    let mut workloads = fields.pair(&key("Workload"), |workload| WorkloadPeer::read(workload, cluster_id))?;
    if is_cilium {
        warnings.extend(workloads.iter_mut().flat_map(|it| drop_ignored_labels(&mut it.selector)));
    }
    let mut sorter = Sorter { direction, cluster_id, ports: &ports, main, groups: IndexMap::new(), warnings };
    fields.pair(&key("Endpoint"), |endpoint| sorter.add(&endpoint))?;

    let Sorter { main, groups, mut warnings, .. } = sorter;
    warnings.extend(blanks.widening(&main, !has_peer_field && !ports.is_empty())?);
    let others_on_ports = groups.keys().filter(|group| group.port.is_none()).count() + workloads.len();
    budget.repeat(&ports, others_on_ports)?;
    if let Some(key) =
        blank_port.filter(|_| ports.is_empty() && (others_on_ports > 0 || !main.names_nobody()))
    {
        warnings.push(format!(
            "{key} holds nothing, so the rule allows every port; leave it out if that is meant"
        ));
    }
    let services = main.services.iter().filter(|_| direction == Direction::Egress);
    let targets = Vec::from_iter(services.filter_map(|service| {
        let targets = Some(service.missing_targets(&ports)).filter(|it| !it.is_empty())?;
        Some(Rule::named(Peers { services: vec![service.clone()], ..Peers::default() }, targets))
    }));
    let main = if !main.names_nobody() {
        Some(Audience::Named(main))
    } else {
        (!has_peer_field && !ports.is_empty()).then_some(Audience::AnyoneOnPorts)
    };
    let main = main.map(|audience| Rule { audience, ports: ports.clone() });
    let groups = groups.into_iter().map(|(group, peers)| {
        Rule::named(peers, group.port.map_or_else(|| ports.clone(), |port| vec![port]))
    });
    // In a rule of its own, a workload's selector meets no namespace but its own.
    let workloads = workloads.into_iter().map(|WorkloadPeer { namespace, selector }| {
        let (namespaces, selectors) = (vec![NamespacePeer::Name(namespace)], vec![selector]);
        Rule::named(Peers { namespaces, selectors, ..Peers::default() }, ports.clone())
    });
    Ok(Expansion {
        rules: main.into_iter().chain(groups).chain(workloads).chain(targets).collect(),
        has_peer_field,
        warnings,
    })
}

/// Adds text, or `{ cidr, except }`.
fn add_cidr(peers: &mut Peers, value: Value, warnings: &mut Vec<String>) -> Result<()> {
    if value.is_object() {
        match Range::read(value)? {
            Range { cidr, except } if except.is_empty() => peers.cidrs.push(cidr),
            range => peers.ranges.push(range),
        }
        return Ok(());
    }
    let given = quote(value.as_str().unwrap_or_default());
    let cidr = read_cidr(value)?;
    // Stacks hold it as it was written.
    if cidr.parse::<Address>().is_ok_and(|it| !it.is_base_of_subnet()) {
        warnings.push(format!(
            "the CIDR {given} has host bits: it allows the whole subnet, and Kubernetes 1.36 refuses it; {HOST_BITS_FIX}"
        ));
    }
    peers.cidrs.push(cidr);
    Ok(())
}

/// What the endpoints of one normalised rule share.
#[derive(PartialEq, Eq, Hash)]
struct Group {
    /// Absent in ingress, where the given rule's ports apply.
    port: Option<PolicyPort>,
    /// That of their Services. Absent for plain endpoints.
    namespace: Option<String>,
}

/// Puts each endpoint into the main rule or into its group.
struct Sorter<'a> {
    direction: Direction,
    cluster_id: Option<&'a str>,
    /// Those of the given rule.
    ports: &'a [PolicyPort],
    main: Peers,
    groups: IndexMap<Group, Peers>,
    warnings: Vec<String>,
}

impl Sorter<'_> {
    fn add(&mut self, input: &Value) -> Result<()> {
        let mut endpoint = Endpoint::read(input)?;
        // An object's host name is any text, and for a host name the native backend opens the internet.
        if let Host::Name(name) = &endpoint.host {
            endpoint.host = name.parse().at("hostname")?;
        }
        let service = self.cluster_id.and_then(|id| ServiceMetadata::in_cluster(input, id));
        match service.filter(|service| service.selector.as_ref().is_some_and(|labels| !labels.is_empty())) {
            Some(service) => self.add_pods(endpoint, service),
            None => {
                self.add_host(endpoint);
                Ok(())
            }
        }
    }

    /// Policies see traffic after a Service's address has been replaced by a pod's.
    fn add_pods(&mut self, endpoint: Endpoint, service: ServiceMetadata) -> Result<()> {
        let port = match self.direction {
            Direction::Ingress => None,
            Direction::Egress => {
                let ports = Ports::read_one(to_value(service.target_port)).at("targetPort")?;
                Some(PolicyPort::new(ports, endpoint.require_transport()?.protocol))
            }
        };
        let group = Group { port, namespace: Some(service.namespace.clone()) };
        let peers = self.groups.entry(group).or_insert_with(|| Peers {
            namespaces: vec![NamespacePeer::Name(service.namespace)],
            ..Peers::default()
        });
        peers.selectors.extend(service.selector.map(Selector::Labels));
        if let Host::Name(name) = endpoint.host {
            peers.fqdns.push(name);
        }
        Ok(())
    }

    /// Stacks hold both of these widenings, so they only draw a warning.
    fn warn_of_port(&mut self, endpoint: &Endpoint) {
        let Some(transport) = &endpoint.transport else { return };
        let own = PolicyPort::new(Ports::Number(transport.port), transport.protocol);
        let may_cover = |it: &PolicyPort| it.covers(&own) || matches!(it.ports, Ports::Name(_));
        let warning = match self.direction {
            Direction::Egress if !self.ports.is_empty() && !self.ports.iter().any(may_cover) => {
                "an endpoint is allowed on its own port, which is not among the rule's; give it a rule of its own"
            }
            Direction::Ingress if self.ports.is_empty() && matches!(endpoint.host, Host::Ip(_)) => {
                "the port of a source's endpoint is ignored, so its host may reach every port; \
                 give toPort, or the address alone if that is meant"
            }
            _ => return,
        };
        self.warnings.push(warning.to_owned());
    }

    fn add_host(&mut self, endpoint: Endpoint) {
        self.warn_of_port(&endpoint);
        let peers = match (self.direction, endpoint.transport) {
            (Direction::Egress, Some(transport)) => {
                let port = Some(PolicyPort::new(Ports::Number(transport.port), transport.protocol));
                self.groups.entry(Group { port, namespace: None }).or_default()
            }
            _ => &mut self.main,
        };
        match (endpoint.host, self.direction) {
            (Host::Ip(address), _) if address.is_base_of_subnet() => peers.cidrs.push(address.to_string()),
            (Host::Ip(address), _) => peers.cidrs.push(address.as_subnet().to_string()),
            (Host::Name(name), Direction::Egress) => peers.fqdns.push(name),
            (Host::Name(name), Direction::Ingress) => self.warnings.push(format!(
                "ingress from the host name {} cannot be expressed, so it is not allowed; give its address",
                quote(&name)
            )),
        }
    }
}
