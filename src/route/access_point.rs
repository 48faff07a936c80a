//! An access point: a gateway, and the issuers of its certificates.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::invalid;
use super::rules::{RouteType, take_rules};
use crate::Result;
use crate::entity::ClusterRef;
use crate::error::{Locate, quote};
use crate::json::{Fields, from_value, null_as_default, without_nulls};
use crate::meta::{EntityMeta, own_implementation};
use crate::names::uid_of;
use crate::network::Port;

const ROUTE_KEYS: [&str; 16] = [
    "type",
    "fqdn",
    "fqdns",
    "plain",
    "insecure",
    "port",
    "path",
    "paths",
    "backend",
    "backends",
    "rules",
    "clientAuth",
    "accessPoint",
    "metadata",
    "certificate",
    "servicePort",
];

/// What a route reads of its access point.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct AccessPoint {
    #[serde(default, deserialize_with = "null_as_default")]
    pub tls_issuers: Vec<Issuer>,
    #[serde(default, deserialize_with = "null_as_default")]
    pub dns_providers: Vec<Value>,
    pub gateway: GatewayEntity,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Issuer {
    zones: Vec<String>,
    /// That of its `implRef.data`.
    pub cluster_issuer_name: Option<String>,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct GatewayEntity {
    pub client_auth: Option<Value>,
    #[serde(default, deserialize_with = "null_as_default")]
    pub endpoints: Vec<Value>,
}

/// Which clients' certificates a gateway accepts.
#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct ClientAuth {
    pub ca: Vec<String>,
    #[serde(default, deserialize_with = "null_as_default")]
    dns_names: Vec<String>,
}

impl ClientAuth {
    /// A misspelt `dnsNames` would let in every client of the CA.
    fn read(value: Value) -> Result<Self> {
        let fields = Fields::new(value)?;
        fields.refuse_unknown(&["ca", "dnsNames"])?;
        from_value(fields.rest().into())
    }

    /// A gateway's own, which may have members that mean nothing here.
    fn read_entity(value: Value) -> Result<Self> {
        let fields = Fields::new(value)?;
        fields.refuse_lookalikes(&["ca", "dnsNames"], &[])?;
        from_value(fields.rest().into())
    }
}

impl Issuer {
    fn covers(&self, name: &str) -> bool {
        let rest = |zone: &String| name.strip_suffix(zone.as_str());
        self.zones.iter().filter_map(rest).any(|rest| rest.is_empty() || rest.ends_with('.'))
    }
}

impl AccessPoint {
    /// The index of the first issuer whose zones cover every name.
    pub fn issuer_for(&self, names: &[String]) -> Result<usize> {
        let found = self.tls_issuers.iter().position(|issuer| names.iter().all(|name| issuer.covers(name)));
        found.ok_or_else(|| {
            let names = names.iter().map(|name| quote(name)).collect::<Vec<_>>().join(", ");
            invalid(format!(
                "no TLS issuer of the access point covers {names}; add the zone, or set plain: true"
            ))
        })
    }
}

/// A route's arguments, and its access point.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AccessPointRequest {
    args: Fields,
    access_point: AccessPoint,
}

/// The route as its gateway's implementation receives it, and the index of its certificate's `issuer`, if any.
pub fn plan_access_point_route(
    AccessPointRequest { mut args, access_point }: AccessPointRequest,
) -> Result<Value> {
    // Without its names or paths a route is wider, and without its names it has no certificate.
    args.refuse_lookalikes(
        &ROUTE_KEYS,
        &[
            "host",
            "hosts",
            "hostname",
            "hostnames",
            "rule",
            "match",
            "matches",
            "domain",
            "domains",
            "prefix",
            "pathPrefix",
            "mtls",
        ],
    )?;
    let kind: RouteType = args.require("type")?;
    let fqdns = args.pair("fqdn", from_value::<String>)?;
    if !fqdns.is_empty() && !access_point.dns_providers.is_empty() {
        let message = "DNS records are made only in a Highstate unit; use an access point without them";
        return Err(invalid(message).at("accessPoint.dnsProviders"));
    }
    let is_plain = args.take("plain")?.or(args.take("insecure")?).unwrap_or(false);
    let is_secured =
        kind == RouteType::Http && !is_plain && !fqdns.is_empty() && !access_point.tls_issuers.is_empty();
    let issuer = is_secured.then(|| access_point.issuer_for(&fqdns)).transpose()?;

    let inherited = access_point.gateway.client_auth.map(ClientAuth::read_entity).transpose();
    let inherited = inherited.at("accessPoint.gateway.clientAuth")?;
    let route = without_nulls(json!({
        "type": kind,
        "fqdns": fqdns,
        "port": args.take::<Value>("port")?,
        "clientAuth": args.take_with("clientAuth", ClientAuth::read)?.or(inherited),
        "rules": take_rules(kind, &mut args)?,
    }));
    Ok(without_nulls(json!({ "route": route, "issuer": issuer, "plain": is_plain })))
}

/// The entity of an access point whose gateway and issuer are in one cluster.
pub fn access_point_entity(mut args: Fields) -> Result<Value> {
    args.refuse_unknown(&[
        "cluster",
        "gatewayClassName",
        "issuer",
        "zones",
        "namespace",
        "httpPort",
        "httpsPort",
    ])?;
    let cluster: Value = args.require("cluster")?;
    let ClusterRef { id, name } = from_value(cluster.clone()).at("cluster")?;
    let class_name: String = args.require("gatewayClassName")?;
    let meta = |kind: &str, title: &str| EntityMeta::titled(kind, format!("{id}:{title}"), title);

    let zones = args.list("zones", from_value::<String>)?;
    let issuers = match (args.take::<String>("issuer")?, zones.is_empty()) {
        (None, true) => vec![],
        (None, false) => return Err(invalid("is required with zones; name a ClusterIssuer").at("issuer")),
        (Some(_), true) => return Err(invalid("is required with issuer; list its domains").at("zones")),
        (Some(issuer), false) => vec![json!({
            "$meta": meta("common.tls-issuer.v1", &issuer),
            "zones": zones,
            "implRef": own_implementation(json!({ "cluster": cluster, "clusterIssuerName": issuer })),
        })],
    };

    let home = args.take("namespace")?.unwrap_or_else(|| "default".to_owned());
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
        "httpPort": args.take_with("httpPort", |port| Port::read(&port))?,
        "httpsPort": args.take_with("httpsPort", |port| Port::read(&port))?,
    });
    Ok(json!({
        "$meta": meta("common.access-point.v1", &class_name),
        "gateway": { "$meta": meta("common.gateway.v1", &class_name), "implRef": own_implementation(without_nulls(data)), "endpoints": [] },
        "tlsIssuers": issuers,
        "dnsProviders": [],
        "proxied": false,
    }))
}
