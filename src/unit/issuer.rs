//! What both issuers hand to other units.

use serde::{Deserialize, Serialize};
use serde_json::json;
use ts_rs::TS;

use crate::Result;
use crate::entity::ClusterEntity;
use crate::exact::Exact;
use crate::json::Object;
use crate::meta::{EntityMeta, ImplementationReference, own_implementation};

/// A ClusterIssuer, and the zones that it signs for.
#[derive(Deserialize, TS)]
pub struct IssuerRequest {
    name: String,
    zones: Vec<String>,
    #[ts(as = "ClusterEntity")]
    cluster: Object,
}

/// An issuer of certificates, as Highstate passes it between units.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct TlsIssuerEntity {
    #[serde(rename = "$meta")]
    meta: EntityMeta,
    zones: Vec<String>,
    #[ts(type = "{ package: string; data: { clusterIssuerName: string; cluster: Cluster } }")]
    impl_ref: ImplementationReference,
}

/// The entity of the ClusterIssuer. It holds the cluster, and so its kubeconfig.
pub fn tls_issuer_entity(
    IssuerRequest { name, zones, cluster }: IssuerRequest,
) -> Result<Exact<TlsIssuerEntity>> {
    Ok(Exact(TlsIssuerEntity {
        meta: EntityMeta::titled("common.tls-issuer.v1", format!("{name}:tls-issuer"), &name),
        zones,
        impl_ref: own_implementation(json!({ "clusterIssuerName": name, "cluster": cluster })),
    }))
}
