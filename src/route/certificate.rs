//! The certificate of a route: what cert-manager is asked for, and the entity of what it issued.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use crate::Result;
use crate::entity::{ClusterRef, FileEntity, pem_file, secret_value};
use crate::error::Locate;
use crate::exact::Exact;
use crate::json::{Fields, Shaped, without_nulls};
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

/// The certificate that a route needs.
#[derive(Deserialize, TS)]
pub struct CertificateRequest {
    name: String,
    spec: Fields,
    /// The `implRef.data` of its issuer.
    #[ts(as = "Fields")]
    data: Value,
}

/// The spec of the Certificate.
pub fn certificate_spec(
    CertificateRequest { name, mut spec, data }: CertificateRequest,
) -> Result<Shaped<Fields>> {
    let issuer: IssuerData = crate::json::from_value(data).at("issuer.implRef.data")?;
    let usages = spec.take::<Vec<Usage>>("usages")?;
    let key = spec.take::<PrivateKey>("privateKey")?;
    Ok(without_nulls(json!({
        "commonName": spec.take::<String>("commonName")?,
        "dnsNames": spec.take::<Vec<String>>("dnsNames")?,
        "usages": usages.map(|usages| usages.into_iter().map(Usage::in_cert_manager).collect::<Vec<_>>()),
        "privateKey": key.map(|key| without_nulls(json!({ "algorithm": key.algorithm, "size": key.size.filter(|size| *size > 0) }))),
        "issuerRef": { "name": issuer.cluster_issuer_name, "kind": "ClusterIssuer" },
        "secretName": crate::names::safe_subdomain(&format!("hs-certificate-{name}")),
    })).into())
}

/// A Certificate, and the `data` of its Secret.
#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct IssuedCertificate {
    name: String,
    uid: String,
    #[serde(default)]
    #[ts(as = "Option<BTreeMap<String, String>>")]
    data: Value,
}

/// A certificate with its private key.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TlsCertificateEntity {
    #[serde(rename = "$meta")]
    meta: EntityMeta,
    #[ts(inline)]
    chain: Chain,
    private_key: FileEntity,
}

#[derive(Serialize, TS)]
#[ts(optional_fields)]
struct Chain {
    #[serde(rename = "$meta")]
    meta: EntityMeta,
    chain: FileEntity,
    #[serde(skip_serializing_if = "Option::is_none")]
    root: Option<FileEntity>,
}

/// The `tls.certificate.v1` entity. It holds the private key.
pub fn certificate_entity(
    IssuedCertificate { name, uid, data }: IssuedCertificate,
) -> Result<Exact<TlsCertificateEntity>> {
    let text = |key: &str| secret_value(&data, key).at("data");
    let root = Some(text("ca.crt")?).filter(|text| !text.is_empty());
    Ok(Exact(TlsCertificateEntity {
        meta: EntityMeta::titled("tls.certificate.v1", uid, &name),
        chain: Chain {
            meta: EntityMeta::titled("tls.certificate-chain.v1", format!("{name}:chain"), &name),
            chain: pem_file(&name, "tls.crt", &text("tls.crt")?, true),
            root: root.map(|text| pem_file(&name, "ca.crt", &text, false)),
        },
        private_key: pem_file(&name, "tls.key", &text("tls.key")?, true),
    }))
}
