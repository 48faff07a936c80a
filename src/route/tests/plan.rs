use serde_json::{Value, json};

use super::{cluster, gateway_data, service_endpoint};
use crate::harness::{assert_says, column, outcome};
use crate::json::merged;
use crate::route::plan_gateway_route;
use crate::{ErrorCode, Result};

/// The route `r` in the namespace `app`, with one rule.
fn plan(kind: &str, backends: &[Value], more: Value) -> Result<Value> {
    let request = json!({
        "name": "r",
        "route": { "rules": { "a": { "type": kind, "paths": ["/"], "backends": backends } } },
        "data": gateway_data(),
        "namespace": { "name": "app", "cluster": cluster() },
    });
    outcome(plan_gateway_route, merged(request, more))
}

fn outside(endpoints: &[&str]) -> Value {
    json!({ "endpoints": endpoints })
}

fn inside(namespace: &str, name: &str) -> Value {
    json!({ "endpoints": [service_endpoint(namespace, name, 80, true)] })
}

fn secret(namespace: &str) -> Value {
    json!({ "secret": { "name": "tls", "namespace": namespace, "cluster": cluster() } })
}

#[test]
fn plain_http_has_no_tls_and_a_service_beside_it_needs_nothing_more() {
    assert_eq!(
        plan("http", &[inside("app", "web")], json!({})).unwrap(),
        json!({
            "kind": "HTTPRoute",
            "gateway": {
                "gatewayClassName": "edge",
                "listeners": [{ "name": "http-80", "port": 80, "protocol": "HTTP" }],
            },
            "route": {
                "hostnames": [],
                "rules": [
                    { "matches": ["/"], "backends": [{ "name": "web", "namespace": "app", "port": 80 }] },
                ],
            },
            "services": [],
            "grants": [],
        })
    );
}

#[test]
fn https_terminates_on_a_listener_for_each_name() {
    let plan =
        plan("http", &[], merged(secret("app"), json!({ "route": { "fqdns": ["a.test", "b.test"] } })))
            .unwrap();
    let listeners = &plan["gateway"]["listeners"];
    assert_eq!(column(listeners, "/name"), json!(["https-443", "https-443-1"]));
    assert_eq!(
        listeners[1]["tls"],
        json!({ "mode": "Terminate", "certificateRefs": [{ "kind": "Secret", "group": "", "name": "tls" }] })
    );
}

#[test]
fn tls_passes_through_on_the_port_of_its_backend_to_every_listener() {
    let plan =
        plan("tls", &[inside("app", "web")], json!({ "route": { "fqdns": ["a.test", "b.test"] } })).unwrap();
    assert_eq!(plan["gateway"]["listeners"][0]["tls"], json!({ "mode": "Passthrough" }));
    assert_eq!(plan["route"]["listenerNames"], json!(["tls-80", "tls-80-1"]));
}

#[test]
fn a_tcp_route_has_each_backend_once_and_takes_port_0_for_none() {
    let backends = [
        outside(&["a.test:22"]),
        merged(outside(&["a.test:22"]), json!({ "weight": 2 })),
        outside(&["b.test:23"]),
    ];
    let route = plan("tcp", &backends, json!({ "route": { "port": 0 } })).unwrap()["route"].take();
    assert_eq!(route["listenerNames"], json!(["tcp-22"]));
    assert_eq!(column(&route["backends"], "/name"), json!(["hs-backend-r-0", "hs-backend-r-1"]));
}

#[test]
fn a_host_name_outside_gets_an_external_name_service() {
    assert_eq!(
        plan("http", &[outside(&["192.0.2.1:80", "a.test:81"])], json!({})).unwrap()["services"],
        json!([{
            "name": "hs-backend-r-0-0",
            "spec": {
                "type": "ExternalName",
                "externalName": "a.test",
                "ports": [{ "port": 81, "protocol": "TCP" }],
            },
        }])
    );
}

#[test]
fn addresses_outside_get_one_service_with_those_of_the_needed_protocol() {
    let backend = outside(&["192.0.2.1:1", "udp://192.0.2.2:53", "udp://192.0.2.3:54"]);
    let service = plan("udp", &[backend], json!({})).unwrap()["services"][0].take();
    assert_eq!(service["spec"], json!({ "type": "ClusterIP", "ports": [{ "port": 53, "protocol": "UDP" }] }));
    assert_eq!(column(&service["subsets"], "/addresses/0/ip"), json!(["192.0.2.2", "192.0.2.3"]));
}

#[test]
fn each_object_in_another_namespace_gets_a_grant_that_names_it_alone() {
    let backends = [inside("data", "a"), inside("app", "b"), inside("data", "a"), inside("ops", "c")];
    let grants = plan("http", &backends, secret("certs")).unwrap()["grants"].take();
    assert_eq!(column(&grants, "/metadata/name"), json!(["r", "r-1", "r-tls"]));
    assert_eq!(column(&grants, "/metadata/namespace"), json!(["data", "ops", "certs"]));
    assert_eq!(column(&grants, "/spec/from/0/kind"), json!(["HTTPRoute", "HTTPRoute", "Gateway"]));
    assert_eq!(column(&grants, "/spec/to/0/name"), json!(["a", "c", "tls"]));
}

#[test]
fn a_route_that_cannot_work_is_refused_before_anything_is_made() {
    let route = |route| json!({ "route": route });
    for (kind, more, message) in [
        ("http", route(json!({ "rules": null })), "there are no rules"),
        ("http", route(json!({ "rules": { "b": { "type": "tcp" } } })), "both HTTP and TCP"),
        ("http", route(json!({ "port": "443" })), r#""443" is text"#),
        ("http", route(json!({ "port": 1.5 })), r#""1.5" is not a port"#),
        ("udp", json!({}), "a UDP route needs a backend"),
        ("tls", json!({}), "needs a hostname"),
        ("tls", secret("app"), "passes TLS through"),
    ] {
        assert_says(plan(kind, &[], more).unwrap_err(), message);
    }
    let error = plan("http", &[outside(&["udp://a.test:1"])], json!({})).unwrap_err();
    assert_says(error, "rules.a.backends[0].endpoints: the backend has no TCP endpoint");
}

#[test]
fn the_namespace_and_the_certificate_must_be_in_the_cluster_of_the_gateway() {
    for key in ["namespace", "secret"] {
        let away = json!({ key: { "cluster": { "id": "c2", "name": "other" } } });
        let error = plan("http", &[], merged(secret("app"), away)).unwrap_err();
        assert_eq!(error.code(), ErrorCode::ClusterMismatch);
        assert_says(error, r#""other", but the gateway is in the cluster "main""#);
    }
}

#[test]
fn client_authentication_that_would_not_be_enforced_is_refused() {
    let whole = json!({ "route": { "clientAuth": { "ca": [] } }, "data": { "controllerImplRef": {} } });
    let without_ca = merged(whole, secret("app"));
    let whole = merged(without_ca.clone(), json!({ "route": { "clientAuth": { "ca": ["pem"] } } }));
    assert!(plan("http", &[], whole.clone()).is_ok());
    for (kind, more, need) in [
        ("tcp", whole.clone(), "an http route"),
        ("http", merged(whole.clone(), json!({ "secret": null })), "a certificate"),
        ("http", without_ca, "at least one ca"),
        (
            "http",
            merged(whole, json!({ "data": { "controllerImplRef": null } })),
            "a gateway with a controllerImplRef",
        ),
    ] {
        assert_says(plan(kind, &[], more).unwrap_err(), &format!("client authentication needs {need}"));
    }
}
