//! The workloads of both sides, and where the cause of a changed connection is written.

use std::collections::HashMap;

use crate::connectivity::input::{Key, Origin};
use crate::connectivity::model::Model;
use crate::connectivity::policy::{Direction, Policy};
use crate::connectivity::world::Peer;

pub struct Places<'a> {
    after: &'a Model,
    /// By their ids, before and after.
    workloads: [HashMap<&'a str, &'a Peer>; 2],
    /// The kind of the workload with each `namespace/name`. Nothing if several have it.
    kinds: HashMap<&'a str, Option<&'a str>>,
    /// For each policy of `after`, whether it is new or differs.
    changed: Vec<bool>,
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
        let mut old = HashMap::<&str, Vec<&Policy>>::new();
        before.inventory.policies.iter().for_each(|it| old.entry(&it.name).or_default().push(it));
        let is_changed = |it: &Policy| !old.get(&*it.name).is_some_and(|same| same.contains(&it));
        Self { after, workloads, kinds, changed: after.inventory.policies.iter().map(is_changed).collect() }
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

    /// A policy of one of these ends that has changed, and else the first of them.
    pub fn cause<'id>(&self, ends: impl Iterator<Item = (Direction, &'id str)>) -> Option<&'a Origin> {
        let (model, mut first) = (self.after, None);
        for (direction, peer) in ends.filter_map(|it| Some((it.0, self.workloads[1].get(it.1)?))) {
            let mut policies = peer.nodes[0].clone().flat_map(|node| &model.selecting(direction, node).all);
            if let Some(policy) = policies.find(|it| self.changed[**it as usize]) {
                return Some(&model.policy(*policy).origin);
            }
            first.get_or_insert(peer);
        }
        let Peer { namespace, name, kind, .. } = first?;
        let key = Key { namespace: namespace.clone()?, name: name.clone(), kind: kind.clone() };
        model.inventory.sources.get(&key).map(|it| &it.origin)
    }
}
