use serde_json::{Value, json};

use super::manifests::*;
use super::{analysis, lines, reach, try_analysis};
use crate::connectivity::{Analysis, Inventory};
use crate::harness::assert_says;
use crate::json::{items, merged, to_value};

fn workloads(analysis: &Analysis) -> Vec<String> {
    let peers = to_value(analysis.peers());
    let inside = items(&peers).iter().filter(|peer| peer["namespace"].is_string());
    inside.map(|peer| peer["id"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn every_kind_has_the_labels_and_the_ports_of_its_template() {
    let spec = json!({ "spec": { "template": template("it", 81) } });
    let open = policy_for(
        "a/it",
        json!({ "ingress": [{ "from": [block("0.0.0.0/0")], "ports": [{ "port": "http" }] }] }),
    );
    for (api_version, kind, body) in [
        ("apps/v1", "StatefulSet", &spec),
        ("apps/v1", "DaemonSet", &spec),
        ("apps/v1", "ReplicaSet", &spec),
        ("v1", "ReplicationController", &spec),
        ("batch/v1", "Job", &spec),
        ("batch/v1", "CronJob", &json!({ "spec": { "jobTemplate": spec } })),
        ("argoproj.io/v1alpha1", "Rollout", &spec),
        ("v1", "Pod", &template("it", 81)),
    ] {
        assert_eq!(
            lines(json!([object(api_version, kind, "a/it", body.clone()), deny_all("a"), open])),
            [format!("0.0.0.0-255.255.255.255[External] => a/it[{kind}] : TCP 81")]
        );
    }
}

#[test]
fn a_pod_counts_as_its_topmost_controller_and_an_old_replica_set_not_at_all() {
    let owned = |kind, name| {
        json!({
            "metadata": { "ownerReferences": [{ "kind": kind, "name": name, "controller": true }] },
        })
    };
    let old = merged(owned("Deployment", "web"), json!({ "spec": { "template": template("old", 80) } }));
    let manifests = json!([
        deployment("a/web"),
        object("apps/v1", "ReplicaSet", "a/web-0", old),
        object("v1", "Pod", "a/p", merged(template("web", 8080), owned("ReplicaSet", "web-0"))),
        object("v1", "Pod", "a/etcd", owned("Node", "n")),
        policy_for("a/old", json!({})),
    ]);
    assert_eq!(workloads(&analysis(manifests.clone())), ["a/etcd[Pod]", "a/web[Deployment]"]);
    let answer = reach(manifests, "etcd", "web", Value::Null);
    assert_eq!([&answer["allowed"], &answer["partial"]], [true, false]);
}

#[test]
fn the_labels_that_controllers_add_are_known_and_pods_that_differ_give_a_partial_answer() {
    let selecting = |key: &str, value| json!({ "podSelector": { "matchLabels": { key: value } } });
    let from_seed = json!({ "ingress": [{ "from": [selecting("job-name", "seed")] }] });
    let manifests = json!([
        object("apps/v1", "StatefulSet", "a/db", json!({ "spec": { "replicas": 2, "template": {} } })),
        object("batch/v1", "Job", "a/seed", json!({ "spec": { "template": {} } })),
        policy("a/deny", json!({})),
        policy("a/primary", merged(selecting("statefulset.kubernetes.io/pod-name", "db-0"), from_seed)),
    ]);
    assert_eq!(lines(manifests.clone()).iter().filter(|line| line.contains("=> a/db")).count(), 1);
    let answer = reach(manifests, "seed", "db", Value::Null);
    assert_eq!([&answer["allowed"], &answer["partial"]], [true, true]);
}

#[test]
fn the_named_port_of_a_sidecar_counts_and_that_of_a_plain_init_container_does_not() {
    let init = json!([
        { "restartPolicy": "Always", "ports": [{ "name": "proxy", "containerPort": 1 }] },
        { "ports": [{ "name": "init", "containerPort": 2 }] },
    ]);
    let manifests = json!([
        deployment_with("a/web", 80, json!({ "spec": { "initContainers": init } })),
        policy("a/p", json!({ "ingress": [{ "ports": [{ "port": "proxy" }, { "port": "init" }] }] })),
    ]);
    assert_eq!(reach(manifests, "192.0.2.1", "web", Value::Null)["ports"], "TCP 1");
}

#[test]
fn the_items_of_a_typed_list_need_no_kind_and_get_the_default_namespace() {
    let mut inventory = Inventory::new(Some("b"));
    inventory
        .add(json!({ "apiVersion": "v1", "kind": "PodList", "items": [{ "metadata": { "name": "a" } }] }))
        .unwrap();
    assert_eq!(workloads(&Analysis::new(inventory).unwrap()), ["b/a[Pod]"]);
}

#[test]
fn a_policy_that_has_no_meaning_is_refused() {
    let selecting =
        |operator| json!({ "podSelector": { "matchExpressions": [{ "key": "a", "operator": operator }] } });
    let port = |port| json!({ "ingress": [{ "ports": [port] }] });
    for (spec, message) in [
        (selecting("Is"), r#"matchExpressions[0].operator: "Is" is unknown"#),
        (selecting("NotIn"), "values: expected at least one"),
        (json!({ "ingress": [{ "from": [{}] }] }), "from[0]: expected either an ipBlock"),
        (json!({ "egress": [{ "to": [block("10.0.0.1")] }] }), r#""10.0.0.1" is not a CIDR"#),
        (port(json!({ "port": 9, "endPort": 8 })), "endPort: expected a port from 9"),
        (port(json!({ "port": "80" })), "a number without quotes"),
        (port(json!({ "port": "80-90" })), "a range takes endPort"),
        (json!({ "policyTypes": ["ingress"] }), "policyTypes[0]: expected Ingress or Egress"),
    ] {
        assert_says(try_analysis(policy("a/p", spec)).err().unwrap(), message);
    }
}

#[test]
fn a_misspelt_kind_is_refused_and_not_passed_over() {
    let misspelt = object("networking.k8s.io/v1", "Networkpolicy", "a/p", json!({}));
    assert_says(try_analysis(misspelt).err().unwrap(), "kind: expected NetworkPolicy");
}

#[test]
fn policies_that_have_only_a_generated_name_all_count() {
    let opening = |port| {
        let unnamed = json!({ "metadata": { "name": null, "generateName": "p-" } });
        merged(policy("a/p", json!({ "ingress": [{ "ports": [{ "port": port }] }] })), unnamed)
    };
    let answer = reach(json!([deployment("a/web"), opening(1), opening(3)]), "192.0.2.1", "web", Value::Null);
    assert_eq!((&answer["ports"], &answer["caveats"]), (&json!("TCP 1,3"), &json!([])));
}

#[test]
fn an_object_that_lacks_its_kind_or_its_name_is_refused_and_another_document_is_passed_over() {
    let without = |more| try_analysis(merged(deployment("a/web"), more)).err().unwrap();
    assert_says(without(json!({ "kind": null })), "kind: expected the object's kind");
    assert_says(without(json!({ "metadata": { "name": null } })), "metadata.name: expected a name");
    assert_eq!(workloads(&analysis(json!({ "apiVersion": "v2", "name": "chart" }))), [""; 0]);
}
