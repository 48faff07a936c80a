//! A cluster's lists of endpoints, as entities and as text.

use serde::Serialize;
use serde_json::Value;

use crate::Result;
use crate::json::{each, from_value, to_value};
use crate::network::{Endpoint, Entry, merge_endpoints, parse_endpoints};

/// The JSON of each entry, given the inputs that the entries point into.
pub fn entities<T: Serialize>(inputs: &[Value], entries: Vec<Entry<T>>) -> Vec<Value> {
    let entity = |entry| match entry {
        Entry::Given(index) => Value::clone(&inputs[index]),
        Entry::New(new) => to_value(new),
    };
    entries.into_iter().map(entity).collect()
}

/// Parses a list whose endpoints must have at least `level`. The first of each stays.
pub fn parsed(list: Value, level: f64) -> Result<Vec<Value>> {
    let inputs: Vec<Value> = from_value(list)?;
    Ok(entities(&inputs, parse_endpoints(&inputs, level)?))
}

/// Lays duplicates over one another.
pub fn merged(endpoints: &[Value]) -> Result<Vec<Value>> {
    Ok(entities(endpoints, merge_endpoints(endpoints)?))
}

/// The host of each.
pub fn l3_texts(endpoints: &[Value]) -> Result<Vec<String>> {
    each(endpoints, |endpoint| Ok(Endpoint::read(endpoint)?.host.to_string()))
}

/// The `host:port` of each.
pub fn l4_texts(endpoints: &[Value]) -> Result<Vec<String>> {
    each(endpoints, |endpoint| Endpoint::read(endpoint)?.to_l4_string())
}
