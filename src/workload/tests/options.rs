use serde_json::{Value, json};

use super::{pod, spec};
use crate::harness::{answer, assert_says, column, keys};
use crate::json::merged;
use crate::workload::{autoscaler_spec, budget_spec, generic_arguments, plan_workload};

fn requesting(args: Value) -> Value {
    merged(json!({ "container": { "resources": { "requests": { "cpu": "100m" } } } }), args)
}

fn warnings(args: Value, patch: bool) -> Vec<Value> {
    let request = json!({ "kind": "Deployment", "name": "web", "args": requesting(args), "patch": patch });
    answer(plan_workload, request)["warnings"].as_array().unwrap().clone()
}

#[test]
fn an_autoscaler_follows_cpu_unless_it_has_another_metric() {
    let targets = |autoscale| {
        let spec =
            answer(autoscaler_spec, json!({ "kind": "Deployment", "name": "web", "autoscale": autoscale }));
        column(&spec["metrics"], "/resource/target")
    };
    let percent = |it| json!({ "type": "Utilization", "averageUtilization": it });
    assert_eq!(targets(json!({ "max": 3 })), json!([percent(80)]));
    assert_eq!(targets(json!({ "max": 3, "memory": "60%" })), json!([percent(60)]));
    assert_eq!(targets(json!({ "max": 3, "cpu": "500m" }))[0]["averageValue"], "500m");
    assert_eq!(targets(json!({ "max": 3, "metrics": [{ "type": "Pods" }] })), json!([null]));
}

#[test]
fn options_that_cannot_work_are_refused() {
    let sidecar = json!({ "name": "proxy", "restartPolicy": "Always" });
    for (args, message) in [
        (json!({ "autoscale": true }), "autoscale.max: is required"),
        (json!({ "autoscale": { "min": 0, "max": 1 } }), "autoscale.min: expected at least 1"),
        (json!({ "autoscale": { "min": 3, "max": 2 } }), "autoscale.max: expected at least min"),
        (json!({ "autoscale": { "max": 2, "cpu": 0.8 } }), "autoscale.cpu: expected a whole percentage"),
        (json!({ "autoscale": { "max": 2, "memory": "1GB" } }), "autoscale.memory: expected a whole"),
        (json!({ "autoscale": { "maxReplicas": 2 } }), "autoscale.maxReplicas: is called max here"),
        (json!({ "autoscale": { "max": 2, "cpu": "80" } }), "autoscale.cpu: expected a whole percentage"),
        (json!({ "autoscale": { "max": 2, "mni": 1 } }), "did you mean min?"),
        (json!({ "autoscale": { "max": 2 }, "replicas": 2 }), "replicas: the autoscaler sets this"),
        (json!({ "autoscale": { "max": 2, "memory": 50 } }), r#"the container "web" has none"#),
        (json!({ "autoscale": { "max": 2 }, "initContainer": sidecar }), r#"the container "proxy" has none"#),
        (json!({ "disruptionBudget": { "minAvailable": 1, "maxUnavailable": 1 } }), "not both"),
        (json!({ "disruptionBudget": { "minAvailable": "101%" } }), "minAvailable: expected a whole number"),
        (json!({ "disruptionBudget": 1 }), "disruptionBudget: expected an object"),
        (json!({ "spread": { "zones": "always" } }), r#"spread.zones: expected "preferred""#),
    ] {
        assert_says(spec(requesting(args), json!({})).unwrap_err(), message);
    }
    for (kind, key) in [("DaemonSet", "spread"), ("Job", "autoscale"), ("CronJob", "disruptionBudget")] {
        assert_says(spec(json!({ key: true }), json!({ "kind": kind })).unwrap_err(), "has no replicas");
        assert!(spec(json!({ key: false }), json!({ "kind": kind })).unwrap().get(key).is_none());
        let generic = answer(generic_arguments, json!({ "kind": kind, "args": { key: true } }));
        assert!(generic.get(key).is_none());
    }
}

#[test]
fn a_limit_stands_for_a_request_and_a_raw_metric_only_warns() {
    let limited = json!({ "resources": { "limits": { "memory": "1Gi" } } });
    let args = json!({ "autoscale": { "max": 2, "memory": 50 }, "container": limited, "initContainer": {} });
    assert!(warnings(args, false).is_empty());
    let metric =
        json!({ "type": "Resource", "resource": { "name": "memory", "target": { "type": "Utilization" } } });
    assert_says(&warnings(json!({ "autoscale": { "max": 2, "metrics": [metric] } }), false)[0], "has none");
}

#[test]
fn only_a_budget_that_blocks_a_drain_draws_a_warning() {
    let default = answer(budget_spec, json!({ "budget": true, "selector": {} }));
    assert_eq!(
        default,
        json!({ "selector": {}, "maxUnavailable": 1, "unhealthyPodEvictionPolicy": "AlwaysAllow" })
    );
    for (budget, scale, blocks) in [
        (json!(true), json!({}), false),
        (json!({ "maxUnavailable": "1%" }), json!({}), false),
        (json!({ "maxUnavailable": 0 }), json!({ "replicas": 9 }), true),
        (json!({ "minAvailable": 1 }), json!({}), true),
        (json!({ "minAvailable": 1 }), json!({ "replicas": 0 }), false),
        (json!({ "minAvailable": "67%" }), json!({ "replicas": 3 }), true),
        (json!({ "minAvailable": "66%" }), json!({ "replicas": 3 }), false),
        (json!({ "minAvailable": 2 }), json!({ "autoscale": { "min": 2, "max": 9 } }), true),
    ] {
        let args = merged(json!({ "disruptionBudget": budget }), scale);
        assert_eq!(warnings(args.clone(), false).len(), usize::from(blocks), "{args}");
    }
}

#[test]
fn a_deployment_spreads_each_revision_by_itself() {
    let spread = pod(json!({ "spread": { "nodes": "required" } }));
    let constraints = &spread["topologySpreadConstraints"];
    assert_eq!(column(constraints, "/whenUnsatisfiable"), json!(["ScheduleAnyway", "DoNotSchedule"]));
    assert_eq!(column(constraints, "/matchLabelKeys/0"), json!(["pod-template-hash", "pod-template-hash"]));

    let set = spec(json!({ "spread": true }), json!({ "kind": "StatefulSet" })).unwrap();
    let constraint = &set["template"]["spec"]["topologySpreadConstraints"][0];
    assert_eq!((&constraint["labelSelector"], constraint.get("matchLabelKeys")), (&set["selector"], None));
}

#[test]
fn spread_keeps_the_scheduling_that_was_given() {
    let own = json!([{ "topologyKey": "topology.kubernetes.io/zone", "maxSkew": 3 }]);
    let spread = pod(json!({
        "spread": true,
        "args": { "scheduling": { "affinity": { "nodeAffinity": {} } } },
        "template": { "spec": { "topologySpreadConstraints": own } },
    }));
    assert_eq!(spread["topologySpreadConstraints"], own);
    assert_eq!(keys(&spread["affinity"]), ["nodeAffinity", "podAntiAffinity"]);
}

#[test]
fn a_patch_leaves_them_out_and_says_so() {
    let args = json!({ "autoscale": { "max": 2 }, "disruptionBudget": true, "spread": true });
    assert_eq!(warnings(args.clone(), true).len(), 3);
    let patch = json!({ "patch": true });
    assert_eq!(spec(args, patch.clone()).unwrap(), spec(json!({}), patch).unwrap());
}
