//! Questions about Services.

use serde_json::{Value, json};

use super::manifests::*;
use super::{analysis, reach};

pub fn service(place: &str, spec: Value) -> Value {
    object("v1", "Service", place, json!({ "spec": spec }))
}

/// It leads from port 80 to `target` of the pods whose `app` is its name.
pub fn service_to(place: &str, target: Value, more: Value) -> Value {
    let spec = json!({
        "selector": { "app": place.split_once('/').unwrap().1 },
        "ports": [{ "name": "web", "port": 80, "targetPort": target }],
    });
    service(place, crate::json::merged(spec, more))
}

/// Whether it is allowed, and on what that depends.
fn answer(manifests: Value, from: &str, to: &str, port: Value) -> (bool, String) {
    let reach = reach(manifests, from, to, port);
    let disputes = reach["caveats"].as_array().unwrap().iter().map(|it| it["dispute"].as_str().unwrap());
    (reach["allowed"] == true, Vec::from_iter(disputes).join(","))
}

fn sure(allowed: bool) -> (bool, String) {
    (allowed, String::new())
}

fn refusal(manifests: Value, to: &str, port: Value) -> String {
    analysis(manifests).can_reach("web", to, &port).unwrap_err().to_string()
}

#[test]
fn policies_see_the_target_port() {
    for target in [json!(8080), json!("http")] {
        let shop = |port| json!([tiers(port), service_to("shop/api", target.clone(), json!({}))]);
        for port in [json!(80), json!("web"), json!(null)] {
            let open = reach(shop(8080), "web", "api[Service]", port.clone());
            assert_eq!((&open["to"], &open["ports"]), (&json!("shop/api[Service]"), &json!("TCP 80")));
            assert!(open["reason"].as_str().unwrap().contains("leads to shop/api[Deployment] on TCP 8080"));
            assert_eq!(answer(shop(80), "web", "api[Service]", port), sure(false));
        }
    }
}

#[test]
fn a_workload_keeps_its_plain_name_and_dns_names_mean_the_service() {
    let store = service("shop/store", json!({ "selector": { "app": "db" }, "ports": [{ "port": 1 }] }));
    let shop = json!([tiers(8080), service_to("shop/api", json!(8080), json!({})), store]);
    let to = |text| reach(shop.clone(), "web", text, json!(null))["to"].clone();
    assert_eq!(to("shop/api"), "shop/api[Deployment]");
    assert_eq!([to("store"), to("shop/store")], ["shop/store[Service]"; 2]);
    for name in ["shop/api[Service]", "api.shop", "api.shop.svc", "API.shop.svc.cluster.local."] {
        assert_eq!(to(name), "shop/api[Service]", "{name}");
    }
    for name in ["shop/apx[Service]", "apx.shop.svc"] {
        assert!(refusal(shop.clone(), name, json!(null)).contains("did you mean shop/api[Service]?"));
    }
    assert!(refusal(shop.clone(), "api.shop", json!(8080)).contains("has no port TCP 8080; ask about one"));
    let twice = json!([shop, service("other/store", json!({}))]);
    assert!(refusal(twice, "store", json!(null)).contains("may mean several Services"));
}

#[test]
fn a_selector_counts_though_no_policy_reads_its_labels() {
    let tracked = deployment_with("shop/api", 8080, json!({ "metadata": { "labels": { "track": "blue" } } }));
    let blue = service("shop/blue", json!({ "selector": { "track": "blue" }, "ports": [{ "port": 80 }] }));
    assert_eq!(answer(json!([deployment("shop/web"), tracked, blue]), "web", "blue", json!(80)), sure(true));
}

#[test]
fn a_service_over_pods_that_differ_is_reached_in_part() {
    let of = |name| deployment_with(name, 8080, json!({ "metadata": { "labels": { "tier": "back" } } }));
    let back = service("shop/back", json!({ "selector": { "tier": "back" }, "ports": [{ "port": 80 }] }));
    let shop =
        json!([deployment("shop/web"), of("shop/a"), of("shop/b"), policy_for("shop/b", json!({})), back]);
    assert_eq!(reach(shop, "web", "back", json!(80))["partial"], true);
}

#[test]
fn a_headless_service_translates_no_port_and_names_its_pods() {
    let shop = json!([tiers(8080), service_to("shop/api", json!(8080), json!({ "clusterIP": "None" }))]);
    assert_eq!(answer(shop.clone(), "web", "api.shop", json!(8080)), sure(true));
    assert_eq!(answer(shop, "web", "api.shop", json!(80)), sure(false));

    let spec = json!({ "spec": { "replicas": 3, "template": template("db", 8080) } });
    let first = json!({ "podSelector": { "matchLabels": { "statefulset.kubernetes.io/pod-name": "db-0" } } });
    let set = json!([
        deployment("shop/web"),
        object("apps/v1", "StatefulSet", "shop/db", spec),
        service_to("shop/db", json!(8080), json!({ "clusterIP": "None" })),
        policy("shop/first", first),
    ]);
    assert_eq!(
        answer(set.clone(), "web", "db-0.db.shop.svc", json!(8080)),
        (false, "cilium-label".to_owned())
    );
    assert!(answer(set, "web", "db-2.db.shop.svc", json!(8080)).0);
}

