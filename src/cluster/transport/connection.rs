//! A cluster's credentials, and the sessions that are opened with them.

use std::sync::Arc;
use std::time::Duration;

use kube::Client;
use tokio::sync::Mutex;
use tokio::time::{Instant, timeout_at};

use super::client::{SignedIn, sign_in};
use super::config::address_of;
use super::failure::{self, Attempt};
use super::variables::Variables;
use crate::Result;

/// The time for a call whose options do not say.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
/// The time for what a cluster does slowly: a rollout, or a restart of its API server.
pub const LONG_TIMEOUT: Duration = Duration::from_secs(300);

/// What a call has from the program that makes it.
pub struct Caller {
    /// The time that each session gets.
    pub timeout: Duration,
    /// For the proxy, and for an exec plugin.
    pub variables: Variables,
}

/// How to reach a cluster. Its clones share one sign-in. It holds credentials, so it is not `Debug`.
#[derive(Clone)]
pub struct Connection {
    kubeconfig: Arc<str>,
    timeout: Duration,
    variables: Arc<Variables>,
    signed_in: Arc<Mutex<Option<Arc<SignedIn>>>>,
}

impl Connection {
    /// Takes a kubeconfig's text, which is not read yet.
    pub fn new(kubeconfig: &str, Caller { timeout, variables }: Caller) -> Self {
        Self {
            kubeconfig: kubeconfig.into(),
            timeout,
            variables: variables.into(),
            signed_in: Arc::default(),
        }
    }

    /// A digest of the server's URL and authority, unless the kubeconfig cannot be read.
    pub fn address(&self) -> Option<String> {
        address_of(&self.kubeconfig)
    }

    pub(in crate::cluster) fn kubeconfig(&self) -> &str {
        &self.kubeconfig
    }

    /// Starts the clock, and signs in unless an earlier session's credentials still hold.
    pub(in crate::cluster) async fn open(&self) -> Result<Session> {
        let deadline = Instant::now() + self.timeout;
        let signing_in = async {
            let mut current = self.signed_in.lock().await;
            match current.as_ref().filter(|it| it.is_fresh()) {
                Some(fresh) => Ok(Arc::clone(fresh)),
                None => {
                    let signed_in = sign_in(&self.kubeconfig, self.timeout, &self.variables).await?;
                    Ok(Arc::clone(current.insert(Arc::new(signed_in))))
                }
            }
        };
        let signed_in: Result<_> = timeout_at(deadline, signing_in)
            .await
            .map_err(|_| failure::credentials_timed_out(self.timeout))?;
        Ok(Session { signed_in: signed_in?, deadline, timeout: self.timeout })
    }
}

/// A client, and the one deadline of all its requests.
pub struct Session {
    signed_in: Arc<SignedIn>,
    deadline: Instant,
    timeout: Duration,
}

impl Session {
    pub fn client(&self) -> Client {
        self.signed_in.client.clone()
    }

    /// A session with a third of the time, for an attempt that must leave time for another.
    pub fn part(&self) -> Self {
        let timeout = self.timeout / 3;
        Self {
            signed_in: Arc::clone(&self.signed_in),
            deadline: self.deadline.min(Instant::now() + timeout),
            timeout,
        }
    }

    /// Whether its credentials have expired or been refused, so that a new session would have others.
    pub fn is_signed_out(&self) -> bool {
        !self.signed_in.is_fresh()
    }

    /// Whether there is time to wait so long and then ask again.
    pub fn has_time_for(&self, pause: Duration) -> bool {
        Instant::now() + pause * 2 < self.deadline
    }

    /// Awaits `requests`. `action` is for messages, in the words of `kubectl auth can-i`: `list nodes`.
    pub async fn run<T>(&self, action: &str, requests: impl Future<Output = kube::Result<T>>) -> Result<T> {
        let attempt = Attempt { action, server: &self.signed_in.server };
        let outcome =
            timeout_at(self.deadline, requests).await.map_err(|_| attempt.timed_out(self.timeout))?;
        outcome.map_err(|error| {
            if matches!(&error, kube::Error::Api(status) if status.code == 401) {
                self.signed_in.retire();
            }
            attempt.failed(&error)
        })
    }
}
