mod arguments;
mod asked;
mod backends;
mod cilium;
mod cluster;
mod connection;
mod enforced;
mod exactness;
mod native;
mod peers;
mod presets;
mod warnings;
mod world;

use serde_json::{Value, json};

use super::policy_spec;
use crate::harness::answer;
use crate::json::{merged, to_value};
use crate::network::Endpoint;

/// A request to the native backend in the cluster `c1`, with `more` merged over it.
fn request(args: Value, more: Value) -> Value {
    merged(json!({ "backend": "native", "args": args, "cluster": { "id": "c1" } }), more)
}

fn spec(args: Value, more: Value) -> Value {
    answer(policy_spec, request(args, more))["spec"].take()
}

/// An endpoint of the Service `data/db` of the cluster `c1`, with `more` merged over what it says of that.
fn service_endpoint(text: &str, more: Value) -> Value {
    let service = json!({
        "clusterId": "c1", "clusterName": "main", "name": "db", "namespace": "data",
        "isInternal": true, "selector": { "app": "db" }, "targetPort": 5432,
    });
    let endpoint = to_value(text.parse::<Endpoint>().unwrap());
    merged(endpoint, json!({ "metadata": { "k8s.service": merged(service, more) } }))
}
