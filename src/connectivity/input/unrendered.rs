//! Files of a folder that are no manifests, or none yet. Each is left out, with a caveat if it could matter.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::Serialize;
use ts_rs::TS;

use super::kinds::bears_on_answers;
use super::walk::{Found, name_of};
use super::{Inventory, Origin};

const CHART_FILE: &str = "Chart.yaml";
/// Of Go, Jinja, shells and Terraform, ERB, and ytt.
const TEMPLATE_MARKS: [&str; 6] = ["{{", "{%", "${", "%{", "<%", "(@"];
/// What a custom kind has if it makes pods, and a rule if it selects some.
const TELLING_FIELDS: [&str; 2] = ["containers:", "podSelector"];

/// Why a file was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Excluded,
    HelmTemplate,
    Template,
    KustomizePatch,
    NotAManifest,
}

/// A file or a folder among the inputs that was not analysed.
#[derive(Debug, Serialize, TS)]
#[ts(rename = "ConnectivityLeftOut")]
pub struct LeftOut {
    /// As it was found, beginning with the input that holds it.
    path: String,
    /// Why it was left out.
    ///
    /// @remarks
    /// - `excluded`: it matches `exclude`.
    /// - `not-a-manifest`: it holds no Kubernetes object.
    /// - `helm-template`: it has `{{`, and is in the `templates` folder beside a `Chart.yaml`.
    /// - `template`: it is not valid YAML, and has `{{`, `{%`, `${` or a similar marker.
    /// - `kustomize-patch`: a Kustomization uses it as a patch.
    ///
    /// A template puts every answer in doubt if it could hold a policy or a workload, and so does a chart that has
    /// dependencies. A patch does if it may change labels, ports or a policy.
    #[ts(inline)]
    reason: Reason,
}

impl LeftOut {
    pub(super) fn is_template(&self) -> bool {
        matches!(self.reason, Reason::HelmTemplate | Reason::Template)
    }
}

/// The folders that are Helm charts.
pub fn charts_among(files: &[Found]) -> HashSet<PathBuf> {
    let own = files.iter().filter(|it| !it.is_named && it.path.ends_with(CHART_FILE));
    own.filter_map(|it| it.path.parent().map(Path::to_owned)).collect()
}

impl Inventory {
    pub(super) fn leave_out(&mut self, path: &Path, reason: Reason) {
        self.left_out.push(LeftOut { path: name_of(path), reason });
    }

    /// Whether the file is one that only Helm can read. A chart gets one caveat, with its subcharts.
    pub(super) fn takes_as_part_of_chart(
        &mut self,
        path: &Path,
        bytes: &[u8],
        charts: &HashSet<PathBuf>,
    ) -> bool {
        let Some(chart) = path.ancestors().find(|it| charts.contains(*it)) else { return false };
        let text = text_in(bytes);
        let (reason, matters) = if path.starts_with(chart.join("templates")) && text.contains("{{") {
            (Reason::HelmTemplate, could_matter(&text) || includes_objects(&text))
        } else if [CHART_FILE, "requirements.yaml"].iter().any(|it| path == chart.join(it)) {
            let needs_others = text.lines().any(|it| it.starts_with("dependencies:") && !it.contains("[]"));
            (Reason::NotAManifest, needs_others)
        } else {
            return false;
        };
        self.leave_out(path, reason);
        let mut top = chart;
        while let Some(outer) =
            top.parent().filter(|it| it.ends_with("charts")).and_then(|it| charts.get(it.parent()?))
        {
            top = outer;
        }
        if matters && self.doubted_charts.insert(top.to_owned()) {
            self.reading = Origin { file: Some(name_of(&top.join(CHART_FILE)).into()), ..Origin::default() };
            self.add_gap(format!("the Helm chart {} (analyse what helm template makes of it)", name_of(top)));
        }
        true
    }

    /// Whether a file that cannot be parsed is a template or no manifest. Otherwise it is a broken manifest.
    pub(super) fn takes_as_unrendered(&mut self, path: &Path, bytes: &[u8]) -> bool {
        let text = text_in(bytes);
        let is_manifest = kinds_in(&text).next().is_some()
            && (text.contains("apiVersion") || text.contains("metadata") && could_matter(&text));
        if !is_manifest {
            self.leave_out(path, Reason::NotAManifest);
        } else if is_template(bytes) {
            self.leave_out(path, Reason::Template);
            if could_matter(&text) {
                self.add_gap(format!("the template {} (render it first)", name_of(path)));
            }
        } else {
            return false;
        }
        true
    }
}

pub fn is_template(bytes: &[u8]) -> bool {
    let text = text_in(bytes);
    let mut lines = text.lines().map(str::trim_start).filter(|it| !it.starts_with('#'));
    lines.any(|line| TEMPLATE_MARKS.iter().any(|mark| line.contains(mark)))
}

/// Enough to find words in, whatever the encoding.
fn text_in(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&Vec::from_iter(bytes.iter().copied().filter(|it| *it != 0))).into_owned()
}

/// What follows each key `kind`. It is empty where that is no plain word.
fn kinds_in(text: &str) -> impl Iterator<Item = &str> {
    text.split("kind").skip(1).filter_map(|after| {
        let value = after.trim_start_matches(['"', '\'', ' ']).strip_prefix(':')?;
        let value = value.trim_start_matches(['"', '\'', ' ']);
        let (word, rest) = value.split_at(value.find(|c: char| !c.is_alphanumeric()).unwrap_or(value.len()));
        Some(if rest.starts_with(['{', '$', '<']) { "" } else { word })
    })
}

fn could_matter(text: &str) -> bool {
    kinds_in(text).any(|kind| kind.is_empty() || bears_on_answers(kind))
        || TELLING_FIELDS.iter().any(|it| text.contains(it))
}

/// Whether a chart's template has a document that is written elsewhere, as in a library or in the values.
fn includes_objects(text: &str) -> bool {
    let writes =
        |document: &str| ["include", "template", "tpl", "toYaml"].iter().any(|it| document.contains(it));
    kinds_in(text).next().is_none()
        || text.split("\n---").any(|it| kinds_in(it).next().is_none() && writes(it))
}
