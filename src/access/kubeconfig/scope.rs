//! A kubeconfig for a service account: the cluster of another kubeconfig, with a token as its one user.

use serde_json::{Value, json};

use super::document::{Kind, given};
use super::{fault_in, invalid, quote_name};
use crate::json::{member, without_nulls};
use crate::{ErrorCode, Result, yaml};

/// The kubeconfig in which `user` reaches the cluster of `text` with `token`, as one line of JSON.
///
/// The cluster is the current context's, or else the first. Nothing else of `text` is checked or kept.
/// The result is a provider's input, so not a byte of it may change between versions.
pub fn scope(text: &str, user: &str, token: &str) -> Result<String> {
    if token.is_empty() {
        let user = quote_name(user);
        let message = format!("the token of {user} is empty; check that the cluster fills in token Secrets");
        return Err(ErrorCode::MissingToken.error(message));
    }
    let config = yaml::read(text).map_err(|error| fault_in("kubeconfig", &error))?;
    let entry = current_cluster(&config)
        .or_else(|| Kind::Cluster.items(&config).first())
        .ok_or_else(|| invalid("kubeconfig: has no cluster; add one to clusters"))?;
    let name = name_of(entry).ok_or_else(|| invalid("kubeconfig: the cluster has no name; give it one"))?;
    let cluster = &entry["cluster"];
    let server = given(&cluster["server"]).ok_or_else(|| {
        invalid(format!("kubeconfig: cluster {} has no server; set one", quote_name(&name)))
    })?;

    let fields = without_nulls(json!({
        "server": server.strip_suffix('/').unwrap_or(server),
        "certificate-authority-data": cluster["certificate-authority-data"],
        "certificate-authority": cluster["certificate-authority"],
        "insecure-skip-tls-verify": cluster["insecure-skip-tls-verify"] == true,
        "tls-server-name": cluster["tls-server-name"],
        "proxy-url": cluster["proxy-url"],
    }));
    let scoped = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{ "name": name, "cluster": fields }],
        "users": [{ "name": user, "user": { "token": token } }],
        "contexts": [{ "name": name, "context": { "name": name, "cluster": name, "user": user } }],
        "preferences": {},
        "current-context": name,
    });
    Ok(scoped.to_string())
}

fn current_cluster(config: &Value) -> Option<&Value> {
    let named = |kind: Kind, name: Option<&Value>| {
        let name = name.filter(|name| *name != "")?;
        kind.items(config).iter().find(|entry| entry["name"] == *name)
    };
    let context = named(Kind::Context, member(config, "current-context"))?;
    named(Kind::Cluster, member(&context["context"], "cluster"))
}

/// A name that YAML read as a number or a boolean becomes a string, since kubectl reads no other.
fn name_of(entry: &Value) -> Option<String> {
    match &entry["name"] {
        name @ (Value::Number(_) | Value::Bool(_)) => Some(name.to_string()),
        name => given(name).map(str::to_owned),
    }
}
