//! Objects that put some answers in doubt, and leave the others certain.

use serde_json::{Value, json};

use super::manifests::*;
use super::{analysis, lines, reach, try_analysis, verdict_of};
use crate::harness::assert_says;
use crate::json::{merged, to_value};

/// `allowed`, `denied` or `depends`, among `shop/web`, `shop/db`, `bank/api` and `more`.
fn verdict(more: &Value, from: &str, to: &str, port: u16) -> &'static str {
    verdict_of(
        &analysis(json!([(["shop/web", "shop/db", "bank/api"].map(deployment)), more])),
        from,
        to,
        port,
    )
}

fn db_admits(rule: Value) -> Value {
    policy_for("shop/db", json!({ "ingress": [rule] }))
}

#[test]
fn a_null_rule_allows_everything_and_a_null_port_all_of_tcp() {
    for (rule, ports) in [(Value::Null, "All Connections"), (json!({ "ports": [null] }), "TCP 1-65535")] {
        let manifests = json!([deployment("shop/db"), db_admits(rule)]);
        assert_eq!(reach(manifests, "192.0.2.1", "db", Value::Null)["ports"], ports);
    }
    assert_says(
        try_analysis(db_admits(json!({ "from": [null] }))).err().unwrap(),
        "from[0]: expected either",
    );
}

#[test]
fn a_policy_that_a_server_refuses_proves_nothing_of_what_it_isolates() {
    let except =
        |it| db_admits(json!({ "from": [{ "ipBlock": { "cidr": "192.0.2.0/24", "except": [it] } }] }));
    assert_eq!(verdict(&except("192.0.2.0/25"), "web", "db", 22), "denied");
    for (policy, why) in [
        (except("198.51.100.0/25"), "not a smaller part"),
        (except("192.0.2.0/24"), "not a smaller part"),
        (db_admits(json!({ "ports": [{ "protocol": "tcp", "port": 1 }] })), "in capitals"),
        (policy_for("shop/db.Closed", json!({})), "a name takes"),
        (db_admits(json!({ "from": [app("*")] })), "cannot be a label's"),
        (merged(except("192.0.2.0/25"), json!({ "apiVersion": "extensions/v1beta1" })), "its apiVersion"),
    ] {
        let verdicts =
            [("web", "db"), ("db", "web"), ("web", "api")].map(|it| verdict(&policy, it.0, it.1, 22));
        assert_eq!(verdicts, ["depends", "allowed", "allowed"]);
        assert_says(&to_value(analysis(policy).warnings())[0]["message"], why);
    }
}

#[test]
fn a_plural_or_a_short_name_is_no_kind() {
    for (group, kind, meant) in [
        ("networking.k8s.io/v1", "NetworkPolicies", "NetworkPolicy"),
        ("networking.k8s.io/v1", "netpol", "NetworkPolicy"),
        ("apps/v1", "deploy", "Deployment"),
        ("v1", "services", "Service"),
        ("v1", "Ｐｏｄ", "only the letters"),
    ] {
        assert_says(
            try_analysis(object(group, kind, "a/b", json!({}))).err().unwrap(),
            &format!("expected {meant}"),
        );
    }
    let renamed = merged(policy_for("a/b", json!({})), json!({ "kind": "Firewall" }));
    assert_says(try_analysis(renamed).err().unwrap(), "expected NetworkPolicy");
    for kind in ["Node", "Secret", "Event", "Binding", "IngressClass", "PodTemplate", "ServiceCIDR"] {
        assert!(try_analysis(object("v1", kind, "a/b", json!({}))).is_ok(), "{kind}");
    }
}

#[test]
fn a_variable_doubts_only_what_its_rule_could_allow() {
    let office =
        db_admits(json!({ "from": [block("${OFFICE:=hunter2}"), app("web")], "ports": [{ "port": 1 }] }));
    let verdicts =
        [("192.0.2.1", 1), ("192.0.2.1", 2), ("web", 1)].map(|it| verdict(&office, it.0, "db", it.1));
    assert_eq!(verdicts, ["depends", "denied", "allowed"]);
    let warnings = to_value(analysis(office).warnings()).to_string();
    assert!(warnings.contains("the variable OFFICE") && !warnings.contains("hunter2"), "{warnings}");

    let port = db_admits(json!({ "from": [app("web")], "ports": [{ "port": "${PORT}" }] }));
    assert_eq!(["web", "api"].map(|from| verdict(&port, from, "db", 1)), ["depends", "denied"]);
    let container = json!({ "ports": [{ "name": "web", "containerPort": "${PORT}" }] });
    let server = deployment_with("shop/it", 2, json!({ "spec": { "containers": [container] } }));
    let by_name =
        json!([server, policy_for("shop/it", json!({ "ingress": [{ "ports": [{ "port": "web" }] }] }))]);
    assert_eq!(verdict(&by_name, "web", "it", 1), "depends");
    let range = db_admits(json!({ "ports": [{ "port": 1, "endPort": "${LAST}" }] }));
    assert_eq!(["db", "192.0.2.1"].map(|to| verdict(&range, "api", to, 1)), ["depends", "allowed"]);
}

