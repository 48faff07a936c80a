//! A Helm release. Helm holds its objects, and the stack has only their kinds and names.

use std::collections::BTreeSet;

use serde_json::Value;

use super::hidden::within_reach;
use super::resource::{Resource, hides};
use crate::connectivity::input::charts::Footprint;
use crate::connectivity::input::ledger::Holding;
use crate::connectivity::input::{Inventory, is_unmodelled_policy, printable};
use crate::connectivity::peers::UNKNOWN_NAMESPACE;
use crate::json::items;

impl Inventory {
    /// Its pods are like any others outside the manifests, so only its policies put answers in doubt.
    pub(super) fn add_release(&mut self, release: &Resource) {
        let objects = &release.object["objects"];
        // A key is `Kind.group/apiVersion`, and a name is `namespace/name` or the name alone.
        let listed = objects.as_object().into_iter().flatten().flat_map(|(key, names)| {
            let qualified = key.split('/').next().unwrap_or_default();
            let (kind, group) = qualified.split_once('.').unwrap_or((qualified, ""));
            items(names).iter().filter_map(Value::as_str).map(move |name| (group, kind, name))
        });
        let key = self.placed(release.key());
        let is_listed = objects.is_object() && !hides(objects);
        if let Some(ledger) = &mut self.ledger {
            let keeps_data =
                |kind: &str| matches!(kind, "PersistentVolumeClaim" | "StatefulSet" | "Namespace");
            let stores = listed.clone().filter(|it| is_listed && keeps_data(it.1));
            let claims = stores.map(|(_, kind, name)| printable(&format!("{kind} {name}"))).collect();
            let holding = Holding { claims, origin: self.reading.clone(), ..Holding::default() };
            ledger.holdings.insert(key.clone(), holding);
        }

        let policies =
            listed.filter(|it| it.1.ends_with("NetworkPolicy") || is_unmodelled_policy(it.0, it.1));
        let mut homes: BTreeSet<_> = policies
            .map(|(_, kind, name)| (kind, name.split_once('/').map_or(&*key.namespace, |it| it.0)))
            .collect();
        // What an installation or an upgrade adds is known only once Helm has run.
        let footprint = Footprint::of(&release.object["chart"], &release.object["values"]);
        if !is_listed || release.object["isUpgraded"] == true {
            let named = footprint.namespaces.iter().chain([&key.namespace]).map(String::as_str);
            let unknown = footprint.is_everywhere.then_some(UNKNOWN_NAMESPACE);
            homes.extend(named.chain(unknown).map(|it| ("NetworkPolicy", it)));
        }
        let label = format!("{}/{}", key.namespace, key.name);
        for (kind, namespace) in &homes {
            let pods = within_reach(kind, namespace);
            self.add_opaque("the Helm release", &label, pods, "its network policies, which only Helm knows");
        }
        if !homes.is_empty() {
            self.note_unread(release, "may have network policies, which only Helm knows");
        }
    }
}
