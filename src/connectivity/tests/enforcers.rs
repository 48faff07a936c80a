use serde_json::{Value, json};

use super::manifests::{app, block, deployment, deployment_with, object, policy_for};
use super::reach;

/// `allowed`, followed by the dispute of each caveat.
fn answer(manifests: &Value, from: &str, to: &str, port: Value) -> String {
    let answer = reach(manifests.clone(), from, to, port);
    let disputes = answer["caveats"].as_array().unwrap().iter().map(|it| it["dispute"].as_str().unwrap());
    [if answer["allowed"] == true { "allowed" } else { "denied" }]
        .into_iter()
        .chain(disputes)
        .collect::<Vec<_>>()
        .join(" ")
}

fn admits(peers: Value, port: Value) -> Value {
    policy_for("a/api", json!({ "ingress": [{ "from": peers, "ports": [{ "port": port }] }] }))
}

fn sends_to(peers: Value, port: Value) -> Value {
    let egress = json!([{ "to": peers, "ports": [{ "port": port }] }]);
    policy_for("a/web", json!({ "policyTypes": ["Egress"], "egress": egress }))
}

fn web_to_api(more: Value, port: Value) -> String {
    answer(&json!([deployment("a/web"), deployment("a/api"), more]), "web", "api", port)
}

#[test]
fn a_denial_is_in_doubt_if_a_block_may_hold_the_pod() {
    for cidr in [
        "0.0.0.0/0",
        "10.1.2.3/32",
        "100.64.0.0/16",
        "172.31.0.0/16",
        "192.168.0.0/24",
        "198.19.0.0/16",
        "240.0.0.0/8",
        "2001:db8::/64",
        "fd00::/8",
    ] {
        for policy in [admits, sends_to].map(|make| make(json!([block(cidr)]), json!(80))) {
            assert_eq!(web_to_api(policy.clone(), json!(80)), "denied pod-in-ip-block", "{cidr}");
            assert_eq!(web_to_api(policy, Value::Null), "denied pod-in-ip-block", "{cidr}");
        }
    }
}

#[test]
fn a_block_puts_no_other_answer_in_doubt() {
    let private = || admits(json!([block("10.0.0.0/8")]), json!(80));
    assert_eq!(web_to_api(private(), json!(81)), "denied");
    assert_eq!(web_to_api(json!([private(), sends_to(json!([app("db")]), json!(80))]), json!(80)), "denied");
    assert_eq!(web_to_api(admits(json!([block("10.0.0.0/8"), app("web")]), json!(80)), json!(80)), "allowed");
    assert_eq!(answer(&json!([deployment("a/api"), private()]), "192.168.0.1", "api", json!(80)), "denied");

    let public = json!({ "ipBlock": { "cidr": "8.0.0.0/6", "except": ["10.0.0.0/8"] } });
    assert_eq!(web_to_api(admits(json!([public, block("fe80::/10")]), json!(80)), json!(80)), "denied");
}

#[test]
fn a_public_block_may_hold_pods_if_it_holds_a_running_one() {
    let running = |spec| {
        object(
            "v1",
            "Pod",
            "b/old",
            json!({ "spec": spec, "status": { "podIPs": [{ "ip": "203.0.113.9" }] } }),
        )
    };
    let with = |pod| web_to_api(json!([admits(json!([block("203.0.113.0/24")]), json!(80)), pod]), json!(80));
    assert_eq!(with(running(json!({}))), "denied pod-in-ip-block");
    assert_eq!(with(running(json!({ "hostNetwork": true }))), "denied");
}

#[test]
fn a_pod_on_the_hosts_network_may_be_neither_isolated_nor_selected() {
    for on_host in ["a/web", "a/api"] {
        let workloads = ["a/web", "a/api"].map(|place| {
            deployment_with(place, 8080, json!({ "spec": { "hostNetwork": place == on_host } }))
        });
        let under = |policy: Value, port| answer(&json!([workloads, policy]), "web", "api", json!(port));
        let by_selectors =
            || json!([admits(json!([app("web")]), json!(80)), sends_to(json!([app("api")]), json!(80))]);
        assert_eq!(under(by_selectors(), 80), "allowed host-network");
        assert_eq!(under(by_selectors(), 81), "denied host-network");
        assert_eq!(under(admits(json!([]), json!(80)), 80), "allowed");
        assert_eq!(under(Value::Null, 80), "allowed");
        let by_name = if on_host == "a/api" { "allowed host-network" } else { "allowed" };
        assert_eq!(under(sends_to(json!([]), json!("http")), 8080), by_name);
    }
}

/// Its first container has `http` at 8080.
fn api_with(container: Value, sidecar: Value) -> Value {
    let containers =
        json!([{ "ports": [{ "name": "http", "containerPort": 8080 }] }, { "ports": [container] }]);
    let sidecars = json!([{ "restartPolicy": "Always", "ports": [sidecar] }]);
    deployment_with(
        "a/api",
        8080,
        json!({ "spec": { "containers": containers, "initContainers": sidecars } }),
    )
}

fn port(name: &str, number: u16) -> Value {
    json!({ "name": name, "containerPort": number })
}

#[test]
fn a_sidecars_port_is_in_doubt_by_its_name_and_not_by_its_number() {
    let under = |named: Value, asked: Value| {
        let api = api_with(Value::Null, port("proxy", 9000));
        answer(&json!([deployment("a/web"), api, admits(json!([]), named)]), "web", "api", asked)
    };
    assert_eq!(under(json!("proxy"), json!(9000)), "allowed ambiguous-port");
    assert_eq!(under(json!("proxy"), Value::Null), "allowed ambiguous-port");
    assert_eq!(under(json!("proxy"), json!(8080)), "denied");
    assert_eq!(under(json!(9000), json!("proxy")), "allowed");
    assert_eq!(under(json!("http"), Value::Null), "allowed");
}

#[test]
fn a_name_that_two_containers_give_to_different_ports_puts_both_in_doubt() {
    let answers = |second| {
        let manifests =
            json!([api_with(port("http", second), Value::Null), admits(json!([]), json!("http"))]);
        [8080, 8081, 8082].map(|asked| answer(&manifests, "192.0.2.1", "api", json!(asked)))
    };
    assert_eq!(answers(8081), ["allowed ambiguous-port", "denied ambiguous-port", "denied"]);
    assert_eq!(answers(8080), ["allowed", "denied", "denied"]);
}

#[test]
fn two_disputes_that_open_a_connection_only_together_are_both_named() {
    let manifests = json!([
        deployment("a/web"),
        api_with(port("http", 8081), Value::Null),
        admits(json!([]), json!("http")),
        sends_to(json!([block("10.0.0.0/8")]), json!(8081)),
    ]);
    assert_eq!(answer(&manifests, "web", "api", json!(8081)), "denied pod-in-ip-block ambiguous-port");
}

#[test]
fn a_selector_on_a_label_that_only_a_controller_knows_proves_nothing() {
    let caveats = |label: &str| {
        let peers =
            json!([{ "podSelector": { "matchExpressions": [{ "key": label, "operator": "Exists" }] } }]);
        let manifests = json!([deployment("a/web"), deployment("a/api"), admits(peers, json!(80))]);
        reach(manifests, "web", "api", json!(80))["caveats"].take()
    };
    assert_eq!(caveats("pod-template-hash")[0]["code"], "not-modelled");
    // No workload here is a Job.
    assert_eq!(caveats("batch.kubernetes.io/job-completion-index"), json!([]));
}
