//! What a kubeconfig points to, without its credentials.

use serde::Serialize;
use serde_json::Value;

use super::schema::has_bytes;
use super::selection::Selection;
use super::source::{Environment, Source};
use crate::Result;
use crate::json::Fields;

/// How a cluster gives its certificate authority.
#[derive(Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Authority {
    /// Inline.
    Data,
    /// As a path.
    File,
}

/// A context and its cluster. It is safe to print.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// The context's name.
    pub context: String,
    /// Its cluster's name.
    pub cluster: String,
    /// As written, less any user name, password and query.
    pub server: String,
    /// The context's namespace.
    pub namespace: Option<String>,
    /// How the certificate authority is given, if it is.
    pub ca: Option<Authority>,
    /// The path of the certificate authority, as written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ca_file: Option<String>,
    /// Whether the server's certificate goes unchecked.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub insecure_skip_tls_verify: bool,
    /// The name that the server's certificate must have.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tls_server_name: Option<String>,
    /// As written, less any user name and password.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proxy_url: Option<String>,
}

/// Describes the context that `options` select. No file that the kubeconfig refers to is opened.
pub fn current_context(options: Value, environment: &Environment) -> Result<Summary> {
    let mut options = Fields::new(options)?;
    options.refuse_unknown(&Source::OPTIONS)?;
    let source = Source::take(&mut options)?;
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
