//! Reading a question: which peers, and which port.

use std::collections::HashMap;
use std::net::IpAddr;

use ipnet::IpNet;
use serde_json::Value;

use super::addresses::Span;
use super::doubt::Doubt;
use super::exposure::{ANYONE, INTERNET, anyone, internet};
use super::model::Model;
use super::policy::Direction;
use super::ports::Protocol;

use super::reach::{Asked, End, Reach};
use super::services::Named;
use super::slips::{is_for_pods, may_be_inside, may_be_service, owner_of};
use super::warning::Warning;
use crate::error::{Locate, quote};
use crate::json::Fields;
use crate::network::Port;
use crate::{Error, ErrorCode, Result};

pub fn answer<'a>(model: &'a Model, from: &str, to: &str, port: &Value) -> Result<Reach<'a>> {
    let mut reach = answer_as_written(model, from, to, port)?;
    let owners = [from, to].map(|it| owner_of(model, it));
    let Some((address, owner)) =
        [from, to].into_iter().zip(&owners).find_map(|it| Some((it.0, it.1.as_ref()?)))
    else {
        if let Some(text) =
            [from, to].into_iter().find(|it| read_span(it).is_some_and(|it| is_for_pods(model, it)))
        {
            let message = format!("{text} is taken to be outside the cluster, but podCidrs has it");
            let caveat = Warning::disputed(Doubt::PodAddress, text, message);
            reach.add_caveat(caveat.with_fix("ask about the workload by its name"));
        }
        return Ok(reach);
    };
    let [source, destination] = owners.each_ref().map(Option::as_deref);
    let by_name = answer_as_written(model, source.unwrap_or(from), destination.unwrap_or(to), port);
    if !by_name.is_ok_and(|it| it.allowed == reach.allowed && !it.partial && it.caveats.is_empty()) {
        let message =
            format!("{address} is taken to be outside the cluster, but {owner} has it; ask by that name");
        reach.add_caveat(Warning::disputed(Doubt::PodAddress, owner, message));
    }
    Ok(reach)
}

fn answer_as_written<'a>(model: &'a Model, from: &str, to: &str, port: &Value) -> Result<Reach<'a>> {
    let from = find(model, from, Direction::Ingress).at("from")?;
    if !is_workload(model, to)
        && ![ANYONE, INTERNET].contains(&to)
        && let Some(service) = Named::find(&model.inventory, to).at("to")?
    {
        return service.answer(model, from, Asked::read(port).at("port")?);
    }
    let to = find(model, to, Direction::Egress).at("to")?;
    if from.name == ANYONE && (to.name == ANYONE || to.host.is_some()) {
        return Err(Error::expected("a workload, a Service or addresses, beside *").at("to"));
    }
    if [&from, &to].iter().all(|end| !model.workloads.contains(&end.first())) {
        return Err(Error::expected(
            "a workload at one end: policies do not govern traffic between addresses",
        ));
    }
    let asked = Asked::read(port).at("port")?;
    if let Asked::Name(name) = &asked
        && to.nodes.members().all(|node| asked.ports_at(model.pods(node)).is_empty())
    {
        let problem = format!("{} has no port named {}; give its number", to.name, quote(name));
        return Err(ErrorCode::InvalidArgument.error(problem).at("port"));
    }
    let caveat = to.host.as_ref().and_then(|host| may_be_service(model, host, &to.name));
    let mut reach = Reach::new(model, from, to, &asked);
    caveat.into_iter().for_each(|it| reach.add_caveat(it));
    Ok(reach)
}

impl Asked {
    pub fn read(port: &Value) -> Result<Self> {
        let (port, protocol) = match port {
            Value::Null => return Ok(Self::Any),
            Value::String(text) if crate::names::is_port_name(text) => return Ok(Self::Name(text.clone())),
            Value::String(text) => {
                let (digits, protocol) = text.split_once('/').unwrap_or((text, ""));
                let forms = r#"a port such as 8080, "53/UDP" or "http""#;
                (Port::from_digits(digits).ok_or_else(|| Error::expected(forms))?, Some(protocol.to_owned()))
            }
            Value::Object(_) => {
                let mut fields = Fields::new(port.clone())?;
                fields.refuse_unknown(&["port", "protocol"])?;
                (fields.require_with("port", |port| Port::read(&port))?, fields.take("protocol")?)
            }
            number => (Port::read(number)?, None),
        };
        Ok(Self::One(Protocol::read(protocol.as_deref())?.span(port.get(), port.get())))
    }
}

