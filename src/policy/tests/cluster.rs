//! What a cluster says of its DNS, its domain and its API server.

use serde_json::{Value, json};

use super::{request, spec};
use crate::harness::{answer, assert_says, column, refusal};
use crate::json::from_value;
use crate::policy::{is_api_server_local, normalize, policy_spec, published_api_endpoints};

#[test]
fn openshift_has_its_dns_on_5353() {
    let egress =
        &spec(json!({ "allowKubeDns": true }), json!({ "cluster": { "dns": "openshift" } }))["egress"];
    let pods = json!({
        "namespaceSelector": { "matchLabels": { "kubernetes.io/metadata.name": "openshift-dns" } },
        "podSelector": { "matchLabels": { "dns.operator.openshift.io/daemonset-dns": "default" } },
    });
    assert_eq!(*egress, json!([{ "to": [pods], "ports": [{ "port": 5353, "protocol": "UDP" }] }]));
}

#[test]
fn cilium_watches_the_lookups_of_every_resolver() {
    let selector = json!({ "matchExpressions": [{ "key": "k8s-app", "operator": "Exists" }] });
    let dns = json!({ "selector": selector, "addresses": ["169.254.20.10"] });
    let more = json!({ "backend": "cilium", "cluster": { "dns": dns } });
    let egress = &spec(json!({ "egressRule": { "toFqdn": "example.com" } }), more)["egress"];
    assert_eq!(egress[1]["toEndpoints"][0]["matchExpressions"][0]["key"], "k8s:k8s-app");
    assert_eq!(egress[2]["toCIDR"], json!(["169.254.20.10/32"]));
    assert_eq!(
        column(egress, "/toPorts/0/rules/dns/0/matchName"),
        json!([null, "example.com", "example.com"])
    );
}

#[test]
fn another_backend_gets_the_rule_for_that_dns() {
    let request = json!({ "name": "p", "args": { "allowKubeDns": true }, "cluster": { "dns": "openshift" } });
    assert_eq!(answer(normalize, request)["args"]["egressRules"][0]["namespaces"], json!(["openshift-dns"]));
}

#[test]
fn a_dns_that_makes_no_sense_is_refused() {
    for (dns, message) in [
        (json!("coredns"), "cluster.dns: expected \"openshift\""),
        (json!({ "adresses": [] }), "did you mean addresses"),
        (json!({ "addresses": ["10.0.0.0/8"] }), "addresses[0]: is a range"),
        (json!({ "namespace": "" }), "namespace: expected the name"),
        (json!({ "port": 0 }), "dns.port"),
    ] {
        assert_says(refusal(policy_spec, request(json!({}), json!({ "cluster": { "dns": dns } }))), message);
    }
}

#[test]
fn a_name_under_the_domain_opens_only_dns() {
    for (name, rules) in [("db.a.svc.Corp.Test.", 1), ("db.a.svc.cluster.local", 1), ("notcorp.test", 2)] {
        let more = json!({ "cluster": { "clusterDomain": "corp.test" } });
        let egress = spec(json!({ "egressRule": { "toFqdn": name } }), more)["egress"].take();
        assert_eq!(egress.as_array().unwrap().len(), rules, "{name}");
    }
}

#[test]
fn an_api_server_is_local_if_pods_have_no_other_way_to_it() {
    let is_local = |cluster: Value| is_api_server_local(&from_value(cluster).unwrap());
    for server in ["127.0.0.1:6443", "127.1.2.3:1", "[::1]:6443", "0.0.0.0:6443", "localhost:6443"] {
        assert!(is_local(json!({ "apiEndpoints": [server, "api.example.com:443"] })), "{server}");
        assert!(!is_local(json!({ "apiEndpoints": [server, "192.0.2.1:443"] })), "{server}");
        let quirks = json!({ "fallbackKubeApiAccess": { "serverIp": "192.0.2.1", "serverPort": 443 } });
        assert!(!is_local(json!({ "apiEndpoints": [server], "quirks": quirks })), "{server}");
    }
    assert!(!is_local(json!({ "apiEndpoints": ["api.example.com:443"] })));
}

#[test]
fn each_api_server_publishes_its_address() {
    let endpoints = json!([{ "addresses": ["192.0.2.1"] }, { "addresses": ["2001:db8::1", "name"] }]);
    let slice = json!({ "endpoints": endpoints, "ports": [{ "port": 6443 }] });
    assert_eq!(published_api_endpoints(&slice), ["192.0.2.1:6443", "[2001:db8::1]:6443"]);
}
