//! The backends of a route that a workload or a chart was given: which port of which Service.

use serde::Deserialize;
use serde_json::{Value, json};

use super::invalid;
use crate::Result;
use crate::error::{Locate, quote};
use crate::json::{Fields, Object, from_value, null_as_default, to_value, without_nulls};
use crate::network::TargetPort;

/// The Service and the port that a route or a rule asks for.
#[derive(Default)]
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

    fn target(&self, rule: Option<&str>) -> Value {
        let port = without_nulls(json!({ "servicePort": self.service_port, "targetPort": self.target_port }));
        without_nulls(json!({ "rule": rule, "serviceName": self.service_name, "port": port }))
    }
}

/// The route's `rules` without their choices, and a target for each backend to add. One without a `rule`
/// is the route's own. `defaults` are a chart's.
pub fn route_targets(mut route: Fields, mut defaults: Fields) -> Result<Value> {
    if route.has("targetPort") {
        defaults.discard(&["servicePort"]);
    }
    let own = Choice::take(&mut route, &Choice::take(&mut defaults, &Choice::default())?)?;
    let given = route.take::<Object>("rules")?.unwrap_or_default();
    let (mut rules, mut targets) = (Object::new(), Vec::new());

    // Beside rules, the route's own backend would publish every path, unless the route names some.
    if given.is_empty() || !route.pair("path", from_value::<String>)?.is_empty() {
        targets.push(own.target(None));
    }
    for (key, value) in given.into_iter().filter(|(_, value)| !value.is_null() && *value != false) {
        let mut rule = Fields::new(value).at(&key).at("rules")?;
        targets.push(Choice::take(&mut rule, &own).at(&key).at("rules")?.target(Some(&key)));
        rules.insert(key, without_nulls(rule.rest().into()));
    }
    Ok(json!({ "rules": rules, "targets": targets }))
}

/// A Service's endpoints and `spec.ports`, and the port to keep.
#[derive(Debug, Deserialize)]
pub struct PortRequest {
    endpoints: Vec<Value>,
    #[serde(default, deserialize_with = "null_as_default")]
    ports: Vec<Value>,
    #[serde(default, deserialize_with = "null_as_default")]
    port: Fields,
}

/// The endpoints that have the chosen port. By default that is the port of the first.
pub fn endpoints_on_port(
    PortRequest { mut endpoints, ports, port: mut choice }: PortRequest,
) -> Result<Vec<Value>> {
    let first = endpoints.first().ok_or_else(|| invalid("the Service has no endpoints; give it a port"))?;
    let shown = |wanted: &Value| quote(&wanted.as_str().map_or_else(|| wanted.to_string(), str::to_owned));
    let find = |wanted: Value, keys: &[&str]| {
        let found = ports.iter().find(|port| keys.iter().any(|key| port[key] == wanted));
        found
            .map(|port| port["port"].clone())
            .ok_or_else(|| invalid(format!("the Service has no port {}", shown(&wanted))))
    };
    let number = match (choice.take("servicePort")?, choice.take::<TargetPort>("targetPort")?) {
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
    Ok(endpoints)
}
