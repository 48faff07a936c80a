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
    OpenAtOneEnd,
    SelectsNothing,
    NoDns,
    OpenToInternet,
    NoPolicy,
}

/// A question that Kubernetes leaves to the enforcer. These names are public API too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Dispute {
    /// Whether an `ipBlock` matches a pod whose address it holds.
    PodInIpBlock,
    /// Whether a pod on the host's network counts as a pod, or as its node.
    HostNetwork,
    /// What a port's name means if a sidecar declares it, or two containers do.
    AmbiguousPort,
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
    /// On a `not-modelled` caveat of one answer: the question on which CNIs differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(inline, optional)]
    dispute: Option<Dispute>,
}

impl Warning {
    pub(super) fn new(code: Code, subject: &str, message: String) -> Self {
        Self { code, subject: subject.to_owned(), message, dispute: None }
    }

    /// The analysis does not model which CNI a cluster has.
    pub(super) fn disputed(dispute: Dispute, subject: &str, message: String) -> Self {
        Self { dispute: Some(dispute), ..Self::new(Code::NotModelled, subject, message) }
    }
}
