use serde_json::{Value, json};

use super::{pod, spec, template};
use crate::harness::{answer, assert_says, column, keys, refusal};
use crate::json::merged;
use crate::workload::{NAME_LABEL, owned_spec, policy_selector};

const KINDS: [(&str, &str); 5] = [
    ("Deployment", "/template"),
    ("StatefulSet", "/template"),
    ("DaemonSet", "/template"),
    ("Job", "/template"),
    ("CronJob", "/jobTemplate/spec/template"),
];

fn of_kind(kind: &str, patch: bool) -> Value {
    let args = json!({
        "container": { "image": "a" },
        "args": { "scheduling": { "nodeSelector": { "pool": "a" } } },
    });
    spec(args, json!({ "kind": kind, "patch": patch, "serviceName": "peers" })).unwrap()
}

fn in_each_template(patch: bool, pointer: &str) -> Value {
    let member = |(kind, path)| of_kind(kind, patch).pointer(&format!("{path}{pointer}")).cloned();
    json!(KINDS.map(member))
}

#[test]
fn each_kind_has_its_own_few_defaults() {
    assert_eq!(
        KINDS.map(|(kind, _)| keys(&of_kind(kind, false)).join(" ")),
        [
            "template selector",
            "template selector serviceName",
            "template selector",
            "template",
            "jobTemplate"
        ]
    );
    assert_eq!(in_each_template(false, "/spec/restartPolicy"), json!([null, null, null, "Never", "Never"]));
}

#[test]
fn no_pod_gets_a_token_unless_it_asks() {
    assert_eq!(in_each_template(false, "/spec/automountServiceAccountToken"), json!(vec![false; 5]));
    let asking = json!({ "template": { "spec": { "automountServiceAccountToken": true } } });
    assert_eq!(pod(asking)["automountServiceAccountToken"], true);
}

#[test]
fn a_patch_sends_no_selector_label_or_restart_policy() {
    assert_eq!(KINDS.map(|(kind, _)| keys(&of_kind(kind, true)).len()), [1; 5]);
    for pointer in ["/metadata/labels", "/spec/restartPolicy"] {
        assert_eq!(in_each_template(true, pointer), json!(vec![Value::Null; 5]));
    }
}

#[test]
fn the_scheduling_of_a_unit_fills_in_for_pods_that_keep_running() {
    assert_eq!(in_each_template(false, "/spec/nodeSelector/pool"), json!(["a", "a", "a", null, null]));
    let scheduling = json!({ "nodeSelector": { "pool": "a" }, "hostNetwork": true });
    let pod =
        pod(json!({ "args": { "scheduling": scheduling }, "template": { "spec": { "nodeSelector": {} } } }));
    assert_eq!((&pod["nodeSelector"], pod.get("hostNetwork")), (&json!({}), None));
}

#[test]
fn our_own_arguments_stay_out_and_unknown_fields_pass() {
    let args = json!({
        "name": "other", "terminal": {}, "networkPolicy": {}, "service": {}, "routes": [], "args": {},
        "hardening": false, "future": 1, "template": { "spec": { "futureOfPod": 2 } },
    });
    let spec = spec(args, json!({})).unwrap();
    assert_eq!(keys(&spec), ["template", "selector", "future"]);
    assert_eq!(spec["template"]["spec"]["futureOfPod"], 2);
    assert_eq!(spec["selector"], json!({ "matchLabels": { NAME_LABEL: "web" } }));
}

#[test]
fn the_template_refines_a_generated_container_of_its_name() {
    let refining =
        json!({ "spec": { "containers": [{ "name": "side" }, { "name": "web", "args": ["b"] }] } });
    let containers =
        pod(json!({ "container": { "args": ["a"] }, "template": refining }))["containers"].take();
    assert_eq!(column(&containers, "/name"), json!(["web", "side"]));
    assert_eq!(containers[0]["args"], json!(["a", "b"]));
}

#[test]
fn the_selector_follows_an_overridden_name_label() {
    let labels = json!({ NAME_LABEL: "shop", "tier": "a" });
    let spec = spec(json!({ "template": { "metadata": { "labels": labels } } }), json!({})).unwrap();
    assert_eq!(spec["selector"], json!({ "matchLabels": { NAME_LABEL: "shop" } }));
}

#[test]
fn the_pods_carry_every_label_that_selects_them() {
    let labels = |args| template(args)["metadata"]["labels"].take();
    assert_eq!(
        labels(json!({ "selector": { "matchLabels": { "app": "a" } } })),
        json!({ NAME_LABEL: "web", "app": "a" })
    );
    let cleared = json!({ "selector": null, "template": { "metadata": { "labels": null } } });
    assert_eq!(labels(cleared), json!({ NAME_LABEL: "web" }));
}

#[test]
fn a_patch_sends_and_shows_only_its_own_containers() {
    let theirs =
        json!({ "spec": { "containers": [{ "name": "theirs" }], "initContainers": [{ "name": "web" }] } });
    let sent = spec(json!({ "container": {}, "template": theirs }), json!({ "patch": true })).unwrap();
    assert_eq!(column(&sent["template"]["spec"]["containers"], "/name"), json!(["web"]));

    let ours = json!({ "spec": { "containers": [{ "name": "web" }] } });
    let live = json!({ "replicas": 2, "template": merged(theirs, ours.clone()) });
    assert_eq!(
        answer(owned_spec, json!({ "kind": "Deployment", "live": live, "sent": sent })),
        json!({ "replicas": 2, "template": ours })
    );
}

#[test]
fn an_argument_that_would_protect_nothing_is_refused() {
    let raw = json!({ "template": { "spec": { "containers": [{ "name": "a", "allowedEndpoints": [] }] } } });
    assert_says(spec(raw, json!({})).unwrap_err(), "allowedEndpoints has no effect here");
    assert_says(spec(json!({ "hardenning": true }), json!({})).unwrap_err(), "did you mean hardening?");
}

#[test]
fn a_policy_selects_by_the_label_of_a_release_only_if_it_must() {
    let version = json!({ "app.kubernetes.io/version": "1" });
    let labels = merged(json!({ "app": "a" }), version.clone());
    let selector = |request| answer(policy_selector, request);
    assert_eq!(selector(json!({ "labels": labels })), json!({ "matchLabels": { "app": "a" } }));
    assert_eq!(selector(json!({ "labels": version })), json!({ "matchLabels": version }));

    let expressions = json!([{ "key": "canary", "operator": "DoesNotExist" }]);
    assert_eq!(
        selector(json!({
            "labels": labels,
            "selector": { "matchLabels": version, "matchExpressions": expressions },
        })),
        json!({ "matchLabels": labels, "matchExpressions": expressions })
    );
}

#[test]
fn pods_without_labels_have_no_selector_since_that_would_be_every_pod() {
    assert_says(refusal(policy_selector, json!({ "labels": { "a": null } })), "no labels to select them by");
}
