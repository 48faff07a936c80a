//! What both issuers hand to other units.

use serde_json::{Value, json};

use crate::Result;
use crate::json::{Fields, Object};
use crate::meta::{EntityMeta, own_implementation};

/// The entity of the ClusterIssuer `name`. It holds the cluster, and so its kubeconfig.
pub fn tls_issuer_entity(mut request: Fields) -> Result<Value> {
    let name: String = request.require("name")?;
    Ok(json!({
        "$meta": EntityMeta::titled("common.tls-issuer.v1", format!("{name}:tls-issuer"), &name),
        "zones": request.require::<Vec<String>>("zones")?,
        "implRef": own_implementation(json!({
            "clusterIssuerName": name,
            "cluster": request.require::<Object>("cluster")?,
        })),
    }))
}
