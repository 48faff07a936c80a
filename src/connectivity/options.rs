//! What a caller says beside the manifests.

use serde::Deserialize;
use ts_rs::TS;

use super::Inventory;

/// The options of an analysis.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct AnalyzeOptions {
    /// Where objects without a namespace are. The default is `default`.
    namespace: Option<String>,
    /// What the manifests are known to lack, in words. Each becomes a `not-modelled` warning.
    missing: Option<Vec<String>>,
}

impl AnalyzeOptions {
    /// An inventory with no objects yet.
    pub fn inventory(self) -> Inventory {
        let mut inventory = Inventory::new(self.namespace.as_deref());
        self.missing.into_iter().flatten().for_each(|what| inventory.add_gap(what));
        inventory
    }
}

/// A TCP port, a text such as `53/UDP`, or the name of one of the destination's ports.
#[derive(TS)]
#[ts(type = "number | string | { port: number; protocol?: string }")]
pub struct PortQuestion;

/// Kubernetes objects, or the text of YAML or JSON manifests.
#[derive(TS)]
#[ts(type = "readonly object[] | string")]
pub struct Manifests;

/// Files, folders, and `-` for the standard input.
#[derive(TS)]
#[ts(type = "readonly string[]")]
pub struct ManifestPaths;
