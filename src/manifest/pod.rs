//! The pod template that a workload's containers imply, and the rules on a merged one.

use std::collections::HashSet;

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::container::Container;
use super::volume::Volumes;
use crate::Result;
use crate::entity::Cluster;
use crate::json::{Fields, Object, items, merge, without_nulls};
use crate::names::safe_label;

const CONTAINER_LISTS: [&str; 2] = ["containers", "initContainers"];

/// Takes the two pairs of containers from a workload's arguments, and makes its pod template of them.
pub fn take_template(
    name: &str,
    args: &mut Fields,
    labels: Option<&Value>,
    cluster: &Cluster,
) -> Result<Value> {
    let read = |container| Container::read(container, cluster.quirks.tun_device_policy.as_ref());
    let (mut main, mut init) = (args.pair("container", read)?, args.pair("initContainer", read)?);

    let mut volumes = Volumes::default();
    for container in main.iter_mut().chain(&mut init) {
        container.declare_volumes(&mut volumes)?;
    }
    let tun_volume = main.iter().chain(&init).find_map(Container::tun_volume);
    let mut into_raw = |containers: Vec<Container>, stem: &str| -> Result<Vec<_>> {
        let numbered = containers.into_iter().enumerate();
        numbered
            .map(|(index, container)| container.into_raw(fallback_name(stem, index), &mut volumes))
            .collect()
    };
    let (main, init) = (into_raw(main, name)?, into_raw(init, &format!("init-{name}"))?);
    tun_volume.map(|volume| volumes.declare(volume)).transpose()?;

    // The hash is in the key so that two patches of one workload do not conflict.
    let annotations = json!({ format!("highstate.io/dependency-hash-{}", volumes.dependency_hash()): "1" });
    Ok(json!({
        "metadata": without_nulls(json!({ "labels": labels, "annotations": annotations })),
        "spec": {
            "containers": main,
            "initContainers": init,
            "volumes": volumes.into_list(),
            "automountServiceAccountToken": false,
        },
    }))
}

fn fallback_name(stem: &str, index: usize) -> String {
    if index == 0 { safe_label(stem) } else { safe_label(&format!("{stem}-{index}")) }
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
