//! The cluster entity of a kubeconfig.

use serde::Deserialize;
use serde_json::Value;
use ts_rs::TS;

use super::quirks::{self, known_fields};
use super::selection::Selection;
use super::source::{Environment, KubeconfigSource, Source, filled};
use super::standalone;
use crate::entity::{ClusterEntity, ClusterSettings, Quirks, kubeconfig_file};
use crate::error::Locate;
use crate::json::{Fields, Object, each, keys_of, parsed, to_value};
use crate::meta::{EntityMeta, ImplementationReference};
use crate::names::uid_of;
use crate::network::{
    Endpoint, InputAddress, InputEndpoint, InputL4Endpoint, address_entity, check_metadata_keys,
    endpoint_entities,
};
use crate::{ErrorCode, Result};

/// The options of `clusterFromKubeconfig`. A quirk given by itself wins over the one in `quirks`.
#[derive(TS)]
#[ts(rename = "ClusterFromKubeconfigOptions")]
#[expect(dead_code, reason = "each part is read by itself, which keeps the path in its errors")]
pub struct ClusterOptions {
    #[ts(flatten)]
    source: KubeconfigSource,
    #[ts(flatten)]
    quirks: Quirks,
    #[ts(flatten)]
    details: Details,
    #[ts(flatten)]
    settings: ClusterSettings,
}

/// What a kubeconfig does not say of its cluster.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
struct Details {
    /// Part of URNs. The default is the name of the context's cluster entry.
    name: Option<String>,
    /// Unique among clusters, and part of URNs. The default is derived from the server's URL.
    ///
    /// @remarks
    /// It is a hash of the URL with the host in lower case, an explicit port, and no trailing slash, query or
    /// password. Other stacks' entities carry it, so set it if the URL may change.
    id: Option<String>,
    /// Which credentials these are: each connection has its own provider. The default is `id`.
    connection_id: Option<String>,
    /// The nodes, or balancers in front of them. The default is none.
    #[ts(as = "Option<Vec<InputEndpoint>>")]
    endpoints: Option<Value>,
    /// Further ways to the API server, each with a port. They follow the kubeconfig's server. The default is none.
    #[ts(as = "Option<Vec<InputL4Endpoint>>")]
    api_endpoints: Option<Value>,
    /// Node addresses that Services may use. The default is none.
    #[ts(as = "Option<Vec<InputAddress>>")]
    external_ips: Option<Vec<Value>>,
    /// `fallbackKubeApiAccess`, `tunDevicePolicy` and `externalServiceType` as one object. One that is given by
    /// itself wins, and their defaults are not written into the entity.
    #[ts(as = "Option<Quirks>")]
    quirks: Option<Value>,
    /// Who writes network policies. Absent: native ones.
    #[ts(as = "Option<ImplementationReference>")]
    network_policy_impl_ref: Option<Value>,
    /// Free-form members under dotted keys, such as `cilium.cni` or `k8s.uid`.
    metadata: Option<Object>,
}

/// The names of the options of [`cluster`].
pub fn cluster_options() -> Vec<&'static str> {
    [keys_of::<KubeconfigSource>(), keys_of::<Details>(), keys_of::<ClusterSettings>(), &quirks::NAMES]
        .concat()
}

/// The entity of the cluster that `options` select.
///
/// Its default name and id are part of URNs, so they come from nothing that rotates.
pub fn cluster(options: Value, environment: &Environment) -> Result<ClusterEntity> {
    let mut options = Fields::new(options)?;
    // A mistyped `path` would otherwise select the machine's own cluster.
    options.refuse_unknown(&cluster_options())?;
    let source = Source::new(options.take_all()?)?;
    let given: Details = options.take_all()?;
    let (name, id) = (filled(given.name, "name")?, filled(given.id, "id")?);
    let connection_id = filled(given.connection_id, "connectionId")?;
    let endpoints = parsed(given.endpoints, "endpoints", |list| endpoint_entities(list, 3.0))?;
    let more_api_endpoints =
        parsed(given.api_endpoints, "apiEndpoints", |list| endpoint_entities(list, 4.0))?;
    let external_ips = each(given.external_ips.unwrap_or_default(), address_entity).at("externalIps")?;
    let network_policy_impl_ref =
        parsed(given.network_policy_impl_ref, "networkPolicyImplRef", implementation_of)?;
    let quirks = quirks::take(given.quirks, &mut options)?;
    let settings = ClusterSettings::take(&mut options)?;
    let metadata = given.metadata.map(checked_metadata).transpose().at("metadata")?;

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

    Ok(ClusterEntity {
        meta: EntityMeta::titled("k8s.cluster.v1", &id, &name),
        kubeconfig: kubeconfig_file(&connection_id, &format!("kubeconfig for {name}"), &text),
        id,
        connection_id,
        name,
        api_endpoints,
        endpoints: endpoints.unwrap_or_default(),
        external_ips,
        network_policy_impl_ref,
        quirks: quirks.map(Value::Object),
        metadata,
        settings,
    })
}

fn implementation_of(reference: Value) -> Result<ImplementationReference> {
    let mut fields = known_fields(&reference, keys_of::<ImplementationReference>())?;
    Ok(ImplementationReference {
        package: fields.require("package")?,
        data: fields.require::<Object>("data")?.into(),
    })
}

fn checked_metadata(metadata: Object) -> Result<Object> {
    // The rule is the same as for an endpoint's metadata, but the code is not.
    check_metadata_keys(metadata.keys())
        .map_err(|error| ErrorCode::InvalidArgument.error(error.to_string()))?;
    Ok(metadata)
}
