//! Names and addresses that seem to be outside the cluster and may be inside. A slip must prove nothing.

use std::net::IpAddr;

use super::addresses::{AddressSet, Span};
use super::doubt::Doubt;
use super::model::Model;
use super::policy::Direction;
use super::warning::Warning;

/// Every cluster has these, whatever the manifests hold.
const BUILT_IN_NAMESPACES: [&str; 2] = ["default", "kube-system"];
/// Endings that are taken for no misspelt namespace.
const USUAL_ENDINGS: [&str; 8] = ["com", "net", "org", "io", "gov", "edu", "example", "internal"];

/// Whether a host name, in lower case, may be meant for a Service or a workload. `is_full` if it had a final dot.
pub fn may_be_inside(model: &Model, name: &str, is_full: bool) -> bool {
    let (inventory, labels) = (&model.inventory, Vec::from_iter(name.split('.')));
    let [.., before, last] = labels[..] else { return true };
    let is_in_the_domain =
        ["svc", "pod"].iter().any(|it| name.ends_with(&format!(".{it}.{}", inventory.cluster_domain())));
    if is_in_the_domain
        || name.ends_with(".cluster.local")
        || labels.contains(&"svc") && matches!(last, "svc" | "local")
    {
        return true;
    }
    if is_full {
        return false;
    }
    let of_workloads = model.peers.iter().filter_map(|it| Some((it.namespace.as_ref()?, &it.name)));
    let places = of_workloads.chain(inventory.services.keys().map(|it| (&it.0, &it.1)));
    let declared = inventory.namespaces.keys().chain(places.clone().map(|it| it.0));
    let mut namespaces = declared.map(String::as_str).chain(BUILT_IN_NAMESPACES);
    if namespaces.clone().any(|it| it == last) {
        return true;
    }
    if is_in_a_rule(model, name) {
        return false;
    }
    // The cluster may have a domain of its own.
    let is_in_a_domain = labels[1..]
        .windows(2)
        .any(|pair| matches!(pair[1], "svc" | "pod") && namespaces.clone().any(|it| it == pair[0]));
    let is_top_level = last.starts_with("xn--") || last.bytes().all(|it| it.is_ascii_alphabetic());
    is_in_a_domain
        || !is_top_level
        || labels.len() <= 3
            && !USUAL_ENDINGS.contains(&last)
            && (places.clone().any(|it| it.1 == before)
                || namespaces.any(|it| it.len() > 3 && strsim::osa_distance(it, last) <= 1))
}

fn is_in_a_rule(model: &Model, name: &str) -> bool {
    let rules = model.inventory.policies.iter().flat_map(|it| &it.rules[Direction::Egress as usize]);
    rules.flat_map(|it| &it.names).any(|it| it.text() != "*" && it.matches(name))
}

/// The caveat on a host name that cluster DNS would answer first, if the cluster had a namespace or a domain that the
/// input does not tell. `text` is the name as it was written.
pub fn may_be_service(model: &Model, name: &str, text: &str) -> Option<Warning> {
    let (inventory, labels) = (&model.inventory, Vec::from_iter(name.split('.')));
    let (what, fix) = match labels[..] {
        _ if is_in_a_rule(model, name) => return None,
        [_, _, "svc", _, ..] | [_, _, _, "svc", _, ..] if inventory.domain.is_none() => (
            "a Service, if the cluster has a domain of its own".to_owned(),
            "pass --cluster-domain, or the option clusterDomain",
        ),
        // `internal` is as likely a namespace as a domain. Two letters are taken for a country.
        [service, last] | [_, service, last]
            if !text.ends_with('.')
                && !inventory.is_live
                && (last == "internal" || last.len() > 2 && !USUAL_ENDINGS.contains(&last)) =>
        {
            (
                format!("the Service {service} of a namespace {last}, which the input lacks"),
                "add the Service and its pods to the input, or end the name of an outside host with a dot",
            )
        }
        _ => return None,
    };
    let message = format!("{text} is taken to be outside the cluster, but may be {what}");
    Some(Warning::disputed(Doubt::MissingInput, text, message).with_fix(fix))
}

/// Whether `podCidrs` says that all these addresses are for pods.
pub fn is_for_pods(model: &Model, span: Span) -> bool {
    model.inventory.pod_cidrs.as_ref().is_some_and(|it| AddressSet::from_iter([span]).without(it).is_empty())
}

/// The id of the workload or the Service that has this address in the manifests.
pub fn owner_of(model: &Model, text: &str) -> Option<String> {
    let (address, inventory) = (text.parse::<IpAddr>().ok()?, &model.inventory);
    let mut pods = inventory.sources_with_workloads().filter(|it| !it.2.pods.is_on_host);
    pods.find(|it| it.2.pods.addresses.contains(&address)).map(|it| it.1.to_string()).or_else(|| {
        let (place, _) = inventory.services.iter().find(|it| it.1.address == Some(address))?;
        Some(format!("{}/{}[Service]", place.0, place.1))
    })
}
