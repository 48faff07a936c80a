//! The short forms of a container's probes.

use serde_json::{Value, json};

use super::CONTAINER_LISTS;
use crate::error::{Locate, quote};
use crate::json::{Object, each, is_slot, items, member, text_or_slot};
use crate::network::Port;
use crate::{Error, ErrorCode, Result};

const PROBES: [&str; 3] = ["readinessProbe", "livenessProbe", "startupProbe"];
const HANDLERS_WITH_PORT: [&str; 3] = ["httpGet", "tcpSocket", "grpc"];

/// Writes out the probes of a raw container. One that names no port gets the first TCP port.
pub fn expand_probes(container: &mut Object) -> Result<()> {
    let is_tcp = |port: &&Value| member(port, "protocol").is_none_or(|it| it == "TCP");
    let first = container.get("ports").and_then(|ports| items(ports).iter().find(is_tcp));
    let port = first.and_then(|port| member(port, "containerPort")).cloned();
    for key in PROBES {
        match container.get_mut(key) {
            Some(Value::Bool(false)) => drop(container.shift_remove(key)),
            Some(probe) => *probe = expand(probe.take(), port.as_ref()).at(key)?,
            None => {}
        }
    }
    Ok(())
}

/// A warning for each probe of a finished `pod` spec that nothing has given a port.
pub fn probe_warnings(pod: &Value) -> Vec<String> {
    let lacks_port = |probe: &Value| {
        HANDLERS_WITH_PORT.iter().any(|key| probe[key].is_object() && probe[key]["port"].is_null())
    };
    let containers = CONTAINER_LISTS.into_iter().flat_map(|key| items(&pod[key]));
    let probes = containers.flat_map(|container| PROBES.map(|key| (container, key)));
    let warnings = probes.filter(|(container, key)| lacks_port(&container[key])).map(|(container, key)| {
        let name = quote(container["name"].as_str().unwrap_or_default());
        format!(
            "Kubernetes refuses the {key} of the container {name}, which has no port; name one in the probe"
        )
    });
    warnings.collect()
}

fn expand(mut probe: Value, port: Option<&Value>) -> Result<Value> {
    let declared = || {
        let message = "the container declares no TCP port to probe; give it a port, or name one in the probe";
        port.ok_or_else(|| ErrorCode::InvalidArgument.error(message))
    };
    Ok(match probe {
        Value::Null => probe,
        Value::Bool(_) => json!({ "tcpSocket": { "port": declared()? } }),
        Value::Number(_) => {
            Port::read(&probe)?;
            json!({ "tcpSocket": { "port": probe } })
        }
        Value::String(path) if path.starts_with('/') => {
            json!({ "httpGet": { "path": path, "port": declared()? } })
        }
        Value::Array(words) if !words.is_empty() => {
            json!({ "exec": { "command": each(words, text_or_slot)? } })
        }
        Value::Object(_) => {
            // With no port to give, a patch or the template may still supply one.
            for key in HANDLERS_WITH_PORT {
                let handler = probe.get_mut(key).filter(|it| it.is_object() && !is_slot(it));
                if let (Some(handler), Some(port)) = (handler.filter(|it| it["port"].is_null()), port) {
                    handler["port"] = port.clone();
                }
            }
            probe
        }
        _ => {
            return Err(Error::expected(
                r#"a path such as "/healthz", a port number, true, a command such as ["pg_isready"], or a probe"#,
            ));
        }
    })
}
