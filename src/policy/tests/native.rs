use serde_json::{Value, json};

use super::{request, service_endpoint, spec};
use crate::harness::{assert_says, column, refusal};
use crate::policy::policy_spec;

fn native(args: Value) -> Value {
    spec(args, json!({}))
}

fn ingress(rule: Value) -> Value {
    native(json!({ "ingressRule": rule }))["ingress"].take()
}

fn egress(rule: Value) -> Value {
    native(json!({ "egressRule": rule }))["egress"].take()
}

fn block(cidr: &str) -> Value {
    json!({ "ipBlock": { "cidr": cidr } })
}

fn named(namespace: &str) -> Value {
    json!({ "matchLabels": { "kubernetes.io/metadata.name": namespace } })
}

fn pods(namespace: &str, labels: Value) -> Value {
    json!({ "namespaceSelector": named(namespace), "podSelector": { "matchLabels": labels } })
}

fn tcp(port: u16) -> Value {
    json!([{ "port": port, "protocol": "TCP" }])
}

fn dns() -> Value {
    json!({
        "to": [pods("kube-system", json!({ "k8s-app": "kube-dns" }))],
        "ports": [{ "port": 53, "protocol": "UDP" }],
    })
}

#[test]
fn the_three_lists_are_there_even_when_empty() {
    let empty = json!({ "podSelector": {}, "ingress": [], "egress": [], "policyTypes": [] });
    assert_eq!(native(json!({})), empty);
    assert_eq!(native(json!({ "ingressRules": [], "egressRule": {} })), empty);
}

#[test]
fn a_rule_that_names_nobody_denies_everybody_whatever_its_ports() {
    for (key, nobody) in [("toCidrs", json!([])), ("toAll", json!(false)), ("toFqdn", json!(""))] {
        let spec = native(json!({ "egressRule": { key: nobody, "toPort": { "port": 80 } } }));
        assert_eq!((&spec["egress"], &spec["policyTypes"]), (&json!([]), &json!(["Egress"])), "{key}");
    }
}

#[test]
fn ports_alone_are_open_to_anyone() {
    assert_eq!(egress(json!({ "toPort": { "port": 80 } })), json!([{ "ports": tcp(80) }]));
}

#[test]
fn ports_are_repaired_and_a_range_has_an_end() {
    let ports = json!([{ "port": "53", "protocol": "udp" }, { "range": [80, 90] }, { "port": "9p-files" }]);
    assert_eq!(
        ingress(json!({ "fromAll": true, "toPorts": ports }))[0]["ports"],
        json!([
            { "port": 53, "protocol": "UDP" },
            { "port": 80, "endPort": 90, "protocol": "TCP" },
            { "port": "9p-files", "protocol": "TCP" },
        ])
    );
}

#[test]
fn selectors_meet_each_namespace_and_vary_slowest() {
    let (a, b) = (json!({ "app": "a" }), json!({ "app": "b" }));
    assert_eq!(
        ingress(json!({ "fromSelectors": [a, b], "fromNamespaces": ["x", "y"] }))[0]["from"],
        json!([pods("x", a.clone()), pods("y", a), pods("x", b.clone()), pods("y", b)])
    );
}

#[test]
fn a_selector_alone_stays_in_the_namespace_of_its_policy() {
    let from = ingress(json!({ "fromSelector": { "app": "a" } }))[0]["from"].take();
    assert_eq!(from, json!([{ "podSelector": { "matchLabels": { "app": "a" } } }]));
}

#[test]
fn cluster_pods_cover_every_selector_and_no_address() {
    let rule = json!({ "fromClusterPods": true, "fromNamespace": "x", "fromCidr": "10.0.0.0/8" });
    assert_eq!(ingress(rule)[0]["from"], json!([{ "namespaceSelector": {} }, block("10.0.0.0/8")]));
}

#[test]
fn a_cidr_is_kept_as_written_unless_others_could_not_read_it() {
    let from =
        ingress(json!({ "fromCidrs": ["192.168.1.7/24", "fd00::1", "0010.0.0.0/008"] }))[0]["from"].take();
    assert_eq!(from, json!(["192.168.1.7/24", "fd00::1/128", "10.0.0.0/8"].map(block)));
}

#[test]
fn an_endpoint_is_one_host_unless_it_is_the_base_of_its_subnet() {
    assert_eq!(
        ingress(json!({ "fromEndpoints": ["10.0.0.5/24:80", "10.8.0.0/24"] })),
        json!([{ "from": [block("10.0.0.5/32"), block("10.8.0.0/24")], "ports": [] }])
    );
}

#[test]
fn egress_endpoints_are_grouped_by_their_own_port_and_protocol() {
    let endpoints = ["10.0.0.1:53", "udp://10.0.0.1:53", "10.0.0.2:53"];
    assert_eq!(
        egress(json!({ "toEndpoints": endpoints, "toPort": { "port": 80 } })),
        json!([
            { "to": [block("10.0.0.1/32"), block("10.0.0.2/32")], "ports": tcp(53) },
            { "to": [block("10.0.0.1/32")], "ports": [{ "port": 53, "protocol": "UDP" }] },
        ])
    );
}

