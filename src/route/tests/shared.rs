use serde_json::{Value, json};

use super::{cluster, service_endpoint};
use crate::Result;
use crate::harness::{assert_says, column, outcome};
use crate::json::merged;
use crate::route::{plan_access_point_route, plan_shared_gateway, plan_shared_route};

/// The gateway `edge` in `shop`, for `shop.example.com` and `*.example.org`. A `null` removes an argument.
fn gateway(more: Value) -> Result<Value> {
    let mut args = json!({ "gatewayClassName": "envoy", "issuer": "public", "fqdns": ["shop.example.com", "*.example.org"] });
    args.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    outcome(
        plan_shared_gateway,
        json!({ "name": "edge", "namespace": "shop", "cluster": cluster(), "args": args }),
    )
}

fn ingress(class: &str, more: Value) -> Value {
    merged(json!({ "gatewayClassName": null, "ingressClassName": class }), more)
}

fn backend(namespace: &str) -> Value {
    json!({ "endpoints": [service_endpoint(namespace, "web", 80, true)] })
}

/// The route `r` of `namespace`, through both of its steps.
fn route(of_gateway: Value, namespace: &str, args: Value) -> Result<Value> {
    let point = gateway(of_gateway)?["accessPoint"].take();
    let args = if args.get("backends").is_some() {
        args
    } else {
        merged(json!({ "backend": backend(namespace) }), args)
    };
    let ordered = outcome(plan_access_point_route, json!({ "args": args, "accessPoint": point }))?;
    let request = json!({
        "name": "r", "route": ordered["route"], "shared": point["gateway"]["implRef"]["data"]["shared"],
        "cluster": cluster(), "namespace": { "name": namespace },
    });
    outcome(plan_shared_route, request)
}

#[test]
fn other_namespaces_are_admitted_by_name_and_to_https_alone() {
    let plan = gateway(json!({ "routeNamespaces": ["blog", "shop", { "name": "api", "clusterId": "c1" }] }))
        .unwrap();
    let listeners = &plan["gateway"]["listeners"];
    let by_name =
        json!({ "key": "kubernetes.io/metadata.name", "operator": "In", "values": ["shop", "api", "blog"] });
    assert_eq!(column(listeners, "/name"), json!(["https", "http"]));
    assert_eq!(
        column(listeners, "/allowedRoutes/namespaces"),
        json!([{ "from": "Selector", "selector": { "matchExpressions": [by_name] } }, { "from": "Same" }])
    );
    assert_eq!(listeners[0]["tls"]["certificateRefs"][0]["name"], plan["certificate"]["secretName"]);
}

#[test]
fn http_is_redirected_to_the_https_port_or_closed() {
    let plan = gateway(json!({ "httpsPort": 8443 })).unwrap();
    assert_eq!(
        plan["redirect"]["rule"]["filter"]["requestRedirect"],
        json!({ "scheme": "https", "port": 8443, "statusCode": 301 })
    );
    let closed = gateway(json!({ "http": "closed" })).unwrap();
    assert_eq!(column(&closed["gateway"]["listeners"], "/protocol"), json!(["HTTPS"]));
    assert_eq!(closed["redirect"], Value::Null);
}

#[test]
fn a_gateway_that_cannot_work_is_refused() {
    for (args, message) in [
        (json!({ "isuer": "a" }), "did you mean issuer"),
        (json!({ "issuer": null }), "exactly one of issuer, secretName and plain"),
        (json!({ "ingressClassName": "nginx" }), "exactly one of gatewayClassName"),
        (json!({ "fqdns": null }), "fqdns: is required"),
        (json!({ "fqdns": [], "issuer": null, "plain": true }), "fqdns: is required"),
        (json!({ "fqdn": "https://a.test" }), "is not a host name"),
        (json!({ "fqdn": "192.0.2.1" }), "is not a host name"),
        (json!({ "http01": true }), "http01: cannot prove a wildcard"),
        (json!({ "http": "controller" }), "is for an Ingress"),
        (json!({ "httpPort": 443 }), "must differ"),
        (json!({ "routeNamespaces": ["*"] }), "routeNamespaces[0]: expected a Namespace"),
        (json!({ "routeNamespaces": [{ "name": "a", "clusterId": "c2" }] }), "another cluster"),
        (json!({ "pods": { "namespace": "envoy" } }), "pods.selector: is required"),
        (json!({ "pods": { "selector": {} } }), "pods.selector: is required"),
        (ingress("nginx", json!({ "httpsPort": 8443 })), "httpsPort: an Ingress cannot say this"),
        (ingress("nginx", json!({ "routeNamespaces": ["a"] })), "certificate of another namespace"),
        (ingress("nginx", json!({ "http": "closed" })), "cannot close"),
        (ingress("traefik", json!({})), "cannot redirect"),
        (ingress("alb", json!({})), "set http to controller"),
        (
            ingress(
                "nginx",
                json!({ "annotations": { "nginx.ingress.kubernetes.io/ssl-redirect": "false" } }),
            ),
            "contradicts http",
        ),
    ] {
        assert_says(gateway(args).unwrap_err(), message);
    }
}

