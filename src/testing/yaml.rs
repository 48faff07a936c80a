//! Manifests as the YAML that `kubectl apply` reads.

use serde_json::Value;

use crate::{ErrorCode, Result};

/// One document for each manifest.
pub fn to_yaml(manifests: &[Value]) -> Result<String> {
    let documents: Result<Vec<_>, _> = manifests.iter().map(serde_saphyr::to_string).collect();
    let documents = documents.map_err(|_| ErrorCode::InvalidArgument.error("cannot be written as YAML"))?;
    Ok(documents.join("---\n"))
}
