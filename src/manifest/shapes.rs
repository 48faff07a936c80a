//! What TypeScript is told of a user's manifests.
//!
//! The rules take them apart as JSON, which keeps every member in its place.

#![expect(dead_code, reason = "only declared")]

use std::collections::BTreeMap;

use ts_rs::TS;

use crate::json::Rest;
use crate::network::TargetPort;

/// An object's `metadata`.
#[derive(TS)]
#[ts(optional_fields)]
pub struct ObjectMetadata {
    name: Option<String>,
    namespace: Option<String>,
    labels: Option<BTreeMap<String, String>>,
    annotations: Option<BTreeMap<String, String>>,
    #[ts(flatten)]
    other: Rest,
}

/// A Kubernetes object, or the manifest for one.
#[derive(TS)]
#[ts(rename_all = "camelCase")]
pub struct Manifest {
    api_version: String,
    kind: String,
    #[ts(type = "ObjectMetadata & { name: string }")]
    metadata: (),
    #[ts(flatten)]
    other: Rest,
}

/// The fields of a claim's `spec`, and `size`.
#[derive(TS)]
#[ts(optional_fields, rename_all = "camelCase")]
pub struct ClaimArguments {
    size: Option<String>,
    access_modes: Option<Vec<String>>,
    #[ts(flatten)]
    other: Rest,
}

/// A port of a Service.
#[derive(TS)]
#[ts(optional_fields, rename_all = "camelCase")]
pub struct ServicePort {
    port: u16,
    name: Option<String>,
    protocol: Option<String>,
    #[ts(inline)]
    target_port: Option<TargetPort>,
    #[ts(flatten)]
    other: Rest,
}

/// The fields of a Service's `spec`, and `port` and `external`.
#[derive(TS)]
#[ts(optional_fields, rename_all = "camelCase")]
pub struct ServiceArguments {
    port: Option<ServicePort>,
    ports: Option<Vec<ServicePort>>,
    external: Option<bool>,
    r#type: Option<String>,
    #[ts(rename = "externalIPs")]
    external_ips: Option<Vec<String>>,
    #[ts(flatten)]
    other: Rest,
}

/// A Kubernetes label selector.
#[derive(TS)]
#[ts(optional_fields, rename_all = "camelCase")]
pub struct LabelSelector {
    match_labels: Option<BTreeMap<String, String>>,
    #[ts(inline)]
    match_expressions: Option<Vec<LabelExpression>>,
}

#[derive(TS)]
#[ts(optional_fields)]
struct LabelExpression {
    key: String,
    operator: String,
    values: Option<Vec<String>>,
}
