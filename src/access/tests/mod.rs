mod cluster;
mod rules;
mod scope;

use serde_json::{Value, json};

use crate::json::merged;

const SERVER: &str = "https://k8s.example.com:6443";

/// An admin's kubeconfig, with `more` merged over its one cluster.
fn kubeconfig(more: Value) -> String {
    let config = json!({
        "clusters": [{ "name": "prod", "cluster": merged(json!({ "server": SERVER }), more) }],
        "users": [{ "name": "admin", "user": { "token": "hunter2" } }],
        "contexts": [{ "name": "admin@prod", "context": { "cluster": "prod", "user": "admin" } }],
        "current-context": "admin@prod",
    });
    config.to_string()
}
