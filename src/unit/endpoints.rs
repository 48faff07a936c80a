//! A cluster's lists of endpoints, as text.

use serde_json::Value;

use crate::Result;
use crate::json::each;
use crate::network::Endpoint;

/// The host of each.
pub fn l3_texts(endpoints: &[Value]) -> Result<Vec<String>> {
    each(endpoints, |endpoint| Ok(Endpoint::read(endpoint)?.host.to_string()))
}

/// The `host:port` of each.
pub fn l4_texts(endpoints: &[Value]) -> Result<Vec<String>> {
    each(endpoints, |endpoint| Endpoint::read(endpoint)?.to_l4_string())
}
