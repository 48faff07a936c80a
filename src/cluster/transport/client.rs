//! From the text of a kubeconfig to a client.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use http::Uri;
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use kube::Client;

use super::config::client_config;
use super::variables::Variables;
use super::{credentials, failure, retry};
use crate::Result;
use crate::blocking::unblock;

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
pub async fn sign_in(kubeconfig: &str, patience: Duration, variables: &Arc<Variables>) -> Result<SignedIn> {
    let (text, own) = (kubeconfig.to_owned(), Arc::clone(variables));
    let mut config = unblock(move || client_config(&text, &own)).await?;
    let server = server_name(&config.cluster_url)?;
    let expiry = credentials::resolve(&mut config.auth_info, variables).await?;
    let client =
        unblock(|| Client::try_from(config).map_err(|error| failure::unusable_client(&error))).await?;
    Ok(SignedIn { client: retry::retrying(client, patience), server, expiry, is_retired: false.into() })
}

/// `host:port`. The rest of a URL may hold a password.
fn server_name(url: &Uri) -> Result<String> {
    match (url.scheme_str(), url.host(), url.port()) {
        (Some("http" | "https"), Some(host), Some(port)) => Ok(format!("{host}:{port}")),
        (Some("http" | "https"), Some(host), None) => Ok(host.to_owned()),
        _ => Err(failure::invalid_server()),
    }
}
