use serde_json::{Value, json};

use crate::harness::{answer, assert_says, refusal};
use crate::json::to_value;
use crate::network::Endpoint;
use crate::unit::{forwarded_endpoint, port_forward_sidecar};

fn resolving(text: &str, cluster_id: &str) -> Value {
    let mut endpoint = to_value(text.parse::<Endpoint>().unwrap());
    endpoint["metadata"]["k8s.service"] = json!({
        "clusterId": "c1", "clusterName": "main", "name": "$(db)", "namespace": "app",
        "isInternal": true, "selector": {}, "targetPort": 1,
    });
    let cluster = json!({ "id": cluster_id, "kubeconfig": "text" });
    json!({ "endpoint": endpoint, "cluster": cluster, "image": "kubectl", "stateId": "s1" })
}

#[test]
fn a_sidecar_is_known_by_the_id_of_its_endpoint_and_gets_names_only_as_variables() {
    let resolved = answer(port_forward_sidecar, resolving("10.0.0.1:80", "c1"));
    assert_eq!(
        resolved["endpoint"]["$meta"]["identity"],
        "tcp://bv3rcyewm3b1n9obza9b5ty0.highstate.local:80"
    );
    assert_eq!(
        resolved["sidecar"]["env"],
        json!({ "NAMESPACE": "app", "SERVICE_NAME": "$(db)", "TARGET_PORT": "80" })
    );
    assert!(!resolved["sidecar"]["args"].to_string().contains("$(db)"));
}

#[test]
fn a_sidecar_forwards_only_to_a_service_of_its_own_cluster() {
    assert_says(refusal(port_forward_sidecar, resolving("db:80", "c2")), r#"in the cluster "c2""#);
}

#[test]
fn the_local_port_is_pinned_and_differs_for_each_port_of_a_service() {
    let local = |text| answer(forwarded_endpoint, resolving(text, "c1"))["$meta"]["identity"].take();
    assert_eq!(["db:80", "db:81"].map(local), ["tcp://localhost:37790", "tcp://localhost:50728"]);
}
