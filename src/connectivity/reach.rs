//! Whether one peer can reach another, and why.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;

use serde::Serialize;
use ts_rs::TS;

use super::decide::Pair;
use super::doubt::{Doubt, Doubts};
use super::exposure::is_meant;
use super::input::{PodSet, ServicePort};
use super::isolation::Isolation;
use super::model::Model;
use super::policy::Direction;
use super::ports::{self, text_of};
use super::ranges::Ranges;
use super::side::Side;
use super::warning::Warning;

/// The ports that a question is about.
pub enum Asked {
    Any,
    One(Range<u32>),
    Name(String),
    /// Those of a Service, each of which leads to its target.
    Through(Vec<ServicePort>),
}

impl Asked {
    pub fn ports_at(&self, destination: &PodSet) -> Ranges {
        match self {
            Self::Any => ports::all(),
            Self::One(span) => span.clone().into(),
            Self::Name(name) => {
                destination.ports.iter().filter(|it| it.name == *name).map(|it| it.span()).collect()
            }
            Self::Through(ports) => ports.iter().filter_map(|it| it.target_at(destination)).collect(),
        }
    }

    /// The ports that a client gives in order to arrive at `ports` of the destination.
    fn dialled(&self, destination: &PodSet, ports: Ranges) -> Ranges {
        let Self::Through(own) = self else { return ports };
        let arrives =
            |port: &&ServicePort| port.target_at(destination).is_some_and(|it| ports.contains(it.start));
        own.iter().filter(arrives).map(ServicePort::span).collect()
    }
}

/// One end of a question. It has several nodes if it is a subnet, or a workload whose pods differ.
pub struct End {
    pub name: String,
    pub nodes: Ranges,
    /// The name of a host outside the cluster, as a [`Pair`] takes it.
    pub host: Option<String>,
}

impl End {
    pub fn first(&self) -> u32 {
        self.nodes.members().next().unwrap_or_default()
    }
}

/// Whether one peer can reach another, and why.
///
/// @remarks
/// **Peers.** For a subnet, or a workload whose pods differ, `allowed` means some of it and `partial` says that it is
/// not all. An address stands for a host outside the cluster, unless a Node in the input has it. If `podCidrs` has
/// the address, or a Pod or a Service that would get another answer does, the answer has a `pod-address` caveat.
/// `::ffff:192.0.2.1` counts as IPv4. A host name that looks like a slip for a name in the cluster, such as
/// `db.shpo`, is refused: end a real one with a dot. A name of two or three labels, such as `cache.staging`, may be a
/// Service in a namespace that the input lacks. It has a `missing-input` caveat, unless a rule has that name, or it ends
/// in a dot, two letters, `com`, `net`, `org`, `gov`, `edu` or `example`. So has a name such as `db.data.svc.corp.example`,
/// unless `clusterDomain` is set.
///
/// **Services.** The port is one of the Service's own, and so are the answer's `ports`. A port that the Service
/// lacks is an error. The answer is `partial` if only some of its pods can be reached.
///
/// - A Service with a selector leads to its pods, on the target port. A named target port leads to the pods that
///   have that name, each on its own number.
/// - A headless Service leads to its pods on the port that you ask about. `db-0.db.shop.svc` is one of them.
/// - An `ExternalName` leads to that host name, or to the Service whose full DNS name it is.
/// - A Service without a selector leads to the addresses of its EndpointSlices or Endpoints. If the input does not
///   say where it leads, the answer has a `missing-input` caveat.
/// - `kubernetes` in `default` leads to the API server.
///
/// A node may replace the address of a client that comes through a LoadBalancer or a NodePort. If that would change
/// the answer, it has a `nodes` caveat, unless the Service has `externalTrafficPolicy: Local`. The answer is about
/// policies only: it does not read `loadBalancerSourceRanges`, or check that a client has a route to a ClusterIP.
#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Reach<'a> {
    /// Both ends let it through. Read `partial` too.
    pub(super) allowed: bool,
    /// It holds for only a part of a subnet, for some of a workload's pods, or for some requests.
    pub(super) partial: bool,
    from: String,
    to: String,
    /// Those of the ports in question that are open.
    ports: String,
    /// The ends that allow none of them. It is empty too if both allow some, and none in common.
    #[ts(inline)]
    denied_by: Vec<Direction>,
    egress: Side<'a>,
    ingress: Side<'a>,
    /// What puts this answer in doubt: the analysis's own `caveats`, and those that bear on this connection.
    pub(super) caveats: Vec<Warning>,
    /// All of this, in a few lines.
    pub(super) reason: String,
    /// The nodes of `from` and of `to`.
    #[serde(skip)]
    pub(super) ends: [Ranges; 2],
    /// The ports in question, as the destinations see them.
    #[serde(skip)]
    pub(super) wanted: Ranges,
}

