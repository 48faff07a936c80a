//! The labels that Cilium leaves out of a pod's identity by default. To its selectors no pod has them.

use std::collections::BTreeSet;

use super::intent::Intent;
use super::peer::Selector;
use super::rule::Audience;
use crate::error::quote;

/// From "Limiting Identity-Relevant Labels" in Cilium's manual. Each is matched at the start of a key.
const IGNORED: [&str; 14] = [
    "annotation",
    "apps.kubernetes.io/pod-index",
    "batch.kubernetes.io/controller-uid",
    "batch.kubernetes.io/job-completion-index",
    "controller-revision-hash",
    "controller-uid",
    "etcd_node",
    "io.kubernetes",
    "k8s.io",
    "kubernetes.io",
    "pod-template-generation",
    "pod-template-hash",
    "statefulset.kubernetes.io/pod-name",
    "topology.kubernetes.io",
];

fn is_ignored(key: &str) -> bool {
    !key.starts_with("io.kubernetes.pod.namespace")
        && (IGNORED.iter().any(|start| key.starts_with(start)) || key.contains("beta.kubernetes.io"))
}

/// Takes such labels out of a workload's selector, if others remain. Gives a warning for each.
pub fn drop_ignored_labels(selector: &mut Selector) -> Vec<String> {
    let labels = match selector {
        Selector::Labels(labels) => Some(labels),
        Selector::Full(selector) => selector.match_labels.as_mut(),
    };
    let Some(labels) = labels.filter(|labels| !labels.keys().all(|key| is_ignored(key))) else {
        return Vec::new();
    };
    let warning = |(key, _): (String, String)| {
        format!(
            "Cilium ignores the label {}, so the policy selects the workload's pods by their other labels; \
             if only that label tells two workloads apart, give each another",
            quote(&key)
        )
    };
    labels.extract_if(.., |key, _| is_ignored(key)).map(warning).collect()
}

/// A warning for each such label that a selector of pods has. Dropping it would select more pods.
pub fn ignored_label_warnings(intent: &Intent) -> Vec<String> {
    let mut selectors = vec![intent.pod_selector.clone()];
    let mut keys = BTreeSet::new();
    for rule in intent.ingress_rules.iter().chain(&intent.egress_rules) {
        if let Audience::Named(peers) = &rule.audience {
            selectors.extend(peers.selectors.iter().map(Selector::to_label_selector));
            keys.extend(peers.services.iter().flat_map(|service| service.labels.keys().cloned()));
        }
    }
    for selector in selectors {
        keys.extend(selector.match_labels.unwrap_or_default().into_keys());
        keys.extend(selector.match_expressions.into_iter().flatten().map(|it| it.key));
    }
    let warning = |key: String| {
        format!(
            "Cilium ignores the label {} by default, so the policy treats every pod as if it lacked that label; \
             select the pods by another",
            quote(&key)
        )
    };
    keys.into_iter().filter(|key| is_ignored(key)).map(warning).collect()
}
