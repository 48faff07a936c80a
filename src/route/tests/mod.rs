mod access_point;
mod certificate;
mod plan;
mod properties;
mod spec;
mod target;

use serde_json::{Value, json};

use super::{access_point_entity, route_targets};
use crate::harness::answer;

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

fn targets(route: Value, defaults: Value) -> Value {
    answer(route_targets, json!({ "route": route, "defaults": defaults }))
}
