//! The specs of the four kinds of route.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::limits::CheckedSpec;
use super::{GROUP, invalid};
use crate::error::Locate;
use crate::json::{Fields, Object, Reference, Shaped, from_value, items, member, to_value, without_nulls};
use crate::network::Port;
use crate::{Error, Result};

const RULE_KEYS: [&str; 8] =
    ["match", "matches", "filter", "filters", "backend", "backends", "timeouts", "name"];

/// A kind of route of the Gateway API.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, TS)]
pub(super) enum RouteKind {
    #[serde(rename = "HTTPRoute")]
    Http,
    #[serde(rename = "TCPRoute")]
    Tcp,
    #[serde(rename = "UDPRoute")]
    Udp,
    #[serde(rename = "TLSRoute")]
    Tls,
}

/// A route's arguments, and the gateway that it attaches to.
#[derive(Debug, Deserialize, TS)]
#[ts(rename = "RouteSpecRequest")]
pub struct RouteRequest {
    pub(super) kind: RouteKind,
    #[ts(inline)]
    pub(super) gateway: GatewayName,
    pub(super) args: Fields,
}

#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub(super) struct GatewayName {
    pub name: String,
    pub namespace: Option<String>,
    /// The listener that an HTTP route attaches to unless it says otherwise. The default is all of them.
    pub listener: Option<String>,
}

/// A port of a Service, as a route refers to it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, TS)]
#[ts(rename = "ResolvedBackendRef", optional_fields)]
pub struct BackendRef {
    /// The Service's name.
    pub name: String,
    /// Its namespace. The default is the route's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// Its port.
    pub port: Port,
    /// Its share of the traffic. The default is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub weight: Option<u32>,
}

/// The `weight` of a backend, unless it is the default or one that the Gateway API would refuse.
pub(super) fn valid_weight(weight: &Value) -> Option<u32> {
    weight.as_u64().filter(|weight| *weight != 1 && *weight <= 1_000_000).map(|weight| weight as u32)
}

/// What to say of a `weight` that is left out for being wrong.
pub(super) fn weight_warning(weight: &Value) -> Option<String> {
    let is_wrong = !weight.is_null() && *weight != 1 && valid_weight(weight).is_none();
    is_wrong.then(|| "weight: is taken as 1; give a whole number from 0 to 1000000".to_owned())
}

impl BackendRef {
    /// Reads `{ name, namespace?, port }`, `{ service, port? }` or a Service, whose reference has its first `port`.
    pub fn read(value: Value) -> Result<Self> {
        if !value.is_object() {
            return Err(Error::expected("a Service, { service, port } or { name, namespace, port }"));
        }
        let service = member(&value, "service").or(Reference::is(&value).then_some(&value));
        if let Some(service) = service {
            Reference::<String>::read(service.clone(), &["Service"]).at("service")?;
        }
        let named = service.unwrap_or(&value);
        let port = member(&value, "port").or(member(named, "port"));
        Ok(Self {
            name: from_value(named["name"].clone()).at("name")?,
            namespace: from_value(named["namespace"].clone()).at("namespace")?,
            port: port.ok_or_else(|| invalid("is required")).and_then(Port::read).at("port")?,
            weight: valid_weight(&value["weight"]),
        })
    }
}

/// The match of an HTTP rule by path.
#[derive(TS)]
#[ts(type = "{ path: { type: string; value: string } }")]
pub struct PathMatch;

/// A string as the match of that path prefix, and a match as it is.
pub fn rule_match(given: Value) -> Result<Value> {
    match given {
        Value::String(prefix) => Ok(json!({ "path": { "type": "PathPrefix", "value": prefix } })),
        Value::Object(_) => Ok(given),
        _ => Err(Error::expected("a path prefix or a match")),
    }
}