#[test]
fn an_external_name_leads_to_its_host_or_to_another_service() {
    let alias = |host| {
        let alias = service("shop/alias", json!({ "type": "ExternalName", "externalName": host }));
        let shop = json!([tiers(8080), service_to("shop/api", json!(8080), json!({})), alias]);
        answer(shop, "web", "alias", json!(80))
    };
    assert_eq!(alias("api.shop.svc.cluster.local"), sure(true));
    assert_eq!(alias("db.example.com"), sure(false));
    for host in ["alias.shop.svc.cluster.local", "gone.shop.svc.cluster.local", "${HOST}"] {
        assert_eq!(alias(host), (false, "missing-input".to_owned()), "{host}");
    }
}

#[test]
fn endpoints_that_are_written_by_hand_are_followed() {
    let egress = json!([{ "to": [block("192.0.2.0/24")], "ports": [{ "port": 5432 }] }]);
    let shop = |endpoints: Value| {
        let legacy = service("shop/legacy", json!({ "ports": [{ "port": 80 }] }));
        let all = json!([
            deployment("shop/web"),
            policy_for("shop/web", json!({ "egress": egress })),
            legacy,
            endpoints
        ]);
        answer(all, "web", "legacy", json!(80))
    };
    let slice = |address| {
        let more = json!({
            "metadata": { "labels": { "kubernetes.io/service-name": "legacy" } },
            "endpoints": [{ "addresses": [address] }],
            "ports": [{ "port": 5432 }],
        });
        object("discovery.k8s.io/v1", "EndpointSlice", "shop/legacy-1", more)
    };
    let subsets =
        json!({ "subsets": [{ "addresses": [{ "ip": "192.0.2.7" }], "ports": [{ "port": 5432 }] }] });
    assert_eq!(shop(slice("192.0.2.7")), sure(true));
    assert_eq!(shop(slice("198.51.100.7")), sure(false));
    assert_eq!(shop(object("v1", "Endpoints", "shop/legacy", subsets)), sure(true));
    assert_eq!(shop(json!(null)), (false, "missing-input".to_owned()));
}

#[test]
fn a_service_whose_pods_or_ports_are_not_known_proves_nothing() {
    for services in [
        service_to("shop/api", json!(8080), json!({ "selector": { "app": "elsewhere" } })),
        service_to("shop/api", json!(8080), json!({ "selector": { "app": "${APP}" } })),
        service_to("shop/api", json!("grpc"), json!({})),
        service_to("shop/api", json!("${PORT}"), json!({})),
        json!([8080, 9090].map(|port| service_to("shop/api", json!(port), json!({})))),
    ] {
        let shop = json!([tiers(8080), services]);
        assert_eq!(answer(shop.clone(), "web", "api.shop", json!(80)), (false, "missing-input".to_owned()));
        assert_eq!(answer(shop, "web", "api", json!(8080)), sure(true));
    }
}

#[test]
fn a_load_balancer_may_hide_the_clients_address() {
    let ask = |traffic, from| {
        let more = json!({ "type": "LoadBalancer", "externalTrafficPolicy": traffic });
        let office = policy_for("shop/web", json!({ "ingress": [{ "from": [block("192.0.2.0/24")] }] }));
        let shop = json!([deployment("shop/web"), service_to("shop/web", json!(8080), more), office]);
        answer(shop, from, "web[Service]", json!(80))
    };
    assert_eq!([ask("Local", "192.0.2.1"), ask("Local", "198.51.100.1")], [sure(true), sure(false)]);
    for from in ["192.0.2.1", "198.51.100.1"] {
        assert_eq!(ask("Cluster", from).1, "nodes");
    }
}

#[test]
fn a_pod_is_not_sure_to_reach_itself_through_its_service() {
    let pod = object("v1", "Pod", "shop/web", template("web", 8080));
    let shop = json!([pod, service_to("shop/web", json!(8080), json!({})), deny_all("shop")]);
    assert_eq!(answer(shop, "web", "web[Service]", json!(80)).1, "nodes");
}

#[test]
fn a_question_about_pods_on_their_services_port_says_so() {
    let manifests = json!([tiers(8080), service_to("shop/api", json!(8080), json!({}))]);
    let has_hint = |to, port: u16| {
        reach(manifests.clone(), "web", to, json!(port))["reason"]
            .to_string()
            .contains("ask about api.shop.svc")
    };
    assert!(has_hint("api", 80));
    assert_eq!(
        [has_hint("api", 8080), has_hint("api", 81), has_hint("db", 80), has_hint("api.shop", 80)],
        [false; 4]
    );
}
