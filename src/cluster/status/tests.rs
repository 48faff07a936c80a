use serde_json::{Value, json};

use super::report::{Entry, Report};
use super::rules::{Kind, Verdict};
use super::watched::{Subject, Watched};
use crate::harness::{assert_says, column};
use crate::json::{merged, to_value};
use crate::{ErrorCode, Result};

/// Each is written `type status reason`.
fn conditions(all: &[&str]) -> Value {
    let condition = |text: &&str| {
        let words = Vec::from_iter(text.split(' '));
        json!({
            "type": words[0],
            "status": words[1],
            "reason": words.get(2),
            "message": format!("of {}", words[0]),
        })
    };
    json!({ "status": { "conditions": Vec::from_iter(all.iter().map(condition)) } })
}

#[track_caller]
fn assert_judged(kind: Kind, body: Value, status: &str, message: Option<&str>) {
    let verdict = to_value(kind.judge(&body, None));
    assert_eq!((verdict["status"].as_str(), verdict["message"].as_str()), (Some(status), message));
}

fn entry(kind: Kind, namespace: &str, name: &str, body: Option<Value>) -> Entry {
    let verdict = body.map_or(Verdict::NOT_FOUND, |body| kind.judge(&body, Some(2)));
    Entry { subject: Subject { kind, namespace: namespace.into(), name: name.into() }, verdict }
}

fn claim(phase: Option<&str>) -> Entry {
    entry(Kind::PersistentVolumeClaim, "a", "data", phase.map(|it| json!({ "status": { "phase": it } })))
}

fn object(api_version: &str, kind: &str, namespace: &str, name: &str) -> Value {
    json!({ "apiVersion": api_version, "kind": kind, "metadata": { "namespace": namespace, "name": name } })
}

fn watched(entities: &[Value]) -> Result<Watched> {
    Watched::read(entities, Some("c1"))
}

#[test]
fn a_deployment_progresses_until_its_new_replica_set_is_available() {
    let judged =
        |all, status, message| assert_judged(Kind::Deployment, conditions(all), status, Some(message));
    judged(&["Progressing True ReplicaSetUpdated", "Available True"], "progressing", "of Progressing");
    judged(&["Progressing True NewReplicaSetAvailable", "Available True"], "ok", "of Available");
    judged(&["Progressing False", "Available False"], "error", "of Available");
    assert_judged(Kind::Deployment, json!({ "status": {} }), "error", Some("no status"));
}

#[test]
fn a_stateful_set_is_well_when_it_has_replicas_and_all_are_ready() {
    let judged = |counts, status, message| {
        assert_judged(Kind::StatefulSet, json!({ "status": counts }), status, Some(message))
    };
    judged(json!({ "replicas": 2, "readyReplicas": 2 }), "ok", "2/2 replicas ready");
    judged(json!({ "replicas": 2 }), "progressing", "0/2 replicas ready");
    judged(json!({ "replicas": 0 }), "error", "not ready");
    judged(Value::Null, "error", "no status");
}

#[test]
fn only_a_load_balancer_makes_a_service_wait() {
    let balancer = json!({ "spec": { "type": "LoadBalancer" } });
    let served = json!({ "status": { "loadBalancer": { "ingress": [{ "ip": "192.0.2.1" }] } } });
    assert_judged(Kind::Service, balancer.clone(), "progressing", Some("waiting for a load balancer"));
    assert_judged(Kind::Service, merged(balancer, served), "ok", None);
    assert_judged(Kind::Service, json!({ "spec": {} }), "ok", None);
    assert_judged(Kind::Service, json!({}), "error", None);
}

#[test]
fn a_claim_goes_by_its_phase() {
    for (phase, status) in [("Bound", "ok"), ("Pending", "progressing"), ("Lost", "error")] {
        assert_judged(
            Kind::PersistentVolumeClaim,
            json!({ "status": { "phase": phase } }),
            status,
            Some(phase),
        );
    }
}

#[test]
fn a_gateway_is_well_once_it_is_both_accepted_and_programmed() {
    assert_judged(Kind::Gateway, conditions(&["Accepted True", "Programmed True"]), "ok", None);
    assert_judged(Kind::Gateway, conditions(&["Accepted True", "Programmed False"]), "progressing", None);
    assert_judged(Kind::Gateway, conditions(&["Accepted False"]), "error", Some("of Accepted"));
    assert_judged(Kind::Gateway, json!({}), "error", Some("no status"));
}

#[test]
fn a_certificate_goes_by_its_ready_condition() {
    assert_judged(Kind::Certificate, conditions(&["Ready True"]), "ok", None);
    assert_judged(Kind::Certificate, conditions(&["Ready False"]), "error", Some("of Ready"));
    assert_judged(Kind::Certificate, json!({ "status": { "conditions": null } }), "progressing", None);
}

fn rolling_set(strategy: Value) -> Value {
    let status = json!({ "replicas": 3, "readyReplicas": 3, "currentRevision": "a", "updateRevision": "b" });
    json!({ "spec": { "updateStrategy": strategy }, "status": status })
}

#[test]
fn old_pods_that_still_serve_are_healthy_and_not_ready() {
    let unseen = merged(conditions(&["Available True"]), json!({ "status": { "observedGeneration": 1 } }));
    for (kind, body, reason) in [
        (Kind::Deployment, unseen, "its controller has not seen the latest spec"),
        (Kind::Deployment, conditions(&["Progressing False", "Available True"]), "its rollout has failed"),
        (Kind::StatefulSet, rolling_set(json!({})), "its rollout has not finished"),
    ] {
        let report = Report::new(vec![entry(kind, "app", "web", Some(body)), claim(Some("Bound"))]);
        assert_eq!((to_value(&report)["value"].as_str(), report.is_ready()), (Some("healthy"), false));
        assert_eq!(report.unready(), format!("{} \"web\" in app: {reason}", kind.in_words()));
    }
}

