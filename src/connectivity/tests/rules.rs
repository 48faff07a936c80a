use serde_json::{Value, json};

use super::manifests::*;
use super::{lines, reach};
use crate::json::merged;

fn client(egress: Value, others: Value) -> Value {
    json!([deployment("a/client"), policy_for("a/client", json!({ "egress": egress })), others])
}

/// What the client reaches, as `destination : ports`.
fn reached(egress: Value, others: Value) -> Vec<String> {
    let all = lines(client(egress, others));
    all.iter().filter_map(|line| line.strip_prefix("a/client[Deployment] => ")).map(str::to_owned).collect()
}

#[test]
fn without_policy_types_ingress_is_isolated_and_egress_only_if_it_has_rules() {
    let open = |spec| {
        let manifests = json!([deployment("a/web"), policy("a/p", spec)]);
        [("192.0.2.1", "web"), ("web", "192.0.2.1")]
            .map(|(from, to)| reach(manifests.clone(), from, to, Value::Null)["allowed"] == true)
    };
    assert_eq!(open(json!({ "egress": [] })), [false, true]);
    assert_eq!(open(json!({ "egress": [{ "to": [app("web")] }] })), [false, false]);
    assert_eq!(open(json!({ "policyTypes": ["Egress"] })), [true, false]);
    assert_eq!(
        open(json!({ "podSelector": null, "ingress": [{ "from": null, "ports": [] }] })),
        [true, true]
    );
}

#[test]
fn two_selectors_in_one_peer_must_both_hold_and_in_two_peers_either() {
    let others = json!([deployment("a/db"), deployment("b/db"), deployment("b/web")]);
    let in_b = json!({ "namespaceSelector": { "matchLabels": { "kubernetes.io/metadata.name": "b" } } });
    assert_eq!(
        reached(json!([{ "to": [merged(in_b.clone(), app("db"))] }]), others.clone()),
        ["b/db[Deployment] : All Connections"]
    );
    assert_eq!(reached(json!([{ "to": [in_b, app("db")] }]), others).len(), 3);
}

#[test]
fn ranges_of_ports_are_joined_and_cut() {
    let ports = json!([
        { "port": 80, "endPort": 90 },
        { "port": 91 },
        { "port": 100 },
        { "protocol": "SCTP" },
        { "port": 53, "protocol": "UDP" },
    ]);
    let narrow =
        policy_for("a/server", json!({ "ingress": [{ "ports": [{ "port": 85, "endPort": 200 }] }] }));
    assert_eq!(
        reached(json!([{ "ports": ports }]), json!([deployment("a/server"), narrow])),
        [
            "0.0.0.0-255.255.255.255[External] : SCTP 1-65535,TCP 80-91,100,UDP 53",
            "a/server[Deployment] : TCP 85-91,100"
        ]
    );
}

#[test]
fn a_named_port_in_egress_is_that_of_each_destination_and_no_address_has_one() {
    let servers = [1, 2].map(|port| deployment_with(&format!("a/s{port}"), port, json!({})));
    assert_eq!(
        reached(json!([{ "ports": [{ "port": "http" }] }]), json!(servers)),
        ["a/s1[Deployment] : TCP 1", "a/s2[Deployment] : TCP 2"]
    );
}

#[test]
fn each_operator_selects_alike_among_pods_and_among_namespaces() {
    let others = [("one", json!({ "k": "1" })), ("two", json!({ "k": "2" })), ("none", json!({}))].map(
        |(name, labels)| {
            let workload =
                deployment_with(&format!("{name}/it"), 80, json!({ "metadata": { "labels": labels } }));
            [namespace(name, labels), workload]
        },
    );
    for (operator, values, names) in [
        ("In", json!(["1", "3"]), "one"),
        ("NotIn", json!(["1"]), "none two"),
        ("Exists", Value::Null, "one two"),
        ("DoesNotExist", Value::Null, "none"),
    ] {
        let selector =
            json!({ "matchExpressions": [{ "key": "k", "operator": operator, "values": values }] });
        for peer in [
            json!({ "namespaceSelector": selector }),
            json!({ "namespaceSelector": {}, "podSelector": selector }),
        ] {
            let reached = reached(json!([{ "to": [peer] }]), json!(others)).join(" ");
            assert_eq!(reached.replace("/it[Deployment] : All Connections", ""), names);
        }
    }
}

#[test]
fn rules_for_the_whole_cluster_connect_only_where_their_ports_meet() {
    let rule = |key: &str, port| json!([{ key: [{ "namespaceSelector": {} }], "ports": [{ "port": port }] }]);
    let all = lines(json!([
        Vec::from_iter((0..50).map(|index| deployment(&format!("a/w{index}")))),
        policy("a/wide", json!({ "ingress": rule("from", 80), "egress": rule("to", 53) })),
        policy_for("a/w7", json!({ "ingress": rule("from", 53) })),
    ]));
    assert_eq!(all.len(), 49);
    assert!(all.iter().all(|line| line.ends_with("=> a/w7[Deployment] : TCP 53")));
}

#[test]
fn an_exception_cuts_a_block_and_a_subnet_across_the_cut_is_reached_in_part() {
    let egress = json!([{ "to": [{ "ipBlock": { "cidr": "2001:db8::/32", "except": ["2001:db8::/33"] } }] }]);
    assert_eq!(
        reached(egress.clone(), json!([])),
        ["2001:db8:8000::-2001:db8:ffff:ffff:ffff:ffff:ffff:ffff[External] : All Connections"]
    );
    let answer = reach(client(egress, json!([])), "client", "2001:db8::/32", Value::Null);
    assert_eq!([&answer["allowed"], &answer["partial"]], [true, true]);
}

#[test]
fn a_block_of_all_ipv4_holds_neither_ipv6_nor_a_pod() {
    let manifests = client(json!([{ "to": [block("0.0.0.0/0")] }]), deployment("a/db"));
    let allowed = ["192.0.2.1", "2001:db8::1", "db"]
        .map(|to| reach(manifests.clone(), "client", to, Value::Null)["allowed"] == true);
    assert_eq!(allowed, [true, false, false]);
}

#[test]
fn ipv4_that_is_written_as_ipv6_is_ipv4() {
    let admitting = |cidr: &str, except: &str| {
        let from = json!([{ "ipBlock": { "cidr": cidr, "except": [except] } }]);
        json!([deployment("a/web"), policy("a/p", json!({ "ingress": [{ "from": from }] }))])
    };
    let plain = admitting("192.0.2.0/24", "192.0.2.128/25");
    let mapped = admitting("::ffff:192.0.2.0/120", "::ffff:192.0.2.128/121");
    assert_eq!(lines(mapped), lines(plain.clone()));
    for from in ["::ffff:192.0.2.1", "::ffff:192.0.2.0/126"] {
        assert_eq!(reach(plain.clone(), from, "web", json!(80))["allowed"], true);
    }
}
