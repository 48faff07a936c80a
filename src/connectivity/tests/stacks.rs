//! Short ways to write what Pulumi prints.

use serde_json::{Value, json};

use crate::Result;
use crate::connectivity::{Analysis, AnalyzeOptions};
use crate::json::{from_value, merged};

pub const SECRET: &str = "[secret]";

/// The state of a resource that has these inputs, and their name.
pub fn state(object: &Value) -> Value {
    let (version, kind) = (object["apiVersion"].as_str().unwrap(), object["kind"].as_str().unwrap());
    let token = format!("kubernetes:{}:{kind}", if version == "v1" { "core/v1" } else { version });
    let name = object["metadata"]["name"].as_str().unwrap_or("unnamed");
    json!({ "urn": format!("urn:pulumi:test::shop::{token}::{name}"), "type": token, "custom": true, "id": name, "inputs": object })
}

/// Either state may be `null`.
pub fn step(op: &str, old: Value, new: Value) -> Value {
    let urn = if old.is_null() { &new["urn"] } else { &old["urn"] };
    json!({ "op": op, "urn": urn, "oldState": old, "newState": new })
}

pub fn same(object: Value) -> Value {
    step("same", state(&object), state(&object))
}

pub fn create(object: Value) -> Value {
    step("create", Value::Null, state(&object))
}

pub fn delete(object: Value) -> Value {
    step("delete", state(&object), Value::Null)
}

pub fn change(op: &str, old: Value, new: Value) -> Value {
    step(op, state(&old), state(&new))
}

pub fn preview(steps: impl IntoIterator<Item = Value>) -> Value {
    let steps = Vec::from_iter(steps);
    let same = steps.iter().filter(|it| it["op"] == "same").count();
    json!({ "steps": steps, "duration": 1, "changeSummary": { "same": same } })
}

pub fn read(input: &Value, side: &str, options: Value) -> Result<Analysis> {
    let mut inventory =
        from_value::<AnalyzeOptions>(merged(json!({ "side": side }), options))?.inventory()?;
    inventory.add(input.clone())?;
    Analysis::new(inventory)
}

/// The findings of a preview with these steps.
pub fn planned(steps: impl IntoIterator<Item = Value>) -> Vec<String> {
    let preview = preview(steps);
    findings(&preview, &preview)
}

/// `severity: message` for each finding, with `caveat` in the place of a caveat's severity.
pub fn findings(before: &Value, after: &Value) -> Vec<String> {
    let report = review(before, after, json!({ "format": "json" })).text;
    let say = |it: &Value| {
        let severity = if it["caveat"] == true { "caveat" } else { it["severity"].as_str().unwrap() };
        format!("{severity}: {}", it["message"].as_str().unwrap())
    };
    serde_json::from_str::<Value>(&report).unwrap()["findings"].as_array().unwrap().iter().map(say).collect()
}

pub fn review(before: &Value, after: &Value, request: Value) -> crate::connectivity::ReviewReport {
    let [before, after] =
        [(before, "before"), (after, "after")].map(|it| read(it.0, it.1, json!({})).unwrap());
    let request = merged(json!({ "input": "input", "version": "1.0.0" }), request);
    before.review(&after, from_value(request).unwrap()).unwrap()
}
