//! The volumes of a pod, declared by the containers that use them.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use crate::error::quote;
use crate::json::{Fields, Reference};
use crate::names::{safe_label, sha256_hex};
use crate::{ErrorCode, Result};

/// A raw volume, or a resource to be mounted.
pub enum VolumeSource {
    Raw { name: String, volume: Value },
    Resource(Reference),
}

impl VolumeSource {
    pub fn read(value: Value) -> Result<Self> {
        if Reference::is(&value) {
            return Reference::read(value, &["PersistentVolumeClaim", "ConfigMap", "Secret"])
                .map(Self::Resource);
        }
        Ok(Self::Raw { name: Fields::new(value.clone())?.require("name")?, volume: value })
    }
}

/// The volumes declared so far.
#[derive(Default)]
pub struct Volumes {
    by_name: IndexMap<String, Value>,
    uids: IndexSet<String>,
}

impl Volumes {
    /// Declares `source` and gives the name to mount it by. Of volumes with one name, the first stays.
    pub fn declare(&mut self, source: VolumeSource) -> Result<String> {
        match source {
            VolumeSource::Raw { name, volume } => {
                self.by_name.entry(name.clone()).or_insert(volume);
                Ok(name)
            }
            VolumeSource::Resource(object) => self.declare_resource(object),
        }
    }

    fn declare_resource(&mut self, Reference { kind, name: object, uid, .. }: Reference) -> Result<String> {
        self.uids.extend(uid);
        let (source_key, name_key, suffix) = match kind.as_str() {
            "Secret" => ("secret", "secretName", "secret"),
            "ConfigMap" => ("configMap", "name", "configmap"),
            _ => ("persistentVolumeClaim", "claimName", "pvc"),
        };
        // Mounting whatever took the name first would put another object's data in this one's place.
        for name in [safe_label(&object), safe_label(&format!("{object}-{suffix}"))] {
            let volume = || json!({ "name": name, source_key: { name_key: object } });
            if self.by_name.entry(name.clone()).or_insert_with(volume)[source_key][name_key] == *object {
                return Ok(name);
            }
        }
        let message =
            format!("other volumes have both names that the {kind} {} could get; rename one", quote(&object));
        Err(ErrorCode::InvalidArgument.error(message))
    }

    /// Changes when a mounted object is replaced, which restarts the pods.
    pub fn dependency_hash(&self) -> String {
        let uids: Vec<_> = self.uids.iter().map(String::as_str).collect();
        sha256_hex(&uids.join(",")).split_off(32)
    }

    pub fn into_list(self) -> Vec<Value> {
        self.by_name.into_values().collect()
    }
}
