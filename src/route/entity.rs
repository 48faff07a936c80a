//! The entity of an access point.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::access_point::ClientAuth;
use super::invalid;
use crate::Result;
use crate::entity::ClusterRef;
use crate::error::Locate;
use crate::exact::Exact;
use crate::json::{Fields, Shaped, from_value, parsed, without_nulls};
use crate::meta::{EntityMeta, ImplementationReference, own_implementation};
use crate::names::uid_of;
use crate::network::{Endpoint, Port};

/// The arguments of `accessPoint`, as plain data.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct AccessPointArguments {
    #[ts(as = "ClusterRef")]
    cluster: Value,
    gateway_class_name: String,
    issuer: Option<String>,
    zones: Option<Vec<String>>,
    namespace: Option<String>,
    #[ts(as = "Option<Port>")]
    http_port: Option<Value>,
    #[ts(as = "Option<Port>")]
    https_port: Option<Value>,
    safe_names: Option<bool>,
}

/// A gateway, with the issuers and DNS providers of its names. `accessPoint` makes one.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "AccessPoint")]
pub struct AccessPointEntity {
    #[serde(rename = "$meta")]
    meta: EntityMeta,
    gateway: GatewayEntity,
    tls_issuers: Vec<ZoneService>,
    dns_providers: Vec<ZoneService>,
    proxied: bool,
}

/// The gateway of an access point.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
struct GatewayEntity {
    #[serde(rename = "$meta")]
    meta: EntityMeta,
    impl_ref: ImplementationReference,
    /// Where DNS records point.
    endpoints: Vec<Endpoint>,
    /// The default of its routes.
    #[serde(skip_serializing_if = "Option::is_none")]
    client_auth: Option<ClientAuth>,
}

/// An issuer of certificates, or a DNS provider, for the names in some zones.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct ZoneService {
    #[serde(rename = "$meta")]
    meta: EntityMeta,
    zones: Vec<String>,
    impl_ref: ImplementationReference,
}

/// The entity of an access point whose gateway and issuer are in one cluster.
pub fn access_point_entity(args: Shaped<AccessPointArguments, Fields>) -> Result<Exact<AccessPointEntity>> {
    let args: AccessPointArguments = args.0.read_strictly()?;
    let (cluster, class_name) = (args.cluster, args.gateway_class_name);
    let ClusterRef { id, name } = from_value(cluster.clone()).at("cluster")?;
    let meta = |kind: &str, title: &str| EntityMeta::titled(kind, format!("{id}:{title}"), title);

    let zones = args.zones.unwrap_or_default();
    let tls_issuers = match (args.issuer, zones.is_empty()) {
        (None, true) => vec![],
        (None, false) => return Err(invalid("is required with zones; name a ClusterIssuer").at("issuer")),
        (Some(_), true) => return Err(invalid("is required with issuer; list its domains").at("zones")),
        (Some(issuer), false) => vec![ZoneService {
            meta: meta("common.tls-issuer.v1", &issuer),
            zones,
            impl_ref: own_implementation(json!({ "cluster": cluster, "clusterIssuerName": issuer })),
        }],
    };

    let home = args.namespace.unwrap_or_else(|| "default".to_owned());
    let uid = uid_of(&format!("{id}:{home}"));
    let namespace = json!({
        "$meta": EntityMeta::titled("k8s.namespace.v1", &uid, &home),
        "clusterId": id, "clusterName": name, "apiVersion": "v1", "kind": "Namespace", "isNamespaced": false,
        "metadata": { "name": home, "uid": uid },
    });
    let data = json!({
        "cluster": cluster,
        "namespace": namespace,
        "className": class_name,
        "httpPort": parsed(args.http_port, "httpPort", |port| Port::read(&port))?,
        "httpsPort": parsed(args.https_port, "httpsPort", |port| Port::read(&port))?,
        "safeNames": args.safe_names,
    });
    let gateway = GatewayEntity {
        meta: meta("common.gateway.v1", &class_name),
        impl_ref: own_implementation(without_nulls(data)),
        endpoints: Vec::new(),
        client_auth: None,
    };
    let meta = meta("common.access-point.v1", &class_name);
    Ok(Exact(AccessPointEntity { meta, gateway, tls_issuers, dns_providers: Vec::new(), proxied: false }))
}
