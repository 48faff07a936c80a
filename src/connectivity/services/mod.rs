//! Services, and what leads to them. A Service allows nothing: it says which pods and ports policies see.

mod callers;
mod checks;
mod cut_off;
mod links;
mod listing;
mod mixed_ports;
mod names;
mod question;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

pub use self::checks::{DeadEnd, warnings};
pub use self::links::{Leads, links};
pub use self::listing::{CONTROLLER, reached_by_controller};
pub use self::names::Named;
use super::matched::Matched;
use super::model::Model;
use super::ports::text_of;
use super::ranges::Ranges;
use super::resolver::Resolver;
use super::world::{Stranger, World};
use crate::Result;

/// The nodes that each Service with a selector selects, by namespace and then by name.
pub type Selected = HashMap<String, HashMap<String, Matched>>;

/// As a question names a Service.
fn id_of(namespace: &str, name: &str) -> String {
    format!("{namespace}/{name}[Service]")
}

impl Model {
    /// The workloads that a Service selects. Nothing if the manifests lack it, or if it has no selector.
    pub fn behind(&self, namespace: &str, name: &str) -> Option<&Matched> {
        let select = || {
            let (resolver, mut all) = (Resolver::new(self, &self.inventory), Selected::new());
            let listed = self.peers.iter().filter(|it| it.is_listed && it.namespace.is_some());
            let listed: Ranges = listed.map(|it| it.nodes[0].clone()).collect();
            for ((namespace, name), service) in &self.inventory.services {
                if let Some(pods) = service.pods(namespace) {
                    all.entry(namespace.clone())
                        .or_default()
                        .insert(name.clone(), resolver.resolve(&pods, &listed));
                }
            }
            all
        };
        self.selected.get_or_init(select).get(namespace)?.get(name)
    }

    /// For a question about a port that these pods lack and their Service has: what was probably meant.
    pub fn service_hint(&self, node: u32, port: &Range<u32>) -> Option<String> {
        let (pods, namespace) = (self.pods(node), self.peer_of(node).namespace.as_ref()?);
        if pods.ports.iter().any(|it| it.span() == *port) {
            return None;
        }
        let services = self.inventory.services.range((namespace.clone(), String::new())..);
        services.take_while(|it| it.0.0 == *namespace).find_map(|((_, name), service)| {
            let target = service.ports.iter().find(|it| it.span() == *port)?.target_at(pods)?;
            (target != *port && self.behind(namespace, name)?.assumed.contains(node)).then(|| {
                let [port, target] = [port.clone(), target].map(|it| text_of(&it.into()));
                format!("this is about the pods' own {port}, but their Service leads from there to {target}; ask about {name}.{namespace}.svc")
            })
        })
    }

    /// The same policies over these nodes alone, which ascend and are numbered anew, and over `strangers`.
    fn narrowed(&self, nodes: impl Iterator<Item = u32>, strangers: Vec<Stranger>) -> Result<Self> {
        let workloads = nodes.map(|it| (self.peer_of(it).clone(), vec![self.pods(it).clone()])).collect();
        Self::of(
            Arc::clone(&self.inventory),
            World::new(&self.inventory, self.pieces.clone(), workloads, strangers),
        )
    }
}
