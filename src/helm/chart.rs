//! Which chart is meant. Its name and version become a file name, and arguments of `helm`.

use serde_json::Value;

use crate::error::quote;
use crate::json::Fields;
use crate::{Error, ErrorCode, Result};

/// A chart whose members can neither leave a directory nor be read as flags.
#[derive(Debug)]
pub struct Chart {
    pub repo: String,
    pub name: String,
    pub version: String,
    pub sha256: String,
}

impl Chart {
    pub fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::new(value)?;
        let mut member = |key: &str, is_valid: fn(&str) -> bool, expected: &str| {
            let text: String = fields.require(key)?;
            if is_valid(&text) { Ok(text) } else { Err(Error::expected(expected).at(key)) }
        };
        Ok(Self {
            repo: member("repo", |_| true, "a string")?,
            name: member("name", is_word, "a chart's name, such as cert-manager; a path belongs in repo")?,
            version: member("version", is_word, "one exact version, such as 1.2.3")?,
            sha256: member("sha256", is_word, "the archive's SHA256 digest, in hexadecimal")?
                .to_ascii_lowercase(),
        })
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
