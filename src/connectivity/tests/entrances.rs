//! What leads to Services, and the warnings about it.

use serde_json::{Value, json};

use super::analysis;
use super::manifests::*;
use super::services::{service, service_to};
use super::stacks::{SECRET, change, findings, planned, same};
use crate::connectivity::Warning;
use crate::connectivity::warning::{Code, grouped};

fn ingress(port: Value) -> Value {
    let paths = json!([{ "backend": { "service": { "name": "web", "port": port } } }]);
    let spec = json!({ "ingressClassName": "nginx", "rules": [{ "http": { "paths": paths } }] });
    object("networking.k8s.io/v1", "Ingress", "shop/site", json!({ "spec": spec }))
}

fn site() -> Value {
    ingress(json!({ "number": 80 }))
}

fn http_route(place: &str, parent: Value) -> Value {
    let rules = json!([{ "backendRefs": [{ "namespace": "shop", "name": "web", "port": 80 }] }]);
    object(
        "gateway.networking.k8s.io/v1",
        "HTTPRoute",
        place,
        json!({ "spec": { "parentRefs": [parent], "rules": rules } }),
    )
}

fn route(port: Value) -> Value {
    let spec = json!({ "to": { "kind": "Service", "name": "web" }, "port": { "targetPort": port } });
    object("route.openshift.io/v1", "Route", "shop/site", json!({ "spec": spec }))
}

fn callees() -> [Value; 3] {
    let service = json!({ "namespace": "shop", "name": "web", "port": 80 });
    let webhook = json!({ "clientConfig": { "service": service } });
    let conversion = json!({ "spec": { "conversion": { "strategy": "Webhook", "webhook": webhook } } });
    [
        object(
            "admissionregistration.k8s.io/v1",
            "MutatingWebhookConfiguration",
            "/hook",
            json!({ "webhooks": [webhook, webhook] }),
        ),
        object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "/hook", conversion),
        object("apiregistration.k8s.io/v1", "APIService", "/hook", json!({ "spec": { "service": service } })),
    ]
}

/// The Service `web` leads from 80 to 8080 of pods that have these ingress rules.
fn shop(rules: Value, more: Value) -> Value {
    let workloads = ["shop/web", "shop/job"].map(deployment);
    json!([
        workloads,
        service_to("shop/web", json!(8080), json!({})),
        policy_for("shop/web", json!({ "ingress": rules })),
        more
    ])
}

fn from_namespace(name: &str) -> Value {
    json!({ "namespaceSelector": { "matchLabels": { "kubernetes.io/metadata.name": name } } })
}

fn admitting(peer: Value, port: u16) -> Value {
    json!([{ "from": [peer], "ports": [{ "port": port }] }])
}

fn messages<'a>(warnings: impl IntoIterator<Item = &'a Warning>) -> Vec<String> {
    let is_ours = |it: &&Warning| matches!(it.code, Code::CutOff | Code::BrokenBackend | Code::ServicePort);
    warnings
        .into_iter()
        .filter(is_ours)
        .inspect(|it| assert!(it.fix.is_some()))
        .map(|it| it.message.clone())
        .collect()
}

#[track_caller]
fn assert_warns(manifests: Value, parts: &[&str]) {
    let found = messages(analysis(manifests).warnings());
    let fits =
        found.len() == parts.len() && found.iter().zip(parts).all(|(message, part)| message.contains(part));
    assert!(fits, "{found:#?}");
}

#[test]
fn an_ingress_is_cut_off_if_no_rule_can_be_meant_for_its_controller() {
    let cut = "the Ingress shop/site is cut off from shop/web[Deployment]: its ingress does not admit an ingress controller on TCP 8080";
    for rules in [
        json!([]),
        admitting(app("job"), 8080),
        admitting(json!({ "podSelector": {} }), 8080),
        admitting(from_namespace("monitoring"), 8080),
        admitting(from_namespace("ingress-nginx"), 9090),
    ] {
        assert_warns(shop(rules, site()), &[cut]);
    }
}

