//! The certificate of a route: what cert-manager is asked for, and the entity of what it issued.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::Result;
use crate::entity::{ClusterRef, pem_file, secret_value};
use crate::error::Locate;
use crate::json::{Fields, without_nulls};
use crate::meta::EntityMeta;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Usage {
    DigitalSignature,
    KeyEncipherment,
    ServerAuth,
    ClientAuth,
}

impl Usage {
    fn in_cert_manager(self) -> &'static str {
        match self {
            Self::DigitalSignature => "digital signature",
            Self::KeyEncipherment => "key encipherment",
            Self::ServerAuth => "server auth",
            Self::ClientAuth => "client auth",
        }
    }
}

#[derive(Deserialize)]
struct PrivateKey {
    algorithm: Option<String>,
    size: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct IssuerData {
    #[expect(dead_code, reason = "read only to refuse data without it")]
    cluster: ClusterRef,
    cluster_issuer_name: String,
}

/// The spec of the Certificate `name`. `data` is the `implRef.data` of its issuer.
pub fn certificate_spec(name: &str, mut spec: Fields, data: Value) -> Result<Value> {
    let issuer: IssuerData = crate::json::from_value(data).at("issuer.implRef.data")?;
    let usages = spec.take::<Vec<Usage>>("usages")?;
    let key = spec.take::<PrivateKey>("privateKey")?;
    Ok(without_nulls(json!({
        "commonName": spec.take::<String>("commonName")?,
        "dnsNames": spec.take::<Vec<String>>("dnsNames")?,
        "usages": usages.map(|usages| usages.into_iter().map(Usage::in_cert_manager).collect::<Vec<_>>()),
        "privateKey": key.map(|key| without_nulls(json!({ "algorithm": key.algorithm, "size": key.size.filter(|size| *size > 0) }))),
        "issuerRef": { "name": issuer.cluster_issuer_name, "kind": "ClusterIssuer" },
        "secretName": format!("hs-certificate-{name}"),
    })))
}

/// A Certificate, and the `data` of its Secret.
#[derive(Debug, Deserialize)]
pub struct IssuedCertificate {
    name: String,
    uid: String,
    #[serde(default)]
    data: Value,
}

/// The `tls.certificate.v1` entity. It holds the private key.
pub fn certificate_entity(IssuedCertificate { name, uid, data }: &IssuedCertificate) -> Result<Value> {
    let file =
        |key: &str, is_secret| Ok(pem_file(name, key, &secret_value(data, key).at("data")?, is_secret));
    let has_root = !secret_value(data, "ca.crt").at("data")?.is_empty();
    let root: Result<_> = has_root.then(|| file("ca.crt", false)).transpose();
    Ok(json!({
        "$meta": EntityMeta::titled("tls.certificate.v1", uid, name),
        "chain": without_nulls(json!({
            "$meta": EntityMeta::titled("tls.certificate-chain.v1", format!("{name}:chain"), name),
            "chain": file("tls.crt", true)?,
            "root": root?,
        })),
        "privateKey": file("tls.key", true)?,
    }))
}
