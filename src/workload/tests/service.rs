use serde_json::{Value, json};

use crate::Result;
use crate::harness::{assert_says, column, outcome, refusal};
use crate::workload::implied_service;

fn implied(args: Value) -> Result<Value> {
    outcome(implied_service, json!({ "args": args, "selector": { "app": "web" } }))
}

#[test]
fn a_service_takes_the_ports_of_the_containers_by_number() {
    let port = json!({ "name": "http", "containerPort": 80, "hostPort": 8080 });
    let args = json!({ "container": { "port": port }, "initContainer": { "port": { "containerPort": 1 } } });
    assert_eq!(
        implied(args).unwrap(),
        json!({ "selector": { "app": "web" }, "ports": [{ "name": "http", "port": 80, "targetPort": 80 }] })
    );
}

#[test]
fn several_ports_get_distinct_names_and_repeats_go() {
    let first = json!([{ "containerPort": 53 }, { "containerPort": 80, "name": "http" }]);
    let second = json!([
        { "containerPort": 53 },
        { "containerPort": 81, "name": "http" },
        { "containerPort": 82, "name": "tcp-53" },
    ]);
    let service = implied(json!({ "containers": [{ "ports": first }, { "ports": second }] })).unwrap();
    assert_eq!(column(&service["ports"], "/name"), json!(["tcp-53", "http", "tcp-81", "tcp-82"]));
}

#[test]
fn given_ports_and_a_given_selector_replace_the_defaults() {
    let service = json!({ "port": { "port": 443 }, "selector": { "tier": "a" } });
    let args = json!({ "service": service, "container": { "port": { "containerPort": 80 } } });
    assert_eq!(implied(args).unwrap(), service);
}

#[test]
fn the_service_of_a_unit_comes_first_and_its_external_last() {
    let unit = json!({ "external": false, "service": { "name": "first", "ports": [1] } });
    let service = implied(json!({ "args": unit, "service": { "external": true, "ports": [2] } })).unwrap();
    assert_eq!(
        json!([service["name"], service["ports"], service["external"]]),
        json!(["first", [1, 2], false])
    );
}

#[test]
fn without_ports_a_service_is_headless_and_cannot_be_external() {
    assert_eq!(implied(json!({})).unwrap()["clusterIP"], "None");
    assert_eq!(
        implied(json!({ "service": { "clusterIP": "10.96.0.9" } })).unwrap()["clusterIP"],
        "10.96.0.9"
    );
    for args in [json!({ "args": { "external": true } }), json!({ "service": { "type": "LoadBalancer" } })] {
        assert_says(implied(args).unwrap_err(), "needs ports");
    }
}

#[test]
fn a_service_never_gets_an_empty_selector() {
    assert_says(refusal(implied_service, json!({ "args": {}, "selector": {} })), "set service.selector");
}