impl<'a> Reach<'a> {
    pub(super) fn new(model: &'a Model, from: End, to: End, asked: &Asked) -> Self {
        let (mut open, mut example, mut is_any_denied) = (Ranges::default(), None, false);
        let mut doubts = BTreeMap::new();
        let pair_of = |from, destination| Pair { from, to: destination, name: to.host.as_deref() };
        let pairs =
            from.nodes.members().flat_map(|source| to.nodes.members().map(move |it| pair_of(source, it)));
        let (mut first, mut all_wanted) = (None, Ranges::default());
        for pair in pairs.filter(|it| is_meant(model, [&from, &to], *it)) {
            let wanted = asked.ports_at(model.pods(pair.to));
            first.get_or_insert(pair);
            all_wanted.add(&wanted);
            let ports = model.decide(pair, Doubts::NONE).sure.intersection(&wanted);
            for doubt in model.deciding_doubts(pair, &wanted) {
                doubts.entry(doubt).or_insert(pair);
            }
            if ports.is_empty() {
                is_any_denied = true;
            } else {
                open = Ranges::union([&open, &asked.dialled(model.pods(pair.to), ports)]);
                example.get_or_insert(pair);
            }
        }
        if to.host.is_some() && doubts.contains_key(&Doubt::Dns) {
            // A host is no pod, so naming the enforcer would settle nothing.
            doubts.remove(&Doubt::PodInIpBlock);
        }
        let pair = example.or(first).unwrap_or(pair_of(from.first(), to.first()));
        let wanted = asked.ports_at(model.pods(pair.to));
        let [ingress, egress] =
            Direction::BOTH.map(|direction| Side::new(model, direction, pair, &wanted, &text_of));
        let denying = [(Direction::Egress, &egress), (Direction::Ingress, &ingress)]
            .into_iter()
            .filter(|it| !it.1.allowed);
        let caveats_of = |(doubt, pair): (&Doubt, &Pair<'_>)| {
            model.caveats_of(*doubt, *pair, &asked.ports_at(model.pods(pair.to)), [&from.name, &to.name])
        };
        let mut caveats: Vec<_> = doubts.iter().flat_map(caveats_of).collect();
        caveats.extend_from_slice(&model.inventory.caveats);
        let mut reach = Self {
            allowed: example.is_some(),
            partial: example.is_some() && (is_any_denied || doubts.contains_key(&Doubt::Request)),
            from: from.name,
            to: to.name,
            ports: text_of(&open),
            denied_by: denying.map(|(direction, _)| direction).collect(),
            egress,
            ingress,
            caveats,
            reason: String::new(),
            ends: [from.nodes, to.nodes],
            wanted: all_wanted,
        };
        reach.reason = reach.explain(model, (pair.from, pair.to), asked, &open, is_any_denied);
        reach
    }

    /// The answer about a Service of which it is not known where it leads.
    pub(super) fn unknown(model: &Model, from: String, to: String, caveat: Warning) -> Self {
        let reason = caveat.message.clone();
        let caveats = [caveat].into_iter().chain(model.inventory.caveats.iter().cloned()).collect();
        Self { from, to, caveats, reason, ..Self::default() }
    }

    pub(super) fn add_caveat(&mut self, caveat: Warning) {
        let _ = write!(self.reason, "\n  this may be wrong: {}", caveat.message);
        self.caveats.push(caveat);
    }

    /// The `isolatedBy` of each side, with that side's name.
    pub fn isolations(&mut self) -> [(&'static str, &mut Isolation<'a>); 2] {
        [("egress", &mut self.egress.isolated_by), ("ingress", &mut self.ingress.isolated_by)]
    }

    fn explain(
        &self,
        model: &Model,
        (source, destination): (u32, u32),
        asked: &Asked,
        open: &Ranges,
        is_any_denied: bool,
    ) -> String {
        let Self { from, to, ports, .. } = self;
        let pods = model.pods(destination);
        let wanted = match asked {
            Asked::Any => "any port".to_owned(),
            _ => text_of(&asked.dialled(pods, asked.ports_at(pods))),
        };
        let mut text = match (self.allowed, ports.as_str()) {
            (false, _) => format!("{from} cannot reach {to} on {wanted}"),
            (true, "All Connections") => format!("{from} can reach {to} on every port"),
            (true, _) => format!("{from} can reach {to} on {ports}"),
        };
        if matches!(asked, Asked::Through(_)) {
            let (id, ports) = (&model.peer_of(destination).id, text_of(&asked.ports_at(pods)));
            let _ = write!(text, "\n  the Service leads to {id} on {ports}");
        }
        let hint = match asked {
            Asked::One(port) => model.service_hint(destination, port),
            // Some port is open, and none of those that the pods declare.
            Asked::Any if !pods.ports.iter().any(|it| open.contains(it.span().start)) => {
                open.ranges().filter(|it| it.len() == 1).find_map(|it| model.service_hint(destination, &it))
            }
            _ => None,
        };
        if let Some(hint) = hint {
            let _ = write!(text, "\n  {hint}");
        }
        if self.partial && is_any_denied {
            let [from, to] = [source, destination].map(|node| &model.peer_of(node).id);
            let _ = write!(text, "\n  but only for some of their pods or addresses, as from {from} to {to}");
        }
        for (direction, side, node) in
            [(Direction::Egress, &self.egress, source), (Direction::Ingress, &self.ingress, destination)]
        {
            if model.workloads.contains(&node) {
                let _ = side.explain(&mut text, direction, &model.peer_of(node).id);
            }
        }
        if !self.allowed && self.denied_by.is_empty() {
            text.push_str("\n  the two ends have no port in common");
        }
        if let [first, more @ ..] = &self.caveats[..] {
            let more = if more.is_empty() { String::new() } else { format!(" (and {} more)", more.len()) };
            let _ = write!(text, "\n  this may be wrong: {}{more}", first.message);
        }
        text
    }
}
