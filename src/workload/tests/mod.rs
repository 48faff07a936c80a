mod account;
mod claims;
mod container;
mod facts;
mod generic;
mod mistakes;
mod options;
mod probe;
mod restricted;
mod service;
mod spec;
mod terminal;
mod volume;

use serde_json::{Value, json};

use super::workload_spec;
use crate::Result;
use crate::harness::outcome;
use crate::json::merged;

/// The spec of the Deployment `web`, with `more` merged over its request.
fn spec(args: Value, more: Value) -> Result<Value> {
    outcome(workload_spec, merged(json!({ "kind": "Deployment", "name": "web", "args": args }), more))
}

fn template(args: Value) -> Value {
    spec(args, json!({})).unwrap()["template"].take()
}

fn pod(args: Value) -> Value {
    template(args)["spec"].take()
}

/// What stands for a resource in the arguments.
fn reference(kind: &str, name: &str) -> Value {
    json!({ "$ref": kind, "name": name, "uid": format!("{kind}/{name}") })
}
