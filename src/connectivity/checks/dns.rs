//! `no-dns`: a workload that can reach nothing that resolves names.
//!
//! If the caller says where cluster DNS is, or the manifests hold it, its pods and their ports count. If not, the
//! cluster may be of any distribution, so a rule that fits the DNS of one of them is enough.

use std::net::Ipv4Addr;

use super::MAX_SEARCHED;
use super::near_miss::is_near;
use super::shadowed::Shadowed;
use super::survey::{Survey, is_system};
use super::terms::Terms;
use crate::connectivity::addresses::Span;
use crate::connectivity::decide::Pair;
use crate::connectivity::doubt::Doubts;
use crate::connectivity::matched::Truth;
use crate::connectivity::model::Resolved;
use crate::connectivity::peers::{Owner, Peers};
use crate::connectivity::policy::{Action, Direction, Rule};
use crate::connectivity::ports::{Protocol, text_of};
use crate::connectivity::query::read_span;
use crate::connectivity::ranges::Ranges;
use crate::connectivity::warning::{Code, Warning};
use crate::connectivity::world::Peer;

const PORT: u16 = 53;
const OPENSHIFT_PORT: u16 = 5353;
/// Where DNS pods listen behind a Service on 53, if they may not bind that: OpenShift's, Gardener's, and others.
const HIGH_PORTS: [u16; 3] = [OPENSHIFT_PORT, 8053, 1053];
/// The values of `k8s-app` on the pods of cluster DNS.
const CLUSTER_APPS: [&str; 2] = ["kube-dns", "coredns"];
const OPENSHIFT_LABEL: &str = "dns.operator.openshift.io/daemonset-dns";
/// The link-local addresses, at which node-local caches and the resolvers of clouds answer.
const LINK_LOCAL: [Ipv4Addr; 2] = [Ipv4Addr::new(169, 254, 0, 0), Ipv4Addr::new(169, 254, 255, 255)];

fn udp(port: u16) -> Ranges {
    Protocol::UDP.span(port, port).into()
}

/// Whether `port` is among `ports` by itself, and not as a part of a range.
fn singles_out(ports: &Ranges, port: u16) -> bool {
    ports.ranges().any(|it| it == Protocol::UDP.span(port, port))
}

pub struct Dns<'a> {
    survey: &'a Survey<'a>,
    shadowed: &'a Shadowed,
    /// The known pods of cluster DNS, each with the port at which it listens.
    cluster: Vec<(u32, Ranges)>,
    /// Their other pods that look like a resolver.
    resolvers: Ranges,
    /// The pieces with the addresses that the caller gives as the pods' nameservers.
    nameservers: Ranges,
    link_local: Ranges,
    below_link_local: u32,
}

impl<'a> Dns<'a> {
    pub fn new(survey: &'a Survey<'a>, shadowed: &'a Shadowed) -> Self {
        let model = survey.model;
        let mut homes = Vec::from_iter(survey.homes().filter(|it| is_system(it)));
        homes.sort_unstable();
        let cluster: Vec<_> = match &model.inventory.dns {
            Some(dns) => model.dns.members().map(|it| (it, udp(dns.port.get()))).take(MAX_SEARCHED).collect(),
            None => homes.into_iter().flat_map(|it| servers_in(survey, it)).take(MAX_SEARCHED).collect(),
        };
        let is_resolver = |node: &u32| {
            let name = &model.peer_of(*node).name;
            (name.contains("dns") && !name.contains("external-dns")
                || model.pods(*node).ports.iter().any(|it| it.number == PORT))
                && cluster.iter().all(|it| it.0 != *node)
        };
        let [first, last] = LINK_LOCAL.map(Into::into);
        let below = Ipv4Addr::from_bits(LINK_LOCAL[0].to_bits() - 1).into();
        let is_inside =
            |node: &u32| model.peer_of(*node).span.is_some_and(|it| first <= it.first && it.last <= last);
        let link_local = model.pieces_in(Direction::Egress, Span { first, last }).filter(is_inside);
        let given = model.inventory.dns.iter().flat_map(|it| &it.addresses).filter_map(|it| read_span(it));
        Self {
            nameservers: given.map(|it| model.pieces_in(Direction::Egress, it)).collect(),
            survey,
            shadowed,
            resolvers: survey.listed.members().filter(is_resolver).map(|it| it..it + 1).collect(),
            cluster,
            below_link_local: model.pieces_in(Direction::Egress, Span::between(below, below)).start,
            link_local: link_local.map(|it| it..it + 1).collect(),
        }
    }

