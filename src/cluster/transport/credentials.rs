//! Which of a user's credentials are sent. The choice is kubectl's, where kube's differs.

use std::path::Path;

use http::HeaderValue;
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use kube::config::AuthInfo;
use serde_json::Value;

use super::failure::{BAD_TOKEN, BAD_TOKEN_FILE, invalid_kubeconfig};
use super::plugin;
use super::variables::Variables;
use crate::access::kubeconfig::read;
use crate::blocking::unblock;
use crate::{Result, json};

/// How long a token from a file is used before the file is read again.
const FILE_TOKEN_LIFE: SignedDuration = SignedDuration::from_secs(60);

/// Leaves `user` with what is to be sent, and no file or plugin to ask. It says when that expires.
pub async fn resolve(user: &mut AuthInfo, variables: &Variables) -> Result<Option<Timestamp>> {
    let has_token = user.token.is_some() || user.token_file.is_some();
    if has_token && user.username.is_some() {
        return Err(invalid_kubeconfig("the user has both a token and a username; remove one"));
    }
    if user.username.is_some() {
        user.password.get_or_insert_with(|| String::new().into());
    }
    let has_certificate = user.client_certificate.is_some() || user.client_certificate_data.is_some();
    if !has_certificate {
        (user.client_key, user.client_key_data) = (None, None);
    }

    let plugin = user.exec.take().filter(|_| !has_token && !has_certificate && user.username.is_none());
    let expiry = match (user.token_file.take(), plugin) {
        (Some(path), _) => {
            // The file is the one that is kept fresh, so `token` serves only while it cannot be read.
            let token = unblock(move || token_in(Path::new(&path))).await.map(Into::into);
            user.token = Some(token.or(user.token.take()).ok_or_else(|| invalid_kubeconfig(BAD_TOKEN_FILE))?);
            Some(Timestamp::now() + FILE_TOKEN_LIFE)
        }
        (None, Some(plugin)) => plugin::fill_in(user, &plugin, variables).await?,
        (None, None) => None,
    };
    check_token(user).map(|()| expiry)
}

/// What goes to a server without TLS, where anyone on the way could read a credential. Whom to impersonate
/// stays: behind `kubectl proxy`, a request without that would have all the proxy's rights.
pub fn without_credentials(user: AuthInfo) -> AuthInfo {
    let AuthInfo { impersonate, impersonate_uid, impersonate_groups, impersonate_user_extra, .. } = user;
    AuthInfo {
        impersonate,
        impersonate_uid,
        impersonate_groups,
        impersonate_user_extra,
        ..AuthInfo::default()
    }
}

fn token_in(path: &Path) -> Option<String> {
    let text = String::from_utf8(read::bytes(path, read::PATIENCE).ok()?).ok()?;
    Some(text.trim().to_owned()).filter(|token| !token.is_empty())
}

/// kube panics on a token that cannot be a header, such as one that YAML's `|` ended with a line break.
fn check_token(user: &AuthInfo) -> Result<()> {
    match &json::to_value(user)["token"] {
        Value::String(token) if HeaderValue::from_str(token).is_err() => Err(invalid_kubeconfig(BAD_TOKEN)),
        _ => Ok(()),
    }
}
