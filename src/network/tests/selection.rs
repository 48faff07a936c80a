use serde_json::{Value, json};

use super::entity;
use crate::ErrorCode;
use crate::harness::assert_says;
use crate::json::merged;
use crate::network::{ServiceMetadata, best_endpoint, require_best_endpoint};

fn of_service(text: &str, more: Value) -> Value {
    let service = json!({
        "clusterId": "c1", "clusterName": "main", "name": "db", "namespace": "app",
        "isInternal": true, "selector": { "app": "db" }, "targetPort": 5432,
    });
    entity(text, json!({ "metadata": { "k8s.service": merged(service, more) } }))
}

fn on_network(text: &str, identity: &str) -> Value {
    entity(text, json!({ "network": { "$meta": { "type": "network.v1", "identity": identity } } }))
}

fn best(endpoints: &[Value], cluster: Option<&Value>) -> Option<usize> {
    best_endpoint(&Vec::from_iter(endpoints), cluster).unwrap()
}

/// From the worst choice to the best, for a client in `c1` whose nodes are on `lan`.
fn ranked() -> [Value; 4] {
    let [private, global] = ["10.0.0.1:80", "203.0.113.1:80"].map(|text| entity(text, json!({})));
    [private, global, on_network("10.0.0.2:80", "lan"), of_service("10.96.0.1:80", json!({}))]
}

#[test]
fn inside_the_cluster_beats_a_shared_network_which_beats_a_global_address() {
    let cluster = json!({ "id": "c1", "endpoints": [on_network("10.0.0.9", "lan")] });
    for last in 0..4 {
        assert_eq!(best(&ranked()[..=last], Some(&cluster)), Some(last));
    }
}

#[test]
fn a_client_elsewhere_gets_the_global_address() {
    let elsewhere = json!({
        "id": "c2",
        "endpoints": [on_network("10.0.0.9", "wan")],
        "apiEndpoints": [on_network("10.0.0.9:1", "lan")],
    });
    assert_eq!([best(&ranked(), Some(&elsewhere)), best(&ranked(), None)], [Some(1); 2]);
}

#[test]
fn an_external_endpoint_of_the_own_cluster_is_not_preferred() {
    let endpoints =
        [entity("db:80", json!({})), of_service("10.0.0.1:30080", json!({ "isInternal": false }))];
    assert_eq!(best(&endpoints, Some(&json!({ "id": "c1" }))), Some(0));
}

#[test]
fn an_endpoint_is_from_a_cluster_only_with_a_port_and_all_of_its_service() {
    let is_from_c1 = |text, more| ServiceMetadata::in_cluster(&of_service(text, more), "c1").is_some();
    assert!(is_from_c1("db:80", json!({ "isInternal": false, "targetPort": "sql", "future": 1 })));
    assert!(!is_from_c1("db", json!({})));
    for change in [json!({ "clusterId": "c2" }), json!({ "selector": null }), json!({ "targetPort": true })] {
        assert!(!is_from_c1("db:80", change.clone()), "{change}");
    }
}

#[test]
fn an_empty_list_has_no_best_and_the_refusal_names_the_cluster() {
    assert_eq!(best(&[], None), None);
    let error = require_best_endpoint(&[], Some(&json!({ "id": "c1", "name": "main" }))).unwrap_err();
    assert_eq!(error.code(), ErrorCode::NoEndpoint);
    assert_says(error, r#"the cluster "main" (id "c1")"#);
}

#[test]
fn an_internal_endpoint_of_a_service_without_a_selector_is_not_preferred() {
    let endpoints = [entity("db:80", json!({})), of_service("10.96.0.1:80", json!({ "selector": null }))];
    assert_eq!(best(&endpoints, Some(&json!({ "id": "c1" }))), Some(0));
}
