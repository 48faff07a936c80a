//! The two backends allow the same connections, as the analyser reads them on a cluster that has Cilium.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use super::asked;
use super::world::{self, API_SERVER, HOST, HTTP, NAMESPACES, OWN, PODS, Peer};
use crate::connectivity::{Analysis, AnalyzeOptions};
use crate::harness::answer;
use crate::json::{from_value, items, merged, to_value};
use crate::policy::policy_spec;

fn spec_of(backend: &str, args: &Value, policy: &asked::Policy) -> Value {
    answer(policy_spec, policy.request(backend, args))["spec"].take()
}

fn analysis(api_version: &str, kind: &str, spec: &Value) -> Analysis {
    let mut inventory =
        from_value::<AnalyzeOptions>(json!({ "enforcer": "cilium" })).unwrap().inventory().unwrap();
    let metadata = json!({ "name": "it", "namespace": OWN });
    let mut objects =
        vec![json!({ "apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": spec })];
    for (namespace, team) in NAMESPACES {
        objects.push(
            json!({ "kind": "Namespace", "metadata": { "name": namespace, "labels": { "team": team } } }),
        );
        objects.extend(PODS.map(|(key, value)| {
            json!({
                "kind": "Pod",
                "metadata": { "name": value, "namespace": namespace, "labels": { key: value } },
                "spec": { "containers": [{ "ports": [{ "name": "http", "containerPort": HTTP }] }] },
            })
        }));
    }
    inventory.add(objects.into()).unwrap();
    Analysis::new(inventory).unwrap()
}

fn both(args: &Value, policy: &asked::Policy) -> ([Value; 2], [Analysis; 2]) {
    let specs = ["native", "cilium"].map(|backend| spec_of(backend, args, policy));
    let native = analysis("networking.k8s.io/v1", "NetworkPolicy", &specs[0]);
    let cilium = analysis("cilium.io/v2", "CiliumNetworkPolicy", &specs[1]);
    (specs, [native, cilium])
}

/// What [`asked`] lacks: selectors that are empty or that exclude, and more ports than one list of Cilium's holds.
fn odd_rule(side: &'static str) -> impl Strategy<Value = Value> {
    let selector = |key: &str, value: &str| {
        let with = |operator, values: &[&str]| json!({ "matchExpressions": [{ "key": key, "operator": operator, "values": values }] });
        select(vec![
            Value::Null,
            json!({}),
            with("NotIn", &[value]),
            with("DoesNotExist", &[]),
            with("Exists", &[]),
        ])
    };
    let namespaces = prop_oneof![selector("team", "red"), selector("kubernetes.io/metadata.name", "a")];
    (selector("app", "web"), namespaces, select(vec![1, 40, 41, 90])).prop_map(move |(pods, namespaces, count)| {
        let ports = Value::from_iter((0..count).map(|at| json!({ "port": 1000 + 2 * at })));
        json!({ format!("{side}Selector"): pods, format!("{side}NamespaceSelector"): namespaces, "toPorts": ports })
    })
}

proptest! {
    #![proptest_config(crate::property::seeded())]

    #[test]
    fn they_open_the_same_ports_but_for_what_the_manual_lists(
        policy in asked::policy(),
        (ingress, egress) in (vec(odd_rule("from"), 0..2), vec(odd_rule("to"), 0..2)),
    ) {
        let args = merged(policy.arguments(), json!({ "ingressRules": ingress, "egressRules": egress }));
        let ([native, cilium], analyses) = both(&args, &policy);
        let says_nothing = items(&native["policyTypes"]).is_empty();
        let names_host = items(&cilium["egress"]).iter().flat_map(|it| items(&it["toFQDNs"])).any(|it| it["matchName"] == HOST.0);
        prop_assert!(analyses[1].caveats().is_empty());
        prop_assume!(!says_nothing);

        for flow in world::flows().into_iter().filter(|it| (it.port, it.protocol) == (HTTP, "TCP")) {
            let is_listed = flow.is_egress
                && (names_host && flow.peer.is_within("0.0.0.0/0")
                    || args["allowKubeApiServer"] == true && flow.peer.is_within(API_SERVER));
            let own = format!("{OWN}/{}", flow.subject.1);
            let other = match flow.peer {
                Peer::Address(address) => address.to_string(),
                Peer::Pod { namespace, label, .. } => format!("{namespace}/{}", label.1),
            };
            let (from, to) = if flow.is_egress { (&own, &other) } else { (&other, &own) };
            let [a, b] = analyses.each_ref().map(|it| to_value(it.can_reach(from, to, &Value::Null).unwrap()));
            prop_assert!(is_listed || a["ports"] == b["ports"], "{}\n{}", a["reason"], b["reason"]);
        }
    }

    #[test]
    fn under_cilium_a_host_name_opens_what_was_asked_and_no_other_address(policy in asked::policy()) {
        let cilium = analysis("cilium.io/v2", "CiliumNetworkPolicy", &spec_of("cilium", &policy.arguments(), &policy));
        for flow in world::flows().into_iter().filter(|it| it.is_egress) {
            let Some(to) = [(HOST.1, HOST.0), ("198.51.100.1", "198.51.100.1")].into_iter().find(|it| flow.peer.is_within(it.0)) else { continue };
            let port = json!({ "port": flow.port, "protocol": flow.protocol });
            let reach = to_value(cilium.can_reach(&format!("{OWN}/{}", flow.subject.1), to.1, &port).unwrap());
            prop_assert_eq!(reach["allowed"] == true, policy.allows(flow, false), "{}", reach["reason"]);
        }
    }
}