#[test]
fn a_variable_in_a_label_equals_itself_and_may_equal_any_value() {
    let client = deployment_with("shop/job", 1, json!({ "metadata": { "labels": { "app": "${APP}" } } }));
    let admitting = |name| json!([client, db_admits(json!({ "from": [app(name)] }))]);
    let verdicts = |name| ["job", "web", "api"].map(|from| verdict(&admitting(name), from, "db", 1));
    assert_eq!(verdicts("${APP}"), ["allowed", "depends", "denied"]);
    assert_eq!(verdicts("web"), ["depends", "allowed", "denied"]);
}

#[test]
fn a_chart_that_a_controller_installs_doubts_its_namespace_and_a_diff_if_it_changes() {
    let release = |values| {
        let spec = json!({ "spec": { "targetNamespace": "bank", "values": values } });
        object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "flux/cache", spec)
    };
    assert_eq!(["api", "db"].map(|to| verdict(&release(1), "web", to, 1)), ["depends", "allowed"]);
    let warned = |after| analysis(release(1)).diff_warnings(&analysis(release(after))).len();
    assert_eq!([1, 2].map(warned), [0, 1]);
}

#[test]
fn a_second_network_may_join_the_pods_that_have_one() {
    let attached = |place, networks| {
        deployment_with(
            place,
            1,
            json!({ "metadata": { "annotations": { "k8s.v1.cni.cncf.io/networks": networks } } }),
        )
    };
    let plant = json!([
        attached("shop/a", "field"),
        attached("shop/b", "field"),
        attached("shop/c", "istio-cni"),
        deny_all("shop")
    ]);
    let verdicts = ["b", "192.0.2.1", "c", "db"].map(|to| verdict(&plant, "a", to, 1));
    assert_eq!(verdicts, ["depends", "depends", "denied", "denied"]);
}

#[test]
fn a_primary_network_may_cut_its_pods_off_from_the_others() {
    let network = json!({ "layer2": { "role": "Primary" } });
    let shop = json!({ "matchLabels": { "kubernetes.io/metadata.name": "shop" } });
    let shared = json!({ "spec": { "namespaceSelector": shop, "network": network } });
    for cause in [
        object("k8s.ovn.org/v1", "UserDefinedNetwork", "shop/own", json!({ "spec": network })),
        object("k8s.ovn.org/v1", "ClusterUserDefinedNetwork", "/own", shared),
        namespace("shop", json!({ "k8s.ovn.org/primary-user-defined-network": "" })),
    ] {
        let pairs = [("api", "db"), ("db", "api"), ("web", "db"), ("web", "192.0.2.1")];
        assert_eq!(
            pairs.map(|it| verdict(&cause, it.0, it.1, 1)),
            ["depends", "depends", "allowed", "allowed"]
        );
    }
}

#[test]
fn the_pods_of_other_controllers_have_the_labels_that_those_add() {
    let pods = json!({ "spec": { "template": template("it", 1) } });
    let machine = json!({ "spec": { "template": { "spec": { "domain": {} } } } });
    let host = json!({ "spec": { "hostname": "other" } });
    let closed =
        policy("shop/it", json!({ "podSelector": { "matchLabels": { "vm.kubevirt.io/name": "other" } } }));
    let renamed = object("kubevirt.io/v1", "VirtualMachineInstance", "shop/it", host);
    assert_eq!(verdict(&json!([renamed, closed]), "web", "it", 1), "denied");
    for (version, kind, body, label) in [
        ("kubevirt.io/v1", "VirtualMachine", &machine, "vmi.kubevirt.io/id"),
        ("serving.knative.dev/v1", "Service", &pods, "serving.knative.dev/service"),
        ("kubevirt.io/v1", "VirtualMachine", &machine, "vm.kubevirt.io/name"),
        ("apps.openshift.io/v1", "DeploymentConfig", &pods, "deploymentconfig"),
        (
            "keda.sh/v1alpha1",
            "ScaledJob",
            &json!({ "spec": { "jobTargetRef": pods["spec"] } }),
            "scaledjob.keda.sh/name",
        ),
    ] {
        let closed = policy("shop/it", json!({ "podSelector": { "matchLabels": { label: "it" } } }));
        assert_eq!(
            verdict(&json!([object(version, kind, "shop/it", body.clone()), closed]), "web", "it", 1),
            "denied"
        );
    }
}

#[test]
fn a_stateful_set_of_any_size_is_split_only_where_a_selector_splits_it() {
    let spec = json!({ "spec": { "replicas": 2_000_000_000, "template": template("it", 1) } });
    let sets = ["a/east", "a/west", "a/north"].map(|it| object("apps/v1", "StatefulSet", it, spec.clone()));
    let one =
        json!({ "podSelector": { "matchLabels": { "statefulset.kubernetes.io/pod-name": "east-5000" } } });
    let manifests = json!([sets, policy("a/one", one)]);
    assert!(
        lines(manifests.clone())
            .contains(&"a/east[StatefulSet] => a/west[StatefulSet] : All Connections".to_owned())
    );
    assert_eq!(
        ["east", "north"].map(|to| reach(manifests.clone(), "west", to, Value::Null)["partial"] == true),
        [true, false]
    );
}
