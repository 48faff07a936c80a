//! A policy's arguments, through normalising and both backends.

#![no_main]

use highstate_k8s_native::Result;
use highstate_k8s_native::connectivity::{Analysis, Inventory};
use highstate_k8s_native::json::{distinct, from_text, from_value, items, to_value};
use highstate_k8s_native::policy::{normalize, policy_spec};
use highstate_k8s_native_fuzz::mutate;
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use serde_json::{Value, json};

fuzz_target!(|text: &str| {
    let Ok(args) = from_text::<Value>(text) else { return };
    let (native, cilium) = (spec("native", &args, false), spec("cilium", &args, false));
    let request = json!({ "name": "policy", "args": args, "cluster": cluster() });
    let Ok(normalized) = from_value(request).and_then(normalize).map(to_value) else {
        assert!(native.is_err() && cilium.is_err());
        return;
    };
    // Another package's backend gets the normalised form, so that must mean the same.
    for (backend, direct) in [("native", &native), ("cilium", &cilium)] {
        if let Ok(direct) = direct {
            assert_eq!(meaning(&spec(backend, &normalized["args"], true).unwrap()), meaning(direct));
        }
    }
    let Ok(native) = native else { return };
    for (side, prefix) in [("ingress", "from"), ("egress", "to")] {
        let is_open = items(&native[side]).iter().any(|rule| items(&rule[prefix]).is_empty());
        assert!(!is_open || asks_for_anyone(&args, side, prefix), "{native}");
    }
    let mut inventory = Inventory::new(None);
    inventory
        .add(json!({ "kind": "NetworkPolicy", "metadata": { "name": "policy" }, "spec": native }))
        .unwrap();
    Analysis::new(inventory).unwrap().connections().unwrap();
});

fn cluster() -> Value {
    json!({ "id": "here", "apiEndpoints": ["192.0.2.1:6443"] })
}

fn spec(backend: &str, args: &Value, normalized: bool) -> Result<Value> {
    let request = json!({ "backend": backend, "args": args, "normalized": normalized, "cluster": cluster() });
    Ok(to_value(policy_spec(from_value(request)?)?)["spec"].take())
}

/// A spec without what changes nothing: an empty `matchLabels`, and repeats.
fn meaning(value: &Value) -> Value {
    match value {
        Value::Array(items) => distinct(items.iter().map(meaning)).into(),
        Value::Object(members) => {
            let kept = members.iter().filter(|(key, it)| *key != "matchLabels" || **it != json!({}));
            kept.map(|(key, it)| (key.clone(), meaning(it))).collect()
        }
        scalar => scalar.clone(),
    }
}

/// Whether a rule says "all", or has nothing but ports.
fn asks_for_anyone(args: &Value, side: &str, prefix: &str) -> bool {
    let rules = items(&args[format!("{side}Rules")]).iter().chain([&args[format!("{side}Rule")]]);
    rules.filter_map(Value::as_object).any(|rule| {
        rule.get(&format!("{prefix}All")).is_some_and(|all| all == true)
            || rule.iter().all(|(key, value)| key.starts_with("toPort") || value.is_null())
    })
}

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed, include_str!("../dictionaries/policy.dict"))
});
