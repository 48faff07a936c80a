//! kube's errors, told again in our own words and with what to do.
//!
//! Only the kind of an error is read, never its text: that may quote a kubeconfig, the output of an exec
//! plugin, or a response in which a proxy echoes the request's headers.

use std::error::Error as StdError;
use std::fmt::Display;
use std::io;
use std::iter::successors;
use std::time::Duration;

use http::StatusCode;
use kube::client::{AuthError, RustlsTlsError};
use kube::config::KubeconfigError;

use crate::{Error, ErrorCode};

/// The problem with a token that cannot be sent.
pub const BAD_TOKEN: &str = "the user's token is malformed; check it for line breaks";
/// The problem with a token file that gives no token.
pub const BAD_TOKEN_FILE: &str = "the user's tokenFile cannot be read, or is empty; check its path";
/// The problem with a proxy that cannot be used.
pub const BAD_PROXY: &str =
    "proxy-url, or else HTTPS_PROXY or HTTP_PROXY, must be an http, https or socks5 URL";
const BAD_CONTEXT: &str = "the current context cannot be used; check that kubectl works with it";
/// The problem with an authority that cannot be used.
pub const BAD_AUTHORITY: &str = "the certificate authority cannot be loaded; \
    certificate-authority-data must be PEM in base64, or certificate-authority a readable PEM file";
const BAD_IDENTITY: &str = "the client certificate or its key cannot be loaded; \
    each must be PEM in base64, or a readable PEM file";

/// A fault in the kubeconfig itself.
pub fn invalid_kubeconfig(problem: impl Into<String>) -> Error {
    ErrorCode::InvalidKubeconfig.error(problem).at("kubeconfig")
}

/// The current context's `server` is absent or malformed.
pub fn invalid_server() -> Error {
    invalid_kubeconfig("the cluster's server must be a URL such as https://example.com:6443")
}

/// No client can be made from the current context.
pub fn unusable_client(error: &kube::Error) -> Error {
    use kube::Error::*;
    match error {
        Auth(error) => unusable_credentials(error),
        InferKubeconfig(KubeconfigError::LoadClientCertificate(_) | KubeconfigError::LoadClientKey(_)) => {
            invalid_kubeconfig(BAD_IDENTITY)
        }
        RustlsTls(RustlsTlsError::AddRootCertificate(_) | RustlsTlsError::NoValidNativeRootCA(_)) => {
            invalid_kubeconfig(BAD_AUTHORITY)
        }
        RustlsTls(RustlsTlsError::InvalidServerName(_)) => {
            invalid_kubeconfig("tls-server-name must be a host name or an IP address")
        }
        RustlsTls(_) => invalid_kubeconfig(BAD_IDENTITY),
        ProxyProtocolDisabled { .. } | ProxyProtocolUnsupported { .. } => invalid_kubeconfig(BAD_PROXY),
        _ => invalid_kubeconfig(BAD_CONTEXT),
    }
}

fn unusable_credentials(error: &AuthError) -> Error {
    use AuthError::*;
    invalid_kubeconfig(match error {
        InvalidBearerToken(_) => BAD_TOKEN,
        _ => "the user's credentials cannot be used; give a token, a client certificate or an exec plugin",
    })
}

/// The deadline passed before there was a client.
pub fn credentials_timed_out(timeout: Duration) -> Error {
    ErrorCode::TimedOut.error(format!(
        "timed out: the kubeconfig's credentials were not ready within {} s; \
         check that its exec plugin is not waiting for a login, or raise timeoutSeconds",
        timeout.as_secs_f64()
    ))
}

/// What a call was doing, and where.
pub struct Attempt<'a> {
    /// A verb and a resource: `list nodes`.
    pub action: &'a str,
    /// `host:port`.
    pub server: &'a str,
}

impl Attempt<'_> {
    /// The deadline passed.
    pub fn timed_out(&self, timeout: Duration) -> Error {
        self.error_of(
            ErrorCode::TimedOut,
            format!(
                "timed out: no complete answer within {} s; \
             check that the server can be reached from here (VPN, firewall), or raise timeoutSeconds",
                timeout.as_secs_f64()
            ),
        )
    }

    /// A request failed.
    pub fn failed(&self, error: &kube::Error) -> Error {
        // An auth provider's token is refreshed on the way to the server, so that can fail here too.
        if let Some(error) = find_cause(error) {
            return unusable_credentials(error);
        }
        match error {
            kube::Error::Api(status) => self.error(self.refusal(status.code)),
            kube::Error::SerdeError(_) | kube::Error::FromUtf8(_) => {
                self.error("the answer is not that of a Kubernetes API server; check the kubeconfig's server")
            }
            _ => self.error(transport_problem(error)),
        }
    }

    fn refusal(&self, code: u16) -> String {
        let advice = match code {
            401 => "the credentials are wrong or have expired: sign in again, or get a new kubeconfig".into(),
            403 => format!(
                "grant the kubeconfig's user the right to {0}, and check with `kubectl auth can-i {0}`",
                self.action
            ),
            429 | 500.. => "the server is overloaded or unhealthy: try again later".into(),
            _ => "check that the kubeconfig's server is a Kubernetes API server".to_owned(),
        };
        match StatusCode::from_u16(code) {
            Ok(status) => format!("the server answered {status}; {advice}"),
            Err(_) => format!("the server answered with an error; {advice}"),
        }
    }

    fn error(&self, problem: impl Display) -> Error {
        self.error_of(ErrorCode::ClusterRequestFailed, problem)
    }

    fn error_of(&self, code: ErrorCode, problem: impl Display) -> Error {
        code.error(format!("cannot {} at {}: {problem}", self.action, self.server))
    }
}

fn transport_problem(error: &kube::Error) -> &'static str {
    match find_cause(error).map(innermost_kind) {
        Some(io::ErrorKind::ConnectionRefused) => {
            "the connection was refused; \
             check that the cluster is running, and the kubeconfig's server, port and proxy-url"
        }
        // This is how rustls's errors arrive.
        Some(io::ErrorKind::InvalidData) => {
            "the TLS handshake failed; \
             check that the kubeconfig's certificate-authority-data is this cluster's, \
             that its server (or tls-server-name) is a name in the server's certificate, and that no \
             certificate has expired"
        }
        _ => {
            "the connection failed; check that the server's name resolves, \
             and that it can be reached from here (VPN, firewall, proxy)"
        }
    }
}

fn find_cause<'a, T: StdError + 'static>(error: &'a (dyn StdError + 'static)) -> Option<&'a T> {
    successors(Some(error), |error| (*error).source()).find_map(|cause| cause.downcast_ref())
}

/// The TLS connector wraps one I/O error in another, which `source` skips.
fn innermost_kind(error: &io::Error) -> io::ErrorKind {
    error.get_ref().and_then(|inner| inner.downcast_ref()).map_or(error.kind(), innermost_kind)
}
