//! The objects that pods come from, and the workloads that they make up.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt;
use std::net::IpAddr;

use serde_json::Value;

use super::{Inventory, labels_of, printable, text_of};
use crate::connectivity::labels::Labels;
use crate::connectivity::ports::{NamedPort, Protocol};
use crate::error::Locate;
use crate::json::items;
use crate::manifest::pod_ports;
use crate::{Error, Result};

const WITH_TEMPLATES: [&str; 6] =
    ["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController", "Job"];
const POD_NAME: &str = "statefulset.kubernetes.io/pod-name";
const POD_INDEX: &str = "apps.kubernetes.io/pod-index";
/// The labels that controllers give their pods and that manifests do not tell, each with the kinds that get it.
const UNKNOWN_LABELS: [(&str, &[&str]); 7] = [
    ("pod-template-hash", &["Deployment"]),
    ("rollouts-pod-template-hash", &["Rollout"]),
    ("controller-revision-hash", &["StatefulSet", "DaemonSet"]),
    ("pod-template-generation", &["DaemonSet"]),
    ("controller-uid", &["Job", "CronJob"]),
    ("batch.kubernetes.io/controller-uid", &["Job", "CronJob"]),
    ("batch.kubernetes.io/job-completion-index", &["Job", "CronJob"]),
];
/// The most replicas of a StatefulSet that are told apart by those two labels.
const MAX_ORDINALS: u64 = 1000;

/// Names an object.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub namespace: String,
    pub name: String,
    pub kind: String,
}

impl fmt::Display for Key {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}[{}]", self.namespace, self.name, self.kind)
    }
}

/// Pods that no policy can tell apart.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct PodSet {
    pub labels: Labels,
    pub ports: Vec<NamedPort>,
    /// Whether they have `hostNetwork`.
    pub is_on_host: bool,
}

/// A pod, or an object with a pod template.
#[derive(PartialEq)]
pub struct Source {
    pods: PodSet,
    controller: Option<Key>,
    /// Of a StatefulSet.
    ordinals: std::ops::Range<u64>,
}

impl Source {
    /// Whether it is of a kind that makes pods, and does not say which.
    pub fn lacks_template(key: &Key, group: &str, object: &Value) -> bool {
        template_of(key, group, object).is_some_and(|(template, _)| template.is_null())
    }

    /// Nothing for an object that makes no pods.
    pub fn read(key: &Key, group: &str, object: &Value) -> Result<Option<Self>> {
        let spec = &object["spec"];
        let Some((template, path)) = template_of(key, group, object) else { return Ok(None) };
        if !template.is_object() {
            return Err(Error::expected("a pod template").at(path));
        }
        let mut labels = labels_of(&template["metadata"]).at("metadata").at(path)?;
        if matches!(key.kind.as_str(), "Job" | "CronJob") && spec["manualSelector"] != true {
            // A CronJob adds the time to the name of each of its Jobs.
            let job = if key.kind == "Job" { key.name.clone() } else { format!("{}-0", key.name) };
            for label in ["job-name", "batch.kubernetes.io/job-name"] {
                labels.entry(label.to_owned()).or_insert_with(|| job.clone());
            }
        }
        let ports = named_ports(&template["spec"]);

        let owner =
            items(&object["metadata"]["ownerReferences"]).iter().find(|owner| owner["controller"] == true);
        let controller = owner.and_then(|owner| {
            let kind = printable(owner["kind"].as_str().unwrap_or("Pod"));
            // A static pod belongs to its node, which it shares with other static pods.
            (kind != "Node").then_some(Key {
                namespace: key.namespace.clone(),
                name: printable(&text_of(&owner["name"])?),
                kind,
            })
        });
        let first = spec["ordinals"]["start"].as_u64().unwrap_or(0);
        let replicas = if key.kind == "StatefulSet" {
            spec["replicas"].as_u64().unwrap_or(1).min(MAX_ORDINALS)
        } else {
            0
        };
        Ok(Some(Self {
            pods: PodSet { labels, ports, is_on_host: template["spec"]["hostNetwork"] == true },
            controller,
            ordinals: first..first.saturating_add(replicas),
        }))
    }
}

/// The pod template and its path. A custom kind counts if it has one.
fn template_of<'a>(key: &Key, group: &str, object: &'a Value) -> Option<(&'a Value, &'static str)> {
    let spec = &object["spec"];
    let is_built_in = matches!(group, "" | "apps" | "batch" | "extensions");
    Some(match key.kind.as_str() {
        "Pod" if is_built_in => (object, ""),
        "CronJob" if is_built_in => {
            (&spec["jobTemplate"]["spec"]["template"], "spec.jobTemplate.spec.template")
        }
        kind if is_built_in && WITH_TEMPLATES.contains(&kind) => (&spec["template"], "spec.template"),
        _ if spec["template"]["spec"]["containers"].is_array() => (&spec["template"], "spec.template"),
        _ => return None,
    })
}

