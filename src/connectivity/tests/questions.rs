use serde_json::{Value, json};

use super::manifests::*;
use super::{analysis, reach};
use crate::harness::{assert_says, column};

fn shop() -> Value {
    json!([tiers(8080), deployment("other/db")])
}

/// Whether `a/web` reaches `b/api`, which admits each of `peers` on port 80.
fn across(peers: &[Value], more: Value, port: u16) -> Value {
    let rules = Vec::from_iter(peers.iter().map(|peer| json!({ "from": [peer], "ports": [{ "port": 80 }] })));
    let manifests =
        json!([deployment("a/web"), deployment("b/api"), policy("b/api", json!({ "ingress": rules })), more]);
    reach(manifests, "web", "api", json!(port))
}

#[test]
fn an_answer_names_the_rules_that_allow_at_both_ends() {
    let decision = |policy: &str, rule: &str, ports: &str| {
        json!({
            "tier": "default", "kind": "NetworkPolicy", "policy": policy, "rule": rule, "action": "allow",
            "ports": ports,
        })
    };
    assert_eq!(
        reach(shop(), "web", "shop/api", json!(8080)),
        json!({
            "allowed": true, "partial": false, "from": "shop/web[Deployment]", "to": "shop/api[Deployment]",
            "ports": "TCP 8080", "deniedBy": [], "caveats": [],
            "egress": {
                "allowed": true,
                "isolatedBy": ["shop/deny", "shop/dns", "shop/web"],
                "rules": [{ "policy": "shop/web", "rule": 0, "ports": "All Connections" }],
                "decidedBy": [decision("shop/web", "egress[0]", "All Connections")], "overridden": [],
            },
            "ingress": {
                "allowed": true,
                "isolatedBy": ["shop/api", "shop/deny"],
                "rules": [{ "policy": "shop/api", "rule": 0, "ports": "TCP 8080" }],
                "decidedBy": [decision("shop/api", "ingress[0]", "TCP 8080")], "overridden": [],
            },
            "reason": "shop/web[Deployment] can reach shop/api[Deployment] on TCP 8080\n  \
                       egress: allowed by NetworkPolicy shop/web, egress[0] (All Connections)\n  \
                       ingress: allowed by NetworkPolicy shop/api, ingress[0] (TCP 8080)",
        })
    );
}

#[test]
fn a_denial_names_each_end_that_denies() {
    let denied_by = |from, to, port| reach(shop(), from, to, port)["deniedBy"].take();
    assert_eq!(denied_by("web", "api", json!(1)), json!(["ingress"]));
    assert_eq!(denied_by("api", "other/db", Value::Null), json!(["egress"]));
    assert_eq!(denied_by("api", "shop/db", Value::Null), json!(["egress", "ingress"]));
}

#[test]
fn a_denial_shows_the_rule_that_nearly_allows() {
    let reason = reach(shop(), "web", "api", json!("8080/udp"))["reason"].take();
    for part in ["on UDP 8080", "isolated by shop/api, shop/deny", "ingress[0] allows only TCP 8080"] {
        assert_says(&reason, part);
    }
}

#[test]
fn a_port_is_a_number_a_name_an_object_or_any() {
    for port in [Value::Null, json!("8080"), json!("http"), json!({ "port": 8080, "protocol": "tcp" })] {
        assert_eq!(reach(shop(), "web[Deployment]", "shop/api[Deployment]", port)["ports"], "TCP 8080");
    }
}

#[test]
fn cluster_dns_is_known_though_the_manifests_lack_it() {
    let allowed =
        [json!(53), json!("53/UDP")].map(|port| reach(shop(), "web", "kube-dns", port)["allowed"].take());
    assert_eq!(allowed, [false, true]);
}

