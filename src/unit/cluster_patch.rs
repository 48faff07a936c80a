//! `cluster-patch`: other endpoints for a cluster.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::arguments::{Given, with_args};
use super::endpoints::EndpointStatusFields;
use crate::Result;
use crate::error::Locate;
use crate::json::{Object, parsed};
use crate::network::{InputEndpoint, endpoint_entities};

/// The arguments of the unit `cluster-patch`. A list that ends up empty leaves the cluster's as it is.
#[derive(Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
struct ClusterPatchArgs {
    /// The nodes, or balancers in front of them.
    #[ts(as = "Option<Vec<InputEndpoint>>")]
    endpoints: Option<Value>,
    /// The API server, each with its port.
    #[ts(as = "Option<Vec<InputEndpoint>>")]
    api_endpoints: Option<Value>,
}

impl ClusterPatchArgs {
    fn lists(self) -> Result<(Vec<Value>, Vec<Value>)> {
        let endpoints = parsed(self.endpoints, "endpoints", |list| endpoint_entities(list, 3.0))?;
        let api_endpoints = parsed(self.api_endpoints, "apiEndpoints", |list| endpoint_entities(list, 4.0))?;
        Ok((endpoints.unwrap_or_default(), api_endpoints.unwrap_or_default()))
    }
}

/// The endpoints that the unit was given, and those that are connected to it.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct ClusterPatchRequest {
    args: Given<ClusterPatchArgs>,
    inputs: Option<ClusterPatchArgs>,
}

/// The members to lay over a cluster.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ClusterPatch {
    /// The lists that are not empty.
    #[ts(type = "Partial<Exact<Cluster>>")]
    patch: Object,
    status_fields: EndpointStatusFields,
}

/// The given endpoints, then the connected ones.
pub fn cluster_patch(ClusterPatchRequest { args, inputs }: ClusterPatchRequest) -> Result<ClusterPatch> {
    let given = with_args(args, ClusterPatchArgs::lists)?;
    let connected = inputs.unwrap_or_default().lists().at("inputs")?;
    let endpoints = endpoint_entities([given.0, connected.0].concat().into(), 3.0)?;
    let api_endpoints = endpoint_entities([given.1, connected.1].concat().into(), 4.0)?;

    let status_fields = EndpointStatusFields::new(&endpoints, &api_endpoints)?;
    let lists = [("endpoints", endpoints), ("apiEndpoints", api_endpoints)].into_iter();
    let patch = lists.filter(|(_, list)| !list.is_empty()).map(|(key, list)| (key.to_owned(), list.into()));
    Ok(ClusterPatch { patch: patch.collect(), status_fields })
}