/// A malformed port names nothing.
fn named_ports(spec: &Value) -> Vec<NamedPort> {
    let read = |port: &Value| {
        Some(NamedPort {
            name: text_of(&port["name"])?,
            protocol: Protocol::read(port["protocol"].as_str()).ok()?,
            number: text_of(&port["containerPort"])?.parse().ok()?,
            is_ambiguous: false,
        })
    };
    let of_containers = items(&spec["containers"]).iter().flat_map(|container| items(&container["ports"]));
    let of_containers: BTreeSet<_> = of_containers.filter_map(read).collect();
    let ports: Vec<_> = pod_ports(spec).filter_map(read).collect();
    let mut numbers = BTreeMap::<_, BTreeSet<_>>::new();
    for port in &ports {
        numbers.entry((&port.name, port.protocol)).or_default().insert(port.number);
    }
    let is_ambiguous =
        |port: &NamedPort| !of_containers.contains(port) || numbers[&(&port.name, port.protocol)].len() > 1;
    ports.iter().map(|port| NamedPort { is_ambiguous: is_ambiguous(port), ..port.clone() }).collect()
}

/// The addresses in a pod's status, unless they are its node's.
pub fn addresses_of(pod: &Value) -> impl Iterator<Item = IpAddr> {
    let status = &pod["status"];
    let given = items(&status["podIPs"]).iter().map(|it| &it["ip"]).chain([&status["podIP"]]);
    given.filter(|_| pod["spec"]["hostNetwork"] != true).filter_map(|it| it.as_str()?.parse().ok())
}

impl Inventory {
    /// The keys of the pods' labels that some policy selects by.
    fn labels_read(&self) -> HashSet<&str> {
        let selectors = self.policies.values().flat_map(|policy| policy.pod_selectors());
        selectors.flat_map(|selector| selector.keys()).collect()
    }

    /// Each workload, with its distinct sets of pods. Labels that no policy reads are left out.
    pub(in crate::connectivity) fn workloads(&self) -> BTreeMap<Key, BTreeSet<PodSet>> {
        let read = self.labels_read();
        let reduced = |labels: &Labels, pods: &PodSet| PodSet {
            labels: labels
                .iter()
                .filter(|(key, _)| read.contains(key.as_str()))
                .map(|(k, v)| (k.clone(), v.clone()))
                .collect(),
            ports: pods.ports.clone(),
            is_on_host: pods.is_on_host,
        };

        let mut workloads = BTreeMap::<_, BTreeSet<_>>::new();
        for (key, Source { pods, ordinals, .. }) in &self.sources {
            let owner = self.top_of(key);
            // An old ReplicaSet's template describes no pod. Its Deployment's does, and so do the pods.
            if owner != key && key.kind != "Pod" {
                continue;
            }
            let sets = workloads.entry(owner.clone()).or_default();
            if ordinals.is_empty() || !(read.contains(POD_NAME) || read.contains(POD_INDEX)) {
                sets.insert(reduced(&pods.labels, pods));
                continue;
            }
            for ordinal in ordinals.clone() {
                let mut labels = pods.labels.clone();
                labels.insert(POD_NAME.to_owned(), format!("{}-{ordinal}", key.name));
                labels.insert(POD_INDEX.to_owned(), ordinal.to_string());
                sets.insert(reduced(&labels, pods));
            }
        }
        workloads
    }

    /// Records a gap for each label that a policy reads, and whose value only a controller knows.
    pub(in crate::connectivity) fn doubt_unknown_labels(&mut self) {
        let read = self.labels_read();
        let is_in_doubt = |(label, kinds): &&(&str, &[&str])| {
            let gets_it = |(key, source): (&Key, &Source)| {
                kinds.contains(&key.kind.as_str()) && !source.pods.labels.contains_key(*label)
            };
            read.contains(label) && self.sources.iter().any(gets_it)
        };
        let doubted: Vec<_> = UNKNOWN_LABELS.iter().filter(is_in_doubt).collect();
        for (label, _) in doubted {
            self.add_gap(format!("the label {label} that a controller adds and a policy selects by"));
        }
    }

    /// A pod counts as its controller. So does a ReplicaSet, or a CronJob's Job, if that is among the manifests.
    fn top_of<'a>(&'a self, key: &'a Key) -> &'a Key {
        // Longer than any real chain, and the end of a circular one.
        const MAX_STEPS: usize = 8;
        let mut top = key;
        for _ in 0..MAX_STEPS {
            match self.sources.get(top).and_then(|source| source.controller.as_ref()) {
                Some(owner) if top.kind == "Pod" => top = owner,
                Some(owner)
                    if (top.kind.starts_with("Replica") || owner.kind == "CronJob")
                        && self.sources.contains_key(owner) =>
                {
                    top = owner
                }
                _ => return top,
            }
        }
        key
    }
}