#[test]
fn a_controller_that_the_manifests_lack_raises_no_alarm() {
    let names = json!([{ "key": "kubernetes.io/metadata.name", "operator": "In", "values": ["shop", "front", "monitoring"] }]);
    for peer in [
        from_namespace("front"),
        json!({ "namespaceSelector": { "matchExpressions": names } }),
        json!({ "namespaceSelector": { "matchLabels": { "team": "a" } }, "podSelector": { "matchLabels": { "x": "y" } } }),
        json!({ "namespaceSelector": {} }),
        app("traefik"),
        block("10.0.0.0/16"),
    ] {
        assert_warns(shop(admitting(peer, 8080), site()), &[]);
    }
    assert_warns(json!([site(), deny_all("shop")]), &[]);
    assert_warns(json!([site(), deny_all("shop"), service_to("shop/web", json!(8080), json!({}))]), &[]);
}

#[test]
fn a_controller_in_the_manifests_is_held_to_its_labels_and_its_egress() {
    let name = "ingress-nginx-controller";
    let controller = json!([site(), deployment(&format!("edge/{name}"))]);
    let rules = |label| admitting(crate::json::merged(from_namespace("edge"), app(label)), 8080);
    assert_warns(shop(rules(name), controller.clone()), &[]);
    assert_warns(shop(rules("nginx"), controller.clone()), &["its ingress does not admit"]);
    assert_warns(
        shop(rules(name), json!([controller, deny_all("edge")])),
        &["the egress of edge/ingress-nginx-controller"],
    );
}

#[test]
fn an_admin_policy_cuts_off_what_a_network_policy_admits() {
    let denying = |namespaces: Value| {
        let rules = json!([{ "action": "Deny", "from": [{ "namespaces": namespaces }] }]);
        let spec = json!({ "spec": { "priority": 1, "subject": { "namespaces": {} }, "ingress": rules } });
        let admin = object("policy.networking.k8s.io/v1alpha1", "AdminNetworkPolicy", "/closed", spec);
        shop(admitting(json!({ "namespaceSelector": {} }), 8080), json!([site(), admin]))
    };
    assert_warns(denying(json!({})), &["is cut off"]);
    assert_warns(
        denying(json!({ "matchExpressions": [{ "key": "role", "operator": "NotIn", "values": ["front"] }] })),
        &[],
    );
}

#[test]
fn a_backend_must_name_a_port_of_its_service() {
    let open = |entrance| shop(json!([{}]), entrance);
    for entrance in
        [ingress(json!({ "name": "web" })), route(json!(8080)), route(json!("web")), route(json!(null))]
    {
        assert_warns(open(entrance), &[]);
    }
    assert_warns(open(ingress(json!({ "number": 8080 }))), &["shop/web[Service]: it has no port TCP 8080"]);
    assert_warns(open(ingress(json!({ "name": "http" }))), &["it has no port named http"]);
    assert_warns(open(route(json!(80))), &["none of its ports leads to 80"]);
    let unnamed = json!([site(), deployment("shop/web"), service_to("shop/web", json!("grpc"), json!({}))]);
    assert_warns(unnamed, &["none of its pods has a port named grpc"]);
}

#[test]
fn a_route_needs_a_grant_in_another_namespace_and_its_gateway_may_run_beside_it() {
    let grant = |name: &str| {
        let from =
            json!([{ "group": "gateway.networking.k8s.io", "kind": "HTTPRoute", "namespace": "other" }]);
        let spec = json!({ "from": from, "to": [{ "group": "", "kind": "Service", "name": name }] });
        object("gateway.networking.k8s.io/v1beta1", "ReferenceGrant", "shop/grant", json!({ "spec": spec }))
    };
    let far = http_route("other/site", json!({ "name": "main" }));
    assert_warns(shop(json!([{}]), json!([far, grant("web")])), &[]);
    assert_warns(shop(json!([{}]), json!([far, grant("db")])), &["no ReferenceGrant in shop lets"]);

    let near = |parent| shop(admitting(json!({ "podSelector": {} }), 8080), http_route("shop/site", parent));
    assert_warns(near(json!({ "name": "main" })), &[]);
    assert_warns(near(json!({ "name": "web", "kind": "Service", "namespace": "other" })), &[]);
    assert_warns(
        near(json!({ "name": "main", "namespace": "other" })),
        &["the HTTPRoute shop/site is cut off"],
    );
}

