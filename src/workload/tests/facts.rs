use serde_json::json;

use crate::harness::{answer, assert_says, refusal};
use crate::json::UNKNOWN;
use crate::workload::{plan_workload, pod_facts};

#[test]
fn one_call_gives_the_name_the_namespace_the_selector_and_the_ports() {
    let template = json!({ "metadata": { "labels": { "tier": "jobs" } } });
    let questions = json!({
        "kind": "CronJob",
        "name": "backup",
        "id": { "fallbackName": "backup", "metadata": { "name": "nightly" } },
        "namespace": { "namespace": "shop" },
        "selector": { "jobTemplate": { "spec": { "template": template } } },
        "pod": { "container": { "port": { "containerPort": 80 } } },
    });
    let facts = answer(pod_facts, questions);
    assert_eq!((&facts["id"], &facts["namespace"]), (&json!("nightly"), &json!("shop")));
    let labels = json!({ "app.kubernetes.io/name": "backup", "tier": "jobs" });
    assert_eq!(facts["selector"], json!({ "matchLabels": labels }));
    assert_eq!(facts["pod"]["containers"][0]["ports"], json!([{ "containerPort": 80 }]));
}

#[test]
fn a_question_that_is_not_asked_gets_no_answer_and_a_bad_one_is_refused() {
    let facts = answer(pod_facts, json!({ "kind": "Job", "name": "a" }));
    assert_eq!(facts, json!({ "id": null, "namespace": null, "selector": null, "pod": null }));
    let bad = json!({ "kind": "Job", "name": "a", "pod": { "container": 5 } });
    assert_says(refusal(pod_facts, bad), "container");
}

#[test]
fn of_a_spec_whose_mount_has_no_uid_yet_only_the_hash_is_unknown() {
    let volume = json!({ "$ref": "Secret", "name": "tls", "uid": UNKNOWN });
    let plan = answer(
        plan_workload,
        json!({ "kind": "Job", "name": "a", "args": { "container": { "volume": volume } } }),
    );
    let template = &plan["spec"]["template"];
    assert_eq!(
        template["metadata"]["annotations"],
        json!({ "highstate.io/dependency-hash-unknown": UNKNOWN })
    );
    assert_eq!(template["spec"]["volumes"][0]["secret"]["secretName"], "tls");
    assert_eq!(plan["mounted"], json!([{ "kind": "Secret", "name": "tls" }]));
}

#[test]
fn a_plan_warns_of_a_large_spec_and_of_large_annotations_on_its_pods() {
    let warnings = |kib: usize| {
        let template = json!({ "metadata": { "annotations": { "a": "x".repeat(kib << 10) } } });
        let request = json!({ "kind": "Job", "name": "a", "args": { "template": template } });
        answer(plan_workload, request)["warnings"].as_array().unwrap().len()
    };
    assert_eq!([255, 256, 1536].map(warnings), [0, 1, 2]);
}
