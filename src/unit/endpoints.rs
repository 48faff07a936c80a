//! A cluster's lists of endpoints, as entities and as text.

use serde_json::Value;

use crate::Result;
use crate::json::each;
use crate::network::{Endpoint, entities, merge_endpoints};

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
