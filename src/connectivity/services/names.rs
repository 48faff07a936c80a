//! The ways to write a Service's name.

use super::id_of;
use crate::connectivity::input::{Inventory, Service, ServiceKind};
use crate::error::quote;
use crate::{ErrorCode, Result};

/// A Service that a question names.
pub struct Named<'a> {
    /// Its namespace and its name.
    pub(super) place: &'a (String, String),
    pub(super) service: &'a Service,
    /// The one pod of a headless Service that a DNS name picks.
    pub(super) pod: Option<String>,
}

impl<'a> Named<'a> {
    /// Reads `name`, `namespace/name`, either with `[Service]`, or a DNS name. Nothing if `text` may still
    /// mean something else.
    pub fn find(inventory: &'a Inventory, text: &str) -> Result<Option<Self>> {
        if let Some(named) = Self::by_dns_name(inventory, text) {
            return Ok(Some(named));
        }
        let plain = text.strip_suffix("[Service]").unwrap_or(text);
        let found: Vec<_> = match plain.split_once('/') {
            Some((namespace, name)) => Self::at(inventory, namespace, name).into_iter().collect(),
            None => {
                let places = inventory.services.keys().filter(|it| it.1 == plain).take(5);
                places.filter_map(|it| Self::at(inventory, &it.0, &it.1)).collect()
            }
        };
        let problem = if found.len() > 1 {
            let some = Vec::from_iter(found.iter().map(Self::id)).join(" or ");
            format!("{} may mean several Services; write one such as {some}", quote(text))
        } else if found.is_empty() && (plain != text || dns_parts(inventory, text).is_some_and(|it| it.1)) {
            let start: String = text.chars().take(200).collect();
            let ids = inventory.services.keys().map(|it| id_of(&it.0, &it.1));
            let nearest = ids.min_by_key(|id| strsim::osa_distance(id, &start));
            let fix =
                nearest.map_or("the manifests have none".to_owned(), |id| format!("did you mean {id}?"));
            format!("there is no Service {}; {fix}", quote(text))
        } else {
            return Ok(found.into_iter().next());
        };
        Err(ErrorCode::InvalidArgument.error(problem))
    }

    pub(super) fn by_dns_name(inventory: &'a Inventory, text: &str) -> Option<Self> {
        let (labels, _) = dns_parts(inventory, text)?;
        match &labels[..] {
            [name, namespace] => Self::at(inventory, namespace, name),
            [pod, name, namespace] => Self::at(inventory, namespace, name)
                .filter(|it| it.service.kind == ServiceKind::Headless)
                .map(|named| Self { pod: Some(pod.clone()), ..named }),
            _ => None,
        }
    }

    fn at(inventory: &'a Inventory, namespace: &str, name: &str) -> Option<Self> {
        let (place, service) = inventory.services.get_key_value(&(namespace.to_owned(), name.to_owned()))?;
        Some(Self { place, service, pod: None })
    }

    pub(super) fn id(&self) -> String {
        id_of(&self.place.0, &self.place.1)
    }
}

/// The labels of a DNS name up to its namespace, and whether `svc` came after them. With a final dot, only a
/// full name is looked up in the cluster.
fn dns_parts(inventory: &Inventory, text: &str) -> Option<(Vec<String>, bool)> {
    let name = text.to_ascii_lowercase();
    let full = format!(".svc.{}", inventory.cluster_domain());
    let start = name.strip_suffix('.').unwrap_or(&name).strip_suffix(&full).or(name.strip_suffix(".svc"));
    let labels = start.unwrap_or(&name).split('.');
    (!name.contains('/')).then(|| (labels.map(str::to_owned).collect(), start.is_some()))
}
