//! The volumes of a pod, declared by the containers that use them.

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use crate::error::{Locate, quote};
use crate::json::{Fields, Reference, UNKNOWN, text_or_slot};
use crate::names::{safe_label, sha256_hex};
use crate::{ErrorCode, Result};

/// A raw volume, or a resource to be mounted. A name may be a slot.
pub enum VolumeSource {
    Raw { name: Value, volume: Value },
    Resource(Reference<Value>),
}

impl VolumeSource {
    pub fn read(value: Value) -> Result<Self> {
        if Reference::is(&value) {
            return Reference::read(value, &["PersistentVolumeClaim", "ConfigMap", "Secret"])
                .map(Self::Resource);
        }
        let volume = Value::Object(Fields::new(value)?.rest());
        Ok(Self::Raw { name: text_or_slot(volume["name"].clone()).at("name")?, volume })
    }
}

/// A raw volume as it is, or the volume for a resource.
pub fn map_volume(source: Value) -> Result<Value> {
    let mut volumes = Volumes::default();
    let name = volumes.declare(VolumeSource::read(source)?)?;
    Ok(volumes.by_name[&name].take())
}

/// An object whose replacement changes the dependency hash.
#[derive(Debug, PartialEq, Deserialize, Serialize, TS)]
#[ts(rename = "MountedObject")]
pub struct Mounted {
    /// `Secret`, `ConfigMap` or `PersistentVolumeClaim`.
    pub kind: String,
    /// Its name.
    pub name: String,
}

/// The volumes declared so far.
#[derive(Default)]
pub struct Volumes {
    by_name: IndexMap<Value, Value>,
    uids: IndexSet<String>,
    /// The objects whose uids those are.
    pub mounted: Vec<Mounted>,
}

impl Volumes {
    /// Declares `source` and gives the name to mount it by. Of volumes with one name, the first stays.
    pub fn declare(&mut self, source: VolumeSource) -> Result<Value> {
        match source {
            VolumeSource::Raw { name, volume } => {
                self.by_name.entry(name.clone()).or_insert(volume);
                Ok(name)
            }
            VolumeSource::Resource(object) => self.declare_resource(object),
        }
    }

    fn declare_resource(
        &mut self,
        Reference { kind, name: object, uid, .. }: Reference<Value>,
    ) -> Result<Value> {
        self.uids.extend(uid);
        self.mounted.extend(object.as_str().map(|name| Mounted { kind: kind.clone(), name: name.into() }));
        let (source_key, name_key, suffix) = match kind.as_str() {
            "Secret" => ("secret", "secretName", "secret"),
            "ConfigMap" => ("configMap", "name", "configmap"),
            _ => ("persistentVolumeClaim", "claimName", "pvc"),
        };
        let names = match text_or_slot(object.clone()).at("name")? {
            Value::String(object) => {
                vec![safe_label(&object).into(), safe_label(&format!("{object}-{suffix}")).into()]
            }
            slot => vec![json!({ "$slot": slot["$slot"], "safeName": true })],
        };
        // Mounting whatever took the name first would put another object's data in this one's place.
        for name in names {
            let volume = || json!({ "name": name, source_key: { name_key: object } });
            if self.by_name.entry(name.clone()).or_insert_with(volume)[source_key][name_key] == object {
                return Ok(name);
            }
        }
        let object = quote(object.as_str().unwrap_or_default());
        Err(ErrorCode::InvalidArgument
            .error(format!("other volumes have both names that the {kind} {object} could get; rename one")))
    }

    /// Changes when a mounted object is replaced, which restarts the pods. Absent while a uid is unknown.
    pub fn dependency_hash(&self) -> Option<String> {
        let uids: Vec<_> = self.uids.iter().map(String::as_str).collect();
        (!self.uids.contains(UNKNOWN)).then(|| sha256_hex(&uids.join(",")).split_off(32))
    }

    pub fn to_list(&self) -> Vec<Value> {
        self.by_name.values().cloned().collect()
    }
}