    pub fn of_workload(&self, workload: &Peer) -> Option<Warning> {
        let (model, id) = (self.survey.model, &workload.id);
        let is_cut_off = |node: &u32| {
            !model.selecting(Direction::Egress, *node).all.is_empty() && !self.may_resolve(*node)
        };
        let node = workload.nodes[0].clone().find(is_cut_off)?;
        if let Some(dns) = model.inventory.dns.as_ref().filter(|it| !it.addresses.is_empty()) {
            let (home, addresses) =
                (workload.namespace.as_deref().unwrap_or_default(), dns.addresses.join(" or "));
            let warning =
                self.survey.warn_of(workload, Code::NoDns, format!("{id} cannot reach DNS at {addresses}"));
            let fix = format!("allow egress to {addresses} on UDP and TCP 53");
            return Some(warning.with_fix(fix).caused_by(format!("{home} does not allow DNS")));
        }
        let assumed = model.dns.members().next().map(|it| (it, udp(PORT)));
        let (server, port) = self.cluster.first().or(assumed.as_ref())?;
        let egress = model.decide_end(Direction::Egress, Pair::new(node, *server), Doubts::ALL, |_| ());
        let (server, ports) = (&model.peer_of(*server).id, text_of(port));

        let is_isolated = model.is_isolated(Direction::Egress, node);
        let (message, cause, fix) = if egress.possible.intersects(port) {
            let message = format!("{id} cannot reach DNS, since the ingress of {server} does not allow it");
            is_isolated.then_some((
                message,
                format!("the ingress of {server} is closed"),
                format!("allow ingress to {server} on {ports}, and on TCP, from every namespace"),
            ))?
        } else {
            let fix = if self.cluster.is_empty() {
                "allow egress to k8s-app=kube-dns in kube-system on UDP and TCP 53, or on OpenShift to \
                 openshift-dns on 5353"
                    .to_owned()
            } else {
                format!("allow egress to {server} on {ports}, and on TCP; a policy sees the pod's port")
            };
            let message = match is_isolated {
                true => format!("the egress of {id} is isolated, and it cannot reach DNS"),
                false => format!("a rule denies the egress of {id}, and it cannot reach DNS"),
            };
            let home = workload.namespace.as_deref().unwrap_or_default();
            (message, format!("{home} does not allow DNS"), fix)
        };
        Some(self.survey.warn_of(workload, Code::NoDns, message).with_fix(fix).caused_by(cause))
    }

    fn may_resolve(&self, node: u32) -> bool {
        let model = self.survey.model;
        let possible = |to| model.decide(Pair::new(node, to), Doubts::ALL).possible;
        let is_served = if !self.nameservers.is_empty() {
            // A cache on the node answers there, so the pods of cluster DNS are of no use.
            let to_node = model.decide(Pair::new(node, model.some_machine()), Doubts::ALL).sure;
            self.cluster.iter().any(|it| it.0 == node)
                || self
                    .nameservers
                    .members()
                    .map(possible)
                    .chain([to_node])
                    .any(|it| it.intersects(&udp(PORT)))
        } else if self.cluster.is_empty() {
            let is_dns = |open: Ranges| {
                open.intersects(&udp(PORT)) || HIGH_PORTS.iter().any(|it| singles_out(&open, *it))
            };
            model.dns.members().map(possible).any(is_dns)
        } else {
            self.cluster.iter().any(|(server, port)| *server == node || possible(*server).intersects(port))
        };
        is_served
            || model.rules_of(Direction::Egress, node).any(|resolved| {
                let rule = model.written(Direction::Egress, resolved);
                rule.action == Action::Allow
                    && model.is_for(resolved, node, Doubts::ALL) != Truth::No
                    && !self.shadowed.has(Direction::Egress, resolved)
                    && (self.other_resolvers(resolved, rule).any(|it| possible(it).intersects(&udp(PORT)))
                        || rule.peers.iter().any(|it| self.is_dns_elsewhere(it, rule)))
            })
    }

