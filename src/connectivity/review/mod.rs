//! What a change opens, cuts off and deletes, in a few sentences and worst first.

mod connections;
mod doors;
mod entrances;
mod finding;
mod hosts;
mod markdown;
mod objects;
mod places;
mod ports;
mod predecessors;
mod sarif;
mod services;
mod warnings;
mod words;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use self::finding::{Finding, Severity};
use self::places::Places;
use super::warning::Code;
use super::{Analysis, Verdict};
use crate::Result;

#[derive(Clone, Copy, Default, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
enum Format {
    #[default]
    Markdown,
    Json,
    Sarif,
}

/// How a review is written, and what makes it fail.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ReviewRequest", optional_fields)]
pub struct Request {
    /// The default is `markdown`.
    #[ts(inline)]
    format: Option<Format>,
    /// The least severity that fails. By default nothing does.
    #[ts(inline)]
    fail_on: Option<Severity>,
    /// The codes of the warnings to leave out. The default is none.
    #[ts(type = "string[]", optional)]
    ignore: Option<Vec<Code>>,
    /// Where SARIF puts a finding that has no file.
    input: String,
    /// The package's.
    version: String,
}

/// A review, written out.
#[derive(Serialize, TS)]
#[ts(rename = "ReviewReport")]
pub struct Report {
    pub(super) text: String,
    /// Whether the change stays below `failOn`.
    pub(super) verdict: Verdict,
}

impl Analysis {
    /// Reviews the change from these manifests to those of `after`. Both must have been read as a `side`.
    pub fn review(&self, after: &Self, request: Request) -> Result<Report> {
        let comparison = self.compare_with(after, true)?;
        let ignored = request.ignore.unwrap_or_default();
        let warnings = self.diff_warnings(after).into_iter().chain(&comparison.gaps);
        let warnings = Vec::from_iter(warnings.filter(|it| !ignored.contains(&it.code)));
        let format = request.format.unwrap_or_default();
        let sides = [&self.model, &after.model];

        // What cannot be undone comes first within its severity.
        let mut findings = objects::findings(sides.map(|it| &*it.inventory));
        let places = Places::new(sides);
        findings.extend(connections::findings(&places, &comparison));
        findings.extend(entrances::findings(sides));
        findings.extend(hosts::findings(sides.map(|it| &*it.inventory)));
        findings.extend(doors::findings(sides.map(|it| &*it.inventory)));
        findings.extend(services::findings(sides, &places));
        findings.extend(warnings::findings(sides, &warnings, matches!(format, Format::Markdown)));
        findings.sort_by_key(|it| (it.is_caveat, std::cmp::Reverse(it.severity), it.depends));

        let text = match format {
            Format::Markdown => markdown::write(&findings),
            Format::Json => format!("{:#}\n", serde_json::json!({ "findings": findings })),
            Format::Sarif => format!("{:#}\n", sarif::log(&findings, &request.input, &request.version)),
        };
        Ok(Report { text, verdict: request.fail_on.map_or(Verdict::Yes, |least| verdict(&findings, least)) })
    }

    /// Whether the input had a Pulumi preview, and so has two sides.
    pub fn has_preview(&self) -> bool {
        self.model.inventory.stacks.has_preview
    }
}

/// What surely fails outweighs a doubt, since settling the doubt would not make the change pass.
fn verdict(findings: &[Finding], least: Severity) -> Verdict {
    let counting = Vec::from_iter(findings.iter().filter(|it| it.is_caveat || it.severity >= least));
    match counting.iter().any(|it| !it.depends) {
        true => Verdict::No,
        false if counting.is_empty() => Verdict::Yes,
        false => Verdict::InDoubt,
    }
}
