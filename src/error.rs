//! The one error type. It says where the fault is and what was expected.
//!
//! Rust sees secrets in the clear. So no message of a library is passed on as it is, and a user's text
//! enters a message only through [`quote`], and only if it is a name or an address.
//!
//! ```
//! use highstate_k8s_native::error::Locate;
//! use highstate_k8s_native::{Error, ErrorCode, Result};
//!
//! let port: Result<u16> = Err(Error::expected("a number"));
//! let error = port.at_index(1).at("ports").unwrap_err().about("Service", "web");
//! assert_eq!(error.to_string(), r#"Service "web": ports[1]: expected a number"#);
//! assert_eq!(error.code(), ErrorCode::InvalidArgument);
//! ```

use std::fmt;

use ts_rs::TS;

/// The result of a rule.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The `code` of an error that this package throws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, TS)]
#[ts(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum ErrorCode {
    /// An argument has the wrong type or shape.
    InvalidArgument,
    /// An argument is larger or deeper than the stated limits.
    LimitExceeded,
    /// Not an IP address or subnet.
    InvalidAddress,
    /// Not an endpoint, or not one of the level needed.
    InvalidEndpoint,
    /// There is no endpoint to choose from.
    NoEndpoint,
    /// A kubeconfig cannot be found, read or used.
    InvalidKubeconfig,
    /// An entity belongs to another cluster than the one given.
    ClusterMismatch,
    /// A service account's Secret holds no token.
    MissingToken,
    /// A network policy cannot be written as asked.
    InvalidPolicy,
    /// A call to the API server failed.
    ClusterRequestFailed,
    /// A live call did not end in time.
    TimedOut,
    /// A live call was ended by its signal. The code is the one that Node uses.
    #[ts(rename = "ABORT_ERR")]
    Aborted,
    /// A Helm chart cannot be downloaded, or is not the one that was asked for.
    ChartUnavailable,
}

impl ErrorCode {
    /// The value of `code` in JavaScript.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::InvalidArgument => "INVALID_ARGUMENT",
            Self::LimitExceeded => "LIMIT_EXCEEDED",
            Self::InvalidAddress => "INVALID_ADDRESS",
            Self::InvalidEndpoint => "INVALID_ENDPOINT",
            Self::NoEndpoint => "NO_ENDPOINT",
            Self::InvalidKubeconfig => "INVALID_KUBECONFIG",
            Self::ClusterMismatch => "CLUSTER_MISMATCH",
            Self::MissingToken => "MISSING_TOKEN",
            Self::InvalidPolicy => "INVALID_POLICY",
            Self::ClusterRequestFailed => "CLUSTER_REQUEST_FAILED",
            Self::TimedOut => "TIMED_OUT",
            Self::Aborted => "ABORT_ERR",
            Self::ChartUnavailable => "CHART_UNAVAILABLE",
        }
    }

    /// An error of this kind, with no path yet.
    pub fn error(self, message: impl Into<String>) -> Error {
        Error { code: self, path: String::new(), message: message.into() }
    }
}

/// A refusal, shown as `container.ports[1].containerPort: expected a number`.
#[derive(Clone, Debug)]
pub struct Error {
    code: ErrorCode,
    path: String,
    message: String,
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joint = if self.path.is_empty() { "" } else { ": " };
        write!(formatter, "{}{joint}{}", self.path, self.message)
    }
}

impl std::error::Error for Error {}

impl Error {
    /// A value of the wrong type: `expected("a string")`.
    pub fn expected(what: &str) -> Self {
        ErrorCode::InvalidArgument.error(format!("expected {what}"))
    }

    /// The kind of failure.
    pub fn code(&self) -> ErrorCode {
        self.code
    }

    /// Puts a key, or an index in brackets, in front of the path.
    #[must_use]
    pub fn at(mut self, segment: &str) -> Self {
        let joint =
            if segment.is_empty() || self.path.is_empty() || self.path.starts_with('[') { "" } else { "." };
        self.path = format!("{segment}{joint}{}", self.path);
        self
    }

    /// Names the thing being built, such as `Service "web"`, in front of the path.
    #[must_use]
    pub fn about(self, kind: &str, name: &str) -> Self {
        self.code.error(format!("{kind} {}: {self}", quote(name)))
    }
}

/// Adds to the path of a failed result.
pub trait Locate {
    /// The failure is in the member `key`.
    #[must_use]
    fn at(self, key: &str) -> Self;
    /// The failure is in the item at `index`.
    #[must_use]
    fn at_index(self, index: usize) -> Self;
}

impl<T> Locate for Result<T> {
    fn at(self, key: &str) -> Self {
        self.map_err(|error| error.at(key))
    }

    fn at_index(self, index: usize) -> Self {
        self.map_err(|error| error.at(&format!("[{index}]")))
    }
}

/// A user's text for a message: in double quotes, escaped and cut short.
///
/// Text that looks like `user:password@host` is withheld.
pub fn quote(text: &str) -> String {
    const LONGEST: usize = 120;
    if text.rsplit_once('@').is_some_and(|(before, _)| before.contains(':')) {
        return "(withheld: it may hold a password)".to_owned();
    }
    let shown: String = text.chars().take(LONGEST).collect();
    let ellipsis = if shown.len() < text.len() { "..." } else { "" };
    format!("{}{ellipsis}", serde_json::Value::String(shown))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn path_reads_like_javascript() {
        let result: Result<()> = Err(Error::expected("a number"));
        let error = result.at("containerPort").at_index(1).at("ports").at("container").unwrap_err();
        assert_eq!(error.to_string(), "container.ports[1].containerPort: expected a number");
    }

    #[test]
    fn quote_escapes_shortens_and_withholds() {
        assert_eq!(quote("a\n\"b\""), r#""a\n\"b\"""#);
        assert_eq!(quote("admin@prod"), r#""admin@prod""#);
        assert_eq!(quote(&"é".repeat(500)).chars().count(), 125);
        assert!(!quote("postgres://app:hunter2@db").contains("hunter2"));
    }
}
