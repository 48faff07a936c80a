use serde_json::{Value, json};

use super::{request, spec};
use crate::harness::{answer, assert_says, refusal};
use crate::json::merged;
use crate::names::sha256_hex;
use crate::policy::{choose_backend, normalize, policy_spec};
use crate::{Error, ErrorCode};

fn refused(args: Value) -> Error {
    refusal(policy_spec, request(args, json!({})))
}

fn warnings(rule: Value) -> Value {
    let rule = merged(rule, json!({ "toPort": { "port": 80 } }));
    answer(policy_spec, request(json!({ "ingressRule": rule }), json!({})))["warnings"].take()
}

fn normalized(name: &str, args: Value) -> Value {
    answer(normalize, json!({ "name": name, "args": args }))["args"].take()
}

#[test]
fn the_backend_follows_the_cluster_and_native_stands_in_for_no_other() {
    let choice = |cluster| answer(|it| choose_backend(&it), cluster);
    let [cilium, calico] =
        ["@highstate/cilium", "@example/calico"].map(|it| json!({ "package": it, "data": {} }));
    assert_eq!(choice(json!({ "cni": "other" })), json!({ "builtIn": "native" }));
    assert_eq!(choice(json!({ "cni": "cilium" })), json!({ "implRef": cilium, "builtIn": "cilium" }));
    assert_eq!(
        choice(json!({ "cni": "cilium", "networkPolicyImplRef": calico })),
        json!({ "implRef": calico })
    );
}

#[test]
fn another_backend_gets_all_nine_fields_of_a_rule_as_they_were_given() {
    let rule = json!({ "fromSelectors": [{ "app": "a" }, { "app": "a" }], "toPort": { "port": 80 } });
    assert_eq!(
        normalized("p", json!({ "ingressRule": rule }))["ingressRules"],
        json!([{
            "all": false, "clusterPods": false, "cidrs": [], "fqdns": [], "services": [], "namespaces": [],
            "namespaceSelectors": [],
            "selectors": [{ "app": "a" }, { "app": "a" }],
            "ports": [{ "port": 80 }],
        }])
    );
}

#[test]
fn another_backend_gets_a_repaired_name_only_if_it_needs_one() {
    assert_eq!(normalized("A_b", json!({}))["name"], format!("a-b-{}", &sha256_hex("A_b")[..8]));
    assert_eq!(normalized("A_b", json!({ "name": "own" }))["name"], "own");
    assert_eq!(normalized("a.b", json!({}))["name"], Value::Null);
    assert_eq!(normalized("A_b", json!({ "metadata": { "name": "own" } }))["name"], Value::Null);
}

#[test]
fn a_backend_writes_the_same_from_normalised_arguments() {
    let service = json!({ "$ref": "Service", "name": "a", "namespace": "b", "selector": { "c": "d" } });
    let args = json!({
        "selector": { "app": "web" },
        "allowKubeDns": true,
        "ingressRules": [{ "toPort": { "port": 80 } }, { "fromService": service }],
        "egressRule": { "toEndpoints": ["udp://10.0.0.1:53", "example.com"], "toPort": { "range": [1, 2] } },
    });
    for backend in ["native", "cilium"] {
        assert_eq!(
            spec(normalized("p", args.clone()), json!({ "backend": backend, "normalized": true })),
            spec(args.clone(), json!({ "backend": backend }))
        );
    }
}

