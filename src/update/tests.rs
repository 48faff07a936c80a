use serde_json::json;

use super::*;
use crate::ErrorCode;
use crate::harness::{answer, assert_says, refusal};

fn warnings(kind: &str, spec: Value, live: Value, more: Value) -> Value {
    let request = json!({ "kind": kind, "spec": spec, "live": { "spec": live }, "sources": [] });
    answer(workload_update, crate::json::merged(request, more))["warnings"].take()
}

fn selecting(app: &str) -> Value {
    json!({ "selector": { "matchLabels": { "app": app } } })
}

#[test]
fn a_new_workload_is_sent_as_it_was_asked_for() {
    let spec = json!({ "template": { "spec": { "containers": [] } }, "replicas": 1 });
    assert_eq!(
        answer(workload_update, json!({ "kind": "Deployment", "spec": spec, "sources": [] })),
        json!({ "spec": spec, "replacedWith": [], "isAdopted": false, "warnings": [] })
    );
}

#[test]
fn a_new_workload_follows_its_present_name_whatever_its_aliases() {
    let request = json!({ "kind": "Job", "name": "new", "formerNames": ["old"] });
    assert_eq!(answer(|it| Ok(first_name(it)), request)["name"], "new");
}

#[test]
fn a_warning_names_the_field_and_what_the_update_will_delete() {
    let warnings = warnings("Deployment", selecting("new"), selecting("old"), json!({}));
    assert_says(&warnings[0], "selector has changed");
    assert_says(&warnings[0], "deletes the Deployment with its pods");
}

#[test]
fn nothing_is_replaced_by_a_patch_or_an_ignored_field() {
    for more in
        [json!({ "patch": true }), json!({ "ignoreChanges": ["spec"] }), json!({ "ignoreChanges": ["*"] })]
    {
        assert_eq!(warnings("Deployment", selecting("new"), selecting("old"), more), json!([]));
    }
    let unrelated = json!({ "ignoreChanges": ["spec.replicas"] });
    assert_ne!(warnings("Deployment", selecting("new"), selecting("old"), unrelated), json!([]));
}

#[test]
fn a_field_that_falls_back_to_its_default_has_changed() {
    let warnings =
        warnings("StatefulSet", json!({}), json!({ "podManagementPolicy": "Parallel" }), json!({}));
    assert_says(&warnings[0], "podManagementPolicy has changed");
}

#[test]
fn the_pods_of_a_cron_job_roll_whatever_the_order_of_their_sources() {
    let from = json!([{ "secretRef": { "name": "db" } }, { "configMapRef": { "name": "db" } }]);
    let template = json!({ "spec": { "containers": [{ "name": "a", "envFrom": from }] } });
    let annotation = |sources: [(&str, &str); 2]| {
        let sources = sources.map(|(kind, uid)| json!({ "kind": kind, "name": "db", "uid": uid }));
        let spec = json!({ "jobTemplate": { "spec": { "template": template } } });
        let update = answer(workload_update, json!({ "kind": "CronJob", "spec": spec, "sources": sources }));
        update["spec"]["jobTemplate"]["spec"]["template"]["metadata"]["annotations"]["highstate.io/sources"]
            .clone()
    };
    let first = annotation([("Secret", "1"), ("ConfigMap", "2")]);
    assert_eq!(first, annotation([("ConfigMap", "2"), ("Secret", "1")]));
    assert_ne!(first, annotation([("Secret", "3"), ("ConfigMap", "2")]));
}

#[test]
fn a_job_is_replaced_with_its_pull_secret_and_not_with_a_namesake_of_another_kind() {
    let spec = json!({ "template": { "spec": { "imagePullSecrets": [{ "name": "pull" }] } } });
    let sources = json!([{ "kind": "ConfigMap", "name": "pull" }, { "kind": "Secret", "name": "pull" }]);
    let update = answer(workload_update, json!({ "kind": "Job", "spec": spec, "sources": sources }));
    assert_eq!((&update["replacedWith"], &update["spec"]), (&json!([1]), &spec));
}

