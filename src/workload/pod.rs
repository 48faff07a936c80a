//! The pod template that a workload's containers imply, and the rules on a merged one.

use std::collections::{BTreeMap, HashSet};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::container::Container;
use super::restricted::restrict;
use super::volume::Volumes;
use super::{CONTAINER_LISTS, WorkloadArguments};
use crate::Result;
use crate::entity::Cluster;
use crate::hardening::{Hardening, HardeningArgument};
use crate::json::{Fields, Object, UNKNOWN, items, merge, null_as_default, object_at, without_nulls};
use crate::names::safe_label;

/// The start of the annotation whose key changes with what the pods mount.
pub const HASH_PREFIX: &str = "highstate.io/dependency-hash-";

/// The raw containers of a workload, and the volumes that they declare.
pub struct Pod {
    containers: Vec<Value>,
    init_containers: Vec<Value>,
    pub(super) volumes: Volumes,
    tun_volume: Option<Value>,
}

/// Takes the two pairs of containers from a workload's arguments.
pub fn take_pod(name: &str, args: &mut Fields, cluster: &Cluster) -> Result<Pod> {
    let read = |container| Container::read(container, cluster);
    let (mut main, mut init) = (args.pair("container", read)?, args.pair("initContainer", read)?);

    let mut volumes = Volumes::default();
    for container in main.iter_mut().chain(&mut init) {
        container.declare_volumes(&mut volumes)?;
    }
    let tun_volume = main.iter().chain(&init).find_map(Container::tun_volume);
    let mut into_raw = |containers: Vec<Container>, stem: &str| -> Result<Vec<_>> {
        let names = (0..).map(|index| safe_label(&fallback_name(stem, index)));
        containers
            .into_iter()
            .zip(names)
            .map(|(container, name)| container.into_raw(name, &mut volumes))
            .collect()
    };
    let (containers, init_containers) = (into_raw(main, name)?, into_raw(init, &format!("init-{name}"))?);
    Ok(Pod { containers, init_containers, volumes, tun_volume })
}

impl Pod {
    /// The generated pod template. That of a patch has no labels.
    pub fn into_template(self, labels: Option<&Value>) -> Value {
        // The hash is in the key so that two patches of one workload do not conflict.
        let annotations = match self.volumes.dependency_hash() {
            Some(hash) => json!({ format!("{HASH_PREFIX}{hash}"): "1" }),
            None => json!({ format!("{HASH_PREFIX}unknown"): UNKNOWN }),
        };
        let mut volumes = self.volumes.to_list();
        let is_undeclared = |tun: &Value| volumes.iter().all(|volume| volume["name"] != tun["name"]);
        volumes.extend(self.tun_volume.filter(is_undeclared));
        json!({
            "metadata": without_nulls(json!({ "labels": labels, "annotations": annotations })),
            "spec": {
                "containers": self.containers,
                "initContainers": self.init_containers,
                "volumes": volumes,
                "automountServiceAccountToken": false,
            },
        })
    }
}

/// The containers of a program's own kind of workload.
#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct PodRequest {
    /// Its Pulumi name, which containers follow.
    name: String,
    #[ts(as = "WorkloadArguments")]
    args: Fields,
    #[ts(as = "Option<BTreeMap<String, String>>")]
    labels: Option<Value>,
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>")]
    cluster: Cluster,
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>")]
    patch: bool,
    /// That of its namespace.
    #[serde(default)]
    #[ts(as = "Option<HardeningArgument>")]
    hardening: Value,
}

/// What containers imply, before any field of the caller's is merged over it.
#[derive(Debug, Serialize, TS)]
pub struct GeneratedPod {
    #[ts(as = "Object")]
    template: Value,
    /// Without the TUN device's.
    #[ts(as = "Vec<Object>")]
    volumes: Vec<Value>,
}

/// The generated pod template alone.
pub fn generated_pod(request: PodRequest) -> Result<GeneratedPod> {
    let PodRequest { name, mut args, labels, cluster, patch, hardening } = request;
    let hardening = Hardening::take(&mut args, hardening)?;
    let pod = take_pod(&name, &mut args, &cluster)?;
    let volumes = pod.volumes.to_list();
    let mut template = Fields::new(pod.into_template(labels.as_ref()))?.rest();
    if hardening.restricts_pods() {
        restrict(&mut template, patch)?;
    }
    Ok(GeneratedPod { template: template.into(), volumes })
}

/// What a container without a name is called, by its position.
pub fn fallback_name(stem: &str, index: usize) -> String {
    if index == 0 { stem.to_owned() } else { format!("{stem}-{index}") }
}

/// `template` with only the containers that are also in `owned`.
pub fn owned_template(mut template: Object, owned: &Value) -> Result<Object> {
    keep_owned(object_at(&mut template, &["spec"])?, owned);
    Ok(template)
}

/// Merges the containers and volumes that share a name, so that `template.spec` refines generated ones.
pub fn merge_namesakes(pod: &mut Object) {
    for key in CONTAINER_LISTS.into_iter().chain(["volumes"]) {
        let Some(Value::Array(entries)) = pod.get_mut(key) else { continue };
        let mut by_name = IndexMap::new();
        for (position, entry) in entries.drain(..).enumerate() {
            let name = entry["name"].as_str().map(str::to_owned).ok_or(position);
            merge(by_name.entry(name).or_insert(Value::Null), entry);
        }
        entries.extend(by_name.into_values());
    }
}

/// Keeps the containers that are also in the template `owned`, and removes a list that ends up empty.
pub fn keep_owned(pod: &mut Object, owned: &Value) {
    for key in CONTAINER_LISTS {
        let names: HashSet<_> =
            items(&owned["spec"][key]).iter().filter_map(|it| it["name"].as_str()).collect();
        if let Some(Value::Array(containers)) = pod.get_mut(key) {
            containers
                .retain(|container| container["name"].as_str().is_some_and(|name| names.contains(name)));
        }
        if pod.get(key).is_some_and(|containers| items(containers).is_empty()) {
            pod.shift_remove(key);
        }
    }
}