#[test]
fn a_route_attaches_to_https_alone_and_has_the_names_of_its_gateway_by_default() {
    let plan = route(json!({ "routeNamespaces": ["blog"] }), "blog", json!({})).unwrap();
    let spec = &plan["objects"][0]["body"]["spec"];
    assert_eq!(spec["parentRefs"], json!([{ "name": "edge", "namespace": "shop", "sectionName": "https" }]));
    assert_eq!(spec["hostnames"], json!(["shop.example.com", "*.example.org"]));
    assert_eq!((&plan["openings"], &plan["warnings"]), (&json!([]), &json!([])));
}

#[test]
fn a_route_that_the_gateway_would_not_serve_as_asked_is_refused() {
    assert!(route(json!({}), "shop", json!({ "fqdn": "a.example.org" })).is_ok());
    assert_says(route(json!({}), "blog", json!({})).unwrap_err(), "add that to its routeNamespaces");
    for (args, message) in [
        (json!({ "fqdn": "a.b.example.org" }), "does not serve"),
        (json!({ "fqdn": "example.org" }), "does not serve"),
        (json!({ "fqdn": "*.example.com" }), "does not serve"),
        (json!({ "fqdns": [] }), "fqdns: is empty"),
        (json!({ "paths": [] }), "paths: is empty"),
        (json!({ "path": "api" }), "must start with a slash"),
        (json!({ "plain": true }), "plain: a shared gateway decides"),
        (json!({ "type": "tcp" }), "carries only http"),
        (json!({ "port": 8443 }), "one port"),
        (json!({ "clientAuth": { "ca": ["pem"] } }), "does not authenticate"),
        (json!({ "timeout": 5 }), "unknown key"),
    ] {
        assert_says(route(json!({}), "shop", args).unwrap_err(), message);
    }
}

#[test]
fn an_ingress_has_each_path_for_each_name_and_refuses_the_rest() {
    let nginx = || ingress("nginx", json!({}));
    let plan = route(nginx(), "shop", json!({ "fqdn": "shop.example.com", "path": "/api" })).unwrap();
    let to = json!({ "service": { "name": "web", "port": { "number": 80 } } });
    let paths = json!([{ "path": "/api", "pathType": "Prefix", "backend": to }]);
    assert_eq!(
        plan["objects"][0]["body"]["spec"],
        json!({
            "ingressClassName": "nginx",
            "tls": [{ "hosts": ["shop.example.com"], "secretName": "edge-tls" }],
            "rules": [{ "host": "shop.example.com", "http": { "paths": paths } }],
        })
    );
    for (backends, message) in [
        (json!([backend("shop"), backend("shop")]), "exactly one backend"),
        (json!([backend("blog")]), "cannot lead to another namespace"),
        (json!([merged(backend("shop"), json!({ "weight": 0 }))]), "no weights"),
    ] {
        assert_says(route(nginx(), "shop", json!({ "backends": backends })).unwrap_err(), message);
    }
}

#[test]
fn a_route_opens_only_its_target_port_to_only_the_pods_of_the_gateway() {
    let pods = json!({ "pods": { "namespace": "envoy", "selector": { "app": "proxy" } } });
    let backends = json!([backend("shop"), backend("shop"), { "endpoints": ["192.0.2.7:81"] }]);
    let openings = route(pods, "shop", json!({ "backends": backends })).unwrap()["openings"].take();
    let ports = json!([{ "port": 8080, "protocol": "TCP" }]);
    assert_eq!(column(&openings, "/onlyIfIsolated"), json!([false, true]));
    assert_eq!(
        column(&openings, "/rules"),
        json!([
            [{ "fromNamespace": "envoy", "fromSelector": { "matchLabels": { "app": "proxy" } }, "toPorts": ports }],
            [
                { "toCidr": "192.0.2.7", "toPort": { "port": 81, "protocol": "TCP" } },
                { "toNamespace": "shop", "toSelector": { "matchLabels": { "app": "web" } }, "toPorts": ports },
            ],
        ])
    );
}
