//! Which backend writes a cluster's policies, and the entry to the two that are built in.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::intent::Intent;
use super::{cilium, native};
use crate::entity::Cluster;
use crate::json::{Fields, member, null_as_default};
use crate::meta::CILIUM_PACKAGE;
use crate::{Error, Result};

/// A built-in backend.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Backend {
    /// `networking.k8s.io/v1`.
    Native,
    /// `cilium.io/v2`.
    Cilium,
}

/// Who writes a cluster's policies.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BackendChoice {
    /// The package to hand them to.
    #[serde(skip_serializing_if = "Option::is_none")]
    impl_ref: Option<Value>,
    /// What serves if there is no package, or it is not installed. Native never stands in for another.
    #[serde(skip_serializing_if = "Option::is_none")]
    built_in: Option<Backend>,
}

/// Reads `networkPolicyImplRef`, or the `cni` of an older cluster entity.
pub fn choose_backend(cluster: &Value) -> Result<BackendChoice> {
    let older = || (cluster["cni"] == "cilium").then(|| json!({ "package": CILIUM_PACKAGE, "data": {} }));
    let impl_ref = member(cluster, "networkPolicyImplRef").cloned().or_else(older);
    let built_in = match impl_ref.as_ref().map(|reference| reference["package"].as_str()) {
        None => Some(Backend::Native),
        Some(Some(package)) => (package == CILIUM_PACKAGE).then_some(Backend::Cilium),
        Some(None) => return Err(Error::expected("a string").at("networkPolicyImplRef.package")),
    };
    Ok(BackendChoice { impl_ref, built_in })
}

/// A policy's arguments, for a built-in backend.
#[derive(Debug, Deserialize)]
pub struct SpecRequest {
    backend: Backend,
    args: Fields,
    /// Whether `args` is a `NormalizedNetworkPolicyArgs`.
    #[serde(default, deserialize_with = "null_as_default")]
    normalized: bool,
    #[serde(default, deserialize_with = "null_as_default")]
    cluster: Cluster,
    /// That of its namespace.
    #[serde(default)]
    hardening: Value,
}

/// A manifest's `spec`.
#[derive(Debug, Serialize)]
pub struct Rendered {
    pub(super) spec: Value,
    warnings: Vec<String>,
}

/// Normalises a policy's arguments and writes its `spec`.
pub fn policy_spec(
    SpecRequest { backend, args, normalized, cluster, hardening }: SpecRequest,
) -> Result<Rendered> {
    let description = args.peek("description")?;
    let (intent, warnings) = if normalized {
        (Intent::from_normalized(args, hardening)?, Vec::new())
    } else {
        Intent::from_arguments(args, &cluster, hardening)?
    };
    let spec = match backend {
        Backend::Native => native::spec(&intent, &cluster)?,
        Backend::Cilium => cilium::spec(&intent, &cluster, description)?,
    };
    Ok(Rendered { spec, warnings })
}
