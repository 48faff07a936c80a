//! Whether a peer can reach a Service.

use super::Named;
use super::links::hides_ports;
use crate::connectivity::addresses::Span;
use crate::connectivity::decide::Pair;
use crate::connectivity::doubt::{Doubt, Doubts};
use crate::connectivity::exposure::ANYONE;
use crate::connectivity::input::{POD_NAME, ServiceKind, ServicePort, Target};
use crate::connectivity::model::Model;
use crate::connectivity::policy::Direction;
use crate::connectivity::ports::text_of;
use crate::connectivity::ranges::Ranges;
use crate::connectivity::reach::{Asked, End, Reach};
use crate::connectivity::warning::Warning;
use crate::error::{Locate, quote};
use crate::names::has_label_characters;
use crate::{ErrorCode, Result};

/// Longer than any real chain of ExternalName Services, and the end of a circular one.
const MAX_ALIASES: usize = 8;

/// Where a question leads: the destination and its ports, or what the answer depends on instead.
type Way = std::result::Result<(End, Asked), String>;

impl<'a> Named<'a> {
    /// `asked` is about the Service's own ports.
    pub fn answer(self, model: &'a Model, from: End, mut asked: Asked) -> Result<Reach<'a>> {
        let (id, mut last, mut caveats) = (self.id(), self, Vec::new());
        let mut way = Err("where a circle of ExternalName Services ends".to_owned());
        for _ in 0..MAX_ALIASES {
            if last.service.is_doubtful {
                let on =
                    format!("{}, which is given in two ways or has a port that cannot be read", last.id());
                caveats.push(last.caveat(Doubt::MissingInput, &from.name, &id, &on));
            }
            let ServiceKind::ExternalName(host) = &last.service.kind else {
                way = last.way_to_endpoints(model, asked).at("port")?;
                break;
            };
            if matches!(asked, Asked::Name(_)) {
                asked =
                    Asked::One(last.ports_for(&asked).at("port")?.first().map_or(0..0, ServicePort::span));
            }
            let Some(next) = Self::by_dns_name(&model.inventory, host).filter(|_| is_inside(model, host))
            else {
                way = way_to_host(model, host).map(|end| (end, asked));
                break;
            };
            last = next;
        }
        let (to, asked) = match way {
            Ok(way) => way,
            Err(on) => {
                let caveat = last.caveat(Doubt::MissingInput, &from.name, &id, &on);
                return Ok(Reach::unknown(model, from.name, id, caveat));
            }
        };
        caveats.extend(last.doubts_on(model, &from, &to, &asked, &id));
        let mut reach = Reach::new(model, from, End { name: id, ..to }, &asked);
        caveats.into_iter().for_each(|caveat| reach.add_caveat(caveat));
        Ok(reach)
    }

    fn caveat(&self, doubt: Doubt, from: &str, to: &str, on: &str) -> Warning {
        Warning::disputed(doubt, to, format!("whether {from} reaches {to} depends on {on}"))
            .at(&self.service.origin)
    }

    /// A port that the Service lacks is refused, so that a slip proves nothing.
    fn ports_for(&self, asked: &Asked) -> Result<Vec<ServicePort>> {
        let all = &self.service.ports;
        let (found, wanted): (Vec<_>, _) = match asked {
            Asked::One(span) => {
                (all.iter().filter(|it| it.span() == *span).cloned().collect(), text_of(&span.clone().into()))
            }
            Asked::Name(name) => (all.iter().filter(|it| it.name == *name).cloned().collect(), quote(name)),
            Asked::Any | Asked::Through(_) => return Ok(all.clone()),
        };
        if !found.is_empty() || self.service.is_doubtful {
            return Ok(found);
        }
        let own = text_of(&all.iter().map(ServicePort::span).collect());
        let fix = if own.is_empty() {
            "give a number".to_owned()
        } else {
            format!("ask about one of its own: {own}")
        };
        Err(ErrorCode::InvalidArgument.error(format!("{} has no port {wanted}; {fix}", self.id())))
    }

    fn way_to_endpoints(&self, model: &Model, asked: Asked) -> Result<Way> {
        let (id, (namespace, name)) = (self.id(), self.place);
        let is_direct = self.service.kind == ServiceKind::Headless && !matches!(asked, Asked::Name(_));
        let mut ports = if is_direct { Vec::new() } else { self.ports_for(&asked)? };
        let (nodes, unknown): (Ranges, _) = if let Some(selected) = model.behind(namespace, name) {
            let serves = |node: &u32| {
                (is_direct || ports.iter().any(|it| it.target_at(model.pods(*node)).is_some()))
                    && self.pod.as_ref().is_none_or(|pod| is_pod(model, *node, pod))
            };
            let nodes = selected.assumed.members().filter(serves).map(|it| it..it + 1).collect();
            let which = if selected.assumed.is_empty() { "none" } else { "none with that name or port" };
            (nodes, format!("the pods of {id}: it selects {which} in the manifests"))
        } else if (&**namespace, &**name) == ("default", "kubernetes") {
            (Ranges::from(model.api_server()..model.api_server() + 1), String::new())
        } else {
            let addresses;
            (addresses, ports) = model.inventory.endpoints_of(self.place, &ports).unwrap_or_default();
            let nodes =
                addresses.iter().map(|it| model.pieces_in(Direction::Egress, Span::between(*it, *it)));
            (nodes.collect(), format!("the endpoints of {id}, which has no selector"))
        };
        let asked = if is_direct { asked } else { Asked::Through(ports) };
        Ok(if nodes.is_empty() { Err(unknown) } else { Ok((End { name: id, nodes, host: None }, asked)) })
    }

    /// What the Service itself leaves open: which pods it selects, and which source they see.
    fn doubts_on(&self, model: &Model, from: &End, to: &End, asked: &Asked, id: &str) -> Vec<Warning> {
        let mut found = Vec::new();
        let selected = model.behind(&self.place.0, &self.place.1);
        if selected.is_some_and(|it| it.possible(Doubts::ALL) != it.sure(Doubts::ALL)) {
            let on = "a label in the Service's selector whose value only the cluster knows";
            found.push(self.caveat(Doubt::UnknownLabel, &from.name, id, on));
        }
        if let Asked::Through(ports) = asked {
            let mut pods = selected.into_iter().flat_map(|it| it.assumed.members()).map(|it| model.pods(it));
            if ports.iter().any(|it| matches!(it.target, Target::Name(_))) && pods.any(hides_ports) {
                let on = "the names of its pods' ports, which the input does not tell";
                found.push(self.caveat(Doubt::MissingInput, &from.name, id, on));
            }
            let is_closed_pod = |node| {
                model.peer_of(node).kind == "Pod"
                    && Direction::BOTH.iter().any(|it| model.is_isolated(*it, node))
            };
            if from.name != ANYONE && from.nodes.common(&to.nodes).flatten().any(is_closed_pod) {
                let on = "whether policies apply to a pod that reaches itself through a node";
                found.push(self.caveat(Doubt::Nodes, &from.name, id, on));
            }
        }
        let is_masked = matches!(self.service.kind, ServiceKind::NodePort | ServiceKind::LoadBalancer)
            && !self.service.keeps_source;
        let outside = Ranges::from(model.outside(Direction::Ingress));
        let turns = |node: u32| {
            let wanted = asked.ports_at(model.pods(node));
            let as_node = model.decide(Pair::new(model.some_machine(), node), Doubts::ALL);
            from.nodes.common(&outside).flatten().any(|source| {
                let is_open = model.open_ports(source, node).intersects(&wanted);
                is_open != (if is_open { &as_node.sure } else { &as_node.possible }).intersects(&wanted)
            })
        };
        if is_masked && from.nodes.intersects(&outside) && to.nodes.members().any(turns) {
            let on = "whether a node replaces the client's address with its own; set externalTrafficPolicy to Local";
            found.push(self.caveat(Doubt::Nodes, &from.name, id, on));
        }
        found
    }
}

/// Whether a DNS name's first label can be that of one of these pods.
fn is_pod(model: &Model, node: u32, host: &str) -> bool {
    let (peer, told_apart) = (model.peer_of(node), &model.pods(node).ordinals);
    let ordinal = host.strip_prefix(&peer.name).and_then(|it| it.strip_prefix('-')?.parse().ok());
    let is_replica = |it| peer.kind == "StatefulSet" && (told_apart.is_empty() || told_apart.contains(&it));
    match model.pods(node).labels.get(POD_NAME) {
        Some(name) if told_apart.is_empty() => name == host,
        _ => ordinal.is_some_and(is_replica),
    }
}

/// An alias is a full name: no search path applies to it.
fn is_inside(model: &Model, host: &str) -> bool {
    host.trim_end_matches('.')
        .to_ascii_lowercase()
        .ends_with(&format!(".svc.{}", model.inventory.cluster_domain()))
}

fn way_to_host(model: &Model, host: &str) -> std::result::Result<End, String> {
    let name = host.trim_end_matches('.').to_ascii_lowercase();
    let is_name = name.rsplit('.').next().is_some_and(|it| it.starts_with(char::is_alphabetic))
        && has_label_characters(&name);
    if !is_name || name.split('.').any(|it| it == "svc") {
        return Err(format!("where {} leads, which the manifests do not tell", quote(host)));
    }
    let node = model.named_host();
    Ok(End { name: name.clone(), nodes: (node..node + 1).into(), host: Some(name) })
}
