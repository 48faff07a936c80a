//! From the text of a kubeconfig to a client.

use std::net::IpAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use http::{HeaderValue, Uri};
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use kube::config::{AuthInfo, Cluster, Kubeconfig};
use kube::{Client, Config};
use serde_json::Value;

use super::plugin::{self, Variables};
use super::{failure, retry};
use crate::blocking::unblock;
use crate::names::sha256_hex;
use crate::{ErrorCode, Result, json};

/// A client whose credentials may expire.
pub struct SignedIn {
    pub client: Client,
    /// `host:port`, for messages.
    pub server: String,
    expiry: Option<Timestamp>,
    is_retired: AtomicBool,
}

impl SignedIn {
    /// Whether its credentials will last for another request.
    pub fn is_fresh(&self) -> bool {
        let soon = Timestamp::now() + SignedDuration::from_secs(10);
        !self.is_retired.load(Ordering::Relaxed) && self.expiry.is_none_or(|expiry| soon < expiry)
    }

    /// The server refused its credentials, so the next session asks for new ones.
    pub fn retire(&self) {
        self.is_retired.store(true, Ordering::Relaxed);
    }
}

/// A client for the current context. It waits no longer than `patience` to try a request again.
pub async fn sign_in(kubeconfig: &str, patience: Duration, variables: &Variables) -> Result<SignedIn> {
    let text = kubeconfig.to_owned();
    let mut config = unblock(move || client_config(read_kubeconfig(&text)?)).await?;
    let server = server_name(&config.cluster_url)?;
    let expiry = plugin::fill_in(&mut config.auth_info, variables).await?;
    check_token(&config.auth_info)?;
    let client =
        unblock(|| Client::try_from(config).map_err(|error| failure::unusable_client(&error))).await?;
    Ok(SignedIn { client: retry::retrying(client, patience), server, expiry, is_retired: false.into() })
}

/// `exportConfig()` writes `null` for absent fields, and kube does not accept that for all of them.
fn read_kubeconfig(text: &str) -> Result<Kubeconfig> {
    crate::yaml::read(text)
        .and_then(|document| json::from_value(json::without_nulls_anywhere(document)))
        .map_err(|error| ErrorCode::InvalidKubeconfig.error(format!("kubeconfig: {error}")))
}

fn client_config(kubeconfig: Kubeconfig) -> Result<Config> {
    let declared = declared_proxy(&kubeconfig).map(str::parse::<Uri>).transpose();
    let declared = declared.map_err(|_| failure::invalid_kubeconfig(failure::BAD_PROXY))?;
    let mut config = Config::try_from(kubeconfig).map_err(|error| failure::unusable_kubeconfig(&error))?;
    // As in kubectl: NO_PROXY does not override `proxy-url`, and HTTPS_PROXY is not for every server.
    config.proxy_url = declared.or(config.proxy_url.filter(|_| takes_ambient_proxy(&config.cluster_url)));
    // As in kubectl: anyone on the way could read credentials that are sent without TLS.
    if config.cluster_url.scheme_str() == Some("http") {
        config.auth_info = AuthInfo::default();
    }
    // kube retries a 503 for minutes, and a 500 or a 502 never.
    config.default_retry = false;
    config.connect_timeout = None;
    // They would cut a port-forward that is idle or slow. Sessions and watches have deadlines of their own.
    (config.read_timeout, config.write_timeout) = (None, None);
    Ok(config)
}

/// A digest of the current context's server and authority.
pub fn address_of(kubeconfig: &str) -> Option<String> {
    let kubeconfig = read_kubeconfig(kubeconfig).ok()?;
    let Cluster { server, certificate_authority_data, .. } = current_cluster(&kubeconfig)?;
    Some(sha256_hex(&serde_json::json!([server, certificate_authority_data]).to_string())[..12].to_owned())
}

fn declared_proxy(kubeconfig: &Kubeconfig) -> Option<&str> {
    current_cluster(kubeconfig)?.proxy_url.as_deref().filter(|url| !url.is_empty())
}

fn current_cluster(kubeconfig: &Kubeconfig) -> Option<&Cluster> {
    let current = kubeconfig.current_context.as_ref()?;
    let context = kubeconfig.contexts.iter().find(|it| it.name == *current)?.context.as_ref()?;
    kubeconfig.clusters.iter().find(|it| it.name == context.cluster)?.cluster.as_ref()
}

fn takes_ambient_proxy(server: &Uri) -> bool {
    let host = server.host().unwrap_or_default().trim_matches(['[', ']']);
    let is_loopback =
        host == "localhost" || host.parse::<IpAddr>().is_ok_and(|address| address.is_loopback());
    server.scheme_str() == Some("https") && !is_loopback
}

/// kube panics on a token that cannot be a header, such as one that YAML's `|` ended with a line break.
fn check_token(user: &AuthInfo) -> Result<()> {
    match &json::to_value(user)["token"] {
        Value::String(token) if HeaderValue::from_str(token).is_err() => {
            Err(failure::invalid_kubeconfig(failure::BAD_TOKEN))
        }
        _ => Ok(()),
    }
}

/// `host:port`. The rest of a URL may hold a password.
fn server_name(url: &Uri) -> Result<String> {
    match (url.scheme_str(), url.host(), url.port()) {
        (Some("http" | "https"), Some(host), Some(port)) => Ok(format!("{host}:{port}")),
        (Some("http" | "https"), Some(host), None) => Ok(host.to_owned()),
        _ => Err(failure::invalid_server()),
    }
}
