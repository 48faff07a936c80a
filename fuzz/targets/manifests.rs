//! The bytes of a file of manifests, through loading, the analysis and its formats.

#![no_main]

use highstate_k8s_native::connectivity::{Analysis, Format, Inventory};
use highstate_k8s_native::json::{items, to_value};
use highstate_k8s_native::yaml;
use highstate_k8s_native_fuzz::mutate;
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use serde_json::Value;

fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = yaml::decode_unbounded(bytes) else { return };
    let mut inventory = Inventory::new(None);
    let analysis = match inventory.add_text(&text).and_then(|()| Analysis::new(inventory)) {
        Ok(analysis) => analysis,
        Err(error) => return assert_printable(&error.to_string()),
    };
    let whole: Value = serde_json::from_str(&analysis.format(Format::Json).unwrap()).unwrap();
    let connections = items(&whole["connections"]);
    assert_eq!(analysis.format(Format::Txt).unwrap().lines().count(), connections.len());
    for format in [Format::Table, Format::Mermaid, Format::Dot] {
        analysis.format(format).unwrap().lines().for_each(assert_printable);
    }
    for warning in items(&whole["warnings"]) {
        assert_printable(warning["message"].as_str().unwrap());
    }
    // The list and the single question are worked out apart.
    for connection in connections.iter().take(4) {
        let [from, to] = ["from", "to"].map(|end| connection[end].as_str().unwrap());
        if let Ok(reach) = analysis.can_reach(from, to, &Value::Null) {
            assert_eq!(to_value(reach)["allowed"], true, "{connection}");
        }
    }
    assert!(analysis.diff(&analysis).unwrap().is_empty());
});

/// What a file holds must not break a line of output or steer a terminal.
fn assert_printable(line: &str) {
    assert!(!line.contains(char::is_control), "{line:?}");
}

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed, include_str!("../dictionaries/manifests.dict"))
});
