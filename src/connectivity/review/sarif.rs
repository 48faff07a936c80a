//! A review as SARIF 2.1.0, which code scanning shows beside the lines.

use indexmap::IndexSet;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::finding::{Finding, Severity};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// GitHub shows no result without a file, so one that has none is put in `input`.
pub fn log(findings: &[Finding], input: &str, version: &str) -> Value {
    let mut rules = IndexSet::new();
    let results = Vec::from_iter(findings.iter().map(|finding| {
        let Finding { rule, message, subjects, peers, ports, .. } = finding;
        let identity = json!([rule, subjects, peers, ports]).to_string();
        let fix = finding.fix.as_ref().map(|fix| format!("Fix: {fix}"));
        let text =
            Vec::from_iter([message].into_iter().chain(&finding.detail).chain(&fix).cloned()).join(". ");
        json!({
            "ruleId": rule,
            "ruleIndex": rules.insert_full(&**rule).0,
            "level": match finding.severity {
                Severity::High => "error",
                Severity::Medium => "warning",
                Severity::Low => "note",
            },
            "message": { "text": plain(&text) },
            "locations": [{ "physicalLocation": {
                "artifactLocation": { "uri": uri(finding.file.as_deref().unwrap_or(input)) },
                "region": { "startLine": finding.line.filter(|_| !finding.is_former).unwrap_or(1) },
            } }],
            "partialFingerprints": { "subjects/v1": format!("{:x}", Sha256::digest(identity)) },
            "properties": { "depends": finding.depends },
        })
    }));
    let rule = |id: &str| json!({ "id": id, "shortDescription": { "text": description(id) } });
    let driver = json!({ "name": "highstate-k8s", "version": version, "rules": Value::from_iter(rules.into_iter().map(rule)) });
    json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [{ "tool": { "driver": driver }, "results": results }] })
}

fn description(rule: &str) -> String {
    match rule {
        "opens" => "The change allows a connection".to_owned(),
        "closes" => "The change denies a connection".to_owned(),
        "deletes" => "The change deletes a claim, a namespace or a workload".to_owned(),
        "replaces" => "The change replaces a claim, a namespace or a workload".to_owned(),
        "retains" => "The change leaves an object unmanaged".to_owned(),
        code => format!("The change has the warning {code}"),
    }
}

/// In a message, brackets would make a link and braces a placeholder.
fn plain(text: &str) -> String {
    let linkless = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    linkless.replace('{', "{{").replace('}', "}}")
}

/// Relative to the working directory, as code scanning expects, unless the path is absolute.
fn uri(path: &str) -> String {
    let is_absolute = std::path::Path::new(path).is_absolute();
    let path = path.replace(std::path::MAIN_SEPARATOR, "/");
    let encoded = utf8_percent_encode(path.trim_start_matches("./").trim_start_matches('/'), ESCAPED_IN_PATH);
    if is_absolute { format!("file:///{encoded}") } else { encoded.to_string() }
}
