use serde_json::json;

use super::*;
use crate::harness::assert_says;
use crate::json::{from_value, merged};

/// Where the pods listen, for a choice among the ports of a Service.
fn target_port(port: Value, spec: Value) -> Result<IntOrString> {
    let target = ServicePort::read(json!({ "service": "db", "namespace": "app", "port": port }), None)?;
    let service = json!({ "spec": merged(json!({ "selector": { "app": "db" } }), spec) });
    Ok(target.pods_of(from_value(service)?)?.1)
}

fn three_ports() -> Value {
    json!({ "ports": [
        { "port": 53, "protocol": "UDP" },
        { "port": 80, "nodePort": 30080, "targetPort": 8080, "name": "http" },
        { "port": 81 },
    ] })
}

fn port_of_pod(more: Value, target: IntOrString) -> Option<u16> {
    let pod = json!({ "metadata": { "name": "db-0", "namespace": "app" } });
    backend_of(from_value(merged(pod, more)).unwrap(), &target).map(|backend| backend.port)
}

fn ready(status: &str, more: Value) -> Value {
    merged(json!({ "status": { "conditions": [{ "type": "Ready", "status": status }] } }), more)
}

#[test]
fn a_port_is_chosen_by_its_number_its_name_or_its_node_port() {
    for port in [json!(80), json!("80"), json!("http"), json!(30080)] {
        assert_eq!(target_port(port, three_ports()).unwrap(), IntOrString::Int(8080));
    }
}

#[test]
fn only_the_one_tcp_port_of_a_service_goes_without_saying() {
    let one = json!({ "ports": [{ "port": 53, "protocol": "UDP" }, { "port": 81 }] });
    assert_eq!(target_port(Value::Null, one).unwrap(), IntOrString::Int(81));
    for port in [Value::Null, json!(53)] {
        assert_says(target_port(port, three_ports()).unwrap_err(), "has the TCP ports [80, 81]");
    }
}

#[test]
fn a_service_without_a_selector_does_not_lead_to_every_pod() {
    assert_says(target_port(json!(80), json!({ "selector": null })).unwrap_err(), "has no selector");
}

#[test]
fn only_a_ready_pod_that_is_staying_gets_traffic() {
    let leaving = json!({ "metadata": { "deletionTimestamp": "2026-01-01T00:00:00Z" } });
    let pods = [ready("True", json!({})), ready("False", json!({})), ready("True", leaving), json!({})];
    assert_eq!(pods.map(|pod| port_of_pod(pod, IntOrString::Int(80))), [Some(80), None, None, None]);
}

#[test]
fn a_named_port_is_that_of_a_container_or_a_sidecar() {
    let container = |name, port, restart: Option<&str>| {
        json!({
            "name": name,
            "restartPolicy": restart,
            "ports": [{ "name": name, "containerPort": port }],
        })
    };
    let init = [container("proxy", 2, Some("Always")), container("init", 3, None)];
    let pod = ready(
        "True",
        json!({ "spec": { "containers": [container("http", 1, None)], "initContainers": init } }),
    );
    let ports =
        ["http", "proxy", "init"].map(|name| port_of_pod(pod.clone(), IntOrString::String(name.into())));
    assert_eq!(ports, [Some(1), Some(2), None]);
}
