//! The objects that pods come from, and the workloads that they make up.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt;
use std::net::IpAddr;
use std::sync::Arc;

use serde_json::Value;

use super::ordinals::OrdinalTests;
use super::templates::{add_controller_labels, template_of};
use super::unseen::{SECOND_NETWORKS, has_second_network};
use super::{Inventory, Origin, labels_of, printable, text_of, variables};
use crate::connectivity::labels::Labels;
use crate::connectivity::peers::{Owner, Peers, UNKNOWN};
use crate::connectivity::ports::{NamedPort, Protocol};
use crate::error::Locate;
use crate::json::items;
use crate::manifest::pod_ports;
use crate::{Error, Result};

/// The labels that controllers give their pods and that manifests do not tell, each with the kinds that get it.
const UNKNOWN_LABELS: [(&str, &[&str]); 6] = [
    ("pod-template-hash", &["Deployment"]),
    ("rollouts-pod-template-hash", &["Rollout"]),
    ("controller-revision-hash", &["StatefulSet", "DaemonSet"]),
    ("pod-template-generation", &["DaemonSet"]),
    ("controller-uid", &["Job", "CronJob", "ScaledJob"]),
    ("batch.kubernetes.io/controller-uid", &["Job", "CronJob", "ScaledJob"]),
];

/// Names an object.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
    /// Of a StatefulSet whose pods are told apart, the ordinals of these. They come first, and so give the order.
    pub ordinals: Box<[u64]>,
    /// Equal ones are shared, since even a small map takes half a kilobyte.
    pub labels: Arc<Labels>,
    pub ports: Vec<NamedPort>,
    /// Whether they have `hostNetwork`.
    pub is_on_host: bool,
    /// The name of their service account.
    pub account: String,
    /// Those in a Pod's status, the primary one first.
    pub addresses: Vec<IpAddr>,
    /// The name of their Node, if the manifests give it.
    pub machine: Option<String>,
}

/// A pod, or an object with a pod template.
#[derive(PartialEq)]
pub struct Source {
    pub pods: PodSet,
    pub origin: Origin,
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
    pub fn read(key: &Key, group: &str, object: &Value, origin: Origin) -> Result<Option<Self>> {
        let spec = &object["spec"];
        let Some((template, path)) = template_of(key, group, object) else { return Ok(None) };
        if !template.is_object() {
            return Err(Error::expected("a pod template").at(path));
        }
        let mut labels = labels_of(&template["metadata"]).at("metadata").at(path)?;
        add_controller_labels(&mut labels, key, group, object);
        if has_second_network(template) {
            labels.insert(SECOND_NETWORKS.to_owned(), String::new());
        }
        let pod = &template["spec"];
        let name_at = |field: &str| text_of(&pod[field]).filter(|it| !it.is_empty());
        let pods = PodSet {
            ordinals: Box::default(),
            labels: labels.into(),
            ports: named_ports(pod),
            is_on_host: pod["hostNetwork"] == true,
            account: name_at("serviceAccountName")
                .or_else(|| name_at("serviceAccount"))
                .unwrap_or("default".to_owned()),
            addresses: addresses_of(object),
            machine: name_at("nodeName"),
        };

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
        let replicas = if key.kind == "StatefulSet" { spec["replicas"].as_u64().unwrap_or(1) } else { 0 };
        Ok(Some(Self { pods, origin, controller, ordinals: first..first.saturating_add(replicas) }))
    }
}

