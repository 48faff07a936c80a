use serde_json::{Value, json};

use crate::harness::answer;
use crate::helm::{main_service_metadata, main_service_spec};
use crate::json::merged;

fn rendered() -> Value {
    json!({
        "type": "LoadBalancer", "externalIPs": ["203.0.113.5"], "externalTrafficPolicy": "Local",
        "ports": [{ "port": 80, "nodePort": 30080 }], "future": 1,
    })
}

fn spec(service: Value) -> Value {
    let cluster = json!({ "externalIps": [{ "value": "198.51.100.10" }] });
    answer(main_service_spec, json!({ "rendered": rendered(), "service": service, "cluster": cluster }))
}

#[test]
fn only_labels_and_annotations_are_laid_over_the_metadata() {
    let request = json!({
        "rendered": { "name": "demo", "labels": { "a": "1", "b": "1" } },
        "metadata": { "name": "other", "labels": { "b": "2" } },
    });
    assert_eq!(
        answer(main_service_metadata, request),
        json!({ "name": "demo", "labels": { "a": "1", "b": "2" }, "annotations": {} })
    );
}

#[test]
fn a_service_stays_exposed_as_its_chart_wrote_it_unless_the_arguments_say() {
    assert_eq!(spec(json!({})), rendered());
    let given = json!({ "externalIPs": ["203.0.113.6"], "ports": [{ "port": 81 }] });
    let cleared = merged(rendered(), json!({ "externalIPs": null, "ports": null }));
    assert_eq!(spec(given.clone()), merged(cleared, given));
}

#[test]
fn a_given_exposure_replaces_both_the_type_and_the_addresses() {
    let exposure = |service: Value| ["type", "externalIPs"].map(|key| spec(service.clone())[key].take());
    assert_eq!(exposure(json!({ "type": "NodePort" })), [json!("NodePort"), Value::Null]);
    assert_eq!(exposure(json!({ "external": true })), [json!("NodePort"), json!(["198.51.100.10"])]);
}

#[test]
fn a_service_that_is_no_longer_exposed_loses_what_only_an_exposed_one_may_have() {
    assert_eq!(
        spec(json!({ "external": false })),
        json!({ "type": "ClusterIP", "ports": [{ "port": 80 }], "future": 1 })
    );
}
