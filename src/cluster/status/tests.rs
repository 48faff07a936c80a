use serde_json::{Value, json};

use super::report::{Entry, Report};
use super::rules::{Kind, Verdict};
use super::watched::{Purpose, Subject, Watched};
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
    Watched::read(entities, Some("c1"), Purpose::Wait)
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
    let stopped = json!({ "spec": { "replicas": 0 }, "status": { "replicas": 0 } });
    assert_judged(Kind::StatefulSet, stopped, "ok", Some("0/0 replicas ready"));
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

#[test]
fn old_pods_that_still_serve_are_healthy_and_not_ready() {
    let seen =
        |body, generation: i64| merged(body, json!({ "status": { "observedGeneration": generation } }));
    let stuck = conditions(&["Progressing False ProgressDeadlineExceeded", "Available True"]);
    let rolling = json!({ "status": { "replicas": 3, "readyReplicas": 3, "currentRevision": "a", "updateRevision": "b" } });
    for (kind, body, reason) in [
        (Kind::Deployment, seen(stuck.clone(), 1), "its controller has not seen the latest spec"),
        (Kind::Deployment, seen(stuck, 2), "its rollout has failed"),
        (Kind::StatefulSet, seen(rolling, 2), "its rollout has not finished"),
    ] {
        let report = Report::new(vec![entry(kind, "app", "web", Some(body)), claim(Some("Bound"))]);
        assert_eq!((to_value(&report)["value"].as_str(), report.is_ready()), (Some("healthy"), false));
        assert_eq!(report.unready(), format!("{} \"web\" in app: {reason}", kind.in_words()));
        assert_eq!(report.failed().is_some(), reason.ends_with("failed"));
    }
}

#[test]
fn a_wait_says_what_a_workload_lacks() {
    let nodes = json!({ "desiredNumberScheduled": 3, "updatedNumberScheduled": 1, "observedGeneration": 2 });
    let unready = |body| Report::new(vec![entry(Kind::DaemonSet, "app", "logs", body)]).unready();
    assert_eq!(unready(None), r#"daemon set "logs" in app: not-found"#);
    assert_eq!(
        unready(Some(json!({ "status": nodes }))),
        r#"daemon set "logs" in app: its rollout has not finished (0/3 replicas ready)"#
    );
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
}

#[test]
fn reports_leave_out_what_only_a_wait_follows_or_refuses() {
    let entities = [object("apps/v1", "DaemonSet", "a", "it"), object("batch/v1", "Job", "a", "it")];
    assert!(Watched::read(&entities, None, Purpose::Reports).unwrap().subjects.is_empty());
    assert_eq!(watched(&entities[..1]).unwrap().subjects.len(), 1);
}

#[test]
fn a_wait_refuses_a_workload_that_it_would_call_ready_at_once() {
    for (api_version, kind) in [("batch/v1", "Job"), ("v1", "Deployment")] {
        let error = watched(&[object(api_version, kind, "a", "it")]).err().unwrap();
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
