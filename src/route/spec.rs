//! The specs of the four kinds of route.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::{GROUP, invalid};
use crate::error::Locate;
use crate::json::{Fields, Object, Reference, Shaped, from_value, member, without_nulls};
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
    kind: RouteKind,
    #[ts(inline)]
    gateway: GatewayName,
    args: Fields,
}

#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
struct GatewayName {
    name: String,
    namespace: Option<String>,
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
        if value["weight"] == 0 {
            return Err(
                invalid("is ignored, so the backend would get traffic; leave the backend out").at("weight")
            );
        }
        let named = service.unwrap_or(&value);
        let port = member(&value, "port").or(member(named, "port"));
        Ok(Self {
            name: from_value(named["name"].clone()).at("name")?,
            namespace: from_value(named["namespace"].clone()).at("namespace")?,
            port: port.ok_or_else(|| invalid("is required")).and_then(Port::read).at("port")?,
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
    let GatewayName { name, namespace } = &gateway;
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

/// The whole gateway comes first, unless the program has said which of its listeners it wants.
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
        given.insert(0, Object::from_iter([("name".to_owned(), gateway.name.as_str().into())]));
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
