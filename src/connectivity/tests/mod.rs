mod any_pod;
mod attention;
mod charts;
mod cilium;
mod cluster_settings;
mod enforcers;
mod entrances;
mod exposure;
mod input;
mod manifests;
mod output;
mod properties;
mod pulumi;
mod questions;
mod repositories;
mod review;
mod review_causes;
mod rules;
mod services;
mod shadows;
mod silences;
mod stacks;
mod unknowns;
mod warnings;

use serde_json::Value;

use super::{Analysis, Format, Inventory};
use crate::Result;
use crate::json::to_value;

/// `manifests` is a list, in which lists may nest.
fn try_analysis(manifests: Value) -> Result<Analysis> {
    let mut inventory = Inventory::new(None);
    inventory.add(manifests)?;
    Analysis::new(inventory)
}

fn analysis(manifests: Value) -> Analysis {
    try_analysis(manifests).unwrap()
}

/// Every connection, as `source => destination : ports`.
fn lines(manifests: Value) -> Vec<String> {
    analysis(manifests).format(Format::Txt).unwrap().lines().map(str::to_owned).collect()
}

/// The warnings of one code, each as its message and its fix.
fn warned(manifests: Value, code: &str) -> Vec<String> {
    let all = to_value(analysis(manifests).warnings());
    let of_code = all.as_array().unwrap().iter().filter(|it| it["code"] == code);
    of_code
        .map(|it| format!("{}; {}", it["message"].as_str().unwrap(), it["fix"].as_str().unwrap()))
        .collect()
}

/// There is one warning of the code, and it says `part`.
#[track_caller]
fn assert_one(manifests: Value, code: &str, part: &str) {
    let found = warned(manifests, code);
    assert!(matches!(&found[..], [only] if only.contains(part)), "{found:#?}");
}

#[track_caller]
fn assert_none(manifests: Value, code: &str) {
    assert_eq!(warned(manifests, code), [""; 0]);
}

/// `allowed`, `denied`, or `depends` for an answer with a caveat.
fn verdict_of(analysis: &Analysis, from: &str, to: &str, port: u16) -> &'static str {
    let answer = analysis.can_reach(from, to, &port.into()).unwrap();
    match (answer.caveats.is_empty(), answer.allowed) {
        (true, true) => "allowed",
        (true, false) => "denied",
        (false, _) => "depends",
    }
}

fn reach(manifests: Value, from: &str, to: &str, port: Value) -> Value {
    to_value(analysis(manifests).can_reach(from, to, &port).unwrap())
}
