//! The cluster entity of a kubeconfig.

use serde_json::{Value, json};

use super::quirks::{self, known_fields};
use super::selection::Selection;
use super::source::{Environment, Source, take_text};
use super::standalone;
use crate::entity::kubeconfig_file;
use crate::json::{Fields, Object, from_value, to_value, without_nulls};
use crate::meta::EntityMeta;
use crate::names::uid_of;
use crate::network::{Endpoint, address_entity, check_metadata_keys, endpoint_entities};
use crate::{ErrorCode, Result};

const OPTIONS: [&str; 9] = [
    "name",
    "id",
    "connectionId",
    "endpoints",
    "apiEndpoints",
    "externalIps",
    "quirks",
    "networkPolicyImplRef",
    "metadata",
];

/// The names of the options of [`cluster`].
pub fn cluster_options() -> Vec<&'static str> {
    [&Source::OPTIONS[..], &OPTIONS, &quirks::NAMES].concat()
}

/// The entity of the cluster that `options` select.
///
/// Its default name and id are part of URNs, so they come from nothing that rotates.
pub fn cluster(options: Value, environment: &Environment) -> Result<Value> {
    let mut options = Fields::new(options)?;
    // A mistyped `path` would otherwise select the machine's own cluster.
    options.refuse_unknown(&cluster_options())?;
    let source = Source::take(&mut options)?;
    let name = take_text(&mut options, "name")?;
    let id = take_text(&mut options, "id")?;
    let connection_id = take_text(&mut options, "connectionId")?;
    let endpoints = options.take_with("endpoints", |list| endpoint_entities(list, 3.0))?.unwrap_or_default();
    let more_api_endpoints = options.take_with("apiEndpoints", |list| endpoint_entities(list, 4.0))?;
    let external_ips = options.list("externalIps", address_entity)?;
    let network_policy_impl_ref = options.take_with("networkPolicyImplRef", implementation_of)?;
    let quirks = quirks::take(&mut options)?;
    let metadata = options.take_with("metadata", metadata_of)?;

    let documents = source.load(environment)?;
    let selection = Selection::new(&documents, source.context.as_deref())?;
    let text = standalone::text(&selection, &environment.working_directory)?;
    let name = name.unwrap_or_else(|| selection.cluster.name().to_owned());
    let id = id.unwrap_or_else(|| uid_of(&selection.server.normalized));
    let connection_id = connection_id.unwrap_or_else(|| id.clone());

    let server = selection.server.endpoint;
    let mut api_endpoints = more_api_endpoints.unwrap_or_default();
    api_endpoints.retain(|other| !Endpoint::read(other).is_ok_and(|other| other.key() == server.key()));
    api_endpoints.insert(0, to_value(server));

    Ok(without_nulls(json!({
        "$meta": EntityMeta::titled("k8s.cluster.v1", &id, &name),
        "id": id,
        "connectionId": connection_id,
        "name": name,
        "kubeconfig": kubeconfig_file(&connection_id, &format!("kubeconfig for {name}"), &text),
        "apiEndpoints": api_endpoints,
        "endpoints": endpoints,
        "externalIps": external_ips,
        "networkPolicyImplRef": network_policy_impl_ref,
        "quirks": quirks,
        "metadata": metadata,
    })))
}

fn implementation_of(reference: Value) -> Result<Value> {
    let mut fields = known_fields(&reference, &["package", "data"])?;
    Ok(json!({ "package": fields.require::<String>("package")?, "data": fields.require::<Object>("data")? }))
}

fn metadata_of(value: Value) -> Result<Object> {
    let metadata: Object = from_value(value)?;
    // The rule is the same as for an endpoint's metadata, but the code is not.
    check_metadata_keys(metadata.keys())
        .map_err(|error| ErrorCode::InvalidArgument.error(error.to_string()))?;
    Ok(metadata)
}