#[test]
fn the_api_server_is_no_pod_of_a_webhooks_namespace() {
    for callee in callees() {
        assert_warns(
            shop(admitting(json!({ "podSelector": {} }), 8080), callee.clone()),
            &["admit the API server"],
        );
        for peer in [block("172.16.0.0/28"), from_namespace("kube-system")] {
            assert_warns(shop(admitting(peer, 8080), callee.clone()), &[]);
        }
    }
    let all = analysis(shop(json!([]), json!(callees())));
    assert_eq!((messages(all.warnings()).len(), messages(&grouped(all.warnings())).len()), (3, 1));
}

#[test]
fn a_load_balancer_needs_a_rule_for_addresses() {
    let published = |kind: &str| {
        service(
            "shop/public",
            json!({ "type": kind, "selector": { "app": "web" }, "ports": [{ "port": 443, "targetPort": "http" }] }),
        )
    };
    let pods = admitting(json!({ "namespaceSelector": {} }), 8080);
    assert_warns(shop(pods.clone(), published("LoadBalancer")), &["the LoadBalancer shop/public is cut off"]);
    assert_warns(shop(pods, published("NodePort")), &["the NodePort shop/public is cut off"]);
    assert_warns(shop(admitting(block("192.0.2.0/24"), 8080), published("LoadBalancer")), &[]);
}

#[test]
fn a_rule_that_has_the_services_port_is_told_once() {
    let mistake =
        "ingress[0] names TCP 80, a port of shop/web[Service], but a policy needs the target port TCP 8080";
    assert_warns(shop(admitting(app("job"), 80), json!(null)), &[mistake]);
    assert_warns(shop(admitting(from_namespace("front"), 80), json!(null)), &[mistake]);
    assert_warns(
        shop(admitting(from_namespace("front"), 80), site()),
        &[&format!("on TCP 8080, since NetworkPolicy shop/web, {mistake}")],
    );

    let both = json!([admitting(app("job"), 80)[0], admitting(app("job"), 8080)[0]]);
    assert_warns(shop(both, json!(null)), &[]);
    let second = service("shop/plain", json!({ "selector": { "app": "web" }, "ports": [{ "port": 80 }] }));
    assert_warns(shop(admitting(app("job"), 80), second), &[]);

    let sending =
        |peer| policy_for("shop/job", json!({ "egress": [{ "to": [peer], "ports": [{ "port": 80 }] }] }));
    assert_warns(shop(json!([{}]), sending(app("web"))), &["shop/job, egress[0] names TCP 80"]);
    assert_warns(shop(json!([{}]), sending(json!({ "namespaceSelector": {} }))), &[]);
}

#[test]
fn a_diff_tells_what_a_change_cuts_off() {
    let new = |before: Value, after: Value| messages(analysis(before).diff_warnings(&analysis(after)));
    let (open, closed) = (shop(admitting(from_namespace("front"), 8080), site()), shop(json!([]), site()));
    assert_eq!(new(open.clone(), closed.clone()).len(), 1);
    assert!(new(closed.clone(), closed).is_empty());

    let without_service = json!([site(), deployment("shop/web")]);
    let without_pods = json!([site(), service_to("shop/web", json!(8080), json!({}))]);
    assert!(new(open.clone(), without_service.clone())[0].ends_with("it is no longer in the manifests"));
    assert!(new(open, without_pods.clone())[0].ends_with("it no longer selects a pod of the manifests"));
    assert!(new(without_pods, without_service).is_empty());
}