#[test]
fn an_endpoint_of_this_cluster_means_its_pods_on_their_target_port() {
    let (endpoint, db) = (service_endpoint("10.96.0.1:80", json!({})), pods("data", json!({ "app": "db" })));
    assert_eq!(egress(json!({ "toEndpoint": endpoint })), json!([{ "to": [db], "ports": tcp(5432) }]));
    assert_eq!(
        ingress(json!({ "fromEndpoint": endpoint, "toPort": { "port": 81 } })),
        json!([{ "from": [db], "ports": tcp(81) }])
    );
}

#[test]
fn an_endpoint_of_another_cluster_or_without_a_selector_is_a_plain_address() {
    let mut unselecting = service_endpoint("10.96.0.1:80", json!({}));
    unselecting["metadata"]["k8s.service"]["selector"] = json!({});
    for endpoint in [service_endpoint("10.96.0.1:80", json!({ "clusterId": "c2" })), unselecting] {
        let expected = json!([{ "to": [block("10.96.0.1/32")], "ports": tcp(80) }]);
        assert_eq!(egress(json!({ "toEndpoint": endpoint })), expected);
    }
}

#[test]
fn the_selector_of_a_workload_meets_no_namespace_but_its_own() {
    let workload = json!({
        "$ref": "Deployment",
        "name": "web",
        "clusterId": "c1",
        "namespace": "shop",
        "podSelector": { "app": "web" },
    });
    assert_eq!(
        column(&ingress(json!({ "fromWorkload": workload, "fromNamespace": "ops" })), "/from"),
        json!([[{ "namespaceSelector": named("ops") }], [pods("shop", json!({ "app": "web" }))]])
    );
}

#[test]
fn a_public_name_opens_dns_and_the_public_internet() {
    let internet =
        json!({ "cidr": "0.0.0.0/0", "except": ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16"] });
    assert_eq!(
        egress(json!({ "toFqdn": "*.example.com" })),
        json!([dns(), { "to": [{ "ipBlock": internet }] }])
    );
}

#[test]
fn a_name_of_the_cluster_opens_only_dns() {
    assert_eq!(egress(json!({ "toFqdns": ["db.svc.cluster.local", "DB.Cluster.Local."] })), json!([dns()]));
}

#[test]
fn a_hardened_name_opens_only_its_ports_and_no_local_range() {
    let args = json!({ "egressRule": { "toFqdn": "example.com", "toPort": { "port": 443 } } });
    let egress = spec(args, json!({ "hardening": true }))["egress"].take();
    assert_eq!(column(&egress[0]["ports"], "/protocol"), json!(["UDP", "TCP"]));
    assert_eq!(egress[1]["ports"], tcp(443));
    assert_says(&egress[1]["to"][0]["ipBlock"]["except"], r#""100.64.0.0/10","169.254.0.0/16""#);
}

#[test]
fn equal_peers_and_rules_are_written_once_but_for_the_dns_rule() {
    let rule = json!({ "toCidrs": ["10.0.0.0/8", "10.0.0.0/8"], "toFqdn": "a.cluster.local" });
    assert_eq!(
        native(json!({ "egressRules": [rule, rule], "allowKubeDns": true }))["egress"],
        json!([{ "to": [block("10.0.0.0/8")], "ports": [] }, dns(), dns()])
    );
}

#[test]
fn the_api_server_is_at_its_fallback_or_else_at_each_of_its_addresses() {
    let egress = |quirks| {
        let cluster =
            json!({ "apiEndpoints": ["api.example.com:443", "10.0.0.1/24:6443"], "quirks": quirks });
        spec(json!({ "allowKubeApiServer": true }), json!({ "cluster": cluster }))["egress"].take()
    };
    assert_eq!(egress(json!({})), json!([{ "to": [block("10.0.0.1/32")], "ports": tcp(6443) }]));
    assert_eq!(
        egress(json!({ "fallbackKubeApiAccess": { "serverIp": "fd00::1", "serverPort": 443 } })),
        json!([{ "to": [block("fd00::1/128")], "ports": tcp(443) }])
    );
}

#[test]
fn an_api_server_known_only_by_name_is_refused_with_the_fix() {
    let cluster = json!({ "cluster": { "apiEndpoints": ["api.example.com:443"] } });
    let error = refusal(policy_spec, request(json!({ "allowKubeApiServer": true }), cluster));
    assert_says(error, "set the cluster's quirks.fallbackKubeApiAccess");
}

#[test]
fn an_endpoint_object_whose_host_name_is_none_does_not_open_the_internet() {
    let to = |hostname| json!({ "toEndpoint": { "level": 3, "type": "hostname", "hostname": hostname } });
    assert_eq!(egress(to("10.0.0.0/8")), json!([{ "to": [block("10.0.0.0/8")], "ports": [] }]));
    let error = refusal(policy_spec, request(json!({ "egressRule": to("[db.shop") }), json!({})));
    assert_says(error, r#"toEndpoint.hostname: "[db.shop" is neither"#);
}

#[test]
fn allowing_the_api_server_alone_restricts_egress() {
    let cluster = json!({ "cluster": { "apiEndpoints": ["10.0.0.1:6443"] } });
    assert_eq!(spec(json!({ "allowKubeApiServer": true }), cluster)["policyTypes"], json!(["Egress"]));
}