#[test]
fn a_faulty_question_never_passes_for_a_denial() {
    let analysis = analysis(shop());
    for (from, to, port, message) in [
        ("wbe", "api", Value::Null, r#"from: there is no workload "wbe"; did you mean web?"#),
        ("web", "db", Value::Null, "such as other/db[Deployment] or shop/db[Deployment]"),
        ("web", "api", json!("htp"), r#"has no port named "htp""#),
        ("web", "api", json!(0), r#"port: "0" is not a port"#),
        ("web", "api", json!("80/icmp"), r#"the protocol "icmp" is unknown"#),
        ("web", "api", json!({ "prot": "UDP", "port": 1 }), r#"unknown key "prot""#),
        ("10.0.0.1", "10.0.0.2", Value::Null, "a workload at one end"),
    ] {
        assert_says(analysis.can_reach(from, to, &port).unwrap_err(), message);
    }
}

#[test]
fn only_an_answer_that_turns_on_the_labels_of_an_undeclared_namespace_has_that_caveat() {
    let peers = [
        json!({ "namespaceSelector": { "matchLabels": { "env": "prod" } } }),
        json!({ "namespaceSelector": {} }),
    ];
    let doubted = across(&peers[..1], Value::Null, 80);
    assert_eq!(column(&doubted["caveats"], "/code"), json!(["undeclared-namespace"]));
    assert_says(&doubted["reason"], "lack the Namespace a");
    let declared = across(&peers[..1], namespace("a", json!({})), 80);
    for sure in [declared, across(&peers[..1], Value::Null, 81), across(&peers, Value::Null, 80)] {
        assert_eq!(sure["caveats"], json!([]));
    }
}

#[test]
fn two_ends_that_allow_different_ports_deny_together() {
    let rule = |port| json!([{ "ports": [{ "port": port }] }]);
    let manifests = json!([
        deployment("a/web"),
        deployment("a/api"),
        policy("a/p", json!({ "egress": rule(1), "ingress": rule(2) })),
    ]);
    let answer = reach(manifests, "web", "api", Value::Null);
    assert_eq!(json!([answer["allowed"], answer["partial"], answer["deniedBy"]]), json!([false, false, []]));
    assert_says(&answer["reason"], "the two ends have no port in common");
}

#[test]
fn a_misspelt_name_inside_the_cluster_is_no_host_name() {
    let analysis = analysis(shop());
    for to in [
        "api.shpo",
        "apu.shpo",
        "api.staging",
        "cache.v2",
        "kubernetes.default",
        "api.shop.cluster.local",
        "api.shop.scv.cluster.local.",
        "10-1-0-5.shop.pod.cluster.local",
        "api.shop.svc.corp.example",
    ] {
        assert_says(analysis.can_reach("web", to, &Value::Null).unwrap_err(), "there is no workload");
    }
    assert_says(analysis.can_reach("web", "api.ai", &Value::Null).unwrap_err(), "end its name with a dot");
    for to in ["api.ai.", "api.com", "api.example.com", "one.one.one.one", "my.index.svc.example.io"] {
        assert!(analysis.can_reach("web", to, &Value::Null).is_ok(), "{to}");
    }
}

#[test]
fn the_address_of_a_pod_or_a_service_has_a_caveat_where_its_name_has_another_answer() {
    use super::manifests::{object, tiers};

    let pod = json!({ "metadata": { "labels": { "app": "api" } }, "status": { "podIP": "10.1.0.5" } });
    let spec = json!({ "clusterIP": "10.96.0.9", "selector": { "app": "api" }, "ports": [{ "port": 8080 }] });
    let manifests = json!([
        tiers(8080),
        object("v1", "Pod", "shop/running", pod),
        object("v1", "Service", "shop/front", json!({ "spec": spec })),
    ]);
    let caveats = |from, to| reach(manifests.clone(), from, to, json!(8080))["caveats"].take();
    for to in ["10.1.0.5", "10.96.0.9"] {
        assert_eq!(caveats("web", to)[0]["dispute"], "pod-address");
        assert_eq!(caveats("db", to), json!([]));
    }
    assert_eq!(caveats("web", "10.1.0.6"), json!([]));
}

#[test]
fn an_address_of_the_pods_range_proves_nothing() {
    let options = json!({ "podCidrs": ["10.244.0.0/16"] });
    let analysis = super::stacks::read(&super::manifests::tiers(8080), "after", options).unwrap();
    let caveats = |from, to| analysis.can_reach(from, to, &json!(8080)).unwrap().caveats.len();
    assert_eq!([caveats("10.244.1.7", "api"), caveats("web", "10.244.1.0/24")], [1, 1]);
    assert_eq!([caveats("10.245.1.7", "api"), caveats("10.0.0.0/8", "api")], [0, 0]);
}

#[test]
fn a_name_that_may_be_a_service_outside_the_input_proves_nothing() {
    let ask = |options, to| {
        super::verdict_of(&super::stacks::read(&shop(), "after", options).unwrap(), "web", to, 80)
    };
    for to in [
        "cache.staging",
        "cache-0.cache.staging",
        "cache.dev",
        "cache.internal",
        "cache.data.svc.corp.example.",
    ] {
        assert_eq!(ask(json!({}), to), "depends", "{to}");
    }
    for to in ["cache.staging.", "cache.com", "example.de", "www.example.co.uk"] {
        assert_eq!(ask(json!({}), to), "denied", "{to}");
    }
    assert_eq!(ask(json!({ "clusterDomain": "cluster.local" }), "cache.data.svc.corp.example"), "denied");
}

#[test]
fn a_name_under_a_rule_with_addresses_has_one_caveat_that_says_what_to_ask() {
    let to = json!([{ "ipBlock": { "cidr": "0.0.0.0/0", "except": ["10.0.0.0/8"] } }]);
    let out = policy_for("shop/web", json!({ "egress": [{ "to": to }] }));
    let answer = reach(json!([deployment("shop/web"), out]), "web", "smtp.example.org", json!(587));
    assert_eq!(column(&answer["caveats"], "/dispute"), json!(["dns"]));
    assert_says(&answer["reason"], "ask about one of its addresses, or about internet");
}

#[test]
fn a_peer_of_a_namespace_that_the_input_lacks_is_told_how_to_add_it() {
    let says = |from| {
        let error = analysis(shop()).can_reach(from, "web", &Value::Null).unwrap_err();
        error.to_string().contains("add one to the input")
    };
    assert_eq!([says("edge/*"), says("edge/envoy"), says("shop/wep")], [true, true, false]);
}
