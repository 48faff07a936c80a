use serde_json::{Value, json};

use super::targets;
use crate::Result;
use crate::harness::{assert_says, column, outcome, refusal};
use crate::route::endpoints_on_port;

fn hosts_on(port: Value) -> Result<Value> {
    let endpoints =
        [("a", 80), ("b", 81), ("c", 80)].map(|(host, port)| json!({ "hostname": host, "port": port }));
    let ports = json!([{ "port": 80 }, { "name": "admin", "port": 81, "targetPort": 9000 }]);
    let chosen = outcome(endpoints_on_port, json!({ "endpoints": endpoints, "ports": ports, "port": port }))?;
    Ok(column(&chosen, "/hostname"))
}

#[test]
fn the_choice_of_a_rule_beats_that_of_its_route_and_then_of_its_chart() {
    let rules =
        json!({ "a": { "path": "/a" }, "off": false, "b": { "servicePort": "b", "serviceName": "api" } });
    assert_eq!(
        targets(json!({ "serviceName": "ui", "paths": [], "rules": rules }), json!({ "servicePort": 80 })),
        json!({
            "rules": { "a": { "path": "/a" }, "b": {} },
            "targets": [
                { "rule": "a", "serviceName": "ui", "port": { "servicePort": 80 } },
                { "rule": "b", "serviceName": "api", "port": { "servicePort": "b" } },
            ],
        })
    );
}

#[test]
fn the_older_target_port_of_a_route_beats_the_port_of_its_chart() {
    let plan = targets(json!({ "targetPort": 9000 }), json!({ "servicePort": 80 }));
    assert_eq!(plan["targets"], json!([{ "port": { "targetPort": 9000 } }]));
}

#[test]
fn a_port_is_chosen_by_name_or_number_or_is_that_of_the_first_endpoint() {
    assert_eq!(hosts_on(json!({})).unwrap(), json!(["a", "c"]));
    for port in
        [json!({ "servicePort": "admin" }), json!({ "servicePort": 81 }), json!({ "targetPort": 9000 })]
    {
        assert_eq!(hosts_on(port).unwrap(), json!(["b"]));
    }
}

#[test]
fn a_port_that_the_service_lacks_is_refused_and_quoted() {
    assert_says(hosts_on(json!({ "servicePort": "http" })).unwrap_err(), r#"has no port "http""#);
    assert_says(hosts_on(json!({ "servicePort": 9000 })).unwrap_err(), r#"no endpoint with the port "9000""#);
    assert_says(refusal(endpoints_on_port, json!({ "endpoints": [] })), "has no endpoints");
}