#[test]
fn a_stateful_set_that_is_not_meant_to_roll_whole_is_ready_with_two_revisions() {
    for strategy in [json!({ "type": "OnDelete" }), json!({ "rollingUpdate": { "partition": 1 } })] {
        assert!(
            Report::new(vec![entry(Kind::StatefulSet, "app", "db", Some(rolling_set(strategy)))]).is_ready()
        );
    }
}

/// Why a workload that asks for three replicas is outdated, when so many exist, are updated, and are up.
fn outdated(kind: Kind, strategy: Value, [all, updated, up]: [i64; 3]) -> Option<&'static str> {
    let status =
        json!({ "replicas": all, "updatedReplicas": updated, "readyReplicas": up, "availableReplicas": up });
    let body = json!({ "spec": { "replicas": 3, "updateStrategy": strategy }, "status": status });
    kind.judge(&merged(conditions(&["Available True"]), body), None).outdated
}

#[test]
fn a_workload_that_is_well_is_outdated_until_it_has_the_replicas_that_it_asks_for() {
    let scaling = Some("it does not have the replicas that it asks for");
    for kind in [Kind::Deployment, Kind::StatefulSet] {
        assert_eq!(outdated(kind, Value::Null, [2, 2, 2]), scaling);
        assert_eq!(outdated(kind, Value::Null, [4, 4, 4]), scaling);
        assert_eq!(outdated(kind, Value::Null, [3, 0, 3]), Some("its rollout has not finished"));
        assert_eq!(outdated(kind, Value::Null, [3, 3, 3]), None);
    }
    assert_eq!(outdated(Kind::Deployment, Value::Null, [3, 3, 2]), scaling);
    // It is progressing, and its own message says more.
    assert_eq!(outdated(Kind::StatefulSet, Value::Null, [3, 3, 2]), None);
}

#[test]
fn a_stateful_set_need_not_update_the_pods_that_its_strategy_holds_back() {
    let partition = json!({ "rollingUpdate": { "partition": 1 } });
    assert_eq!(
        outdated(Kind::StatefulSet, partition.clone(), [3, 1, 3]),
        Some("its rollout has not finished")
    );
    assert_eq!(outdated(Kind::StatefulSet, partition, [3, 2, 3]), None);
    assert_eq!(outdated(Kind::StatefulSet, json!({ "type": "OnDelete" }), [3, 0, 3]), None);
}

#[test]
fn the_overall_value_is_the_worst_in_whatever_order() {
    let overall = |phases: [Option<&str>; 2]| to_value(Report::new(phases.map(claim).into()))["value"].take();
    for (better, worse, value) in [
        (Some("Bound"), Some("Bound"), "healthy"),
        (Some("Bound"), Some("Pending"), "progressing"),
        (Some("Pending"), None, "down"),
        (None, Some("Lost"), "error"),
    ] {
        assert_eq!([[better, worse], [worse, better]].map(overall), [value; 2]);
    }
}

#[test]
fn the_text_has_a_heading_for_each_of_several_namespaces_and_ends_at_column_80() {
    let report = Report::new(vec![claim(None), entry(Kind::Service, "b", "z", Some(json!({ "spec": {} })))]);
    let expected = format!(
        "\x1b[1mnamespace \"a\"\x1b[0m\n{:71}\x1b[31mnot-found\x1b[0m\n\n\
         \x1b[1mnamespace \"b\"\x1b[0m\n{:78}\x1b[32mok\x1b[0m",
        r#"persistent volume claim "data""#, r#"service "z""#,
    );
    assert_eq!(to_value(report)["message"], expected);
}

#[test]
fn a_long_message_keeps_a_gap_and_cannot_steer_the_terminal() {
    let long = "x".repeat(80);
    let report = Report::new(vec![claim(Some(&format!("\x1b[2J\n{long}")))]);
    assert_eq!(
        to_value(report)["message"],
        format!("persistent volume claim \"data\"   \x1b[31m [2J {long}\x1b[0m")
    );
}

#[test]
fn objects_are_in_order_of_namespace_then_kind_then_listing_and_other_kinds_are_left_out() {
    let service = |namespace, name| object("v1", "Service", namespace, name);
    let (deployment, map) =
        (object("apps/v1", "Deployment", "a", "1"), object("v1", "ConfigMap", "a", "none"));
    let watched = watched(&[
        service("b", "4"),
        service("a", "3"),
        service("a", "2"),
        map,
        deployment,
        service("a", "3"),
    ])
    .unwrap();
    assert_eq!(column(&to_value(&watched.subjects), "/name"), json!(["1", "3", "2", "4"]));
    assert!(watched.refuse_unjudged().is_ok());
}

#[test]
fn a_wait_refuses_a_workload_that_it_would_call_ready_at_once() {
    for (api_version, kind) in [("batch/v1", "Job"), ("v1", "Deployment")] {
        let error = watched(&[object(api_version, kind, "a", "it")]).unwrap().refuse_unjudged().unwrap_err();
        assert_says(error, &format!("no rule says when the {kind} \"it\" of \"{api_version}\" is ready"));
    }
}

#[test]
fn an_object_of_another_cluster_or_without_a_valid_name_is_not_watched() {
    let code = |entity| watched(&[entity]).err().map(|error| error.code());
    let foreign = merged(object("v1", "Service", "a", "it"), json!({ "clusterId": "c2" }));
    assert_eq!(code(foreign), Some(ErrorCode::ClusterMismatch));
    assert_eq!(code(object("v1", "Service", "a", "../secrets")), Some(ErrorCode::InvalidArgument));
}
