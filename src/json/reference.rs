//! What stands in the arguments for a Pulumi resource.

use std::collections::BTreeMap;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::from_value;
use crate::{Error, Result};

/// Stands in the arguments for a Pulumi resource. It holds only what the rule at hand reads.
#[derive(Clone, Debug, Deserialize, Serialize, TS)]
#[ts(optional_fields, concrete(Name = String), bound = "Name: TS<OptionInnerType = Name>")]
pub struct Reference<Name = String> {
    /// The object's kind, such as `Secret`.
    #[serde(rename = "$ref")]
    pub kind: String,
    /// Its name.
    ///
    /// For the synchronous mappers it may be a slot.
    pub name: Name,
    /// Its namespace.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// Of a mounted object: it goes into the dependency hash.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uid: Option<String>,
    /// Of a Service that is a policy's peer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub selector: Option<BTreeMap<String, String>>,
    /// Comes back unchanged where a result repeats the reference.
    #[serde(rename = "$slot", skip_serializing_if = "Option::is_none")]
    pub slot: Option<usize>,
}

impl Reference {
    /// Whether `value` is a reference rather than plain arguments.
    pub fn is(value: &Value) -> bool {
        value.get("$ref").is_some()
    }
}

impl<Name: DeserializeOwned> Reference<Name> {
    /// Reads a reference to an object of one of `kinds`.
    pub fn read(value: Value, kinds: &[&str]) -> Result<Self> {
        let wanted = || format!("a {} resource", kinds.join(" or "));
        match value["$ref"].as_str() {
            Some(kind) if kinds.contains(&kind) => from_value(value),
            Some(kind) => Err(Error::expected(&format!("{}, not a {}", wanted(), kind.escape_debug()))),
            None => Err(Error::expected(&wanted())),
        }
    }
}
