use serde_json::{Value, json};

use crate::access::{resource_rules, scope_rules};
use crate::harness::{answer, assert_says, column, refusal};
use crate::json::{items, merged};

fn object(api_version: &str, kind: &str, name: &str) -> Value {
    json!({ "apiVersion": api_version, "kind": kind, "metadata": { "name": name } })
}

fn reading(resources: &[&str]) -> Value {
    json!({ "apiGroups": [""], "resources": resources, "verbs": ["get"] })
}

#[test]
fn every_rule_for_exactly_one_type_is_narrowed_to_the_objects_of_that_type() {
    let named = merged(reading(&["secrets"]), json!({ "resourceNames": ["b", "own"], "future": true }));
    let resources = [object("v1", "Secret", "a"), object("v1", "Secret", "b"), object("v1", "Service", "c")];
    let rules = answer(
        scope_rules,
        json!({ "rules": [named], "rule": reading(&["secrets"]), "resources": resources }),
    );
    assert_eq!(column(&rules, "/resourceNames"), json!([["a", "b"], ["b", "own", "a"]]));
    assert_eq!(rules[1]["future"], true);
}

#[test]
fn any_other_rule_stays_as_wide_as_it_was_written() {
    let of_apps = json!({ "apiGroups": ["apps"], "resources": ["pods"], "verbs": ["get"] });
    let rules = json!([reading(&["pods", "secrets"]), reading(&["*"]), reading(&["pods/log"]), of_apps]);
    assert_eq!(
        answer(scope_rules, json!({ "rules": rules, "resources": [object("v1", "Pod", "a")] })),
        rules
    );
}

#[test]
fn kinds_have_their_real_plurals() {
    let kinds = ["Ingress", "NetworkPolicy", "Gateway", "Endpoints", "StorageClass", "Secret"];
    let request = json!({ "resources": kinds.map(|kind| object("a.io/v1", kind, "it")), "verbs": ["get"] });
    assert_eq!(
        column(&answer(resource_rules, request), "/resources/0"),
        json!(["ingresses", "networkpolicies", "gateways", "endpoints", "storageclasses", "secrets"])
    );
}

#[test]
fn objects_get_one_rule_for_each_type_in_order_of_first_use() {
    let resources = [
        object("apps/v1", "Deployment", "a"),
        object("v1", "Pod", "b"),
        object("apps/v1", "Deployment", "c"),
    ];
    assert_eq!(
        answer(resource_rules, json!({ "resources": resources, "verbs": ["get"] })),
        json!([
            {
                "apiGroups": ["apps"],
                "resources": ["deployments"],
                "resourceNames": ["a", "c"],
                "verbs": ["get"],
            },
            { "apiGroups": [""], "resources": ["pods"], "resourceNames": ["b"], "verbs": ["get"] },
        ])
    );
}

#[test]
fn a_key_that_was_meant_to_limit_a_scope_is_refused() {
    for key in ["resourceName", "resourcesNames", "names"] {
        let rule = merged(reading(&["secrets"]), json!({ key: ["one"] }));
        assert_says(refusal(scope_rules, json!({ "rule": rule })), &format!("rule: unknown key \"{key}\""));
    }
    for key in ["resource", "resourceNames", "allowOriginNamespaces"] {
        assert_says(refusal(scope_rules, json!({ key: [] })), &format!("unknown key \"{key}\""));
    }
}

#[test]
fn a_resource_that_cannot_be_read_is_refused_since_skipping_it_would_leave_a_rule_wide() {
    let nameless = json!({ "apiVersion": "v1", "kind": "Secret", "metadata": {} });
    for resource in [Value::Null, json!({}), object("v1", "y", "a"), nameless] {
        assert_says(refusal(scope_rules, json!({ "resources": [resource] })), "resources[0]");
    }
}

#[test]
fn no_preset_reaches_a_secret_and_the_read_only_one_changes_nothing() {
    for preset in ["read-only", "deployer"] {
        let text = answer(scope_rules, json!({ "preset": preset })).to_string();
        assert!(text.contains("deployments") && !text.contains("secrets") && !text.contains('*'), "{text}");
    }
    for rule in items(&answer(scope_rules, json!({ "preset": "read-only" }))) {
        assert_eq!(rule["verbs"], json!(["get", "list", "watch"]));
    }
}

#[test]
fn a_narrowed_deployer_changes_only_its_workloads_and_reads_what_they_roll_out() {
    let args = json!({ "preset": "deployer", "resources": [object("apps/v1", "Deployment", "web")] });
    let rules = answer(scope_rules, args);
    assert_eq!(
        column(&rules, "/resources/0"),
        json!(["deployments", "deployments/scale", "replicasets", "pods"])
    );
    assert_eq!(column(&rules, "/resourceNames"), json!([["web"], ["web"], null, null]));
}

#[test]
fn a_preset_narrowed_to_nothing_grants_nothing() {
    for preset in ["read-only", "deployer"] {
        assert_eq!(answer(scope_rules, json!({ "preset": preset, "resources": [] })), json!([]));
    }
}

#[test]
fn a_verb_that_names_cannot_grant_is_warned_of_and_not_widened() {
    let flags = json!({ "apiVersion": "v1", "kind": "ConfigMap", "metadata": { "name": "flags" } });
    let plan =
        |rule: Value| answer(crate::access::plan_scope_rules, json!({ "rule": rule, "resources": [flags] }));
    let narrowed =
        plan(json!({ "apiGroups": [""], "resources": ["configmaps"], "verbs": ["get", "create"] }));
    assert_eq!(narrowed["rules"][0]["resourceNames"], json!(["flags"]));
    assert_says(&narrowed["warnings"], "a request to create has no name");
    for rule in [
        json!({ "apiGroups": [""], "resources": ["secrets"], "verbs": ["create"] }),
        json!({ "apiGroups": [""], "resources": ["pods", "pods/exec"], "resourceNames": ["a"], "verbs": ["get", "create"] }),
    ] {
        assert_eq!(plan(rule)["warnings"], json!([]));
    }
}
