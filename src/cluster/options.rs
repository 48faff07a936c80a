//! The options of the live calls. The bindings listen to the `signal`, which JSON does not carry.

use std::time::Duration;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use ts_rs::TS;

use crate::{Error, Result};

/// An option that is a number of seconds.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub struct Seconds(pub Duration);

impl TryFrom<Value> for Seconds {
    type Error = Error;

    fn try_from(seconds: Value) -> Result<Self> {
        // As good as endless, and no deadline overflows.
        const TEN_YEARS: f64 = 3650.0 * 86_400.0;
        let seconds = seconds.as_f64().filter(|seconds| *seconds > 0.0);
        let seconds = seconds.ok_or_else(|| Error::expected("a number above 0"))?;
        Ok(Self(Duration::from_secs_f64(seconds.min(TEN_YEARS))))
    }
}

/// The options of every call to an API server.
///
/// @remarks
/// **Retries.** A request is repeated up to six times after a 429, 500, 502, 503 or 504, with backoff and no
/// sooner than `Retry-After` asks. Lists are read in pages of 500.
///
/// **Credentials** are chosen as kubectl chooses them, and an empty field counts as absent.
///
/// - A `tokenFile` is trimmed, and read again every minute. `token` is sent only if the file gives none.
/// - An exec plugin runs only if the user has no token, username or client certificate. It runs once for a call,
///   and again when its credentials expire or are refused. It is killed if the call ends first.
/// - A plugin's `command` is a path, or a name on your `PATH`, or failing that on a `PATH` in the plugin's `env`.
/// - No credentials go to an `http://` server. Impersonation (`as`) still applies there.
///
/// **Proxies.** The kubeconfig's `proxy-url` always applies. Without one, `HTTPS_PROXY` applies (`HTTP_PROXY` for
/// an `http://` server), except to loopback and to what `NO_PROXY` names: `*`, a CIDR, or an address or a domain
/// with an optional port. An HTTP proxy must allow `CONNECT`, and a SOCKS proxy cannot have a password. Only
/// HTTP proxies have been tested. `tls-server-name` is honoured.
///
/// **Threads.** All calls share one thread, which starts with the first. A call takes its environment from the
/// `process.env` of the thread that makes it, and ends when that thread does.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct LiveCallOptions {
    /// The limit for the whole call once its Inputs have resolved, with signing in, retries and every page.
    /// Past it, the call rejects with the code `TIMED_OUT`. The default is 30.
    #[ts(as = "Option<f64>")]
    pub timeout_seconds: Option<Seconds>,
    /// Ends the call, which rejects with an `AbortError`.
    #[ts(optional, type = "AbortSignal")]
    pub signal: Option<IgnoredAny>,
}

/// The options of `waitUntilReady`.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct WaitUntilReadyOptions {
    /// How long to wait. The default is 300.
    #[ts(as = "Option<f64>")]
    pub timeout_seconds: Option<Seconds>,
    /// Ends the call, which rejects with an `AbortError`.
    #[ts(optional, type = "AbortSignal")]
    pub signal: Option<IgnoredAny>,
}

/// The options of `watchStatus`.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct WatchStatusOptions {
    /// After the first report, how long the server may fail before the watch does. The default is 300.
    #[ts(as = "Option<f64>")]
    pub outage_seconds: Option<Seconds>,
    /// The limit for each listing, not for the whole watch. The default is 30.
    #[ts(as = "Option<f64>")]
    pub timeout_seconds: Option<Seconds>,
    /// Ends the call, which rejects with an `AbortError`.
    #[ts(optional, type = "AbortSignal")]
    pub signal: Option<IgnoredAny>,
}

/// The options of `portForward`.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct PortForwardOptions {
    /// The port to listen on. The default is any that is free.
    #[ts(as = "Option<u16>")]
    pub local_port: Option<Value>,
    /// The limit for starting, and for reaching a pod each time. The default is 30.
    #[ts(as = "Option<f64>")]
    pub timeout_seconds: Option<Seconds>,
    /// Ends the call, which rejects with an `AbortError`.
    #[ts(optional, type = "AbortSignal")]
    pub signal: Option<IgnoredAny>,
}

/// The options of a step that has no time limit of its own.
#[derive(TS)]
#[ts(type = r#"Pick<LiveCallOptions, "signal">"#)]
pub struct Abortable;