#[test]
fn a_key_that_would_be_ignored_and_so_allow_more_is_refused() {
    for (args, message) in [
        (
            json!({ "ingressRule": { "fromCdir": "" } }),
            r#"ingressRule: unknown key "fromCdir"; did you mean fromCidr?"#,
        ),
        (json!({ "ingressRule": { "toCidr": "10.0.0.0/8" } }), r#"unknown key "toCidr""#),
        (json!({ "ingressRule": { "fromFqdn": "example.com" } }), r#"unknown key "fromFqdn""#),
        (json!({ "podSelector": { "app": "web" } }), "did you mean selector?"),
        (json!({ "isolateEgres": true }), "did you mean isolateEgress?"),
        (json!({ "egress": [] }), r#"unknown key "egress""#),
    ] {
        assert_says(refused(args), message);
    }
}

#[test]
fn an_unrelated_key_beside_the_arguments_is_ignored() {
    assert_eq!(spec(json!({ "replicas": 2, "game": "x" }), json!({})), spec(json!({}), json!({})));
}

#[test]
fn a_selector_that_would_lose_a_condition_is_refused() {
    let expression = |more| json!({ "matchExpressions": [merged(json!({ "key": "app" }), more)] });
    for (selector, message) in [
        (json!({ "app": null }), "fromSelectors[0].app: expected a string"),
        (Value::Null, "fromSelectors[0]: expected an object"),
        (json!({ "matchLabels": {}, "app": "web" }), r#"unknown key "app""#),
        (json!({ "matchLabels": null }), "to select every pod, write {}"),
        (expression(json!({ "operator": "" })), "operator: expected In, NotIn, Exists or DoesNotExist"),
        (expression(json!({ "operator": "In", "values": [] })), "values: expected at least one"),
        (expression(json!({ "operator": "Exists", "values": ["a"] })), "values: expected none"),
    ] {
        assert_says(refused(json!({ "ingressRule": { "fromSelectors": [selector] } })), message);
    }
}

#[test]
fn a_peer_that_names_something_else_than_it_seems_is_refused() {
    let workload =
        json!({ "$ref": "Job", "name": "a", "clusterId": "c1", "namespace": "b", "podSelector": {} });
    for (rule, message) in [
        (json!([{ "toAll": true }]), "egressRule: expected an object"),
        (json!({ "toAll": "false" }), "egressRule.toAll: expected a boolean"),
        (json!({ "toCidr": "example.com" }), "is not an IP address"),
        (json!({ "toFqdns": [" "] }), "toFqdns[0]: the host is empty"),
        (json!({ "toFqdn": "db.cluster.local:5432" }), "is neither an IP address nor a host name"),
        (json!({ "toFqdn": "10.0.0.1" }), "put it in toCidr"),
        (json!({ "toNamespace": { "$ref": "Secret", "name": "a" } }), "a Namespace resource, not a Secret"),
        (json!({ "toService": { "$ref": "Service", "name": "a", "selector": {} } }), "has no selector"),
        (json!({ "toWorkload": workload }), "has no labels"),
        (json!({ "toWorkload": merged(workload, json!({ "clusterId": "c2" })) }), "is in another cluster"),
    ] {
        assert_says(refused(json!({ "egressRule": rule })), message);
    }
}

#[test]
fn a_port_that_no_server_takes_is_refused() {
    for (port, message) in [
        (json!(0), "toPort: \"0\" is not a port"),
        (json!({ "port": null }), "has neither port nor range"),
        (json!({ "port": 80.5 }), r#""80.5" is not a port"#),
        (json!({ "port": "my--port" }), "nor a port name"),
        (json!({ "port": 80, "endPort": 90 }), r#"unknown key "endPort""#),
        (json!({ "range": [90, 80] }), "swap them"),
        (json!({ "range": [80] }), "expected [start, end]"),
        (json!({ "port": 80, "protocol": "ANY" }), "use one of TCP, UDP, SCTP"),
    ] {
        assert_says(refused(json!({ "egressRule": { "toAll": true, "toPort": port } })), message);
    }
}

#[test]
fn ingress_from_a_host_name_draws_a_warning_and_denies() {
    let rule = json!({ "fromEndpoint": "peer" });
    assert_says(&warnings(rule.clone())[0], "peer");
    let spec = spec(json!({ "ingressRule": rule }), json!({}));
    assert_eq!((&spec["ingress"], &spec["policyTypes"]), (&json!([]), &json!(["Ingress"])));
}

#[test]
fn a_blank_peer_field_draws_a_warning_only_if_it_widens_its_rule() {
    for (rule, warning) in [
        (json!({ "fromCidr": null }), "fromCidr is undefined, which leaves the rule's ports open to anyone"),
        (json!({ "fromNamespaces": [], "fromSelector": { "a": "b" } }), "in the policy's own namespace"),
        (json!({ "fromNamespace": "a", "fromSelectors": [] }), "every pod of its namespaces"),
    ] {
        assert_says(&warnings(rule)[0], warning);
    }
    assert_eq!(
        warnings(json!({ "fromCidr": "10.0.0.0/8", "fromWorkload": null, "fromNamespaces": [] })),
        json!([])
    );
}

#[test]
fn an_undefined_workload_never_opens_its_ports_to_anyone() {
    let error = refused(json!({ "ingressRule": { "fromWorkload": null, "toPort": { "port": 80 } } }));
    assert_says(error, "give a workload, or [] for nobody");
}

#[test]
fn a_policy_that_multiplies_out_past_its_budget_is_refused() {
    let many = |count, text: &str| Vec::from_iter((0..count).map(|index| format!("{text}{index}")));
    for (count, label, limit) in [(1000, "a".to_owned(), "100000 times"), (100, "a".repeat(1000), "4 MiB")] {
        let selectors = Vec::from_iter(many(count, &label).into_iter().map(|app| json!({ "app": app })));
        let error =
            refused(json!({ "egressRule": { "toNamespaces": many(count, "n"), "toSelectors": selectors } }));
        assert_eq!(error.code(), ErrorCode::LimitExceeded);
        assert_says(error, limit);
    }
}

#[test]
fn allowing_nobody_reaches_another_backend_as_isolation() {
    let is_isolated = |rules| normalized("p", json!({ "ingressRules": rules }))["isolateIngress"].take();
    let (nobody, somebody) = (json!({ "fromCidrs": [] }), json!({ "fromAll": true }));
    assert_eq!(
        [json!([nobody]), json!([nobody, somebody]), json!([])].map(is_isolated),
        [true, false, false]
    );
}

#[test]
fn a_normalised_rule_without_a_usable_peer_or_a_port_denies() {
    for rule in [json!({}), json!({ "fqdns": ["example.com"] })] {
        let write = |backend| {
            spec(json!({ "ingressRules": [rule] }), json!({ "backend": backend, "normalized": true }))
        };
        assert_eq!(write("native")["ingress"], json!([]));
        assert_eq!(write("native")["policyTypes"], json!(["Ingress"]));
        assert_eq!(write("cilium")["ingress"], json!([{}]));
    }
}

#[test]
fn a_selector_beside_a_namespace_selector_draws_no_warning_for_blank_namespaces() {
    let rule = json!({ "fromNamespaces": [], "fromNamespaceSelector": {}, "fromSelector": { "a": "b" } });
    assert_eq!(warnings(rule), json!([]));
}