#[test]
fn ciliums_own_ingress_and_its_entities_may_be_the_caller() {
    let shop = |entity: &str, port: &str, entrance: Value| {
        let rule = json!({ "fromEntities": [entity], "toPorts": [{ "ports": [{ "port": port }] }] });
        let spec = json!({ "spec": { "endpointSelector": {}, "ingress": [rule] } });
        shop(json!([]), json!([object("cilium.io/v2", "CiliumNetworkPolicy", "shop/in", spec), entrance]))
    };
    let [webhook, ..] = callees();
    assert_warns(shop("ingress", "8080", site()), &[]);
    assert_warns(shop("ingress", "9090", site()), &["is cut off"]);
    assert_warns(shop("kube-apiserver", "8080", webhook.clone()), &[]);
    assert_warns(shop("remote-node", "8080", webhook.clone()), &[]);
    assert_warns(
        shop("kube-apiserver", "80", webhook),
        &["since CiliumNetworkPolicy shop/in, ingress[0] names TCP 80"],
    );
}

#[test]
fn a_review_tells_of_changed_host_names() {
    let route = |hosts: Value| {
        let mut route = http_route("shop/site", json!({ "name": "edge" }));
        route["spec"]["hostnames"] = hosts;
        route
    };
    let told = |old, new| findings(&shop(json!([{}]), route(old)), &shop(json!([{}]), route(new)));
    assert_eq!(
        told(json!(["a.test", "wiki.test"]), json!(["wikki.test", "a.test"])),
        [
            "medium: no longer serves wiki.test through the HTTPRoute shop/site",
            "medium: serves wikki.test through the HTTPRoute shop/site"
        ]
    );
    for (wider, words) in [(json!(null), "any host name"), (json!(["*.test"]), "*.test")] {
        assert_eq!(
            told(json!(["a.b.test"]), wider),
            [format!("medium: serves {words} through the HTTPRoute shop/site")]
        );
    }
    let named = |host: &str| {
        let mut site = site();
        site["spec"]["rules"][0]["host"] = host.into();
        shop(json!([{}]), site)
    };
    assert_eq!(
        findings(&named(""), &named("a.test")),
        ["medium: no longer serves any host name through the Ingress shop/site"]
    );
    let mut fallback = named("b.${DOMAIN}");
    fallback[3]["spec"]["defaultBackend"] = site()["spec"]["rules"][0]["http"]["paths"][0]["backend"].take();
    assert_eq!(
        findings(&named("b.${DOMAIN}"), &fallback),
        ["medium: serves any host name through the Ingress shop/site"]
    );

    for hidden in [json!(SECRET), json!([SECRET]), json!([crate::json::UNKNOWN])] {
        let steps = [same(deployment("shop/web")), change("update", route(json!(["a.test"])), route(hidden))];
        assert!(!planned(steps).concat().contains("serves"));
    }
}

#[test]
fn closing_a_backend_to_pods_that_may_be_its_controller_ranks_medium() {
    let closing = |port| {
        let [before, after] = ["edge", "egde"].map(|it| shop(admitting(from_namespace(it), port), site()));
        findings(&before, &after).into_iter().find(|it| it.contains("closes")).unwrap()
    };
    let served = closing(8080);
    assert!(
        served.starts_with("medium") && served.ends_with("may cut off an Ingress or a route"),
        "{served}"
    );
    assert!(closing(9090).starts_with("low"));
}

#[test]
fn an_open_port_of_the_service_and_not_of_its_pods_is_pointed_out() {
    let reason = |port| {
        let answer = super::reach(shop(admitting(app("job"), port), json!([])), "job", "web", Value::Null);
        answer["reason"].as_str().unwrap().contains("their Service leads from there to TCP 8080")
    };
    assert_eq!([reason(80), reason(8080)], [true, false]);
}
