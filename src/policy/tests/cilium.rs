use serde_json::{Value, json};

use super::spec;

const NAMESPACE: &str = "k8s:io.kubernetes.pod.namespace";

fn cilium(args: Value) -> Value {
    spec(args, json!({ "backend": "cilium" }))
}

fn egress(rule: Value) -> Value {
    cilium(json!({ "egressRule": rule }))["egress"].take()
}

#[test]
fn isolation_without_a_rule_is_one_empty_rule() {
    assert_eq!(
        cilium(json!({ "description": "why", "selector": { "app": "a" }, "isolateIngress": true })),
        json!({
            "description": "why",
            "endpointSelector": { "matchLabels": { "app": "a" } },
            "ingress": [{}],
            "egress": [],
        })
    );
}

#[test]
fn each_kind_of_peer_gets_an_entry_with_the_ports_as_text() {
    let ports = json!([{ "ports": [{ "port": "80", "endPort": 90, "protocol": "ANY" }] }]);
    let port = json!({ "range": [80, 90], "protocol": "any" });
    assert_eq!(
        egress(json!({ "toCidr": "10.0.0.0/8", "toClusterPods": true, "toPort": port })),
        json!([
            { "toEntities": ["cluster"], "toPorts": ports },
            { "toCIDR": ["10.0.0.0/8"], "toPorts": ports },
        ])
    );
}

#[test]
fn a_service_is_its_prefixed_labels_in_its_namespace() {
    let service =
        json!({ "$ref": "Service", "name": "db", "namespace": "data", "selector": { "app": "db" } });
    assert_eq!(
        egress(json!({ "toService": service })),
        json!([{ "toEndpoints": [{ "matchLabels": { "k8s:app": "db", NAMESPACE: "data" } }] }])
    );
}

#[test]
fn named_namespaces_are_one_scope_and_each_namespace_selector_another() {
    let rule = json!({
        "toSelector": { "app": "a" },
        "toNamespaces": ["x", "y"],
        "toNamespaceSelector": { "env": "prod" },
    });
    assert_eq!(
        egress(rule)[0]["toEndpoints"],
        json!([
            {
                "matchLabels": { "k8s:app": "a" },
                "matchExpressions": [{ "key": NAMESPACE, "operator": "In", "values": ["x", "y"] }],
            },
            {
                "matchLabels": { "k8s:app": "a", "k8s:io.cilium.k8s.namespace.labels.env": "prod" },
                "matchExpressions": [{ "key": NAMESPACE, "operator": "Exists" }],
            },
        ])
    );
}

#[test]
fn only_the_allowed_names_resolve_unless_the_cluster_says_otherwise() {
    let args = json!({ "egressRule": { "toFqdns": ["example.com", "*.example.com"] } });
    let names = json!([{ "matchName": "example.com" }, { "matchPattern": "*.example.com" }]);
    for (resolves_any, resolved) in [(false, names.clone()), (true, json!([{ "matchPattern": "*" }]))] {
        let metadata = json!({ "cilium.cni": { "allowForbiddenFqdnResolution": resolves_any } });
        let spec = spec(args.clone(), json!({ "backend": "cilium", "cluster": { "metadata": metadata } }));
        assert_eq!(spec["egress"][0], json!({ "toFQDNs": names }));
        assert_eq!(spec["egress"][1]["toPorts"][0]["rules"]["dns"], resolved);
    }
}

#[test]
fn the_api_server_is_an_entity_and_needs_no_address() {
    assert_eq!(
        cilium(json!({ "allowKubeApiServer": true }))["egress"],
        json!([{ "toEntities": ["kube-apiserver"] }])
    );
}
