use serde_json::{Value, json};

use super::*;
use crate::harness::{answer, assert_says, column, refusal};
use crate::json::merged;

fn manifest(kind: &str, more: Value) -> Value {
    merged(json!({ "kind": kind, "metadata": { "name": "db", "namespace": "app" } }), more)
}

fn admitted(kind: &str, more: Value) -> Value {
    answer(admit, json!({ "manifest": manifest(kind, more) }))
}

fn service(kind: &str) -> Value {
    manifest("Service", json!({ "spec": { "type": kind, "ports": [{ "port": 80 }] } }))
}

#[test]
fn a_uid_is_the_same_on_every_run_and_differs_for_each_object() {
    let uid = |kind, more| admitted(kind, more)["metadata"]["uid"].take();
    assert_eq!(uid("Secret", json!({})), uid("Secret", json!({ "data": {} })));
    assert_ne!(uid("Secret", json!({})), uid("ConfigMap", json!({})));
    assert_ne!(uid("Secret", json!({})), uid("Secret", json!({ "metadata": { "namespace": "other" } })));
}

#[test]
fn a_service_gets_what_its_type_has_on_a_real_server() {
    let filled = |kind| {
        let service = answer(admit, json!({ "manifest": service(kind) }));
        assert_eq!(service["spec"]["ports"][0]["targetPort"], 80);
        ["/spec/clusterIPs", "/spec/ports/0/nodePort", "/status/loadBalancer/ingress"]
            .map(|it| service.pointer(it).is_some())
    };
    assert_eq!(filled("ExternalName"), [false, false, false]);
    assert_eq!(filled("ClusterIP"), [true, false, false]);
    assert_eq!(filled("NodePort"), [true, true, false]);
    assert_eq!(filled("LoadBalancer"), [true, true, true]);
}

#[test]
fn a_cluster_ip_or_a_node_port_that_is_taken_is_not_given_again() {
    let allocated = |taken: &[Value]| {
        let spec = answer(admit, json!({ "manifest": service("NodePort"), "taken": taken }))["spec"].take();
        [spec["clusterIP"].clone(), spec["ports"][0]["nodePort"].clone()]
    };
    let first = allocated(&[]);
    assert_eq!(allocated(&[]), first);
    assert!(allocated(&first).iter().all(|it| !first.contains(it)));
    let taken = Vec::from_iter(30000..=32767);
    assert_says(
        refusal(admit, json!({ "manifest": service("NodePort"), "taken": taken })),
        "no cluster IP or node port is free",
    );
}

#[test]
fn string_data_is_folded_into_the_data_of_a_secret() {
    let secret =
        admitted("Secret", json!({ "data": { "a": "b2xk", "b": "b2xk" }, "stringData": { "a": "new" } }));
    assert_eq!((&secret["data"], secret.get("stringData")), (&json!({ "a": "bmV3", "b": "b2xk" }), None));
    let token = admitted("Secret", json!({ "type": "kubernetes.io/service-account-token" }));
    assert!(token["data"]["token"].is_string());
}

#[test]
fn a_patch_merges_containers_by_name_and_replaces_other_lists() {
    let pod = |containers| json!({ "spec": { "containers": containers } });
    let stored = admitted("Pod", pod(json!([{ "name": "main", "image": "1", "args": ["a"] }])));
    let patch = manifest("Pod", pod(json!([{ "name": "side" }, { "name": "main", "args": ["b"] }])));
    assert_eq!(
        answer(admit, json!({ "stored": stored, "manifest": patch }))["spec"]["containers"],
        json!([{ "name": "main", "image": "1", "args": ["b"] }, { "name": "side" }])
    );
}

#[test]
fn controllers_make_the_claims_of_a_stateful_set_and_the_secret_of_a_certificate() {
    let made = |kind, spec| answer(controlled_by, manifest(kind, json!({ "spec": spec })));
    let templates = json!([{ "metadata": { "name": "data" }, "spec": { "storageClassName": "fast" } }]);
    let claims = made("StatefulSet", json!({ "replicas": 2, "volumeClaimTemplates": templates }));
    assert_eq!(column(&claims, "/metadata/name"), json!(["data-db-0", "data-db-1"]));
    assert_eq!(claims[1]["spec"], templates[0]["spec"]);
    let secrets = made("Certificate", json!({ "secretName": "tls" }));
    assert_eq!(column(&secrets, "/metadata"), json!([{ "name": "tls", "namespace": "app" }]));
    assert_eq!(json!([made("Certificate", json!({})), made("Deployment", json!({}))]), json!([[], []]));
}

#[test]
fn yaml_has_a_document_for_each_manifest_and_quotes_what_kubectl_would_mistake() {
    assert_eq!(to_yaml(&[json!({ "a": "no" }), json!({ "b": [] })]).unwrap(), "a: \"no\"\n---\nb: []\n");
    let tricky =
        json!({ "all": ["y", "off", "0o14", "010", "1e3", "0x1F", "1_000", "~", "", "a: b", "two\nlines"] });
    assert_eq!(crate::yaml::read(&to_yaml(std::slice::from_ref(&tricky)).unwrap()).unwrap(), tricky);
}
