use serde_json::{Value, json};

use super::spec;
use crate::Result;
use crate::harness::assert_says;

fn probe(given: &Value, ports: &Value) -> Result<Value> {
    let args = json!({ "container": { "ports": ports, "livenessProbe": given } });
    Ok(spec(args, json!({}))?["template"]["spec"]["containers"][0]["livenessProbe"].take())
}

#[test]
fn a_probe_defaults_to_the_first_tcp_port() {
    let ports =
        json!([{ "containerPort": 53, "protocol": "UDP" }, { "containerPort": 80 }, { "containerPort": 81 }]);
    let own = json!({ "httpGet": { "port": "admin" } });
    for (given, expected) in [
        (json!("/healthz"), json!({ "httpGet": { "path": "/healthz", "port": 80 } })),
        (json!(true), json!({ "tcpSocket": { "port": 80 } })),
        (json!(9000), json!({ "tcpSocket": { "port": 9000 } })),
        (json!(["test", "a b"]), json!({ "exec": { "command": ["test", "a b"] } })),
        (json!({ "grpc": {}, "periodSeconds": 5 }), json!({ "grpc": { "port": 80 }, "periodSeconds": 5 })),
        (own.clone(), own),
        (json!(false), Value::Null),
    ] {
        assert_eq!(probe(&given, &ports).unwrap(), expected);
    }
}

#[test]
fn a_short_form_that_cannot_be_written_out_is_refused() {
    for (given, message) in [
        (json!("/healthz"), "container.livenessProbe: the container declares no TCP port"),
        (json!("healthz"), r#"a path such as "/healthz""#),
        (json!([]), "a command such as"),
        (json!(["sleep", 1]), "livenessProbe[1]: expected a string"),
        (json!(70000), "livenessProbe"),
    ] {
        assert_says(probe(&given, &json!([])).unwrap_err(), message);
    }
}
