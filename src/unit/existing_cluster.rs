//! `existing-cluster`: the entity of a cluster that was set up elsewhere.

use serde_json::{Value, json};

use super::arguments::take_args;
use super::endpoints::{l3_texts, l4_texts};
use crate::access::kubeconfig::{Environment, Server, check_quirks, current_context};
use crate::entity::kubeconfig_file;
use crate::json::{Fields, each, to_value, without_nulls};
use crate::meta::{EntityMeta, cilium_implementation};
use crate::network::{
    Endpoint, InternalIpsPolicy, address_entity, endpoint_entities, merged_addresses, merged_endpoints,
};
use crate::{Error, Result};

const KNOWN: [&str; 8] = [
    "externalIps",
    "autoDetectExternalIps",
    "internalIpsPolicy",
    "endpoints",
    "useExternalIpsAsEndpoints",
    "apiEndpoints",
    "useKubeconfigApiEndpoint",
    "quirks",
];

struct Arguments {
    external_ips: Vec<Value>,
    /// The policy to detect external IPs with, if they are to be detected.
    detection: Option<Value>,
    endpoints: Vec<Value>,
    uses_external_ips: bool,
    api_endpoints: Vec<Value>,
    uses_server: bool,
    quirks: Option<Value>,
}

impl Arguments {
    fn read(args: &mut Fields) -> Result<Self> {
        let policy = args.take_with("internalIpsPolicy", |it| InternalIpsPolicy::read(&it).map(|_| it))?;
        let detects = args.take("autoDetectExternalIps")?.unwrap_or(true);
        let read = Self {
            external_ips: args.list("externalIps", address_entity)?,
            detection: detects.then(|| policy.unwrap_or_else(|| "public".into())),
            endpoints: args.take_with("endpoints", |list| endpoint_entities(list, 3.0))?.unwrap_or_default(),
            uses_external_ips: args.take("useExternalIpsAsEndpoints")?.unwrap_or(true),
            api_endpoints: args
                .take_with("apiEndpoints", |list| endpoint_entities(list, 4.0))?
                .unwrap_or_default(),
            uses_server: args.take("useKubeconfigApiEndpoint")?.unwrap_or(true),
            quirks: args.take_with("quirks", |it| check_quirks(&it).map(|()| it))?,
        };
        if !read.uses_server && read.api_endpoints.is_empty() {
            return Err(Error::expected("at least one, or useKubeconfigApiEndpoint").at("apiEndpoints"));
        }
        Ok(read)
    }
}

fn text_of(kubeconfig: Value) -> Result<String> {
    match kubeconfig {
        Value::Object(_) => Ok(kubeconfig.to_string()),
        Value::String(text) => Ok(text),
        _ => Err(Error::expected("a kubeconfig, as an object or as text")),
    }
}

fn server_of(kubeconfig: &str) -> Result<Endpoint> {
    let summary = current_context(json!({ "kubeconfig": kubeconfig }), &Environment::default())?;
    Ok(Server::parse(&summary.server)?.endpoint)
}

/// The kubeconfig's text, and the policy to detect external IPs with, if any.
///
/// A kubeconfig that leads to no server is refused: a provider would fall back on the machine's own.
pub fn existing_cluster_plan(mut request: Fields) -> Result<Value> {
    let args = take_args(&mut request, &KNOWN, Arguments::read)?;
    let kubeconfig = request.require_with("kubeconfig", text_of)?;
    server_of(&kubeconfig)?;
    Ok(without_nulls(json!({ "kubeconfig": kubeconfig, "internalIpsPolicy": args.detection })))
}

/// The cluster entity and its status fields, from the arguments and what the cluster itself said.
pub fn existing_cluster_outputs(mut request: Fields) -> Result<Value> {
    let mut args = take_args(&mut request, &KNOWN, Arguments::read)?;
    let name: String = request.require("name")?;
    let id: String = request.require("id")?;
    let kubeconfig: String = request.require("kubeconfig")?;

    if args.detection.is_some() {
        args.external_ips.extend(request.list("detectedIps", address_entity)?);
        args.external_ips = merged_addresses(&args.external_ips)?;
    }
    if args.uses_external_ips {
        args.endpoints.extend(each(&args.external_ips, |ip| Endpoint::read(ip).map(to_value))?);
        args.endpoints = merged_endpoints(&args.endpoints)?;
    }
    if args.uses_server {
        args.api_endpoints.insert(0, to_value(server_of(&kubeconfig)?));
        args.api_endpoints = merged_endpoints(&args.api_endpoints)?;
    }
    let policies = request.flag("hasCilium")?.then(cilium_implementation);

    Ok(json!({
        "cluster": without_nulls(json!({
            "$meta": EntityMeta::titled("k8s.cluster.v1", &id, &name),
            "id": id,
            "connectionId": id,
            "name": name,
            "externalIps": args.external_ips,
            "endpoints": args.endpoints,
            "apiEndpoints": args.api_endpoints,
            "networkPolicyImplRef": policies,
            "quirks": args.quirks,
            "kubeconfig": kubeconfig_file(&name, "Kubeconfig", &kubeconfig),
        })),
        "statusFields": {
            "clusterId": id,
            "endpoints": l3_texts(&args.endpoints)?,
            "apiEndpoints": l4_texts(&args.api_endpoints)?,
        },
    }))
}
