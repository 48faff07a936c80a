//! `dns01-issuer`: an ACME account, and the ClusterIssuer that proves names to it over DNS.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::arguments::{Given, with_args};
use crate::error::Locate;
use crate::json::{Fields, Shaped, required, without_nulls};
use crate::names::object_name;
use crate::network::Endpoint;
use crate::{Error, ErrorCode, Result};

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Authority {
    LetsEncrypt,
    ZeroSsl,
    Custom,
}

/// Where certificates are ordered, and how the account is known there.
#[derive(Debug, Deserialize, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct AcmeAccount {
    name: String,
    server: String,
    /// The Secret of the external account binding, if there is to be one.
    #[serde(skip_serializing_if = "Option::is_none")]
    eab_secret_name: Option<String>,
    #[serde(default)]
    warnings: Vec<String>,
}

fn server_of(value: Value) -> Result<(Authority, String)> {
    let mut server = Fields::new(value)?;
    let authority = server.require("type")?;
    let url = match authority {
        Authority::LetsEncrypt => "https://acme-v02.api.letsencrypt.org/directory".to_owned(),
        Authority::ZeroSsl => "https://acme.zerossl.com/v2/DV90".to_owned(),
        Authority::Custom => server.require_with("url", url_of)?,
    };
    Ok((authority, url))
}

fn url_of(value: Value) -> Result<String> {
    let is_url = |text: &&str| {
        ["https://", "http://"].iter().any(|scheme| text.starts_with(scheme))
            && !text.contains(|c: char| c.is_whitespace() || c.is_control())
            && text.parse::<Endpoint>().is_ok()
    };
    value.as_str().filter(is_url).map(str::to_owned).ok_or_else(|| {
        Error::expected("the URL of an ACME directory, such as https://ca.example.com/acme, with no password")
    })
}

/// The arguments of the unit `dns01-issuer`.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
struct Dns01IssuerArgs {
    /// The default is Let's Encrypt.
    #[ts(
        optional,
        type = r#"{ type: "letsencrypt" } | { type: "zerossl" } | { type: "custom"; url: string }"#
    )]
    acme_server: Option<Value>,
}

/// `dns01-issuer`'s name and arguments, and which of its secrets are set.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct AcmeAccountRequest {
    #[ts(as = "String")]
    name: Value,
    args: Given<Dns01IssuerArgs>,
    has_eab_key_id: Option<bool>,
    has_eab_key_secret: Option<bool>,
}

/// The account that the arguments ask for. Of the two secrets it needs to know only whether they are set.
pub fn acme_account(request: AcmeAccountRequest) -> Result<AcmeAccount> {
    let name = object_name(request.name).at("name")?;
    let (authority, server) = with_args(request.args, |args| {
        server_of(args.acme_server.unwrap_or(json!({ "type": "letsencrypt" }))).at("acmeServer")
    })?;
    let (has_id, has_secret) =
        (request.has_eab_key_id == Some(true), request.has_eab_key_secret == Some(true));

    let missing = if has_id { "secrets.eabKeySecret" } else { "secrets.eabKeyId" };

    let mut warnings = Vec::new();
    let is_bound = match authority {
        Authority::LetsEncrypt => false,
        _ if has_id && has_secret => true,
        Authority::ZeroSsl => {
            let message = "is required for ZeroSSL; make EAB credentials in its developer console";
            return Err(ErrorCode::InvalidArgument.error(message).at(missing));
        }
        Authority::Custom => {
            if has_id || has_secret {
                warnings.push(format!("{missing} is not set, so there is no external account binding"));
            }
            false
        }
    };
    Ok(AcmeAccount { eab_secret_name: is_bound.then(|| format!("{name}-eab")), name, server, warnings })
}

/// An account, and how it proves names.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Dns01IssuerRequest {
    account: AcmeAccount,
    #[ts(as = "Fields")]
    solver: Option<Value>,
    #[ts(as = "Vec<String>")]
    zones: Option<Value>,
    #[ts(as = "Option<String>")]
    key_id: Option<Value>,
}

/// The ClusterIssuer's spec. The solver, the zones and the key's id are not read, so each may be a slot.
pub fn dns01_issuer_spec(
    Dns01IssuerRequest { account, solver, zones, key_id }: Dns01IssuerRequest,
) -> Result<Shaped<Fields>> {
    let binding = match account.eab_secret_name {
        Some(name) => json!({
            "keyID": required(key_id, "keyId")?,
            "keySecretRef": { "name": name, "key": "keySecret" },
        }),
        None => Value::Null,
    };
    let solver = json!({
        "dns01": required(solver, "solver")?,
        "selector": { "dnsZones": required(zones, "zones")? },
    });
    Ok(json!({
        "acme": without_nulls(json!({
            "server": account.server,
            "privateKeySecretRef": { "name": account.name },
            "solvers": [solver],
            "externalAccountBinding": binding,
        })),
    })
    .into())
}
