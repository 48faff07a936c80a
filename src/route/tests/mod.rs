mod access_point;
mod certificate;
mod limits;
mod plan;
mod properties;
mod shared;
mod spec;
mod target;

use serde_json::{Value, json};

use super::{access_point_entity, route_targets};
use crate::harness::answer;
use crate::json::to_value;
use crate::network::Endpoint;

fn cluster() -> Value {
    json!({ "id": "c1", "name": "main" })
}

/// An access point of the class `edge`, whose issuer `public` covers `example.com`.
fn access_point() -> Value {
    let args = json!({
        "cluster": cluster(),
        "gatewayClassName": "edge",
        "issuer": "public",
        "zones": ["example.com"],
    });
    answer(access_point_entity, args)
}

fn gateway_data() -> Value {
    access_point()["gateway"]["implRef"]["data"].take()
}

/// An endpoint of a Service that leads to the port 8080 of the pods labelled with its name.
fn service_endpoint(namespace: &str, name: &str, port: u16, is_internal: bool) -> Value {
    let mut endpoint = to_value(format!("10.96.0.1:{port}").parse::<Endpoint>().unwrap());
    endpoint["metadata"]["k8s.service"] = json!({
        "clusterId": "c1", "clusterName": "main", "name": name, "namespace": namespace,
        "isInternal": is_internal, "selector": { "app": name }, "targetPort": 8080,
    });
    endpoint
}

fn targets(route: Value, defaults: Value) -> Value {
    answer(route_targets, json!({ "route": route, "defaults": defaults }))
}
