//! `{ "$slot": n }` stands for a value that the caller keeps, and puts back into the result: an Output,
//! which a synchronous function cannot wait for.

use serde::Deserialize;
use serde_json::Value;
use ts_rs::TS;

use crate::{Error, Result};

/// Stands for a resource or a function that the caller holds. It comes back unchanged.
#[derive(Deserialize, TS)]
pub struct Slot {
    /// Which one.
    #[serde(rename = "$slot")]
    pub index: u64,
}

/// Whether `value` is a slot. A slot is opaque: it is never merged by key.
pub fn is_slot(value: &Value) -> bool {
    value.get("$slot").is_some()
}

/// Refuses anything but a string, or a slot that will be one.
pub fn text_or_slot(value: Value) -> Result<Value> {
    if value.is_string() || is_slot(&value) { Ok(value) } else { Err(Error::expected("a string")) }
}
