//! Lists of addresses and endpoints, without duplicates.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::{Address, Endpoint, is_complete};
use crate::Result;
use crate::error::Locate;
use crate::json::{each, from_value, member, to_value};

/// An item of a result.
#[derive(Debug, PartialEq)]
pub enum Entry<T> {
    /// The caller's own object, at this position of the input.
    Given(usize),
    /// A new one.
    New(T),
}

/// The JSON of each entry, given the inputs that the entries point into.
fn entities<T: Serialize>(inputs: &[Value], entries: Vec<Entry<T>>) -> Vec<Value> {
    let entity = |entry| match entry {
        Entry::Given(index) => Value::clone(&inputs[index]),
        Entry::New(new) => to_value(new),
    };
    entries.into_iter().map(entity).collect()
}

/// The entity of an address. One that is whole stays as it was given.
pub fn address_entity(input: Value) -> Result<Value> {
    let address = Address::read(&input)?;
    Ok(if Address::is_complete(&input) { input } else { to_value(address) })
}

/// One address for each CIDR: the last, in the place of the first.
pub fn merge_addresses(addresses: &[Value]) -> Result<Vec<Entry<Address>>> {
    let parsed = each(addresses, Address::from_members)?;
    let last: IndexMap<_, _> = parsed.into_iter().zip(0..).collect();
    Ok(last.into_values().map(Entry::Given).collect())
}

/// Parses each input but the nulls, and keeps the first of each key.
pub fn parse_endpoints(inputs: &[Value], min_level: f64) -> Result<Vec<Entry<Endpoint>>> {
    let mut first = IndexMap::new();
    for (index, input) in inputs.iter().enumerate().filter(|(_, input)| !input.is_null()) {
        let endpoint = Endpoint::read(input).and_then(|it| it.at_least(min_level)).at_index(index)?;
        first
            .entry(endpoint.key())
            .or_insert_with(|| if is_complete(input) { Entry::Given(index) } else { Entry::New(endpoint) });
    }
    Ok(first.into_values().collect())
}

/// One endpoint for each key, in order of first appearance, with duplicates laid over one another.
pub fn merge_endpoints(endpoints: &[Value]) -> Result<Vec<Entry<Value>>> {
    let mut merged = IndexMap::new();
    for (index, endpoint) in endpoints.iter().enumerate() {
        merged
            .entry(Endpoint::read(endpoint).at_index(index)?.key())
            .and_modify(|entry| {
                if let Entry::Given(first) = *entry {
                    *entry = Entry::New(endpoints[first].clone());
                }
                if let Entry::New(earlier) = entry {
                    absorb(earlier, endpoint);
                }
            })
            .or_insert(Entry::Given(index));
    }
    Ok(merged.into_values().collect())
}

/// [`merge_addresses`], as JSON.
pub fn merged_addresses(addresses: &[Value]) -> Result<Vec<Value>> {
    Ok(entities(addresses, merge_addresses(addresses)?))
}

/// [`merge_endpoints`], as JSON.
pub fn merged_endpoints(endpoints: &[Value]) -> Result<Vec<Value>> {
    Ok(entities(endpoints, merge_endpoints(endpoints)?))
}

fn absorb(earlier: &mut Value, later: &Value) {
    let Some(members) = later.as_object().filter(|_| earlier.is_object()) else { return };
    for (key, value) in members.iter().filter(|(_, value)| !value.is_null()) {
        match (key.as_str(), value) {
            ("network" | "implRef", _) if member(earlier, key).is_some() => {}
            ("metadata", Value::Object(metadata)) if earlier[key].is_object() => {
                for (name, item) in metadata {
                    earlier[key][name] = item.clone();
                }
            }
            _ => earlier[key] = value.clone(),
        }
    }
}

/// Parses a list whose endpoints must have at least `level`. The first of each stays.
pub fn endpoint_entities(list: Value, level: f64) -> Result<Vec<Value>> {
    let inputs: Vec<Value> = from_value(list)?;
    Ok(entities(&inputs, parse_endpoints(&inputs, level)?))
}
