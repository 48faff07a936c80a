//! Which chart is meant. Its name and version become a file name, and arguments of `helm`.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::error::quote;
use crate::json::Fields;
use crate::{Error, ErrorCode, Result};

/// One version of a Helm chart, pinned by its digest.
#[derive(Debug, Deserialize, Serialize, TS)]
#[ts(rename = "ChartManifest")]
pub struct Chart {
    /// The repository's URL, such as `https://charts.example.com` or `oci://example.com/charts`.
    pub(crate) repo: String,
    /// The chart's name in the repository.
    pub(crate) name: String,
    /// The exact version, as the repository writes it.
    pub(crate) version: String,
    /// The SHA256 digest of the `.tgz` archive, in hexadecimal.
    pub(crate) sha256: String,
}

impl Chart {
    /// Reads one whose members can neither leave a directory nor be read as flags.
    pub(super) fn read(value: Value) -> Result<Self> {
        let chart: Self = Fields::new(value)?.read()?;
        let words = [
            ("name", &chart.name, "a chart's name, such as cert-manager; a path belongs in repo"),
            ("version", &chart.version, "one exact version, such as 1.2.3"),
            ("sha256", &chart.sha256, "the archive's SHA256 digest, in hexadecimal"),
        ];
        if let Some((key, _, expected)) = words.into_iter().find(|(_, text, _)| !is_word(text)) {
            return Err(Error::expected(expected).at(key));
        }
        Ok(Self { sha256: chart.sha256.to_ascii_lowercase(), ..chart })
    }

    /// Only a download reads `repo`.
    pub fn check_repo(&self) -> Result<()> {
        let expected = "a URL, such as https://charts.example.com or oci://example.com/charts";
        if is_url(&self.repo) { Ok(()) } else { Err(Error::expected(expected).at("repo")) }
    }

    /// The path is an input of the chart's resource, so this never changes.
    pub fn file_name(&self) -> String {
        format!("{}-{}.tgz", self.name, self.version)
    }

    /// A failure to get this chart.
    pub fn failure(&self, reason: &str) -> Error {
        ErrorCode::ChartUnavailable.error(format!(
            "Helm chart {} {}: {reason}",
            quote(&self.name),
            self.version
        ))
    }
}

fn is_word(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphanumeric())
        && text.chars().all(|it| it.is_ascii_alphanumeric() || "._+-".contains(it))
}

fn is_url(text: &str) -> bool {
    text.split_once("://").is_some_and(|(scheme, rest)| is_word(scheme) && !rest.is_empty())
        && !text.contains(|it: char| it.is_control() || it.is_whitespace())
}
