//! The workloads of both sides.

use std::collections::HashMap;

use crate::connectivity::input::Caller;
use crate::connectivity::model::Model;
use crate::connectivity::ranges::Ranges;
use crate::connectivity::services::{Leads, links};
use crate::connectivity::world::Peer;

pub struct Places<'a> {
    /// By their ids, before and after.
    workloads: [HashMap<&'a str, &'a Peer>; 2],
    /// The kind of the workload with each `namespace/name`. Nothing if several have it.
    kinds: HashMap<&'a str, Option<&'a str>>,
    /// By the id of a workload, the ports to which Ingresses and routes lead afterwards.
    served: HashMap<&'a str, Ranges>,
}

fn without_kind(id: &str) -> &str {
    id.rsplit_once('[').map_or(id, |it| it.0)
}

impl<'a> Places<'a> {
    pub fn new([before, after]: [&'a Model; 2]) -> Self {
        let workloads = [before, after].map(|model| {
            HashMap::from_iter(model.peers.iter().filter(|it| it.namespace.is_some()).map(|it| (&*it.id, it)))
        });
        let mut kinds = HashMap::new();
        for peer in workloads.iter().flat_map(HashMap::values) {
            kinds.entry(without_kind(&peer.id)).or_insert(Some(&*peer.kind)).take_if(|it| **it != *peer.kind);
        }
        let mut served = HashMap::<_, Ranges>::new();
        for link in
            links(after).into_iter().filter(|it| !matches!(it.caller, Caller::ApiServer | Caller::Outside))
        {
            let Leads::To(targets) = link.leads else { continue };
            for (node, ports) in targets {
                served.entry(&*after.peer_of(node).id).or_default().add(&ports);
            }
        }
        Self { workloads, kinds, served }
    }

    /// Whether an Ingress or a route leads to one of these ports of a workload.
    pub fn serves(&self, id: &str, ports: &Ranges) -> bool {
        self.served.get(id).is_some_and(|it| it.intersects(ports))
    }

    pub fn is_new(&self, id: &str) -> bool {
        !self.workloads[0].contains_key(id)
    }

    pub fn deleted(&self) -> impl Iterator<Item = &'a str> {
        self.workloads[0].keys().copied().filter(|id| !self.is_workload(id))
    }

    /// After the change.
    pub fn is_workload(&self, id: &str) -> bool {
        self.workloads[1].contains_key(id)
    }

    /// `namespace/name`, with the kind only if another workload has that name.
    pub fn name<'id>(&self, id: &'id str) -> &'id str {
        if self.kinds.get(without_kind(id)).is_some_and(Option::is_some) { without_kind(id) } else { id }
    }
}
