//! Which backend writes a cluster's policies, and the entry to the two that are built in.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::intent::Intent;
use super::{cilium, native};
use crate::entity::Cluster;
use crate::hardening::HardeningArgument;
use crate::json::{Fields, Object, member, null_as_default};
use crate::manifest::spec_warning;
use crate::meta::{CILIUM_PACKAGE, ImplementationReference};
use crate::{Error, Result};

/// A backend that is built in.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "PolicyBackend")]
pub enum Backend {
    /// `networking.k8s.io/v1`.
    Native,
    /// `cilium.io/v2`.
    Cilium,
}

/// Who writes a cluster's policies.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "PolicyBackendChoice", optional_fields)]
pub struct BackendChoice {
    /// The package to hand them to.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(as = "Option<ImplementationReference>")]
    impl_ref: Option<Value>,
    /// What serves if there is no package, or it is not installed.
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

/// A policy to be written by a built-in backend.
#[derive(Debug, Deserialize, TS)]
#[ts(rename = "PolicySpecRequest", optional_fields)]
pub struct SpecRequest {
    backend: Backend,
    #[ts(type = "PolicyArguments | NormalizedPolicy")]
    args: Fields,
    /// Whether `args` is normalised already.
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>")]
    normalized: bool,
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>")]
    cluster: Cluster,
    /// That of its namespace.
    #[serde(default)]
    #[ts(as = "Option<HardeningArgument>")]
    hardening: Value,
}

/// A manifest's `spec`.
#[derive(Debug, Serialize, TS)]
#[ts(rename = "RenderedPolicy")]
pub struct Rendered {
    #[ts(as = "Object")]
    pub(super) spec: Value,
    warnings: Vec<String>,
}

/// Normalises a policy's arguments and writes its `spec`.
pub fn policy_spec(
    SpecRequest { backend, args, normalized, cluster, hardening }: SpecRequest,
) -> Result<Rendered> {
    let description = args.peek("description")?;
    let (intent, mut warnings) = if normalized {
        (Intent::from_normalized(args, &cluster, hardening)?, Vec::new())
    } else {
        Intent::from_arguments(args, &cluster, matches!(backend, Backend::Cilium), hardening)?
    };
    let spec = match backend {
        Backend::Native => {
            warnings.extend(native::warnings(&intent, &cluster));
            native::spec(&intent, &cluster)?
        }
        Backend::Cilium => cilium::spec(&intent, &cluster, description)?,
    };
    warnings.extend(spec_warning(&spec));
    Ok(Rendered { spec, warnings })
}
