use serde_json::{Value, json};

use crate::Result;
use crate::harness::{answer, assert_says, column, outcome, refusal};
use crate::json::merged;
use crate::route::{BackendRef, gateway_spec, route_spec};

fn route(kind: &str, args: Value) -> Result<Value> {
    outcome(
        route_spec,
        json!({ "kind": kind, "gateway": { "name": "edge", "namespace": "app" }, "args": args }),
    )
}

fn backend() -> Value {
    json!({ "name": "api", "port": 80 })
}

#[test]
fn a_listener_is_repeated_for_each_distinct_name() {
    let listeners = json!([{ "name": "http", "port": 80, "protocol": "HTTP" }]);
    let spec = answer(
        gateway_spec,
        json!({ "listeners": listeners, "fqdn": "a.test", "fqdns": ["a.test", "b.test"] }),
    );
    assert_eq!(column(&spec["listeners"], "/name"), json!(["http", "http-2"]));
    assert_eq!(column(&spec["listeners"], "/hostname"), json!(["a.test", "b.test"]));
}

#[test]
fn a_listener_with_a_host_name_or_for_tcp_stays_as_it_is() {
    let listeners = json!([
        { "name": "a", "protocol": "HTTPS", "hostname": "own.test" },
        { "name": "b", "protocol": "TCP" },
    ]);
    let spec = json!({ "listeners": listeners, "future": 1 });
    assert_eq!(answer(gateway_spec, merged(spec.clone(), json!({ "fqdns": ["a.test", "b.test"] }))), spec);
}

#[test]
fn a_backend_is_a_service_on_its_first_port_unless_another_is_given() {
    let service = json!({ "$ref": "Service", "name": "api", "namespace": "app", "port": 80 });
    assert_eq!(
        answer(BackendRef::read, service.clone()),
        json!({ "name": "api", "namespace": "app", "port": 80 })
    );
    assert_eq!(answer(BackendRef::read, json!({ "service": service, "port": 81 }))["port"], 81);
}

#[test]
fn a_backend_that_cannot_be_written_as_asked_is_refused() {
    for (given, message) in [
        (json!({ "$ref": "Secret", "name": "api" }), "expected a Service resource"),
        (json!({ "name": "api" }), "port: is required"),
    ] {
        assert_says(refusal(BackendRef::read, given), message);
    }
}

#[test]
fn an_http_route_without_rules_has_none_since_an_empty_list_is_rejected() {
    assert_eq!(
        route("HTTPRoute", json!({})).unwrap(),
        json!({ "hostnames": [], "parentRefs": [{ "name": "edge" }] })
    );
}

#[test]
fn an_http_rule_matches_its_prefixes_or_else_every_path() {
    let prefix = |value| json!({ "path": { "type": "PathPrefix", "value": value } });
    let rules =
        json!([{ "backend": backend() }, { "name": "a", "match": "/a", "matches": [{ "method": "GET" }] }]);
    assert_eq!(
        route("HTTPRoute", json!({ "rules": rules })).unwrap()["rules"],
        json!([
            { "matches": [prefix("/")], "filters": [], "backendRefs": [backend()] },
            { "name": "a", "matches": [prefix("/a"), { "method": "GET" }], "filters": [], "backendRefs": [] },
        ])
    );
}

#[test]
fn the_whole_gateway_is_a_parent_unless_one_of_its_listeners_is() {
    let parents =
        |given: &Value| route("HTTPRoute", json!({ "parentRefs": [given] })).unwrap()["parentRefs"].take();
    let (listener, namesake) =
        (json!({ "name": "edge", "sectionName": "https" }), json!({ "name": "edge", "namespace": "b" }));
    assert_eq!(parents(&listener), json!([listener]));
    assert_eq!(parents(&namesake), json!([{ "name": "edge" }, namesake]));
}

#[test]
fn a_key_that_was_meant_to_narrow_an_http_route_is_refused() {
    assert_says(
        route("HTTPRoute", json!({ "rule": { "path": "/hook" } })).unwrap_err(),
        r#"rule: unknown key "path""#,
    );
    for key in ["fqdn", "hostName", "listenerName"] {
        assert_says(route("HTTPRoute", json!({ key: "a" })).unwrap_err(), &format!("unknown key \"{key}\""));
    }
}

#[test]
fn a_tcp_route_attaches_to_its_listener() {
    let parent = json!({
        "group": "gateway.networking.k8s.io",
        "kind": "Gateway",
        "name": "edge",
        "namespace": "app",
        "sectionName": "ssh",
    });
    assert_eq!(
        route("TCPRoute", json!({ "listenerName": "ssh", "backend": backend() })).unwrap(),
        json!({ "parentRefs": [parent], "rules": [{ "backendRefs": [backend()] }] })
    );
}

#[test]
fn a_tls_route_needs_a_listener_a_backend_and_a_host_name() {
    let whole = json!({ "listenerName": "tls", "backend": backend(), "hostname": "a.test" });
    assert_eq!(route("TLSRoute", whole.clone()).unwrap()["hostnames"], json!(["a.test"]));
    for key in ["listenerName", "backend", "hostname"] {
        let error = route("TLSRoute", merged(whole.clone(), json!({ key: null }))).unwrap_err();
        assert_says(error, &format!("{key}: is required"));
    }
}
