//! Kubeconfigs that expire, through the TokenRequest API.

use k8s_openapi::api::authentication::v1::{TokenRequest, TokenRequestSpec};
use k8s_openapi::api::core::v1::ServiceAccount;
use kube::Api;
use kube::api::PostParams;
use serde::Serialize;
use serde_json::Value;

use super::transport::Connection;
use crate::access::kubeconfig::{self, Extras};
use crate::blocking::unblock;
use crate::error::quote;
use crate::json::Fields;
use crate::names::object_name;
use crate::{Error, ErrorCode, Result};

/// What an API server accepts.
const LIFETIMES: std::ops::RangeInclusive<i64> = 600..=1 << 32;
const DEFAULT_LIFETIME: i64 = 3600;

/// Whose token to ask for, and for how long.
pub struct TokenOrder {
    account: String,
    namespace: String,
    seconds: i64,
    context_namespace: Option<String>,
}

/// A kubeconfig, and the end of its token's life as the server set it. It is a credential, so not `Debug`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Issued {
    kubeconfig: String,
    expires_at: String,
}

impl TokenOrder {
    /// The members that [`Self::take`] reads.
    pub const KEYS: [&str; 4] = ["contextNamespace", "serviceAccount", "namespace", "expiresIn"];

    /// Removes its members from `request`.
    pub fn take(request: &mut Fields) -> Result<Self> {
        Ok(Self {
            account: request.require_with("serviceAccount", object_name)?,
            namespace: request.require_with("namespace", object_name)?,
            context_namespace: request.take_with("contextNamespace", object_name)?,
            seconds: request.take_with("expiresIn", |it| read_lifetime(&it))?.unwrap_or(DEFAULT_LIFETIME),
        })
    }

    /// A kubeconfig that needs nothing beside it: its context has the namespace, and its authority is inline.
    pub async fn issue(self, connection: Connection) -> Result<Issued> {
        let Self { account, namespace, seconds, context_namespace } = self;
        let session = connection.open().await?;
        let accounts = Api::<ServiceAccount>::namespaced(session.client(), &namespace);
        let spec = TokenRequestSpec { expiration_seconds: Some(seconds), ..TokenRequestSpec::default() };
        let request = TokenRequest { spec: spec.into(), ..TokenRequest::default() };
        let asked = async {
            match accounts.create_token_request(&account, &PostParams::default(), &request).await {
                Err(kube::Error::Api(status)) if status.is_not_found() => Ok(None),
                answer => answer.map(|answer| Some(answer.status.unwrap_or_default())),
            }
        };
        let action = format!("create serviceaccounts/{account} --subresource=token -n {namespace}");
        let granted = session.run(&action, asked).await?.ok_or_else(|| {
            let (account, namespace) = (quote(&account), quote(&namespace));
            ErrorCode::ClusterRequestFailed.error(format!(
                "there is no ServiceAccount {account} in the namespace {namespace}; create it first"
            ))
        })?;
        let (Some(token), Some(expiry)) = (granted.token, granted.expiration_timestamp) else {
            return Err(
                ErrorCode::MissingToken.error("the server granted no token; check the kubeconfig's server")
            );
        };

        let extras = Extras { context_namespace: context_namespace.or(Some(namespace)), inline_ca: true };
        let kubeconfig =
            unblock(move || kubeconfig::scope(connection.kubeconfig(), &account, &token, &extras)).await?;
        Ok(Issued { kubeconfig, expires_at: expiry.0.to_string() })
    }
}

fn read_lifetime(value: &Value) -> Result<i64> {
    let seconds = value.as_i64().or_else(|| seconds_in(value.as_str()?));
    let seconds = seconds
        .ok_or_else(|| Error::expected(r#"whole seconds, or a duration such as "30m", "1h30m" or "7d""#))?;
    if LIFETIMES.contains(&seconds) {
        return Ok(seconds);
    }
    Err(Error::expected("at least 10 minutes (600 seconds) and at most 2^32 seconds, as an API server does"))
}

/// Reads `1h30m`.
fn seconds_in(text: &str) -> Option<i64> {
    // humantime's other units are unsafe here: "30M" is 30 months, and some sums of "ms" make it panic.
    if !text.split(|it: char| it.is_ascii_digit()).all(|unit| matches!(unit, "" | "s" | "m" | "h" | "d")) {
        return None;
    }
    humantime::parse_duration(text).ok()?.as_secs().try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_durations_and_nothing_like_them() {
        assert_eq!(["600s", "1h30m", "7d"].map(seconds_in), [Some(600), Some(5400), Some(604_800)]);
        assert_eq!(["30m1h", "1h1h", "010m", "0d90m"].map(seconds_in), [5400, 7200, 600, 5400].map(Some));
        for text in [
            "30M",
            "18446744073709551615s1000ms",
            "",
            "600",
            "h",
            "1.5h",
            "-1h",
            "1 h",
            "1w",
            "1é",
            "1h1",
            "99999999999999999d",
        ] {
            assert_eq!(seconds_in(text), None, "{text}");
        }
    }
}
