//! Connections and differences, written out.

mod graph;
mod page;
mod table;

use std::fmt::Write;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Analysis, Change, Connection, Peer, Warning};
use crate::Result;

/// How connections are written. `txt` is the format of netpol-analyzer.
#[derive(Clone, Copy, Debug, Default, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "ConnectivityFormat")]
pub enum Format {
    /// Aligned columns.
    #[default]
    Table,
    /// `source => destination : ports`, as netpol-analyzer prints it.
    Txt,
    /// Peers, connections and warnings.
    Json,
    /// A Mermaid flowchart.
    Mermaid,
    /// A Graphviz graph.
    Dot,
    /// A page that needs no other file.
    Html,
}

/// How differences are written.
#[derive(Clone, Copy, Debug, Default, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum DiffFormat {
    /// Aligned columns.
    #[default]
    Table,
    /// The lines of [`Format::Txt`] that go and come, after `-` and `+`.
    Txt,
    /// A list.
    Json,
}

#[derive(Serialize)]
struct Whole<'a> {
    peers: Vec<&'a Peer>,
    connections: Vec<Connection<'a>>,
    warnings: &'a [Warning],
}

impl Analysis {
    /// Every connection, as text that ends with a line break unless it is empty.
    pub fn format(&self, format: Format) -> Result<String> {
        let listing = self.listing()?;
        let named = listing.named(&self.model);
        Ok(match format {
            Format::Table => {
                table::write(["SOURCE", "DESTINATION", "PORTS"], named.map(|it| [it.from, it.to, it.ports]))
            }
            Format::Txt => named.fold(String::new(), |mut text, it| {
                text.extend([it.from, " => ", it.to, " : ", it.ports, "\n"]);
                text
            }),
            Format::Json => {
                json(&Whole { peers: self.peers(), connections: named.collect(), warnings: self.warnings() })
            }
            Format::Mermaid => graph::mermaid(&self.model, listing),
            Format::Dot => graph::dot(&self.model, listing),
            Format::Html => page::write(&self.model, listing, self.warnings())?,
        })
    }

    /// [`Self::diff`], as text.
    pub fn format_diff(&self, after: &Self, format: DiffFormat) -> Result<String> {
        let changes = self.diff(after)?;
        Ok(match format {
            DiffFormat::Json => json(&changes),
            DiffFormat::Table => {
                let rows = changes.iter().map(|it| {
                    let [before, after] =
                        [&it.before, &it.after].map(|ports| if ports.is_empty() { "-" } else { ports });
                    [it.change, &it.from, &it.to, before, after]
                });
                table::write(["CHANGE", "SOURCE", "DESTINATION", "BEFORE", "AFTER"], rows)
            }
            DiffFormat::Txt => {
                changes.iter().fold(String::new(), |mut text, Change { from, to, before, after, .. }| {
                    for (sign, ports) in
                        [('-', before), ('+', after)].into_iter().filter(|it| !it.1.is_empty())
                    {
                        let _ = writeln!(text, "{sign} {from} => {to} : {ports}");
                    }
                    text
                })
            }
        })
    }
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}
