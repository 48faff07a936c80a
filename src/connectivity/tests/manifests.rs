//! Short ways to write what the analysis reads. A `place` is `namespace/name`.

use serde_json::{Value, json};

use crate::json::merged;

pub fn object(api_version: &str, kind: &str, place: &str, more: Value) -> Value {
    let (namespace, name) = place.split_once('/').unwrap();
    merged(
        json!({
            "apiVersion": api_version,
            "kind": kind,
            "metadata": { "name": name, "namespace": namespace },
        }),
        more,
    )
}

/// A pod template with the label `app`, and with the port `http` at that number.
pub fn template(app: &str, http: u16) -> Value {
    let container = json!({ "ports": [{ "name": "http", "containerPort": http }] });
    json!({ "metadata": { "labels": { "app": app } }, "spec": { "containers": [container] } })
}

/// Its label `app` is its name, and `more` is merged over its template.
pub fn deployment_with(place: &str, http: u16, more: Value) -> Value {
    let template = merged(template(place.split_once('/').unwrap().1, http), more);
    object("apps/v1", "Deployment", place, json!({ "spec": { "template": template } }))
}

pub fn deployment(place: &str) -> Value {
    deployment_with(place, 8080, json!({}))
}

pub fn policy(place: &str, spec: Value) -> Value {
    object("networking.k8s.io/v1", "NetworkPolicy", place, json!({ "spec": spec }))
}

/// A policy for the pods whose `app` is its name, up to any dot.
pub fn policy_for(place: &str, spec: Value) -> Value {
    policy(place, merged(app(place.split(['/', '.']).nth(1).unwrap()), spec))
}

pub fn namespace(name: &str, labels: Value) -> Value {
    json!({ "apiVersion": "v1", "kind": "Namespace", "metadata": { "name": name, "labels": labels } })
}

pub fn app(name: &str) -> Value {
    json!({ "podSelector": { "matchLabels": { "app": name } } })
}

pub fn block(cidr: &str) -> Value {
    json!({ "ipBlock": { "cidr": cidr } })
}

pub fn deny_all(namespace: &str) -> Value {
    policy(&format!("{namespace}/deny"), json!({ "policyTypes": ["Ingress", "Egress"] }))
}

pub fn allow_dns(namespace: &str) -> Value {
    let dns = json!({
        "namespaceSelector": { "matchLabels": { "kubernetes.io/metadata.name": "kube-system" } },
        "podSelector": { "matchLabels": { "k8s-app": "kube-dns" } },
    });
    let egress = json!([{ "to": [dns], "ports": [{ "port": 53, "protocol": "UDP" }] }]);
    policy(&format!("{namespace}/dns"), json!({ "policyTypes": ["Egress"], "egress": egress }))
}

/// Three tiers under default deny, in which web reaches api on `port` and nothing else is open.
pub fn tiers(port: u16) -> Value {
    let workloads = ["shop/web", "shop/api", "shop/db"].map(deployment);
    json!([
        workloads,
        deny_all("shop"),
        allow_dns("shop"),
        policy_for("shop/web", json!({ "policyTypes": ["Egress"], "egress": [{ "to": [app("api")] }] })),
        policy_for("shop/api", json!({ "ingress": [{ "from": [app("web")], "ports": [{ "port": port }] }] })),
    ])
}