    /// What a rule seems to name as a resolver: a link-local address, or anything on port 53 in particular.
    fn other_resolvers(&self, resolved: &Resolved, rule: &Rule) -> impl Iterator<Item = u32> + use<> {
        let (model, peers) = (self.survey.model, resolved.peers.possible(Doubts::ALL));
        let mut found = Ranges::default();
        // A rule for anyone names no resolver, and would hide that cluster DNS is at another port.
        if !rule.peers.contains(&Peers::Anyone) {
            // Nor does a rule for a range that only happens to hold the link-local one.
            if !peers.contains(self.below_link_local) {
                found.add(&peers.intersection(&self.link_local));
            }
            if singles_out(&rule.ports.numbers, PORT) || names_dns(rule) {
                found.add(&peers.intersection(&self.resolvers));
                found.add(&peers.without(&model.workloads.clone().into()));
            }
        }
        Vec::from_iter(found.members().rev().take(MAX_SEARCHED)).into_iter()
    }

    /// Whether a peer stands for DNS pods that the manifests lack, on their port.
    fn is_dns_elsewhere(&self, peer: &Peers, rule: &Rule) -> bool {
        let (numbers, is_named) = (&rule.ports.numbers, names_dns(rule));
        let has = |port| is_named || numbers.intersects(&udp(port));
        if !has(PORT) && !HIGH_PORTS.into_iter().any(has) {
            return false;
        }
        let (terms, text) = (Terms::of(peer), peer.to_string().to_ascii_lowercase());
        let is_singled_out = is_named || HIGH_PORTS.iter().chain(&[PORT]).any(|it| singles_out(numbers, *it));
        let fits = if text.contains("node-local") || text.contains("nodelocal") {
            has(PORT)
        } else if !self.cluster.is_empty() {
            false
        } else if text.contains("openshift") {
            text.contains("dns") && has(OPENSHIFT_PORT)
        } else {
            is_singled_out || has(PORT) && text.contains("dns") && !text.contains("external-dns")
        };
        let is_slip =
            |value: &String| CLUSTER_APPS.iter().chain(&["kube-system"]).any(|it| is_near(value, it));
        let mut values =
            terms.required(Owner::Pod).chain(terms.required(Owner::Namespace)).flat_map(|it| it.1);
        // Pods that the analysis knows have been asked about already.
        fits && terms.chooses_pods()
            && !values.any(is_slip)
            && !self.survey.tells_of(peer)
            && self.survey.resolve(peer, &self.survey.model.workloads.clone().into()).assumed.is_empty()
    }
}

fn names_dns(rule: &Rule) -> bool {
    rule.ports.names.iter().any(|(name, protocol)| *protocol == Protocol::UDP && name.contains("dns"))
}

/// The pods behind a Service for DNS, or else those with the usual labels.
fn servers_in(survey: &Survey<'_>, namespace: &str) -> Vec<(u32, Ranges)> {
    let (model, mut found) = (survey.model, Vec::new());
    for (name, service) in model.inventory.services_in(namespace) {
        let port = service.ports.iter().find(|it| Ranges::from(it.span()) == udp(PORT));
        if let Some((port, behind)) = port.and_then(|it| Some((it, model.behind(namespace, name)?))) {
            let nodes = behind.assumed.common(&survey.listed).flatten();
            found.extend(nodes.filter_map(|node| Some((node, port.target_at(model.pods(node))?.into()))));
        }
    }
    let is_labelled = |node: &u32| {
        survey.sources_of(*node).iter().map(|it| &it.pods.labels).any(|labels| {
            labels.contains_key(OPENSHIFT_LABEL)
                || labels.get("k8s-app").is_some_and(|it| CLUSTER_APPS.contains(&&**it))
        })
    };
    if found.is_empty() {
        let pods = survey.pods_in(namespace).into_iter().flat_map(Ranges::members);
        found.extend(pods.filter(is_labelled).map(|node| {
            let declared = model.pods(node).ports.iter().find(|it| it.protocol == Protocol::UDP);
            let usual = if namespace == "kube-system" { PORT } else { OPENSHIFT_PORT };
            (node, udp(declared.map_or(usual, |it| it.number)))
        }));
    }
    found
}
