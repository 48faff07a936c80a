//! One thing to look at.

use serde::Serialize;
use ts_rs::TS;

/// The kind of a warning. Programs filter on these names, so they are public API.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    NotModelled,
    IgnoredField,
    Duplicate,
    UndeclaredNamespace,
    PodInIpBlock,
    HostNetwork,
    AmbiguousPort,
    OpenAtOneEnd,
    SelectsNothing,
    NoDns,
    OpenToInternet,
    NoPolicy,
}

/// Something to look at.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(rename = "ConnectivityWarning")]
pub struct Warning {
    #[ts(inline)]
    pub(super) code: Code,
    /// The policy, the workload or the namespace.
    subject: String,
    pub(super) message: String,
}

impl Warning {
    pub(super) fn new(code: Code, subject: &str, message: String) -> Self {
        Self { code, subject: subject.to_owned(), message }
    }
}
