//! The claims that a StatefulSet's controller makes from its templates.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::json::{Object, null_as_default};
use crate::{ErrorCode, Result};

/// Each claim is a resource that Pulumi reads.
const MAX_CLAIMS: usize = 100_000;

/// A StatefulSet whose claims are wanted.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ClaimsRequest {
    /// Its Pulumi name.
    name: String,
    /// Its `metadata.name`.
    object_name: String,
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(inline)]
    spec: Spec,
    /// Its `status.replicas`.
    running: Option<u32>,
    /// The `min` of its autoscaler, beyond which pods and their claims come and go.
    lasting: Option<u32>,
}

#[derive(Debug, Default, Deserialize, TS)]
#[serde(default, rename_all = "camelCase")]
#[ts(optional_fields)]
struct Spec {
    replicas: Option<u32>,
    #[ts(inline)]
    ordinals: Option<Ordinals>,
    #[serde(deserialize_with = "null_as_default")]
    #[ts(as = "Option<Vec<Object>>")]
    volume_claim_templates: Vec<Value>,
}

#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
struct Ordinals {
    start: Option<u32>,
}

/// One claim of one pod of a StatefulSet.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "StatefulSetClaim")]
pub struct Claim {
    /// The Pulumi name of its read.
    resource_name: String,
    /// Its `metadata.name`.
    pub name: String,
    /// The position of its template.
    pub template: usize,
    /// Whether its pod is yet to come.
    is_awaited: bool,
}

/// By template, then by ordinal.
pub fn stateful_set_claims(
    ClaimsRequest { name, object_name, spec, running, lasting }: ClaimsRequest,
) -> Result<Vec<Claim>> {
    let start = u64::from(spec.ordinals.and_then(|ordinals| ordinals.start).unwrap_or(0));
    let count = spec.replicas.or(running).unwrap_or(1).min(lasting.unwrap_or(u32::MAX));
    if spec.volume_claim_templates.len().saturating_mul(count as usize) > MAX_CLAIMS {
        return Err(
            ErrorCode::LimitExceeded.error(format!("replicas: that makes more than {MAX_CLAIMS} claims"))
        );
    }
    let mut claims = Vec::new();
    for (template, given) in spec.volume_claim_templates.iter().enumerate() {
        let stem = given["metadata"]["name"].as_str().filter(|stem| !stem.is_empty()).ok_or_else(|| {
            ErrorCode::InvalidArgument
                .error(format!("claim template {template} has no metadata.name; give it one"))
        })?;
        claims.extend((0..count).map(|offset| {
            let ordinal = start + u64::from(offset);
            Claim {
                resource_name: format!("{name}.pvc.{stem}.{ordinal}"),
                name: format!("{stem}-{object_name}-{ordinal}"),
                template,
                is_awaited: running.is_some_and(|running| offset >= running),
            }
        }));
    }
    Ok(claims)
}
