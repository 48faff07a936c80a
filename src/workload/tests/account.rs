use serde_json::{Value, json};

use super::spec;
use crate::harness::{answer, assert_says, refusal};
use crate::workload::{account_name, plan_account, role_rules};

fn plan(account: &Value, patch: bool) -> Value {
    answer(plan_account, json!({ "account": account, "patch": patch }))
}

#[test]
fn the_token_is_mounted_for_rules_or_when_asked() {
    for (account, is_mounted) in [
        (json!({}), false),
        (json!("shared"), false),
        (json!({ "annotations": true }), false),
        (json!({ "rules": true }), true),
        (json!({ "existing": "shared", "mountToken": true }), true),
        (json!({ "rules": true, "mountToken": false }), false),
    ] {
        assert_eq!(plan(&account, false)["mountsToken"], is_mounted, "{account}");
    }
}

#[test]
fn a_patch_can_only_name_an_existing_account() {
    let (own, named) = (plan(&json!({ "rules": true }), true), plan(&json!("shared"), true));
    assert_eq!([&own["isUsed"], &own["isCreated"], &own["hasRole"]], [false; 3]);
    assert_says(&own["warnings"], "a patch makes no account");
    assert_eq!((&named["isUsed"], &named["warnings"]), (&json!(true), &json!([])));
}

#[test]
fn a_doubtful_account_is_refused() {
    for (account, message) in [
        (json!({ "rule": [] }), "did you mean rules?"),
        (json!("Not a name"), "serviceAccount: expected a Kubernetes name"),
        (json!({ "existing": "a", "labels": true }), "an existing account is not changed"),
    ] {
        assert_says(refusal(plan_account, json!({ "account": account, "patch": false })), message);
    }
    assert_says(refusal(account_name, json!("default")), "other pods share");
}

#[test]
fn a_rule_grants_no_more_than_it_says() {
    let rule = json!({ "resources": ["secrets"], "verbs": ["get"] });
    assert_eq!(answer(role_rules, json!([rule]))[0]["apiGroups"], json!([""]));
    for (key, value, message) in [
        ("resourceName", json!("db"), "did you mean resourceNames?"),
        ("resourceNames", json!([]), "rules[0].resourceNames: an empty list would grant every object"),
        ("resourceNames", json!(null), "is undefined, which would grant every object"),
        ("resourceNames", json!(["db", ""]), "an empty name would let the pods list every object"),
        ("resources", json!(["pods/log", "deployments"]), "rules[0].apiGroups: is required"),
        ("nonResourceURLs", json!(["/metrics"]), "a Role cannot grant these"),
        ("verbs", json!([]), "verbs: expected at least one"),
    ] {
        let mut rule = rule.clone();
        rule[key] = value;
        assert_says(refusal(role_rules, json!([rule])), message);
    }
}

#[test]
fn new_annotations_roll_pods_and_rerun_no_job() {
    let account = json!({ "name": "web", "mountsToken": false, "annotationsHash": "1" });
    for (kind, hash) in [("Deployment", json!("1")), ("Job", Value::Null)] {
        let template = &spec(json!({}), json!({ "kind": kind, "account": account })).unwrap()["template"];
        assert_eq!(template["metadata"]["annotations"]["highstate.io/account-hash"], hash);
        assert_eq!(template["spec"]["serviceAccountName"], "web");
    }
    let args = json!({ "template": { "spec": { "serviceAccountName": "other" } } });
    assert_says(spec(args, json!({ "account": account })).unwrap_err(), "serviceAccount sets this");
}
