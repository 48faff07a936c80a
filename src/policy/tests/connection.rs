use serde_json::{Value, json};

use crate::ErrorCode;
use crate::harness::{answer, assert_says, refusal};
use crate::json::merged;
use crate::policy::{connection_ports, plan_connection};

fn connection(more: Value) -> Value {
    let end = |name| json!({ "clusterId": "1", "namespace": "app", "kind": "Job", "name": name, "id": name });
    merged(json!({ "source": end("api"), "destination": end("db") }), more)
}

fn plan(more: Value) -> Value {
    answer(plan_connection, connection(more))
}

fn to_dns(args: Value) -> Value {
    let ports = json!([{ "containerPort": 9153 }, { "name": "dns", "containerPort": 53, "protocol": "UDP" }]);
    json!({ "args": args, "pod": { "containers": [{ "ports": ports }] } })
}

#[test]
fn the_names_are_pinned_and_outlive_the_name_of_the_stack() {
    for stack in ["dev", "prod"] {
        let more = json!({
            "source": { "id": format!("urn:pulumi:{stack}::shop::test:index:Own::api") },
            "args": { "ports": [80, "http", { "range": [1, 2], "protocol": "udp" }] },
            "parent": format!("urn:pulumi:{stack}::shop::test:index:App::app"),
        });
        assert_eq!(
            plan(more),
            json!({
                "egress": "api-to-db-egress-fdb78b4f7357",
                "ingress": "api-to-db-ingress-fdb78b4f7357",
                "readsDeclaredPorts": true,
            })
        );
    }
}

#[test]
fn every_spelling_and_order_of_the_same_ports_has_the_same_names() {
    assert_eq!(
        plan(json!({ "args": { "port": 80, "ports": ["53/udp"] } })),
        plan(json!({ "args": { "ports": [{ "port": 53, "protocol": "UDP" }, "80", "80/TCP"] } }))
    );
}

#[test]
fn namesakes_and_other_ports_have_other_names() {
    for more in [
        json!({ "destination": { "namespace": "other" } }),
        json!({ "destination": { "kind": "CronJob" } }),
        json!({ "source": { "id": "other" } }),
        json!({ "args": { "port": 80 } }),
    ] {
        assert_ne!(plan(more)["egress"], plan(json!({}))["egress"]);
    }
}

#[test]
fn workloads_of_two_clusters_cannot_be_connected() {
    let error = refusal(plan_connection, connection(json!({ "source": { "clusterId": "2" } })));
    assert_says(error, "different clusters");
}

#[test]
fn by_default_the_ports_are_all_that_the_destination_declares() {
    assert_eq!(
        answer(connection_ports, to_dns(Value::Null)),
        json!([{ "port": 53, "protocol": "UDP" }, { "port": 9153, "protocol": "TCP" }])
    );
}

#[test]
fn a_name_becomes_the_number_and_the_protocol_that_it_is_declared_with() {
    assert_eq!(
        answer(connection_ports, to_dns(json!({ "port": "dns" }))),
        json!([{ "port": 53, "protocol": "UDP" }])
    );
    for port in ["http", "dns/TCP"] {
        assert_says(refusal(connection_ports, to_dns(json!({ "port": port }))), "declares no such port");
    }
}

#[test]
fn a_connection_never_has_no_ports_which_would_be_every_port() {
    for request in [json!({ "pod": { "containers": [{}] } }), to_dns(json!({ "ports": [] }))] {
        assert_eq!(refusal(connection_ports, request).code(), ErrorCode::InvalidPolicy);
    }
    assert_says(refusal(connection_ports, to_dns(json!({ "prot": 80 }))), "did you mean port?");
    assert_says(refusal(connection_ports, to_dns(json!(80))), "such as { port: 5432 }");
}

#[test]
fn the_declared_ports_are_read_only_for_a_name_or_in_the_place_of_any_port() {
    let reads = |args| plan(json!({ "args": args }))["readsDeclaredPorts"].take();
    assert_eq!([json!({}), json!({ "port": "http" }), json!({ "port": 80 })].map(reads), [true, true, false]);
}

#[test]
fn a_port_that_came_out_falsy_does_not_fall_back_on_the_declared_ones() {
    assert_says(refusal(connection_ports, to_dns(json!({ "port": false }))), "names no port");
}
