use serde_json::{Value, json};

use crate::ErrorCode;
use crate::entity::{EntityRef, resource_entity};
use crate::harness::{answer, assert_says, refusal};
use crate::json::{merged, to_value};

fn object(kind: &str, more: Value) -> Value {
    let cluster = json!({ "id": "c1", "name": "main", "kubeconfig": "hunter2" });
    let metadata = json!({ "name": "web", "namespace": "app", "uid": "u1" });
    merged(json!({ "kind": kind, "cluster": cluster, "metadata": metadata }), more)
}

#[test]
fn an_entity_has_the_whole_metadata_and_no_data_status_or_kubeconfig() {
    let more = json!({ "metadata": { "generation": 2 }, "data": { "a": "b" }, "spec": {}, "status": {} });
    assert_eq!(
        answer(resource_entity, object("ConfigMap", more)),
        json!({
            "$meta": { "type": "k8s.config-map.v1", "identity": "u1", "title": "web" },
            "clusterId": "c1",
            "clusterName": "main",
            "apiVersion": "v1",
            "kind": "ConfigMap",
            "isNamespaced": true,
            "metadata": { "name": "web", "namespace": "app", "uid": "u1", "generation": 2 },
        })
    );
}

#[test]
fn a_secret_loses_the_annotation_in_which_kubectl_copies_its_data() {
    let annotations = json!({ "kubectl.kubernetes.io/last-applied-configuration": "hunter2", "team": "a" });
    let of =
        |kind| answer(resource_entity, object(kind, json!({ "metadata": { "annotations": annotations } })));
    assert_eq!(of("Secret")["metadata"]["annotations"], json!({ "team": "a" }));
    assert_eq!(of("Service")["metadata"]["annotations"], annotations);
}

#[test]
fn an_entity_needs_a_name_a_uid_and_unless_cluster_wide_a_namespace() {
    let without = |kind, key: &str| object(kind, json!({ "metadata": { key: null } }));
    for key in ["name", "uid", "namespace"] {
        assert_says(refusal(resource_entity, without("Secret", key)), &format!("metadata.{key}: "));
    }
    assert_eq!(answer(resource_entity, without("Namespace", "namespace"))["isNamespaced"], false);
}

#[test]
fn containers_get_the_empty_ports_that_the_server_omits_and_init_containers_do_not() {
    let pod = json!({ "containers": [{ "name": "a" }], "initContainers": [{ "name": "b" }] });
    let entity =
        answer(resource_entity, object("Deployment", json!({ "spec": { "template": { "spec": pod } } })));
    assert_eq!(
        entity["spec"]["template"]["spec"],
        json!({ "containers": [{ "name": "a", "ports": [] }], "initContainers": [{ "name": "b" }] })
    );
}

#[test]
fn the_spec_of_a_cron_job_is_that_of_its_job() {
    let job = json!({ "backoffLimit": 1, "template": { "spec": { "containers": [] } } });
    let spec = json!({ "schedule": "@daily", "jobTemplate": { "spec": job } });
    assert_eq!(answer(resource_entity, object("CronJob", json!({ "spec": spec })))["spec"], job);
}

#[test]
fn an_entity_leads_back_to_its_object() {
    let entity = answer(resource_entity, object("Service", json!({})));
    assert_eq!(
        to_value(EntityRef::read(&entity).unwrap()),
        json!({ "clusterId": "c1", "clusterName": "main", "name": "web", "namespace": "app" })
    );
}

#[test]
fn an_older_entity_has_its_kind_in_its_type() {
    assert_eq!(EntityRef::type_of(&json!({ "type": "cron-job" })), Some(("batch/v1", "CronJob")));
    let newer = json!({ "apiVersion": "v1", "kind": "Secret", "type": "job" });
    assert_eq!(EntityRef::type_of(&newer), Some(("v1", "Secret")));
    assert_eq!(EntityRef::type_of(&json!({ "type": "ipv4" })), None);
}

#[test]
fn an_entity_of_another_cluster_is_refused_with_both_ids() {
    let entity = answer(resource_entity, object("Service", json!({})));
    assert!(EntityRef::check_cluster(&entity, "c1").is_ok());
    let error = EntityRef::check_cluster(&entity, "c2").unwrap_err();
    assert_eq!(error.code(), ErrorCode::ClusterMismatch);
    assert_says(error, r#"the Service "web" is in the cluster "c1", but the cluster given is "c2""#);
}
