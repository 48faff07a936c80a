//! Kubeconfigs that expire, through the TokenRequest API.

use k8s_openapi::api::authentication::v1::{TokenRequest, TokenRequestSpec};
use k8s_openapi::api::core::v1::ServiceAccount;
use kube::Api;
use kube::api::PostParams;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::Seconds;
use super::transport::Connection;
use crate::access::kubeconfig::{self, Extras};
use crate::blocking::unblock;
use crate::entity::LiveCluster;
use crate::error::{Locate, quote};
use crate::json::parsed;
use crate::names::object_name;
use crate::{Error, ErrorCode, Result};

/// What an API server accepts.
const LIFETIMES: std::ops::RangeInclusive<i64> = 600..=1 << 32;
const DEFAULT_LIFETIME: i64 = 3600;

/// The options of `issueKubeconfig`.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct IssueKubeconfigOptions {
    /// Its user needs the right to `create serviceaccounts/token`.
    #[ts(as = "LiveCluster")]
    pub cluster: Value,
    /// The name of the ServiceAccount.
    #[ts(as = "String")]
    pub service_account: Value,
    /// The account's namespace.
    #[ts(as = "String")]
    pub namespace: Value,
    /// The namespace of the kubeconfig's context. The default is the account's.
    #[ts(as = "Option<String>")]
    pub context_namespace: Option<Value>,
    /// Seconds, or a duration such as `30m`, `1h30m` or `7d`. The least is 10 minutes, and the default an hour.
    #[ts(optional, type = "number | string")]
    pub expires_in: Option<Value>,
    /// The limit for the whole call, with signing in, retries and every page. The default is 30.
    #[ts(as = "Option<f64>")]
    pub timeout_seconds: Option<Seconds>,
    /// Ends the call, which rejects with an `AbortError`.
    #[ts(optional, type = "AbortSignal")]
    pub signal: Option<IgnoredAny>,
}

/// Whose token to ask for, and for how long.
pub struct TokenOrder {
    account: String,
    namespace: String,
    seconds: i64,
    context_namespace: Option<String>,
}

/// A kubeconfig that expires.
///
/// It is a credential, so not `Debug`.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "IssuedKubeconfig")]
pub struct Issued {
    /// Its text, with the namespace set and the certificate authority inline. It is a credential.
    kubeconfig: String,
    /// In ISO 8601. A server may grant less time than was asked.
    expires_at: String,
}

impl TokenOrder {
    /// Checks the options that say which token.
    pub fn new(options: IssueKubeconfigOptions) -> Result<Self> {
        Ok(Self {
            account: object_name(options.service_account).at("serviceAccount")?,
            namespace: object_name(options.namespace).at("namespace")?,
            context_namespace: parsed(options.context_namespace, "contextNamespace", object_name)?,
            seconds: parsed(options.expires_in, "expiresIn", |it| read_lifetime(&it))?
                .unwrap_or(DEFAULT_LIFETIME),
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
