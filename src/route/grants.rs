//! The ReferenceGrants that let a route or a Gateway use an object of another namespace.

use indexmap::IndexSet;
use serde::Serialize;
use serde_json::{Value, json};
use ts_rs::TS;

use super::GROUP;
use super::spec::{BackendRef, RouteKind};
use crate::json::Object;

#[derive(Debug, Serialize, TS)]
pub(super) struct Grant {
    #[ts(type = "{ name: string; namespace: string }")]
    pub metadata: Value,
    #[ts(as = "Object")]
    pub spec: Value,
}

impl Grant {
    pub fn new(name: &str, from: Value, kind: &str, namespace: &str, object: &str) -> Self {
        let spec = json!({ "from": [from], "to": [{ "group": "", "kind": kind, "name": object }] });
        Self { metadata: json!({ "name": name, "namespace": namespace }), spec }
    }
}

/// The grants that a route in `home` needs for its backends.
pub(super) fn service_grants(
    name: &str,
    home: &str,
    kind: RouteKind,
    backends: &IndexSet<&BackendRef>,
) -> Vec<Grant> {
    let abroad: IndexSet<_> = backends
        .iter()
        .filter_map(|backend| Some((backend.namespace.as_ref().filter(|it| *it != home)?, &backend.name)))
        .collect();
    let grants = abroad.iter().enumerate().map(|(index, (namespace, service))| {
        let name = if index == 0 { name.to_owned() } else { format!("{name}-{index}") };
        let from = json!({ "group": GROUP, "kind": kind, "namespace": home });
        Grant::new(&name, from, "Service", namespace, service)
    });
    grants.collect()
}
