//! One sentence of a review.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::connectivity::input::Origin;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    #[default]
    Low,
    Medium,
    High,
}

/// Its JSON is public.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    pub severity: Severity,
    /// `opens`, `closes`, `deletes`, `replaces`, `retains`, or the code of a warning.
    pub rule: String,
    pub message: String,
    /// Why an entrance is cut off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// Whether it holds only in some readings of the input.
    pub depends: bool,
    /// It says what the review could not see.
    #[serde(rename = "caveat")]
    pub is_caveat: bool,
    /// All that it is about, where the message names a few.
    pub subjects: Vec<String>,
    /// Of a connection: all of the other ends.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub peers: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ports: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// Whether the file and the line are those before the change. Something else may stand there now.
    #[serde(rename = "former", skip_serializing_if = "std::ops::Not::not")]
    pub is_former: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
}

impl Finding {
    pub fn new(severity: Severity, rule: &str, message: String, origin: Option<&Origin>) -> Self {
        let file = origin.and_then(|it| it.file.as_deref()).map(str::to_owned);
        let line = origin.map(|it| it.line).filter(|it| *it > 0);
        Self { severity, rule: rule.to_owned(), message, file, line, ..Self::default() }
    }
}
