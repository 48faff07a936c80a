//! Objects that change connections in ways that manifests do not show: charts that a controller installs, and
//! networks beside the one that policies govern.

use serde_json::Value;

use super::kustomize::is_telling;
use super::{Inventory, Key, Origin};
use crate::Result;
use crate::connectivity::dialect::selector;
use crate::connectivity::peers::{Owner, Peers, Test};
use crate::connectivity::policy::{Action, Policy};
use crate::error::Locate;
use crate::json::{from_value, items, member};

/// Multus attaches the networks that this annotation names. Here those pods have it as a label too.
pub const SECOND_NETWORKS: &str = "k8s.v1.cni.cncf.io/networks";
/// A namespace needs this label for a primary network of OVN-Kubernetes.
const PRIMARY_NETWORK: &str = "k8s.ovn.org/primary-user-defined-network";

/// Whether the pods of a template, or those of a virtual machine, have a second network.
pub fn has_second_network(template: &Value) -> bool {
    let named = template["metadata"]["annotations"][SECOND_NETWORKS].as_str().unwrap_or_default();
    // Istio's is only a hook, and has no interface.
    named.split(',').map(str::trim).any(|it| !matches!(it, "" | "[]") && !it.ends_with("istio-cni"))
        || items(&template["spec"]["networks"]).iter().any(|it| it["multus"].is_object())
}

impl Inventory {
    /// Whether the object is one of these.
    pub(super) fn add_unseen(&mut self, group: &str, key: &Key, object: &Value) -> Result<bool> {
        let Key { namespace, kind, .. } = key;
        let name = || format!("{namespace}/{}", key.name);
        match (group, &**kind) {
            ("kustomize.toolkit.fluxcd.io", "Kustomization") => {
                self.add_flux_kustomization(&name(), &object["spec"])
            }
            ("k8s.ovn.org", "UserDefinedNetwork") if is_primary(&object["spec"]) => {
                self.add_primary_network(kind, &name(), Peers::in_namespace(namespace), &object["spec"]);
            }
            ("k8s.ovn.org", "ClusterUserDefinedNetwork") if is_primary(&object["spec"]["network"]) => {
                let given = from_value::<Option<_>>(object["spec"]["namespaceSelector"].clone());
                let label = |key, test| Peers::Label(Owner::Namespace, key, test);
                let parts = given.and_then(|it| selector::read(it.unwrap_or_default(), label));
                let members = Peers::All(parts.at("spec.namespaceSelector")?.into());
                self.add_primary_network(kind, &key.name, members, &object["spec"]);
                self.has_shared_network = true;
            }
            _ => return Ok(self.add_chart(group, key, object)),
        }
        Ok(true)
    }

    /// Flux may move or patch objects of any file.
    fn add_flux_kustomization(&mut self, name: &str, spec: &Value) {
        let changes = ["targetNamespace", "namePrefix", "nameSuffix", "components"];
        let field = changes.into_iter().find(|it| member(spec, it).is_some());
        if let Some(field) = field.or(items(&spec["patches"]).iter().any(is_telling).then_some("patches")) {
            self.add_gap(format!(
                "the {field} of Flux's Kustomization {name} (analyse what flux build makes of it)"
            ));
        }
    }

    fn add_primary_network(&mut self, kind: &str, name: &str, members: Peers, spec: &Value) {
        let why = "its primary network, which cuts its pods off from the rest of the cluster";
        let others = Peers::All([!Peers::Outside, !members.clone()].into());
        self.doubt_pods(kind, name, members, why, spec);
        self.narrow_last_doubt(Action::Deny, others);
    }

    /// Adds the doubts that only all objects together tell.
    pub(super) fn doubt_networks(&mut self) {
        self.reading = Origin::default();
        let labelled = self.namespaces.iter().filter(|it| it.1.contains_key(PRIMARY_NETWORK));
        for name in Vec::from_iter(labelled.map(|it| it.0.clone())) {
            let pods = Peers::in_namespace(&name);
            let is_its_own = |it: &Policy| it.kind == "UserDefinedNetwork" && it.subject == pods;
            if !self.has_shared_network && !self.policies.iter().any(is_its_own) {
                self.add_primary_network("Namespace", &name, pods, &Value::Null);
            }
        }

        let attached = self.sources.iter().filter(|it| it.1.pods.labels.contains_key(SECOND_NETWORKS));
        let attached = Vec::from_iter(attached.map(|(key, it)| (key.to_string(), it.origin.clone())));
        let Some((_, first)) = attached.first() else { return };
        let pods = Peers::Label(Owner::Pod, SECOND_NETWORKS.to_owned(), Test::Exists);
        let why = "a second network, which no NetworkPolicy governs";
        self.policies.push(Policy::opaque(
            "the annotation",
            SECOND_NETWORKS,
            first.clone(),
            pods.clone(),
            why,
        ));
        // Such a network is often the nodes' own, and two that differ in name may be one.
        self.narrow_last_doubt(Action::Allow, Peers::Any(vec![pods, Peers::Outside, Peers::Nodes]));
        for (id, origin) in attached {
            self.reading = origin;
            self.notice(&id, format!("{id} has {why}"), ());
        }
    }

    /// Says that the latest doubt can only do one thing, and only towards `peers`.
    pub(super) fn narrow_last_doubt(&mut self, action: Action, peers: Peers) {
        for rules in self.policies.last_mut().into_iter().flat_map(|it| &mut it.rules) {
            rules.retain(|it| it.action == action);
            rules.iter_mut().for_each(|it| it.peers = vec![peers.clone()]);
        }
    }
}

fn is_primary(network: &Value) -> bool {
    ["layer2", "layer3"].iter().any(|it| network[it]["role"] == "Primary")
}
