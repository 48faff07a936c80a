//! The backends of a route that a workload or a chart was given: which port of which Service.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::invalid;
use crate::Result;
use crate::error::{Locate, quote};
use crate::exact::Exact;
use crate::json::{Fields, Object, Shaped, from_value, null_as_default, to_value, without_nulls};
use crate::manifest::ServicePort;
use crate::network::{L4Endpoint, TargetPort};

/// The Service and the port that a route or a rule asks for.
#[derive(Clone, Default)]
struct Choice {
    service_name: Option<String>,
    service_port: Option<TargetPort>,
    /// The older way to choose.
    target_port: Option<TargetPort>,
}

impl Choice {
    fn take(fields: &mut Fields, outer: &Self) -> Result<Self> {
        Ok(Self {
            service_name: fields.take("serviceName")?.or_else(|| outer.service_name.clone()),
            service_port: fields.take("servicePort")?.or_else(|| outer.service_port.clone()),
            target_port: fields.take("targetPort")?.or_else(|| outer.target_port.clone()),
        })
    }

    fn target(self, rule: Option<String>) -> Target {
        let port = PortChoice { service_port: self.service_port, target_port: self.target_port };
        Target { rule, service_name: self.service_name, port }
    }
}

/// Which port of a Service. With neither member, the first.
#[derive(Debug, Deserialize, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
struct PortChoice {
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(inline)]
    service_port: Option<TargetPort>,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(inline)]
    target_port: Option<TargetPort>,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
struct Target {
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    service_name: Option<String>,
    port: PortChoice,
}

/// The `route` of a workload or a chart.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct TargetsRequest {
    route: Fields,
    /// A chart's.
    defaults: Option<Fields>,
}

/// The rules of a workload's or a chart's route, and the backends to add.
#[derive(Debug, Serialize, TS)]
pub struct RouteTargets {
    #[ts(as = "IndexMap<String, Object>")]
    rules: Object,
    /// One without a `rule` is the route's own.
    #[ts(inline)]
    targets: Vec<Target>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<String>>", optional)]
    warnings: Vec<String>,
}

/// The route's `rules` without their choices, and a target for each backend to add.
pub fn route_targets(TargetsRequest { mut route, defaults }: TargetsRequest) -> Result<RouteTargets> {
    let mut defaults = defaults.unwrap_or_default();
    if route.has("targetPort") {
        defaults.discard(&["servicePort"]);
    }
    let own = Choice::take(&mut route, &Choice::take(&mut defaults, &Choice::default())?)?;
    let given = route.take::<Object>("rules")?;
    let is_emptied =
        given.as_ref().is_some_and(Object::is_empty) && !route.has("path") && !route.has("paths");
    let warning = "rules: is empty, which publishes every path; give the path / if you mean that";
    let warnings = Vec::from_iter(is_emptied.then(|| warning.to_owned()));
    let given = given.unwrap_or_default();
    let (mut rules, mut targets) = (Object::new(), Vec::new());

    // Beside rules, the route's own backend would publish every path, unless the route names some.
    if given.is_empty() || !route.pair("path", from_value::<String>)?.is_empty() {
        targets.push(own.clone().target(None));
    }
    for (key, value) in given.into_iter().filter(|(_, value)| !value.is_null() && *value != false) {
        let mut rule = Fields::new(value).at(&key).at("rules")?;
        targets.push(Choice::take(&mut rule, &own).at(&key).at("rules")?.target(Some(key.clone())));
        rules.insert(key, without_nulls(rule.rest().into()));
    }
    Ok(RouteTargets { rules, targets, warnings })
}

/// A Service's endpoints and `spec.ports`, and the port to keep.
#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct PortRequest {
    #[ts(as = "Vec<L4Endpoint>")]
    endpoints: Vec<Value>,
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<Vec<ServicePort>>")]
    ports: Vec<Value>,
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<PortChoice>")]
    port: Fields,
}

/// The endpoints that have the chosen port. By default that is the port of the first.
pub fn endpoints_on_port(
    PortRequest { mut endpoints, ports, port: choice }: PortRequest,
) -> Result<Shaped<Vec<Exact<L4Endpoint>>, Vec<Value>>> {
    let first = endpoints.first().ok_or_else(|| invalid("the Service has no endpoints; give it a port"))?;
    let shown = |wanted: &Value| quote(&wanted.as_str().map_or_else(|| wanted.to_string(), str::to_owned));
    let find = |wanted: Value, keys: &[&str]| {
        let found = ports.iter().find(|port| keys.iter().any(|key| port[key] == wanted));
        found
            .map(|port| port["port"].clone())
            .ok_or_else(|| invalid(format!("the Service has no port {}", shown(&wanted))))
    };
    let choice: PortChoice = choice.read()?;
    let number = match (choice.service_port, choice.target_port) {
        (Some(TargetPort::Number(number)), _) => number.into(),
        (Some(TargetPort::Name(name)), _) => find(name.into(), &["name"]).at("servicePort")?,
        (None, Some(older)) => find(to_value(older), &["name", "port", "targetPort"]).at("targetPort")?,
        (None, None) => first["port"].clone(),
    };
    endpoints.retain(|endpoint| endpoint["port"] == number);
    if endpoints.is_empty() {
        return Err(invalid(format!("the Service has no endpoint with the port {}", shown(&number)))
            .at("servicePort"));
    }
    Ok(endpoints.into())
}
