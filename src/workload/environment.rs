//! A container's `env` and `envFrom`.

use serde_json::{Value, json};

use super::overrides::without_overridden;
use crate::error::Locate;
use crate::json::{Fields, Reference, is_slot, text_or_slot};
use crate::{Error, Result};

/// Takes `environment`, then `env`. Of variables with one name, only the last stays.
pub fn take_env(container: &mut Fields) -> Result<Vec<Value>> {
    let mut env = container.take_with("environment", map_environment)?.unwrap_or_default();
    env.extend(container.list("env", |variable| Ok(Fields::new(variable)?.rest().into()))?);

    Ok(without_overridden(env))
}

/// Takes the `environmentSource` pair, then `envFrom`.
pub fn take_env_from(container: &mut Fields) -> Result<Vec<Value>> {
    let mut sources = container.pair("environmentSource", map_source)?;
    sources.extend(container.list("envFrom", Ok)?);
    Ok(sources)
}

/// The variables of an `environment`, in the order of its keys: another order would roll the pods.
pub fn map_environment(environment: Value) -> Result<Vec<Value>> {
    let given = Fields::new(environment)?.rest().into_iter().filter(|(_, value)| !value.is_null());
    given.map(|(name, value)| variable(&name, value).at(&name)).collect()
}

fn variable(name: &str, value: Value) -> Result<Value> {
    Ok(match value {
        _ if value.is_string() || is_slot(&value) => json!({ "name": name, "value": value }),
        Value::Number(_) | Value::Bool(_) => json!({ "name": name, "value": value.to_string() }),
        Value::Object(_) if !Reference::is(&value) => {
            json!({ "name": name, "valueFrom": value_from(value)? })
        }
        _ => return Err(Error::expected("a string, { secret, key }, { configMap, key } or an EnvVarSource")),
    })
}

fn value_from(value: Value) -> Result<Value> {
    let mut fields = Fields::new(value)?;
    for (key, kind) in [("secret", "Secret"), ("configMap", "ConfigMap")] {
        if let Some(object) = fields.take_with(key, |object| Reference::<Value>::read(object, &[kind]))? {
            let item = text_or_slot(fields.require("key")?).at("key")?;
            let mut selector = json!({ "name": object.name, "key": item });
            // `false` is the default, and writing it would roll the pods.
            if let Some(optional) = fields.take_with("optional", Ok)?.filter(|it| *it == true || is_slot(it))
            {
                selector["optional"] = optional;
            }
            return Ok(json!({ format!("{key}KeyRef"): selector }));
        }
    }
    if fields.has("key") {
        return Err(Error::expected("a secret or a configMap beside key"));
    }
    Ok(fields.rest().into())
}

/// A raw `EnvFromSource` as it is, or the one for a ConfigMap or a Secret.
pub fn map_source(value: Value) -> Result<Value> {
    if !Reference::is(&value) {
        return Ok(Fields::new(value)?.rest().into());
    }
    let Reference { kind, name, .. } = Reference::<Value>::read(value, &["ConfigMap", "Secret"])?;
    Ok(json!({ if kind == "Secret" { "secretRef" } else { "configMapRef" }: { "name": name } }))
}
