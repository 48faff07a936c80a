//! A kubeconfig's text: its summary, its cluster entity and its scoped copy.

#![no_main]

use highstate_k8s_native::access::kubeconfig::{Environment, Extras, cluster, current_context, scope};
use highstate_k8s_native::json::to_value;
use highstate_k8s_native::yaml;
use highstate_k8s_native_fuzz::{SECRET, assert_discreet, mutate};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use serde_json::{Value, json};

const FILE_KEYS: [&str; 4] = ["certificate-authority", "client-certificate", "client-key", "tokenFile"];
const SECRET_KEYS: [&str; 3] = ["token", "password", "client-key-data"];

fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = yaml::decode(bytes) else { return };
    let mut config = yaml::read(&text).unwrap_or_default();
    let (written, names_files) = (config.to_string(), names_files(&config));
    if text.contains(SECRET) || written.contains(SECRET) {
        return;
    }
    check(&text, names_files);
    if plant_secrets(&mut config) {
        check(&config.to_string(), names_files);
    }
});

fn check(text: &str, names_files: bool) {
    let environment = Environment { working_directory: "/nowhere".into(), ..Environment::default() };
    let summarise = |text: &str| current_context(json!({ "kubeconfig": text }), &environment).map(to_value);
    let (summary, scoped) = (summarise(text), scope(text, "robot", "its-token", &Extras::default()));
    assert_discreet(&summary);
    assert_discreet(&scoped);
    if let Ok(summary) = &summary {
        assert!(!summary.to_string().contains(SECRET));
        // A scoped copy is a kubeconfig for the same cluster, without the credentials of the first.
        let scoped = scoped.unwrap();
        assert!(!scoped.contains(SECRET));
        assert_eq!(summarise(&scoped).unwrap()["cluster"], summary["cluster"]);
    }
    // Only `cluster` opens the files that a kubeconfig names.
    if !names_files {
        let entity = cluster(json!({ "kubeconfig": text }), &environment);
        assert_discreet(&entity);
        assert_eq!(entity.is_ok(), summary.is_ok());
    }
}

fn names_files(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(names_files),
        Value::Object(members) => {
            members.iter().any(|(key, it)| FILE_KEYS.contains(&&**key) || names_files(it))
        }
        _ => false,
    }
}

/// Puts the secret into each user's credentials and each server's URL, and says whether there were any.
fn plant_secrets(config: &mut Value) -> bool {
    let mut is_planted = false;
    for user in config.get_mut("users").and_then(Value::as_array_mut).into_iter().flatten() {
        for key in SECRET_KEYS {
            if let Some(Value::String(text)) = user.get_mut("user").and_then(|user| user.get_mut(key)) {
                text.insert_str(0, &format!("AA{SECRET}"));
                is_planted = true;
            }
        }
    }
    for cluster in config.get_mut("clusters").and_then(Value::as_array_mut).into_iter().flatten() {
        if let Some(Value::String(server)) = cluster.pointer_mut("/cluster/server") {
            *server = server.replacen("://", &format!("://admin:{SECRET}@"), 1);
            is_planted = true;
        }
    }
    is_planted
}

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed, include_str!("../dictionaries/kubeconfig.dict"))
});
