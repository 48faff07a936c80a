//! `cluster-patch`: other endpoints for a cluster.

use serde_json::{Value, json};

use super::arguments::take_args;
use super::endpoints::{l3_texts, l4_texts};
use crate::Result;
use crate::error::Locate;
use crate::json::{Fields, Object};
use crate::network::endpoint_entities;

const LISTS: [&str; 2] = ["endpoints", "apiEndpoints"];

fn take_lists(fields: &mut Fields) -> Result<(Vec<Value>, Vec<Value>)> {
    let mut take =
        |key, level| fields.take_with(key, |it| endpoint_entities(it, level)).map(Option::unwrap_or_default);
    Ok((take("endpoints", 3.0)?, take("apiEndpoints", 4.0)?))
}

/// The members to lay over the cluster, which are the lists that are not empty, and the status fields.
pub fn cluster_patch(mut request: Fields) -> Result<Value> {
    let given = take_args(&mut request, &LISTS, take_lists)?;
    let connected = take_lists(&mut request.take("inputs")?.unwrap_or_default()).at("inputs")?;
    let endpoints = endpoint_entities([given.0, connected.0].concat().into(), 3.0)?;
    let api_endpoints = endpoint_entities([given.1, connected.1].concat().into(), 4.0)?;

    let status = json!({ "endpoints": l3_texts(&endpoints)?, "apiEndpoints": l4_texts(&api_endpoints)? });
    let lists = LISTS.into_iter().zip([endpoints, api_endpoints]).filter(|(_, list)| !list.is_empty());
    let patch: Object = lists.map(|(key, list)| (key.to_owned(), list.into())).collect();
    Ok(json!({ "patch": patch, "statusFields": status }))
}
