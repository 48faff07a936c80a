//! A cluster's lists of endpoints, as text.

use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::Result;
use crate::json::each;
use crate::network::Endpoint;

/// A cluster's endpoints, as Highstate shows them beside a unit.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct EndpointStatusFields {
    endpoints: Vec<String>,
    api_endpoints: Vec<String>,
}

impl EndpointStatusFields {
    /// The host of each node, and the `host:port` of each API endpoint.
    pub fn new(endpoints: &[Value], api_endpoints: &[Value]) -> Result<Self> {
        Ok(Self {
            endpoints: each(endpoints, |endpoint| Ok(Endpoint::read(endpoint)?.host.to_string()))?,
            api_endpoints: each(api_endpoints, |endpoint| Endpoint::read(endpoint)?.to_l4_string())?,
        })
    }
}
