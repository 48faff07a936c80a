//! An access point: a gateway, and the issuers of its certificates.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::invalid;
use super::rules::{RouteType, Rule, take_rules};
use crate::Result;
use crate::error::{Locate, quote};
use crate::json::{Fields, Object, from_value, items, null_as_default, required};
use crate::network::Endpoint;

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
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "AccessPointFacts", optional_fields)]
pub(super) struct AccessPoint {
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>", inline)]
    pub tls_issuers: Vec<Issuer>,
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>")]
    pub dns_providers: Vec<Value>,
    #[ts(inline)]
    pub gateway: GatewayFacts,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub(super) struct Issuer {
    zones: Vec<String>,
    /// That of its `implRef.data`.
    pub cluster_issuer_name: Option<String>,
}

#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub(super) struct GatewayFacts {
    #[ts(as = "Option<ClientAuth>")]
    pub client_auth: Option<Value>,
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<Vec<Endpoint>>")]
    pub endpoints: Vec<Value>,
    /// Whether a `SharedGateway` made it.
    is_shared: Option<bool>,
}

/// Which clients' certificates a gateway accepts: those signed by a `ca`, in PEM, and with one of `dnsNames`.
#[derive(Debug, Deserialize, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub(super) struct ClientAuth {
    pub ca: Vec<String>,
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>")]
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
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct AccessPointRequest {
    args: Fields,
    access_point: AccessPoint,
}

/// A route as the implementation of a gateway receives it.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
struct NormalizedRoute {
    r#type: RouteType,
    fqdns: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(as = "Option<u16>")]
    port: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    client_auth: Option<ClientAuth>,
    rules: IndexMap<String, Rule>,
}

/// A route in order, and the index of its certificate's issuer, if it has one.
#[derive(Debug, Serialize, TS)]
#[ts(optional_fields)]
pub struct AccessPointRoutePlan {
    route: NormalizedRoute,
    #[serde(skip_serializing_if = "Option::is_none")]
    issuer: Option<usize>,
    plain: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>", optional)]
    warnings: Vec<String>,
}

/// The route as its gateway's implementation receives it, and the index of its certificate's `issuer`, if any.
pub fn plan_access_point_route(
    AccessPointRequest { mut args, access_point }: AccessPointRequest,
) -> Result<AccessPointRoutePlan> {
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
    let is_shared = access_point.gateway.is_shared == Some(true);
    if is_shared {
        args.refuse_unknown(&ROUTE_KEYS)?;
        if let Some(key) = ["plain", "insecure"].into_iter().find(|key| args.get(key) == Some(&true.into())) {
            return Err(invalid("a shared gateway decides that for all its routes; set plain there").at(key));
        }
    }
    let kind = required(args.take("type")?.or(is_shared.then_some(RouteType::Http)), "type")?;
    let mut warnings = if kind == RouteType::Http { emptied_lists(&args) } else { Vec::new() };
    if let Some(warning) = warnings.first().filter(|_| is_shared) {
        return Err(invalid(warning));
    }
    let fqdns = args.pair("fqdn", from_value::<String>)?;
    if !fqdns.is_empty() && !access_point.dns_providers.is_empty() {
        let message = "DNS records are made only in a Highstate unit; use an access point without them";
        return Err(invalid(message).at("accessPoint.dnsProviders"));
    }
    let is_plain = args.take("plain")?.or(args.take("insecure")?).unwrap_or(false);
    let is_secured =
        kind == RouteType::Http && !is_plain && !fqdns.is_empty() && !access_point.tls_issuers.is_empty();
    let issuer = is_secured.then(|| access_point.issuer_for(&fqdns)).transpose()?;
    if kind == RouteType::Http && !is_plain && fqdns.is_empty() && !access_point.tls_issuers.is_empty() {
        let warning = "it has no host name, so it gets no certificate and is not encrypted; give fqdn, or set plain: true";
        warnings.push(warning.to_owned());
    }

    let inherited = access_point.gateway.client_auth.map(ClientAuth::read_entity).transpose();
    let inherited = inherited.at("accessPoint.gateway.clientAuth")?;
    let route = NormalizedRoute {
        r#type: kind,
        fqdns,
        port: args.take("port")?,
        client_auth: args.take_with("clientAuth", ClientAuth::read)?.or(inherited),
        rules: take_rules(kind, &mut args)?,
    };
    Ok(AccessPointRoutePlan { route, issuer, plain: is_plain, warnings })
}

/// A list that a filter has emptied counts as none given, which publishes more and not less.
fn emptied_lists(args: &Fields) -> Vec<String> {
    let args = Value::from(args.clone().rest());
    let is_given =
        |value: &Value| !(value.is_null() || *value == false || *value == "" || *value == json!([]));
    let is_emptied = |holder: &Value, singular: &str| {
        holder[format!("{singular}s")] == json!([]) && !is_given(&holder[singular])
    };
    let publishes_all = |rule: &Value| {
        is_emptied(rule, "path") && (is_given(&rule["backend"]) || is_given(&rule["backends"]))
    };
    let named = args["rules"].as_object().into_iter().flat_map(Object::values);
    let mut rules = named.flat_map(|rule| items(rule).iter().chain([rule])).chain([&args]);
    let found = [
        (
            is_emptied(&args, "fqdn"),
            "fqdns: is empty, which would serve every host name; leave it out if you mean that",
        ),
        (
            rules.any(publishes_all),
            "paths: is empty, which would publish every path; give the path / if you mean that",
        ),
    ];
    found.into_iter().filter(|(applies, _)| *applies).map(|(_, text)| text.to_owned()).collect()
}
