use serde_json::{Value, json};

use crate::ErrorCode;
use crate::harness::{answer, assert_says, column, keys, refusal};
use crate::json::merged;
use crate::unit::*;

fn kubeconfig() -> Value {
    json!({
        "clusters": [
            { "name": "a", "cluster": { "server": "https://other" } },
            { "name": "b", "cluster": { "server": "https://api/k8s" } },
        ],
        "contexts": [{ "name": "b", "context": { "cluster": "b" } }],
        "current-context": "b",
    })
}

fn plan(args: Value) -> Value {
    json!({ "kubeconfig": kubeconfig(), "args": args })
}

fn outputs(args: Value, more: Value) -> Value {
    let request = json!({ "name": "main", "id": "c1", "kubeconfig": kubeconfig().to_string(), "args": args });
    answer(existing_cluster_outputs, merged(request, more))
}

#[test]
fn public_addresses_are_detected_unless_that_is_turned_off() {
    let policy = |args| answer(existing_cluster_plan, plan(args))["internalIpsPolicy"].take();
    assert_eq!(policy(json!({})), "public");
    assert_eq!(policy(json!({ "autoDetectExternalIps": false, "internalIpsPolicy": "always" })), Value::Null);
}

#[test]
fn a_kubeconfig_that_leads_to_no_server_is_refused() {
    assert_eq!(
        refusal(existing_cluster_plan, json!({ "kubeconfig": {} })).code(),
        ErrorCode::InvalidKubeconfig
    );
}

#[test]
fn arguments_are_checked_and_those_of_a_newer_highstate_do_no_harm() {
    for (args, message) in [
        (json!({ "quirks": { "externalServiceType": "Loadbalancer" } }), "args.quirks.externalServiceType"),
        (json!({ "quirks": { "tunDevicePolcy": {} } }), "did you mean tunDevicePolicy?"),
        (json!({ "externalIPs": [] }), "did you mean externalIps?"),
        (json!({ "useKubeconfigApiEndpoint": false }), "args.apiEndpoints: expected at least one"),
    ] {
        assert_says(refusal(existing_cluster_plan, plan(args)), message);
    }
    let newer = json!({ "somethingNew": 1, "quirks": { "somethingNew": 1 } });
    assert_eq!(outputs(newer, json!({}))["cluster"]["quirks"], json!({ "somethingNew": 1 }));
}

#[test]
fn given_endpoints_come_before_the_addresses_and_after_the_server() {
    let args =
        json!({ "endpoints": ["lb"], "externalIps": ["192.0.2.1"], "apiEndpoints": ["lb:6443", "api:443"] });
    assert_eq!(
        outputs(args, json!({ "detectedIps": ["192.0.2.2", "192.0.2.1"] }))["statusFields"],
        json!({
            "clusterId": "c1",
            "endpoints": ["lb", "192.0.2.1", "192.0.2.2"],
            "apiEndpoints": ["api:443", "lb:6443"],
        })
    );
}

#[test]
fn a_cluster_with_cilium_gets_its_policies_from_cilium() {
    let policies =
        |has| outputs(json!({}), json!({ "hasCilium": has }))["cluster"].get("networkPolicyImplRef").cloned();
    assert_eq!(
        [true, false].map(policies),
        [Some(json!({ "package": "@highstate/cilium", "data": {} })), None]
    );
}

#[test]
fn a_patch_has_the_arguments_then_the_inputs_and_no_empty_list() {
    let request = json!({
        "args": { "apiEndpoints": ["[::1]:6443"] },
        "inputs": { "apiEndpoints": ["a:1", "[::1]:6443"] },
    });
    let patch = answer(cluster_patch, request);
    assert_eq!(keys(&patch["patch"]), ["apiEndpoints"]);
    assert_eq!(patch["statusFields"], json!({ "endpoints": [], "apiEndpoints": ["[::1]:6443", "a:1"] }));
}

#[test]
fn a_reduced_scope_is_named_scope_and_grants_nothing_by_default() {
    assert_eq!(answer(reduced_access_scope, json!({})), json!({ "name": "scope", "rules": [] }));
}

#[test]
fn a_reduced_rule_that_could_grant_more_than_was_meant_is_refused() {
    let rule = json!({ "apiGroups": [""], "resources": ["secrets"], "verbs": ["get"], "names": ["a"] });
    assert_says(
        refusal(reduced_access_scope, json!({ "args": { "rules": [rule] } })),
        r#"args.rules[0]: unknown key "names""#,
    );
    assert_says(refusal(reduced_access_scope, json!({ "args": { "rule": rule } })), "did you mean rules?");
}

#[test]
fn names_and_a_kubeconfig_stay_text_on_the_page() {
    let resources = json!([{ "apiVersion": "v1", "kind": "Secret", "metadata": { "name": "`\n[x](y)" } }]);
    let page = answer(reduced_access_page, json!({ "resources": resources, "kubeconfig": "a\n```\n# b" }));
    let texts = column(&page["content"], "/content");
    assert_says(texts[0].as_str().unwrap(), "\n- `Secret` `` ` [x](y) ``");
    assert_says(texts[2].as_str().unwrap(), "````yaml\na\n```\n# b\n````");
    assert_eq!(page["content"][1]["file"]["content"]["type"], "embedded-secret");
}

#[test]
fn each_source_of_addresses_can_be_turned_off() {
    let args = json!({
        "autoDetectExternalIps": false,
        "useKubeconfigApiEndpoint": false,
        "useExternalIpsAsEndpoints": false,
        "externalIps": ["192.0.2.1"],
        "apiEndpoints": ["lb:6443"],
    });
    let outputs = outputs(args, json!({ "detectedIps": ["192.0.2.2"] }));
    assert_eq!(column(&outputs["cluster"]["externalIps"], "/value"), json!(["192.0.2.1"]));
    assert_eq!(
        outputs["statusFields"],
        json!({ "clusterId": "c1", "endpoints": [], "apiEndpoints": ["lb:6443"] })
    );
}
