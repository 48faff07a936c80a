//! `vault-issuer`: a ClusterIssuer that signs with a role of Vault's PKI engine.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use crate::entity::{FileEntity, file_text};
use crate::error::Locate;
use crate::json::{Fields, Shaped, parsed, without_nulls};
use crate::names::object_name;
use crate::network::{Endpoint, InputEndpoint};
use crate::{Error, ErrorCode, Result};

/// What `vault-issuer` was given.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct VaultIssuerRequest {
    #[ts(as = "String")]
    name: Value,
    /// The Secret to keep the secret id in.
    secret_name: String,
    vault_pki_issuer: Shaped<VaultPkiIssuer, Fields>,
}

/// A role of Vault's PKI engine, and how to reach it.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct VaultPkiIssuer {
    /// Where the engine is mounted.
    #[ts(as = "String")]
    path: Value,
    #[ts(as = "String")]
    role_name: Value,
    /// The zones that the role signs for.
    dns_names: Vec<String>,
    #[ts(inline)]
    connection: Shaped<Connection, Fields>,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
struct Connection {
    /// The first is used.
    #[ts(as = "Vec<InputEndpoint>")]
    endpoints: Option<Vec<Value>>,
    #[ts(inline)]
    credentials: Shaped<Credentials, Fields>,
    /// A namespace of Vault's, not of Kubernetes.
    namespace: Option<String>,
    /// The authority of Vault's own certificate, in PEM.
    #[ts(as = "Option<FileEntity>")]
    ca: Option<Value>,
}

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
struct Credentials {
    #[expect(dead_code, reason = "it is checked before the others are read")]
    #[ts(type = r#""approle""#)]
    r#type: String,
    #[ts(as = "String")]
    auth_path: Value,
    role_id: String,
    #[ts(type = "HighstateSecret<string> | string")]
    secret_id: Value,
}

/// The objects of `vault-issuer`. Only `secretId` is a credential.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct VaultIssuerPlan {
    #[ts(as = "Fields")]
    spec: Value,
    zones: Vec<String>,
    secret_id: String,
}

/// The ClusterIssuer's spec, its zones, and the secret id to keep in the Secret `secretName`.
pub fn vault_issuer_plan(request: VaultIssuerRequest) -> Result<VaultIssuerPlan> {
    object_name(request.name).at("name")?;
    let plan = |issuer: VaultPkiIssuer| {
        let (mount, role) = (path_of(issuer.path).at("path")?, role_of(issuer.role_name).at("roleName")?);
        let (mut vault, secret_id) = connect(issuer.connection.0, &request.secret_name).at("connection")?;
        vault["path"] = format!("{mount}/sign/{role}").into();
        Ok(VaultIssuerPlan { spec: json!({ "vault": vault }), zones: issuer.dns_names, secret_id })
    };
    request.vault_pki_issuer.0.read().and_then(plan).at("vaultPkiIssuer")
}

/// The members of `spec.vault` that say how to reach Vault, and the secret id, which is none of them.
fn connect(connection: Fields, secret_name: &str) -> Result<(Value, String)> {
    let connection: Connection = connection.read()?;
    let endpoints = connection.endpoints.unwrap_or_default();
    let missing = || ErrorCode::NoEndpoint.error("expected at least one, such as https://vault:8200");
    let server = endpoints.first().ok_or_else(missing).and_then(|it| Endpoint::read(it)?.to_l7_string());
    let (auth, secret_id) = sign_in(connection.credentials.0, secret_name).at("credentials")?;
    let vault = json!({
        "server": server.at("endpoints")?,
        "auth": auth,
        "namespace": connection.namespace.filter(|name| !name.is_empty()),
        "caBundle": parsed(connection.ca, "ca", |file| Ok(STANDARD.encode(file_text(&file)?)))?,
    });
    Ok((without_nulls(vault), secret_id))
}

fn sign_in(credentials: Fields, secret_name: &str) -> Result<(Value, String)> {
    if credentials.get("type").is_none_or(|kind| kind != "approle") {
        return Err(Error::expected("approle; connect to Vault with an AppRole").at("type"));
    }
    let Credentials { auth_path, role_id, secret_id, .. } = credentials.read()?;
    let app_role = json!({
        "path": path_of(auth_path).at("authPath")?,
        "roleId": role_id,
        "secretRef": { "name": secret_name, "key": "secretId" },
    });
    let text = secret_id.as_str().or_else(|| secret_id["value"].as_str()).filter(|text| !text.is_empty());
    let text = text.ok_or_else(|| Error::expected("a string that is not empty").at("secretId"))?;
    Ok((json!({ "appRole": app_role }), text.to_owned()))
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
