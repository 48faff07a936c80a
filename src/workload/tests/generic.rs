use serde_json::{Value, json};

use crate::harness::{answer, assert_says};
use crate::workload::{WorkloadKind, generic_arguments};

fn arguments(kind: &str, args: &Value) -> Value {
    answer(generic_arguments, json!({ "kind": kind, "args": args }))
}

#[test]
fn the_kind_is_that_of_the_entity_of_any_age_or_else_the_default() {
    let choose = |existing| WorkloadKind::choose(&existing, &json!("Deployment"));
    let kinds =
        [Value::Null, json!({ "kind": "Job" }), json!({ "type": "cron-job" })].map(|it| choose(it).unwrap());
    assert_eq!(json!(kinds), json!(["Deployment", "Job", "CronJob"]));
    assert_says(choose(json!({ "type": "secret" })).unwrap_err(), r#"existing.kind: "Secret" is not"#);
}

#[test]
fn shared_fields_reach_only_the_kinds_that_have_them() {
    let args = json!({ "defaultType": "Job", "replicas": 2, "strategy": { "type": "a" } });
    let template = json!({ "spec": {} });
    assert_eq!(
        arguments("Deployment", &args),
        json!({ "replicas": 2, "strategy": { "type": "a" }, "template": template })
    );
    assert_eq!(arguments("StatefulSet", &args), json!({ "replicas": 2, "template": template }));
    assert_eq!(
        arguments("DaemonSet", &args),
        json!({ "updateStrategy": { "type": "a" }, "template": template })
    );
    assert_eq!(arguments("Job", &args), json!({ "template": template }));
}

#[test]
fn only_the_entry_of_the_kind_is_merged_and_it_cannot_rename() {
    let args = json!({
        "name": "web",
        "container": { "image": { "$slot": 0 }, "args": ["a"] },
        "deployment": { "name": "other", "container": { "image": { "$slot": 1 }, "args": ["b"] } },
        "job": { "backoffLimit": 1 },
    });
    assert_eq!(
        arguments("Deployment", &args),
        json!({
            "name": "web",
            "container": { "image": { "$slot": 1 }, "args": ["a", "b"] },
            "template": { "spec": {} },
        })
    );
}

#[test]
fn the_fields_of_a_job_under_a_cron_job_reach_its_job() {
    let args = json!({
        "template": { "spec": { "hostname": "a" } },
        "cronJob": { "schedule": "@daily", "suspend": true, "backoffLimit": 1 },
    });
    assert_eq!(
        arguments("CronJob", &args),
        json!({
            "schedule": "@daily", "suspend": true,
            "jobTemplate": { "spec": { "template": args["template"], "backoffLimit": 1 } },
        })
    );
}
