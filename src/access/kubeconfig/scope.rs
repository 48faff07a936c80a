//! A kubeconfig for a service account: the cluster of another kubeconfig, with a token as its one user.

use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use serde_json::{Value, json};
use ts_rs::TS;

use super::document::{Kind, given};
use super::schema::has_bytes;
use super::{Server, fault_in, invalid, paths, quote_name, read};
use crate::json::{member, null_as_default, without_nulls};
use crate::{ErrorCode, Result, yaml};

/// What makes a scoped kubeconfig ready for another machine.
#[derive(Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(rename = "KubeconfigExtras", optional_fields)]
pub struct Extras {
    /// The namespace of its context.
    pub context_namespace: Option<String>,
    /// Reads a certificate authority's file into it.
    #[serde(deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>")]
    pub inline_ca: bool,
}

/// A kubeconfig, and the user that is to take the place of its own.
#[derive(Deserialize, TS)]
pub struct ScopeKubeconfigRequest {
    kubeconfig: String,
    user: String,
    token: String,
    #[serde(flatten)]
    extras: Extras,
}

impl ScopeKubeconfigRequest {
    /// See [`scope`].
    pub fn scope(self) -> Result<String> {
        scope(&self.kubeconfig, &self.user, &self.token, &self.extras)
    }
}

/// The kubeconfig in which `user` reaches the cluster of `text` with `token`, as one line of JSON.
///
/// The cluster is the current context's, or else the first. Nothing else of `text` is checked or kept.
/// The result is a provider's input, so not a byte of it may change between versions.
pub fn scope(text: &str, user: &str, token: &str, extras: &Extras) -> Result<String> {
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

    // A password in the URL is the first user's credential, and must not reach the second.
    let server = if server.contains('@') {
        Server::parse(server).map_err(|error| fault_in("kubeconfig: server", &error))?.shown
    } else {
        server.to_owned()
    };

    let (mut data, mut file) =
        (cluster["certificate-authority-data"].clone(), &cluster["certificate-authority"]);
    if extras.inline_ca
        && let Some(path) = given(std::mem::replace(&mut file, &Value::Null))
        && !has_bytes(&data)
    {
        data = read_authority(path)?.into();
    }
    let context =
        json!({ "name": name, "cluster": name, "user": user, "namespace": extras.context_namespace });

    let fields = without_nulls(json!({
        "server": server.strip_suffix('/').unwrap_or(&server),
        "certificate-authority-data": data,
        "certificate-authority": file,
        "insecure-skip-tls-verify": cluster["insecure-skip-tls-verify"] == true,
        "tls-server-name": cluster["tls-server-name"],
        "proxy-url": cluster["proxy-url"],
    }));
    let scoped = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{ "name": name, "cluster": fields }],
        "users": [{ "name": user, "user": { "token": token } }],
        "contexts": [{ "name": name, "context": without_nulls(context) }],
        "preferences": {},
        "current-context": name,
    });
    Ok(scoped.to_string())
}

/// The certificates of a file, in base64. A bundle may hold a private key too, which must not be handed on.
fn read_authority(path: &str) -> Result<String> {
    const BEGIN: &str = "-----BEGIN CERTIFICATE-----";
    const END: &str = "-----END CERTIFICATE-----";
    let fault = |error| fault_in("kubeconfig: certificate-authority", &error);
    if paths::is_content(path) {
        return Err(fault(invalid("expected a file's path")));
    }
    let path = Path::new(path);
    let bytes = read::bytes(path, read::PATIENCE).map_err(|error| fault(read::failure(path, &error)))?;
    let text = yaml::decode(&bytes).unwrap_or_default();
    let bodies = text.split(BEGIN).skip(1).filter_map(|rest| Some(rest.split_once(END)?.0));
    let certificates: String = bodies.map(|body| format!("{BEGIN}{body}{END}\n")).collect();
    if certificates.is_empty() {
        return Err(fault(invalid("the file has no PEM certificate; correct the path")));
    }
    Ok(STANDARD.encode(certificates))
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