#[test]
fn a_refused_change_names_the_cluster_and_the_way_out() {
    let change = json!({
        "name": "main", "before": { "address": "a" }, "now": { "address": "b" }, "isReachable": true,
    });
    let error = refusal(check_cluster_change, change);
    assert_eq!(error.code(), ErrorCode::ClusterMismatch);
    assert_says(&error, r#"Cluster "main": it has a new URL"#);
    assert_says(&error, r#"metadata["k8s.uid"]"#);
}

#[test]
fn a_workload_that_does_not_exist_yet_is_not_replaced() {
    assert_eq!(warnings("Deployment", selecting("new"), json!({}), json!({ "live": null })), json!([]));
}

#[test]
fn a_known_source_gives_a_known_annotation_and_an_unread_one_takes_it_away() {
    let update = |read: &str| {
        let pod = json!({ "volumes": [{ "secret": { "secretName": read } }] });
        let live = json!({ "metadata": { "annotations": { "highstate.io/sources": "old" } } });
        let request = json!({
            "kind": "Deployment",
            "spec": { "template": { "spec": pod } },
            "live": { "spec": { "template": live } },
            "sources": [{ "kind": "Secret", "name": "db", "uid": "1" }],
        });
        answer(workload_update, request)
    };
    assert_ne!(update("db")["spec"]["template"]["metadata"], Value::Null);
    assert_eq!(update("other")["spec"]["template"]["metadata"], Value::Null);
}

#[test]
fn an_object_keeps_its_marks_after_the_alias_is_gone() {
    let kept = |former: &[&str], renamed: Value| {
        let request = json!({ "name": "new", "formerNames": former, "stack": "a/b", "renamed": renamed });
        answer(kept_name, request)
    };
    let marks = kept(&["old"], json!([]))["marks"].take();
    let later = kept(&[], json!([crate::json::merged(json!({ "name": "old" }), marks.clone())]));
    assert_eq!((&later["name"], &later["marks"]), (&json!("old"), &marks));
}

#[test]
fn ignoring_a_part_of_a_field_leaves_the_warning_for_the_rest() {
    let job = |label, image| {
        let template = json!({ "metadata": { "labels": { "a.b": label } }, "spec": { "containers": [{ "image": image }] } });
        json!({ "template": template })
    };
    let warns = |spec: Value, ignored: &str| {
        let live = json!({ "spec": job("one", "app:1") });
        let request =
            json!({ "kind": "Job", "spec": spec, "live": live, "sources": [], "ignoreChanges": [ignored] });
        answer(workload_update, request)["warnings"] != json!([])
    };
    for labels in ["spec.template.metadata", r#"spec.template.metadata.labels["a.b"]"#] {
        assert!(!warns(job("two", "app:1"), labels));
        assert!(warns(job("two", "app:2"), labels));
    }
    for image in ["spec.template.spec.containers[0].image", "spec.template.spec.containers[*].image"] {
        assert!(!warns(job("one", "app:2"), image));
        assert!(warns(job("two", "app:2"), image));
    }
}

#[test]
fn a_mounted_source_is_left_to_the_dependency_hash() {
    let spec = json!({ "template": { "spec": { "volumes": [{ "secret": { "secretName": "tls" } }] } } });
    let tls = json!({ "kind": "Secret", "name": "tls" });
    let request =
        |mounted| json!({ "kind": "Deployment", "spec": spec, "sources": [tls], "mounted": mounted });
    assert_eq!(answer(workload_update, request(json!([tls])))["spec"], spec);
    let raw = answer(workload_update, request(json!([{ "kind": "ConfigMap", "name": "tls" }])));
    assert_eq!(
        raw["spec"]["template"]["metadata"]["annotations"]["highstate.io/sources"],
        crate::json::UNKNOWN
    );
}

#[test]
fn a_field_that_is_dropped_from_a_job_is_a_change_and_a_default_is_none() {
    let job = |container| json!({ "template": { "spec": { "containers": [container] } } });
    let ports = json!([{ "containerPort": 80 }]);
    let owned =
        json!({ ".": {}, "f:args": {}, "f:ports": { r#"k:{"containerPort":80,"protocol":"TCP"}"#: {} } });
    let fields = json!({ "f:spec": { "f:template": { "f:spec": { "f:containers": { r#"k:{"name":"a"}"#: owned } } } } });
    let live = json!({
        "metadata": { "managedFields": [{ "manager": "pulumi-kubernetes-1", "operation": "Apply", "fieldsV1": fields }] },
        "spec": job(json!({ "name": "a", "args": ["--dry-run"], "ports": ports, "imagePullPolicy": "Always" })),
    });
    let warns = |container, is_transformed| {
        let request = json!({ "kind": "Job", "spec": job(container), "live": live, "sources": [], "isTransformed": is_transformed });
        answer(workload_update, request)["warnings"] != json!([])
    };
    assert!(!warns(json!({ "name": "a", "args": ["--dry-run"], "ports": ports }), false));
    assert!(warns(json!({ "name": "a", "ports": ports }), false));
    assert!(!warns(json!({ "name": "a", "ports": ports }), true));
}

#[test]
fn an_annotation_that_a_tool_copies_the_object_into_is_told_from_others() {
    let holds = |key: &str, value: &str| super::may_copy_object(&[(key.into(), value.into())].into());
    assert!(holds("kapp.k14s.io/original", "{}") && holds("objectset.rio.cattle.io/applied", "H4sI"));
    assert!(holds("example.com/backup", r#"{"stringData":{"a":"b"}}"#));
    assert!(!holds("example.com/spec", "data") && !holds("example.com/ports", r#"{"http":80}"#));
}