/// [`route_spec`], with its warnings.
pub fn plan_route_spec(request: RouteRequest) -> Result<CheckedSpec> {
    let (kind, args) = (to_value(request.kind), Value::from(request.args.clone().rest()));
    let mut checked = CheckedSpec::of(kind.as_str().unwrap_or_default(), route_spec(request)?.0);
    fn both<'a>(holder: &'a Value, singular: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
        member(holder, singular).into_iter().chain(items(&holder[format!("{singular}s")]))
    }
    let has_lost_matches = |rule: &Value| rule["matches"] == json!([]) && member(rule, "match").is_none();
    if both(&args, "rule").any(has_lost_matches) {
        let warning =
            "matches: is empty, so the rule takes every path; leave the rule out, or give the match /";
        checked.warnings.push(warning.to_owned());
    }
    if args["hostnames"] == json!([]) && checked.spec["hostnames"] == json!([]) {
        let warning =
            "hostnames: is empty, so the route serves every host name; leave it out if you mean that";
        checked.warnings.push(warning.to_owned());
    }
    let mut backends = both(&args, "rule").chain([&args]).flat_map(|holder| both(holder, "backend"));
    checked.warnings.extend(backends.find_map(|backend| weight_warning(&backend["weight"])));
    Ok(checked)
}

/// The `spec` of a route.
pub fn route_spec(RouteRequest { kind, gateway, mut args }: RouteRequest) -> Result<Shaped<Object>> {
    // Without its names or its listener a route takes more of the gateway's traffic.
    let known = ["hostname", "hostnames", "rule", "rules", "parentRefs", "backend", "backends"];
    let suspects = ["fqdn", "fqdns", "host", "hosts", "listenerName", "sectionName"];
    args.refuse_lookalikes(&known, if kind == RouteKind::Http { &suspects } else { &[] })?;
    let hostnames = args.pair("hostname", from_value::<String>)?;
    if kind == RouteKind::Http {
        let rules = args.pair("rule", http_rule)?;
        let parents = http_parents(&gateway, args.list("parentRefs", from_value)?);
        let rules = (!rules.is_empty()).then_some(rules);
        return Ok(
            without_nulls(json!({ "hostnames": hostnames, "parentRefs": parents, "rules": rules })).into()
        );
    }

    let sections = args.pair("listenerName", from_value::<String>)?;
    let backends = args.pair("backend", BackendRef::read)?;
    let lacks = |key: &str| Err(invalid(format!("is required; give {key} or {key}s")).at(key));
    if sections.is_empty() {
        return lacks("listenerName");
    }
    if backends.is_empty() {
        return lacks("backend");
    }
    if kind == RouteKind::Tls && hostnames.is_empty() {
        return lacks("hostname");
    }
    let GatewayName { name, namespace, .. } = &gateway;
    let parent = |section: &String| {
        without_nulls(json!({
            "group": GROUP, "kind": "Gateway", "name": name, "namespace": namespace, "sectionName": section,
        }))
    };
    Ok(without_nulls(json!({
        "hostnames": (kind == RouteKind::Tls).then_some(hostnames),
        "parentRefs": sections.iter().map(parent).collect::<Vec<_>>(),
        "rules": [{ "backendRefs": backends }],
    }))
    .into())
}

/// The gateway comes first, unless the program has said which of its listeners it wants.
fn http_parents(gateway: &GatewayName, mut given: Vec<Object>) -> Vec<Object> {
    let names_gateway = |parent: &Object| {
        let is = |key: &str, own: Option<&str>| {
            parent.get(key).is_none_or(|it| it.is_null() || it.as_str() == own)
        };
        parent.get("name").is_some_and(|name| *name == gateway.name)
            && is("namespace", gateway.namespace.as_deref())
            && is("kind", Some("Gateway"))
            && is("group", Some(GROUP))
    };
    if !given.iter().any(names_gateway) {
        let members = [("name", Some(&gateway.name)), ("sectionName", gateway.listener.as_ref())];
        let own = members.into_iter().filter_map(|(key, text)| Some((key.to_owned(), text?.as_str().into())));
        given.insert(0, own.collect());
    }
    given
}

fn http_rule(value: Value) -> Result<Value> {
    let mut rule = Fields::new(value)?;
    // A misspelt match would leave the default, which publishes every path.
    rule.refuse_unknown(&RULE_KEYS)?;
    let mut matches = rule.irregular_pair("match", "matches", rule_match)?;
    if matches.is_empty() {
        matches.push(rule_match("/".into())?);
    }
    Ok(without_nulls(json!({
        "name": rule.take::<String>("name")?,
        "matches": matches,
        "filters": rule.pair("filter", from_value::<Object>)?,
        "backendRefs": rule.pair("backend", BackendRef::read)?,
        "timeouts": rule.take::<Object>("timeouts")?,
    })))
}