/// A malformed port names nothing, and one with a variable may be any.
fn named_ports(spec: &Value) -> Vec<NamedPort> {
    let read = |port: &Value| {
        let name = text_of(&port["name"])?;
        if variables::first_in(port).is_some() {
            return Some(NamedPort {
                name: UNKNOWN.into(),
                protocol: Protocol::TCP,
                number: 0,
                is_ambiguous: false,
            });
        }
        Some(NamedPort {
            name,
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

fn addresses_of(pod: &Value) -> Vec<IpAddr> {
    let status = &pod["status"];
    let given = [&status["podIP"]].into_iter().chain(items(&status["podIPs"]).iter().map(|it| &it["ip"]));
    let mut addresses: Vec<_> = given.filter_map(|it| it.as_str()?.parse().ok()).collect();
    addresses.dedup();
    addresses
}

/// What some policy or Service reads of a pod. Pods that differ in nothing else are one node.
#[derive(Default)]
struct Read<'a> {
    labels: HashSet<&'a str>,
    ordinal_tests: OrdinalTests<'a>,
    account: bool,
    addresses: bool,
}

impl Inventory {
    fn read_by_policies(&self) -> Read<'_> {
        let mut read = Read::default();
        for policy in &self.policies {
            let of_rules = policy.rules.iter().flatten().flat_map(|rule| rule.peers.iter().chain(&rule.own));
            for peers in of_rules.chain([&policy.subject]) {
                peers.walk(&mut |part| match part {
                    Peers::Label(Owner::Pod, key, test) => {
                        read.labels.insert(key);
                        read.ordinal_tests.add(key, test);
                    }
                    Peers::Label(Owner::Account, ..) => read.account = true,
                    Peers::Addresses(_) | Peers::Block(_) => read.addresses = true,
                    _ => {}
                });
            }
        }
        for (key, value) in self.services.values().flat_map(|it| &it.selector) {
            read.labels.insert(key);
            read.ordinal_tests.add_values(key, [value]);
        }
        read
    }

    /// Each workload, with its distinct sets of pods. What no policy reads is left out. A StatefulSet is split as
    /// those of `others` are, so that the sides of a diff compare like with like.
    pub(in crate::connectivity) fn workloads(&self, others: &[&Self]) -> BTreeMap<&Key, Vec<PodSet>> {
        let Read { labels: read, mut ordinal_tests, account, addresses } = self.read_by_policies();
        if self.sources.values().any(|it| it.ordinals.end > 1) {
            others.iter().for_each(|it| ordinal_tests.extend(it.read_by_policies().ordinal_tests));
        }
        // Cluster DNS is found by these labels.
        let of_dns = self.dns.clone().unwrap_or_default().least_labels();
        let has_machines = self.machines().next().is_some();
        let reduced = |key: &Key, labels: &Arc<Labels>, pods: &PodSet| {
            let is_read =
                |label: &str| read.contains(label) || label == UNKNOWN || of_dns.contains_key(label);
            let added = UNKNOWN_LABELS.iter().filter(|it| it.1.contains(&&*key.kind) && is_read(it.0));
            let is_whole = added.clone().next().is_none() && labels.keys().all(|it| is_read(it));
            let own =
                labels.iter().filter(|it| is_read(it.0)).map(|(key, value)| (key.clone(), value.clone()));
            let all = added.map(|it| (it.0.to_owned(), UNKNOWN.to_owned())).chain(own);
            PodSet {
                ordinals: Box::default(),
                labels: if is_whole { labels.clone() } else { Arc::new(all.collect()) },
                ports: pods.ports.clone(),
                is_on_host: pods.is_on_host,
                account: if account { pods.account.clone() } else { String::new() },
                addresses: if addresses { pods.addresses.clone() } else { Vec::new() },
                machine: pods
                    .machine
                    .clone()
                    .filter(|_| has_machines && (pods.is_on_host || self.top_of(key) == key)),
            }
        };

        let mut workloads = BTreeMap::new();
        for (key, Source { pods, ordinals, .. }) in &self.sources {
            let owner = self.top_of(key);
            // An old ReplicaSet's template describes no pod. Its Deployment's does, and so do the pods.
            if owner != key && key.kind != "Pod" {
                continue;
            }
            let sets = workloads.entry(owner).or_insert_with(|| Vec::with_capacity(1));
            let samples = ordinal_tests.samples(&key.name, ordinals.clone());
            if samples.is_empty() {
                sets.push(reduced(key, &pods.labels, pods));
            }
            for (own, ordinals) in samples {
                let labels = Arc::new(Labels::clone(&pods.labels).into_iter().chain(own).collect());
                sets.push(PodSet { ordinals: ordinals.into(), ..reduced(key, &labels, pods) });
            }
        }
        for sets in workloads.values_mut() {
            sets.sort_unstable();
            sets.dedup();
        }
        workloads
    }

    /// Each object that pods come from, after its own key and that of its workload.
    pub(in crate::connectivity) fn sources_with_workloads(
        &self,
    ) -> impl Iterator<Item = (&Key, &Key, &Source)> {
        self.sources.iter().map(|(key, source)| (key, self.top_of(key), source))
    }

    /// A pod counts as its controller. So does a ReplicaSet, or a CronJob's Job, if that is among the manifests.
    pub(in crate::connectivity) fn top_of<'a>(&'a self, key: &'a Key) -> &'a Key {
        // Longer than any real chain, and the end of a circular one.
        const MAX_STEPS: usize = 8;
        let mut top = key;
        for _ in 0..MAX_STEPS {
            match self.sources.get(top).and_then(|source| source.controller.as_ref()) {
                Some(owner) if top.kind == "Pod" => top = owner,
                Some(owner)
                    if (top.kind.starts_with("Replica")
                        || owner.kind == "CronJob"
                        || top.kind == "VirtualMachineInstance")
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
