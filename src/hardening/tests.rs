use serde_json::json;

use super::*;
use crate::harness::{answer, assert_says, refusal};

#[test]
fn no_switch_is_set_by_default() {
    assert_eq!(answer(merge_hardening, json!({})), json!({}));
}

#[test]
fn an_own_switch_wins_and_the_others_are_inherited() {
    assert_eq!(
        answer(merge_hardening, json!({ "inherited": true, "own": { "dnsOverTcp": false } })),
        json!({
            "narrowFqdnFallback": true,
            "dnsOverTcp": false,
            "noPortForwardAccount": true,
            "restrictedPods": true,
        })
    );
}

#[test]
fn false_turns_an_inherited_switch_off_and_null_does_not() {
    let over = |own| answer(merge_hardening, json!({ "inherited": { "restrictedPods": true }, "own": own }));
    assert_eq!(over(json!(false))["restrictedPods"], false);
    assert_eq!(over(json!({ "restrictedPods": null }))["restrictedPods"], true);
}

#[test]
fn a_switch_that_would_have_no_effect_is_refused() {
    for (request, message) in [
        (json!({ "own": { "restrictPods": true } }), "did you mean restrictedPods?"),
        (json!({ "own": { "dnsOverTcp": "true" } }), "hardening.dnsOverTcp: expected a boolean"),
        (json!({ "own": "strict" }), "hardening: expected true, false or an object"),
        (json!({ "beside": { "hardenning": true } }), "did you mean hardening?"),
        (json!({ "beside": { "restrictedPods": true } }), r#"unknown key "restrictedPods""#),
    ] {
        assert_says(refusal(merge_hardening, request), message);
    }
}

#[test]
fn a_namespace_that_has_pods_already_does_not_inherit_safe_defaults() {
    let namespace = |name: &str, is_imported: bool| json!({ "name": name, "isImported": is_imported });
    for name in ["default", "kube-system", "openshift", "openshift-dns"] {
        assert_says(refusal(check_inheritance, namespace(name, false)), "set its own safeDefaults");
    }
    assert_says(refusal(check_inheritance, namespace("shop", true)), "set its own safeDefaults");
    for name in ["shop", "defaults", "kubeflow", "openshifty"] {
        assert!(answer(check_inheritance, namespace(name, false)).is_null());
    }
}
