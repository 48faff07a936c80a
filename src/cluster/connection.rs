//! From the text of a kubeconfig to a client, under one deadline.

use std::panic::resume_unwind;
use std::time::Duration;

use http::HeaderValue;
use kube::config::{AuthInfo, Kubeconfig};
use kube::{Client, Config};
use serde_json::Value;
use tokio::time::{Instant, timeout};

use super::failure::{self, Attempt};
use crate::json::{self, Fields};
use crate::{Error, ErrorCode, Result};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

/// How to reach a cluster. It holds credentials, so it is not `Debug`.
pub struct Connection {
    kubeconfig: String,
    timeout: Duration,
}

impl Connection {
    /// Takes a kubeconfig's text, which is not read yet, and the options that all live calls share.
    pub fn new(kubeconfig: String, options: Option<Value>) -> Result<Self> {
        let timeout = options.map_or(Ok(None), read_timeout)?.unwrap_or(DEFAULT_TIMEOUT);
        Ok(Self { kubeconfig, timeout })
    }

    /// Runs `requests` with the current context. The timeout covers them all, and signing in.
    ///
    /// `action` is for messages, in the words of `kubectl auth can-i`: `list nodes`.
    pub async fn call<T>(
        self,
        action: &'static str,
        requests: impl AsyncFnOnce(Client) -> kube::Result<T>,
    ) -> Result<T> {
        let started = Instant::now();
        // kube reads files and runs exec plugins synchronously, which would stall every other call.
        let connecting = tokio::task::spawn_blocking(move || connect(&self.kubeconfig));
        let (client, server) = timeout(self.timeout, connecting)
            .await
            .map_err(|_| failure::credentials_timed_out(self.timeout))?
            .unwrap_or_else(|panic| resume_unwind(panic.into_panic()))?;

        let attempt = Attempt { action, server };
        timeout(self.timeout.saturating_sub(started.elapsed()), requests(client))
            .await
            .map_err(|_| attempt.timed_out(self.timeout))?
            .map_err(|error| attempt.failed(&error))
    }
}

fn read_timeout(options: Value) -> Result<Option<Duration>> {
    let mut options = Fields::new(options)?;
    options.refuse_unknown(&["timeoutSeconds"])?;
    options.take_with("timeoutSeconds", |seconds| {
        let seconds = seconds.as_f64().filter(|seconds| *seconds > 0.0);
        let seconds = seconds.ok_or_else(|| Error::expected("a number above 0"))?;
        Ok(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))
    })
}

/// The client, and its server's name for messages.
fn connect(text: &str) -> Result<(Client, String)> {
    let config = client_config(read_kubeconfig(text)?)?;
    let server = server_name(&config.cluster_url)?;
    check_token(&config.auth_info)?;
    let client = Client::try_from(config).map_err(|error| failure::unusable_client(&error))?;
    Ok((client, server))
}

fn read_kubeconfig(text: &str) -> Result<Kubeconfig> {
    crate::yaml::read(text)
        .and_then(|document| json::from_value(without_null_members(document)))
        .map_err(|error| ErrorCode::InvalidKubeconfig.error(format!("kubeconfig: {error}")))
}

/// `exportConfig()` writes `null` for absent fields, and kube does not accept that for all of them.
fn without_null_members(value: Value) -> Value {
    match json::without_nulls(value) {
        Value::Object(object) => {
            object.into_iter().map(|(key, member)| (key, without_null_members(member))).collect()
        }
        Value::Array(items) => items.into_iter().map(without_null_members).collect(),
        scalar => scalar,
    }
}

fn client_config(kubeconfig: Kubeconfig) -> Result<Config> {
    let declared_proxies: Vec<String> =
        kubeconfig.clusters.iter().filter_map(|named| named.cluster.as_ref()?.proxy_url.clone()).collect();
    let mut config = Config::try_from(kubeconfig).map_err(|error| failure::unusable_kubeconfig(&error))?;
    // kube is built without proxies, and would refuse every call wherever HTTPS_PROXY is set.
    config.proxy_url.take_if(|proxy| !declared_proxies.iter().any(|declared| *proxy == **declared));
    // kube retries a 503 for minutes, so it would be reported as a timeout.
    config.default_retry = false;
    config.connect_timeout = None;
    Ok(config)
}

/// kube panics on a token that cannot be a header, such as one that YAML's `|` ended with a line break.
fn check_token(user: &AuthInfo) -> Result<()> {
    match json::to_value(user)["token"].as_str().map(HeaderValue::from_str) {
        Some(Err(_)) => Err(failure::invalid_kubeconfig(failure::BAD_TOKEN)),
        _ => Ok(()),
    }
}

/// `host:port`. The rest of a URL may hold a password.
fn server_name(url: &http::Uri) -> Result<String> {
    match (url.scheme_str(), url.host(), url.port()) {
        (Some("http" | "https"), Some(host), Some(port)) => Ok(format!("{host}:{port}")),
        (Some("http" | "https"), Some(host), None) => Ok(host.to_owned()),
        _ => Err(failure::invalid_server()),
    }
}
