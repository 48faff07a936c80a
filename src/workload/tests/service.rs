use serde_json::{Value, json};

use crate::Result;
use crate::harness::{answer, assert_says, column, outcome, refusal};
use crate::workload::{implied_service, plan_service};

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
        json!([service["name"], column(&service["ports"], "/port"), service["external"]]),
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

#[test]
fn a_number_alone_is_a_port() {
    let service = implied(json!({ "container": { "port": 80, "ports": [443, 80] } })).unwrap();
    assert_eq!(column(&service["ports"], "/name"), json!(["tcp-80", "tcp-443"]));
    assert_says(
        implied(json!({ "container": { "port": 0 } })).unwrap_err(),
        "container.port: \"0\" is not a port",
    );
    assert_says(implied(json!({ "container": { "port": "80" } })).unwrap_err(), "or a number such as 80");
}

#[test]
fn a_number_on_the_service_leads_to_that_port_of_the_pod_or_to_its_only_one() {
    let ports = |declared: Value, given: Value| {
        implied(json!({ "container": { "ports": declared }, "service": { "ports": given } }))
            .map(|mut it| it["ports"].take())
    };
    assert_eq!(ports(json!([8080]), json!([80])).unwrap(), json!([{ "port": 80, "targetPort": 8080 }]));
    assert_eq!(ports(json!([]), json!([80])).unwrap(), json!([{ "port": 80 }]));
    let dns = json!([53, { "containerPort": 53, "protocol": "UDP" }, 9153]);
    assert_eq!(column(&ports(dns, json!([53])).unwrap(), "/name"), json!(["tcp-53", "udp-53"]));
    for (declared, given) in [(json!([8080, 9090]), json!([80])), (json!([8080]), json!([80, 8080]))] {
        assert_says(ports(declared, given).unwrap_err(), "service.ports[0]: no container declares the port");
    }
}

fn with_sidecar(ports: &[u16], service: &Value) -> Value {
    let init = json!([{ "port": 7000 }, { "port": 8443, "restartPolicy": "Always" }]);
    let args = json!({ "container": { "ports": ports }, "initContainers": init, "service": service });
    answer(plan_service, json!({ "args": args, "selector": { "app": "web" } }))
}

#[test]
fn a_service_has_the_ports_of_sidecars_and_stays_headless_if_it_was() {
    assert_eq!(column(&with_sidecar(&[8080], &json!({}))["service"]["ports"], "/port"), json!([8080, 8443]));
    let service = with_sidecar(&[], &json!({}))["service"].take();
    assert_eq!(json!([column(&service["ports"], "/port"), service["clusterIP"]]), json!([[8443], "None"]));
}

#[test]
fn a_sidecar_is_published_to_the_outside_only_if_nothing_else_could_be_meant() {
    for service in [
        json!({ "external": true }),
        json!({ "type": "LoadBalancer" }),
        json!({ "externalIPs": ["192.0.2.1"] }),
    ] {
        let plan = with_sidecar(&[8080], &service);
        assert_eq!(column(&plan["service"]["ports"], "/port"), json!([8080]));
        assert_says(&plan["warnings"], "service.ports");
    }
    assert_eq!(with_sidecar(&[], &json!({ "external": true }))["service"]["ports"][0]["port"], 8443);
}
