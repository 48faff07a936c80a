use serde_json::{Value, json};

use crate::ErrorCode;
use crate::harness::{answer, refusal};
use crate::json::merged;
use crate::policy::{policy_spec, preset_policy};

fn request(preset: &str, more: Value) -> Value {
    merged(json!({ "preset": preset, "namespace": "shop" }), more)
}

fn spec_of(preset: &str, more: Value) -> Value {
    let args = answer(preset_policy, request(preset, more))["args"].take();
    answer(policy_spec, json!({ "backend": "native", "args": args }))["spec"].take()
}

#[test]
fn isolating_a_namespace_denies_both_ways_and_allows_nothing() {
    let denied =
        json!({ "podSelector": {}, "ingress": [], "egress": [], "policyTypes": ["Ingress", "Egress"] });
    assert_eq!(spec_of("isolateNamespace", json!({})), denied);
}

#[test]
fn inside_a_namespace_means_that_namespace_alone() {
    let spec = spec_of("allowInsideNamespace", json!({}));
    let peers =
        json!([{ "namespaceSelector": { "matchLabels": { "kubernetes.io/metadata.name": "shop" } } }]);
    assert_eq!((&spec["ingress"][0]["from"], &spec["egress"][0]["to"]), (&peers, &peers));
}

#[test]
fn an_endpoint_names_its_policy_without_its_protocol() {
    let policy =
        answer(preset_policy, request("allowEgressToEndpoint", json!({ "endpoint": "udp://192.0.2.1:53" })));
    assert_eq!(
        (&policy["stem"], &policy["protocol"]),
        (&json!("allow-egress-to-192.0.2.1-53"), &json!("udp"))
    );
    let ingress = spec_of("allowIngressFromEndpoint", json!({ "endpoint": "192.0.2.1" }));
    assert_eq!(ingress["ingress"][0]["from"], json!([{ "ipBlock": { "cidr": "192.0.2.1/32" } }]));
}

#[test]
fn of_several_endpoints_only_the_best_is_opened() {
    let choice = json!({ "endpoints": ["10.0.0.1:443", "8.8.8.8:443"], "cluster": { "id": "1" } });
    let spec = spec_of("allowEgressToBestEndpoint", choice);
    assert_eq!(spec["egress"][0]["to"], json!([{ "ipBlock": { "cidr": "8.8.8.8/32" } }]));
}

#[test]
fn a_missing_endpoint_is_refused_and_does_not_mean_anyone() {
    let none = request("allowEgressToBestEndpoint", json!({ "endpoints": [], "cluster": { "id": "1" } }));
    assert_eq!(refusal(preset_policy, none).code(), ErrorCode::NoEndpoint);
    for preset in ["allowEgressToEndpoint", "allowIngressFromEndpoint"] {
        refusal(preset_policy, request(preset, json!({})));
    }
}
