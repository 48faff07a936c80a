//! Differences, written out.

use std::io::Write;

use serde::Deserialize;
use ts_rs::TS;

use super::output::{Output, Streamed, Written, json, print, text_of};
use super::table;
use crate::Result;
use crate::connectivity::{Analysis, Change, Comparison, DiffSummary};
use crate::json::to_value;

/// How differences are written.
#[derive(Clone, Copy, Debug, Default, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum DiffFormat {
    /// Aligned columns.
    #[default]
    Table,
    /// The lines of [`super::Format::Txt`] that go and come, after `-` and `+`.
    Txt,
    /// A list.
    Json,
}

impl Analysis {
    /// [`Self::compare`], as text.
    pub fn format_diff(&self, after: &Self, format: DiffFormat) -> Result<String> {
        let comparison = self.compare(after)?;
        text_of(|out| write(out, &comparison, format))
    }

    /// Writes that text to the standard output.
    pub fn print_diff(&self, after: &Self, format: DiffFormat) -> Result<DiffSummary> {
        let comparison = self.compare(after)?;
        print(|out| write(out, &comparison, format))?;
        Ok(comparison.summary().between(self, after))
    }
}

/// Empty for a change that is certain.
fn doubt_of(Change { depends_on, condition, .. }: &Change) -> String {
    let names = depends_on.iter().filter_map(|it| to_value(it).as_str().map(str::to_owned));
    let names = Vec::from_iter(names).join(", ");
    match condition {
        Some(text) => format!("{names}: {}", text.replace(char::is_control, " ")),
        None => names,
    }
}

fn cells(change: &Change) -> [&str; 5] {
    let [before, after] =
        [&change.before, &change.after].map(|ports| if ports.is_empty() { "-" } else { ports });
    [change.change, &change.from, &change.to, before, after]
}

fn write(out: &mut Output<'_>, comparison: &Comparison, format: DiffFormat) -> Written {
    let changes = comparison.changes();
    match format {
        DiffFormat::Json => json(out, &Streamed(changes)),
        DiffFormat::Table => {
            let sure = changes.clone().filter(|it| it.depends_on.is_empty());
            table::write(
                out,
                ["CHANGE", "SOURCE", "DESTINATION", "BEFORE", "AFTER"],
                sure.clone().map(cells),
            )?;
            let doubted: Vec<_> =
                changes.filter(|it| !it.depends_on.is_empty()).map(|it| (it, doubt_of(it))).collect();
            if sure.count() > 0 && !doubted.is_empty() {
                writeln!(out)?;
            }
            let rows = doubted.iter().map(|(change, doubt)| {
                let [change, from, to, before, after] = cells(change);
                [change, from, to, before, after, doubt]
            });
            table::write(out, ["CHANGE", "SOURCE", "DESTINATION", "BEFORE", "AFTER", "DEPENDS ON"], rows)
        }
        DiffFormat::Txt => {
            for change @ Change { from, to, before, after, .. } in changes {
                let mark = if change.depends_on.is_empty() {
                    String::new()
                } else {
                    format!(" (depends on {})", doubt_of(change))
                };
                for (sign, ports) in [('-', before), ('+', after)].into_iter().filter(|it| !it.1.is_empty()) {
                    writeln!(out, "{sign} {from} => {to} : {ports}{mark}")?;
                }
            }
            Ok(())
        }
    }
}
