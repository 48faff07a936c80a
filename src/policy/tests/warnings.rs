//! Policies that stacks hold already, and that allow more or less than they seem to.

use serde_json::{Value, json};

use super::request;
use crate::harness::{answer, assert_says};
use crate::json::{from_value, items};
use crate::policy::{policy_spec, port_name_warnings};

#[track_caller]
fn assert_warns(args: Value, more: Value, expected: Option<&str>) {
    let warnings = answer(policy_spec, request(args, more))["warnings"].take();
    assert_eq!(items(&warnings).len(), usize::from(expected.is_some()), "{warnings}");
    if let Some(part) = expected {
        assert_says(&warnings[0], part);
    }
}

#[test]
fn a_rule_that_is_wider_than_it_looks_draws_a_warning() {
    for (rule, expected) in [
        (json!({ "toCidr": "10.0.0.5/24" }), Some("host bits")),
        (json!({ "toCidrs": ["10.0.0.0/24", "10.0.0.5"] }), None),
        (json!({ "toAll": true, "toPorts": [] }), Some("toPorts holds nothing")),
        (json!({ "toAll": true, "toPort": null }), Some("toPort holds nothing")),
        (json!({ "toAll": true, "toPort": 80, "toPorts": [] }), None),
        (json!({ "toEndpoint": "10.0.0.5:80", "toPorts": [] }), None),
        (json!({ "toEndpoint": "10.0.0.5:80", "toPort": 443 }), Some("its own port")),
        (json!({ "toEndpoint": "10.0.0.5:80", "toPort": { "range": [1, 100] } }), None),
    ] {
        assert_warns(json!({ "egressRule": rule }), json!({}), expected);
    }
    assert_warns(json!({ "ingressRule": { "fromEndpoint": "10.0.0.5:80" } }), json!({}), Some("every port"));
    assert_warns(json!({ "ingressRule": { "fromEndpoint": "10.0.0.5:80", "toPort": 80 } }), json!({}), None);
}

#[test]
fn a_host_name_that_opens_every_port_draws_a_warning_unless_that_was_chosen() {
    let on_443 = json!({ "egressRule": { "toFqdn": "example.com", "toPort": 443 } });
    assert_warns(on_443.clone(), json!({}), Some("narrowFqdnFallback"));
    for more in [json!({ "hardening": true }), json!({ "hardening": false }), json!({ "backend": "cilium" })]
    {
        assert_warns(on_443.clone(), more, None);
    }
    assert_warns(
        json!({ "egressRule": { "toFqdn": "example.com" } }),
        json!({ "hardening": true }),
        Some("or a port"),
    );
}

#[test]
fn an_api_server_on_loopback_draws_a_warning_where_its_address_is_needed() {
    let cluster = json!({ "apiEndpoints": ["127.0.0.1:6443"] });
    let args = json!({ "allowKubeApiServer": true });
    assert_warns(args.clone(), json!({ "cluster": cluster }), Some("fallbackKubeApiAccess"));
    assert_warns(args, json!({ "cluster": cluster, "backend": "cilium" }), None);
}

#[test]
fn a_label_that_cilium_ignores_draws_a_warning_and_stays() {
    let labels = json!({ "app.kubernetes.io/name": "db", "statefulset.kubernetes.io/pod-name": "db-0" });
    let service = json!({ "$ref": "Service", "name": "db", "namespace": "a", "selector": labels });
    let excluding = json!({ "matchExpressions": [{ "key": "statefulset.kubernetes.io/pod-name", "operator": "DoesNotExist" }] });
    for args in [
        json!({ "selector": labels, "isolateIngress": true }),
        json!({ "egressRule": { "toService": service } }),
        json!({ "ingressRule": { "fromSelector": excluding } }),
    ] {
        let cilium = json!({ "backend": "cilium" });
        assert_says(super::spec(args.clone(), cilium.clone()), "pod-name");
        assert_warns(args.clone(), cilium, Some("pod-name"));
        assert_warns(args, json!({}), None);
    }
}

#[test]
fn under_cilium_a_workload_is_selected_by_the_labels_that_it_keeps() {
    let labels = json!({ "matchLabels": { "app": "db", "kubernetes.io/cluster-service": "true" } });
    let db = json!({ "$ref": "Deployment", "name": "db", "namespace": "a", "clusterId": "c1", "podSelector": labels });
    let args = json!({ "selector": db, "egressRule": { "toWorkload": db } });
    let cilium = json!({ "backend": "cilium" });
    assert!(!super::spec(args.clone(), cilium.clone()).to_string().contains("cluster-service"));
    assert_eq!(super::spec(args.clone(), json!({}))["podSelector"], labels);
    assert_warns(args, cilium, Some("by their other labels"));
}

#[test]
fn a_port_name_must_be_declared_with_its_protocol() {
    let pod =
        json!({ "containers": [{ "ports": [{ "name": "http" }, { "name": "dns", "protocol": "UDP" }] }] });
    let args = json!({ "ingressRule": { "toPorts": ["http", "htpp", "dns", "dns/UDP", 80] } });
    for backend in ["native", "cilium"] {
        let spec = super::spec(args.clone(), json!({ "backend": backend }));
        let warnings = port_name_warnings(from_value(json!({ "spec": spec, "pod": pod })).unwrap());
        assert_eq!(warnings.len(), 2);
        assert_says(&warnings[0], "\"htpp\"");
        assert_says(&warnings[1], "TCP port named \"dns\"");
    }
}
