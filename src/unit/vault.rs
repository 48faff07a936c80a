//! `vault-issuer`: a ClusterIssuer that signs with a role of Vault's PKI engine.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use crate::entity::file_text;
use crate::error::Locate;
use crate::json::{Fields, without_nulls};
use crate::names::object_name;
use crate::network::Endpoint;
use crate::{Error, ErrorCode, Result};

/// The ClusterIssuer's spec, its zones, and the secret id to keep in the Secret `secretName`.
pub fn vault_issuer_plan(mut request: Fields) -> Result<Value> {
    request.require_with("name", object_name)?;
    let secret_name: String = request.require("secretName")?;
    request.require_with("vaultPkiIssuer", |issuer| {
        let mut issuer = Fields::new(issuer)?;
        let mount = issuer.require_with("path", path_of)?;
        let role = issuer.require_with("roleName", role_of)?;
        let (mut vault, secret_id) = issuer.require_with("connection", |it| connect(it, &secret_name))?;
        vault["path"] = format!("{mount}/sign/{role}").into();
        Ok(json!({
            "spec": { "vault": vault },
            "zones": issuer.require::<Vec<String>>("dnsNames")?,
            "secretId": secret_id,
        }))
    })
}

/// The members of `spec.vault` that say how to reach Vault, and the secret id, which is none of them.
fn connect(connection: Value, secret_name: &str) -> Result<(Value, String)> {
    let mut connection = Fields::new(connection)?;
    let endpoints = connection.list("endpoints", Ok)?;
    let missing = || ErrorCode::NoEndpoint.error("expected at least one, such as https://vault:8200");
    let server = endpoints.first().ok_or_else(missing).and_then(|it| Endpoint::read(it)?.to_l7_string());
    let (auth, secret_id) = connection.require_with("credentials", |it| sign_in(it, secret_name))?;
    let vault = json!({
        "server": server.at("endpoints")?,
        "auth": auth,
        "namespace": connection.take::<String>("namespace")?.filter(|name| !name.is_empty()),
        "caBundle": connection.take_with("ca", |file| Ok(STANDARD.encode(file_text(&file)?)))?,
    });
    Ok((without_nulls(vault), secret_id))
}

fn sign_in(credentials: Value, secret_name: &str) -> Result<(Value, String)> {
    let mut credentials = Fields::new(credentials)?;
    if credentials.get("type").is_none_or(|kind| kind != "approle") {
        return Err(Error::expected("approle; connect to Vault with an AppRole").at("type"));
    }
    let app_role = json!({
        "path": credentials.require_with("authPath", path_of)?,
        "roleId": credentials.require::<String>("roleId")?,
        "secretRef": { "name": secret_name, "key": "secretId" },
    });
    let secret_id = credentials.require_with("secretId", |wrapped| {
        let text = wrapped.as_str().or_else(|| wrapped["value"].as_str()).filter(|text| !text.is_empty());
        text.map(str::to_owned).ok_or_else(|| Error::expected("a string that is not empty"))
    })?;
    Ok((json!({ "appRole": app_role }), secret_id))
}

/// cert-manager joins these into a URL, where `..` or `?` would lead to another part of Vault.
fn path_of(value: Value) -> Result<String> {
    let is_path = |text: &&str| {
        !text.contains(|c: char| c.is_whitespace() || c.is_control() || "?#%\\".contains(c))
            && text.trim_matches('/').split('/').all(|segment| !matches!(segment, "" | "." | ".."))
    };
    let path = value.as_str().filter(is_path).map(str::to_owned);
    path.ok_or_else(|| Error::expected("a path in Vault, such as pki, with no .., space, ?, # or %"))
}

fn role_of(value: Value) -> Result<String> {
    let role = path_of(value).ok().filter(|role| !role.contains('/'));
    role.ok_or_else(|| Error::expected("the name of a role, with no slash, space, ?, # or %"))
}
