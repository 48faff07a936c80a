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
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct LiveCallOptions {
    /// The limit for the whole call, with signing in, retries and every page. The default is 30.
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
