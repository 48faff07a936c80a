//! What a kubeconfig points to, without its credentials.

use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::schema::has_bytes;
use super::selection::Selection;
use super::source::{Environment, Source};
use crate::Result;
use crate::json::Fields;

/// How a cluster gives its certificate authority.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Authority {
    /// Inline.
    Data,
    /// As a path.
    File,
}

/// A context and its cluster, without credentials.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ContextSummary")]
pub struct Summary {
    /// The context's name.
    pub context: String,
    /// The name of its cluster entry.
    pub cluster: String,
    /// As written, less any user name, password and query.
    pub server: String,
    /// The context's namespace.
    pub namespace: Option<String>,
    /// Whether the certificate authority is inline, in a file, or not given.
    #[ts(inline)]
    pub ca: Option<Authority>,
    /// With `"file"`: the path as written. A relative one starts at the kubeconfig's folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub ca_file: Option<String>,
    /// Present if the server's certificate goes unchecked.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[ts(optional, type = "true")]
    pub insecure_skip_tls_verify: bool,
    /// The name that the server's certificate must have.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub tls_server_name: Option<String>,
    /// As written, less any user name and password.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub proxy_url: Option<String>,
}

/// Describes the context that `options` select. No file that the kubeconfig refers to is opened.
pub fn current_context(options: Value, environment: &Environment) -> Result<Summary> {
    let source = Source::new(Fields::new(options)?.read_strictly()?)?;
    let documents = source.load(environment)?;
    let Selection { context, cluster, server, .. } = Selection::new(&documents, source.context.as_deref())?;

    let has_data = has_bytes(&cluster.body()["certificate-authority-data"]);
    let ca_file = cluster.text("certificate-authority").filter(|_| !has_data);
    Ok(Summary {
        context: context.name().to_owned(),
        cluster: cluster.name().to_owned(),
        server: server.shown,
        namespace: context.text("namespace").map(str::to_owned),
        ca: if has_data { Some(Authority::Data) } else { ca_file.map(|_| Authority::File) },
        ca_file: ca_file.map(str::to_owned),
        insecure_skip_tls_verify: cluster.body()["insecure-skip-tls-verify"] == true,
        tls_server_name: cluster.text("tls-server-name").map(str::to_owned),
        proxy_url: cluster.text("proxy-url").map(without_userinfo),
    })
}

/// Cuts up to the last `@`: a proxy's URL is not checked, so its password may hold any character.
fn without_userinfo(url: &str) -> String {
    let Some((before, host)) = url.rsplit_once('@') else { return url.to_owned() };
    match before.split_once("://") {
        Some((scheme, _)) if !scheme.contains(':') => format!("{scheme}://{host}"),
        _ => host.to_owned(),
    }
}