/// `direction` is that of the rules that would name it.
pub fn find(model: &Model, text: &str, direction: Direction) -> Result<End> {
    if let Some(span) = read_span(text) {
        let has_it =
            |node: &u32| span.first == span.last && model.pods(*node).addresses.contains(&span.first);
        let machine = model.machines.clone().find(has_it).map(|node| node..node + 1);
        let nodes = machine.unwrap_or_else(|| model.pieces_in(direction, span));
        return Ok(End { name: text.to_owned(), nodes: nodes.into(), host: None });
    }
    let names = model.names.get_or_init(|| names_of(model));
    let id = |peer: &u32| model.peers[*peer as usize].id.as_str();
    let problem = match names.get(text).map(Vec::as_slice) {
        Some([peer]) => {
            return Ok(End {
                name: id(peer).to_owned(),
                nodes: model.peers[*peer as usize].nodes[0].clone().into(),
                host: None,
            });
        }
        Some(several) => {
            let some: Vec<_> = several.iter().take(5).map(id).collect();
            format!("{} may mean several workloads; write one such as {}", quote(text), some.join(" or "))
        }
        None if text == ANYONE && !model.strangers.is_empty() => return Ok(anyone(model, direction)),
        None if text == INTERNET => return Ok(internet(model, direction)),
        None if direction == Direction::Egress
            && let Some(host) = read_host(model, text) =>
        {
            let node = model.named_host();
            return Ok(End { name: text.to_owned(), nodes: (node..node + 1).into(), host: Some(host) });
        }
        None => {
            let start: String = text.chars().take(200).collect();
            let nearest = names.keys().min_by_key(|name| (strsim::osa_distance(name, &start), *name));
            let is_host = direction == Direction::Egress && read_host(model, &format!("{text}.")).is_some();
            let or_host =
                if is_host { " For a host outside the cluster, end its name with a dot." } else { "" };
            let is_elsewhere = text.split_once('/').is_some_and(|(home, _)| {
                !model
                    .peers
                    .iter()
                    .any(|it| it.namespace.as_deref() == Some(home) && names.contains_key(&it.id))
            });
            let or_add = match is_elsewhere {
                true => {
                    " To ask about other pods, such as a gateway's, add one to the input, or to render's existing."
                }
                false => "",
            };
            format!(
                "there is no workload {}; did you mean {}?{or_host}{or_add}",
                quote(text),
                nearest.map_or("an address", |it| it)
            )
        }
    };
    Err(ErrorCode::InvalidArgument.error(problem))
}

pub fn is_workload(model: &Model, text: &str) -> bool {
    model.names.get_or_init(|| names_of(model)).contains_key(text)
}

/// An address, a subnet, or a range as it is listed.
pub fn read_span(text: &str) -> Option<Span> {
    let text = text.strip_suffix("[External]").unwrap_or(text);
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let range = first.parse::<IpAddr>().ok().zip(last.parse::<IpAddr>().ok());
    let range = range.filter(|(first, last)| first <= last && first.is_ipv4() == last.is_ipv4());
    range.map(|(first, last)| Span::between(first, last)).or_else(|| text.parse::<IpNet>().ok().map(Span::of))
}

/// The name of a host outside. A name that could be one inside the cluster is not, so that a slip proves nothing.
fn read_host(model: &Model, text: &str) -> Option<String> {
    let name = text.trim_end_matches('.').to_ascii_lowercase();
    let (_, last) = name.rsplit_once('.')?;
    let is_label =
        |it: &str| !it.is_empty() && it.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it));
    let is_name = name.len() <= 253 && name.split('.').all(is_label) && last.starts_with(char::is_alphabetic);
    (is_name && !may_be_inside(model, &name, text.ends_with('.'))).then_some(name)
}

fn names_of(model: &Model) -> HashMap<String, Vec<u32>> {
    let mut names = HashMap::<_, Vec<_>>::new();
    for (peer, number) in model.peers.iter().zip(0..) {
        let Some(namespace) =
            peer.namespace.as_ref().filter(|_| !model.strangers.contains(&peer.nodes[0].start))
        else {
            continue;
        };
        let (name, kind) = (&peer.name, &peer.kind);
        for form in [name.clone(), format!("{name}[{kind}]"), format!("{namespace}/{name}"), peer.id.clone()]
        {
            names.entry(form).or_default().push(number);
        }
    }
    for (given, id) in model.inventory.given_names() {
        let peers = names.get(&id).cloned().unwrap_or_default();
        for form in [format!("{}/{}", given.namespace, given.name), given.to_string(), given.name] {
            peers.iter().for_each(|peer| names.entry(form.clone()).or_default().push(*peer));
        }
    }
    names
}
