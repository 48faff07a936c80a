//! Exceptions, a Service's ports, and connections with peers that are no workloads.

use serde_json::{Value, json};

use super::{request, spec};
use crate::harness::{answer, assert_says, column, refusal};
use crate::json::merged;
use crate::policy::{normalize, peer_connection, peer_identity, policy_spec};

fn service() -> Value {
    let ports = json!([
        { "name": "web", "port": 80, "targetPort": 8080 },
        { "name": "logs", "port": 514, "targetPort": "syslog", "protocol": "UDP" },
        { "name": "plain", "port": 9000 },
    ]);
    json!({ "$ref": "Service", "name": "api", "namespace": "shop", "selector": { "app": "api" }, "ports": ports })
}

fn to(peer: Value, args: Value) -> Value {
    json!({ "isEgress": true, "peer": peer, "args": args, "cluster": { "id": "c1", "clusterDomain": "corp.test" } })
}

#[test]
fn an_exception_must_be_a_smaller_range_inside() {
    for (range, message) in [
        (json!({ "cidr": "10.0.0.0/8", "except": ["10.0.0.0/8"] }), "toCidr.except[0]: expected a smaller"),
        (json!({ "cidr": "10.0.0.0/8", "except": ["11.0.0.0/9"] }), "expected a smaller"),
        (json!({ "cidr": "0.0.0.0/0", "except": ["fd00::/8"] }), "same IP version"),
        (json!({ "cidr": "10.0.0.0/8", "except": ["10.0.0.5/24"] }), "host bits"),
        (json!({ "cidr": "10.0.0.0/8", "except": null }), "except: is undefined"),
        (json!({ "cidr": "10.0.0.0/8", "except": [null] }), "except[0]"),
        (json!({ "cidr": "10.0.0.0/8", "exept": [] }), "did you mean except"),
        (json!({ "except": [] }), "cidr: is required"),
    ] {
        assert_says(
            refusal(policy_spec, request(json!({ "egressRule": { "toCidr": range } }), json!({}))),
            message,
        );
    }
}

#[test]
fn another_backend_is_not_given_a_range_without_its_exceptions() {
    let with = |except: Value| json!({ "name": "p", "args": { "ingressRule": { "fromCidr": { "cidr": "10.0.0.0/8", "except": except } } } });
    assert_says(refusal(normalize, with(json!(["10.1.0.0/16"]))), "what except leaves out");
    assert_eq!(answer(normalize, with(json!([])))["args"]["ingressRules"][0]["cidrs"], json!(["10.0.0.0/8"]));
}

#[test]
fn a_port_of_a_service_opens_its_target_for_that_service_alone() {
    let egress = |ports: Value| {
        let rule = json!({ "toService": service(), "toCidr": "10.0.0.0/8", "toPorts": ports });
        spec(json!({ "egressRule": rule }), json!({}))["egress"].take()
    };
    let both = egress(json!([80]));
    assert_eq!(column(&both, "/ports/0/port"), json!([80, 8080]));
    assert_eq!(column(&both[1]["to"], "/podSelector/matchLabels/app"), json!(["api"]));
    for ports in [json!([8080]), json!([80, 8080]), json!([9000]), json!(["80/UDP"]), json!([514])] {
        assert_eq!(egress(ports).as_array().unwrap().len(), 1);
    }
}

#[test]
fn a_connection_to_a_service_opens_its_target_ports() {
    let ports = |args| column(&answer(peer_connection, to(service(), args))["ports"], "/port");
    assert_eq!(ports(Value::Null), json!([8080, 9000, "syslog"]));
    for port in [json!(80), json!("web"), json!(8080), json!({ "range": [1, 600] })] {
        assert_eq!(ports(json!({ "port": port })), json!([8080]));
    }
    assert_eq!(ports(json!({ "port": "logs" })), json!(["syslog"]));
    for port in [json!(81), json!(514), json!("wep")] {
        assert_says(refusal(peer_connection, to(service(), json!({ "port": port }))), "has no such port");
    }
}

#[test]
fn only_a_native_policy_warns_of_a_host_until_that_is_accepted() {
    let warnings = |peer, more| {
        answer(peer_connection, merged(to(peer, json!({ "port": 443 })), more))["warnings"].take()
    };
    assert_says(&warnings(json!({ "host": "example.com" }), json!({}))[0], "every public IPv4 address");
    assert_eq!(warnings(json!({ "host": "example.com", "anyPublicAddress": true }), json!({})), json!([]));
    let cilium = json!({ "cluster": { "networkPolicyImplRef": { "package": "@highstate/cilium" } } });
    assert_eq!(warnings(json!({ "host": "example.com" }), cilium), json!([]));
}

#[test]
fn a_peer_that_would_be_wider_than_meant_is_refused() {
    for (peer, message) in [
        (json!({}), "expected a workload"),
        (json!({ "name": "db" }), "expected a workload"),
        (json!({ "namespace": "ops", "selector": null }), "selector: is undefined"),
        (json!({ "namespace": "ops", "selectors": [] }), "did you mean selector"),
        (json!({ "namespace": "" }), "namespace: expected the name"),
        (json!({ "cidr": "10.0.0.0/8", "selector": {} }), "selector: belongs to another kind"),
        (json!({ "host": "example.com", "except": [] }), "except: belongs to another kind"),
        (json!({ "cidr": "10.0.0.5/24" }), "host bits"),
        (json!({ "host": "https://example.com" }), "no scheme"),
        (json!({ "host": "192.0.2.1" }), "is an address"),
        (json!({ "host": "db" }), "inside the cluster"),
        (json!({ "host": "db.shop.svc" }), "inside the cluster"),
        (json!({ "host": "db.shop.svc.corp.test" }), "inside the cluster"),
        (merged(service(), json!({ "clusterId": "c2" })), "another cluster"),
        (json!({ "namespace": { "$ref": "Namespace", "name": "a", "clusterId": "c2" } }), "another cluster"),
    ] {
        assert_says(refusal(peer_connection, to(peer, json!({ "port": 80 }))), message);
    }
    for args in [Value::Null, json!({ "port": "https" })] {
        assert_says(refusal(peer_connection, to(json!({ "cidr": "10.0.0.0/8" }), args)), "by number");
    }
    let from_host = merged(to(json!({ "host": "example.com" }), Value::Null), json!({ "isEgress": false }));
    assert_says(refusal(peer_connection, from_host), "no policy can tell a source by its name");
}

#[test]
fn peers_have_one_identity_only_if_they_are_the_same() {
    let id = |peer| answer(peer_identity, peer)["id"].take();
    assert_eq!(
        id(json!({ "host": "Example.com." })),
        id(json!({ "host": "example.com", "anyPublicAddress": true }))
    );
    assert_ne!(
        id(json!({ "cidr": "10.0.0.0/8" })),
        id(json!({ "cidr": "10.0.0.0/8", "except": ["10.0.0.1"] }))
    );
    assert_ne!(
        id(json!({ "selector": { "a": "b" } })),
        id(json!({ "selector": { "a": "b" }, "namespace": "c" }))
    );
}
