use serde_json::{Value, json};

use super::{cluster, gateway_data, service_endpoint, targets};
use crate::harness::{answer, assert_says, column, keys};
use crate::json::{items, merged};
use crate::route::gateway::{can_name_a_service, safe_gateway_name};
use crate::route::{plan_access_point_route, plan_gateway_route, plan_gateway_spec, plan_route_spec};

fn numbered(pattern: &str, count: usize) -> Vec<String> {
    (0..count).map(|index| pattern.replace('#', &index.to_string())).collect()
}

fn rule(kind: &str, paths: &[String], endpoints: Value) -> Value {
    json!({ "type": kind, "paths": paths, "backends": [{ "endpoints": endpoints }] })
}

fn to_web(kind: &str, paths: &[String]) -> Value {
    rule(kind, paths, json!([service_endpoint("app", "web", 80, true)]))
}

fn plan(route: Value, data: Value) -> Value {
    let namespace = json!({ "name": "app", "cluster": cluster() });
    let data = merged(gateway_data(), data);
    answer(
        plan_gateway_route,
        json!({ "name": "web.0", "route": route, "data": data, "namespace": namespace }),
    )
}

fn parts(plan: &Value) -> Vec<&Value> {
    std::iter::once(&plan["route"]).chain(plan["parts"].as_object().unwrap().values()).collect()
}

fn spec_of(args: Value) -> Value {
    answer(plan_route_spec, json!({ "kind": "HTTPRoute", "gateway": { "name": "g" }, "args": args }))
}

#[test]
fn a_route_with_too_many_names_is_spread_and_the_first_part_keeps_its_name() {
    let named = |kind, count| {
        let rules = json!({ "a": to_web(kind, &numbered("/", 1)) });
        plan(json!({ "fqdns": numbered("n#.test", count), "rules": rules }), json!({}))
    };
    let sizes = |plan: Value, key| parts(&plan).iter().map(|it| items(&it[key]).len()).collect::<Vec<_>>();
    assert_eq!(named("http", 16)["parts"], Value::Null);
    assert_eq!(keys(&named("http", 17)["parts"]), ["web.0.part-2"]);
    assert_eq!(sizes(named("http", 33), "hostnames"), [16, 16, 1]);
    assert_eq!(sizes(named("tls", 33), "listenerNames"), [32, 1]);
}

#[test]
fn each_part_of_a_route_with_many_paths_fits_and_none_is_lost() {
    for (rules, paths) in [(17, 1), (1, 129), (3, 50), (40, 9)] {
        let all =
            (0..rules).map(|at| (at.to_string(), to_web("http", &numbered(&format!("/{at}/#"), paths))));
        let plan = plan(json!({ "fqdns": ["a.test"], "rules": all.collect::<Value>() }), json!({}));
        let mut count = 0;
        for part in parts(&plan) {
            assert_eq!(spec_of(part.clone())["warnings"], json!([]));
            count += items(&part["rules"]).iter().map(|rule| items(&rule["matches"]).len()).sum::<usize>();
        }
        assert_eq!(count, rules * paths);
    }
}

#[test]
fn a_list_that_is_too_long_or_was_emptied_draws_a_warning() {
    let backend = json!({ "name": "a", "port": 80 });
    let half = json!({ "matches": numbered("/#", 43) });
    for (args, message) in [
        (
            json!({ "hostnames": numbered("n#.test", 17) }),
            "hostnames: the Gateway API takes at most 16, and there are 17",
        ),
        (json!({ "rule": { "backends": vec![&backend; 17] } }), "rules[].backendRefs"),
        (json!({ "rules": [half, half, half] }), "at most 128"),
        (json!({ "rule": { "matches": [] } }), "takes every path"),
        (json!({ "hostnames": [] }), "every host name"),
        (
            json!({ "rule": { "backend": { "name": "a", "port": 80, "weight": 0.5 } } }),
            "weight: is taken as 1",
        ),
    ] {
        assert_says(&spec_of(args)["warnings"][0], message);
    }
    let listeners = json!([{ "name": "a", "protocol": "HTTP" }]);
    let gateway =
        answer(plan_gateway_spec, json!({ "listeners": listeners, "fqdns": numbered("n#.test", 65) }));
    assert_says(&gateway["warnings"][0], "listeners: the Gateway API takes at most 64");
}

#[test]
fn a_route_that_is_wider_or_less_secure_than_it_looks_draws_a_warning() {
    let warnings = |more: Value| {
        let point = json!({ "gateway": {}, "tlsIssuers": [{ "zones": ["a.test"] }] });
        let args = merged(json!({ "type": "http", "backend": {} }), more);
        answer(plan_access_point_route, json!({ "args": args, "accessPoint": point }))["warnings"].take()
    };
    assert_says(warnings(json!({})), "is not encrypted");
    assert_says(warnings(json!({ "plain": true, "fqdns": [] })), "every host name");
    assert_says(warnings(json!({ "plain": true, "paths": [] })), "every path");
    assert_says(
        warnings(json!({ "plain": true, "rules": { "a": [{ "paths": [], "backend": {} }] } })),
        "every path",
    );
    assert_eq!(warnings(json!({ "fqdn": "a.test", "fqdns": [], "path": "/a", "paths": [] })), Value::Null);
    assert_says(&targets(json!({ "rules": {} }), json!({}))["warnings"], "every path");
}

#[test]
fn a_weight_is_sent_unless_it_is_the_default() {
    let backends = [0, 1, 9].map(|weight| json!({ "endpoints": ["192.0.2.1:80"], "weight": weight }));
    let route = json!({ "rules": { "a": { "type": "http", "backends": backends } } });
    let spec = spec_of(plan(route, json!({}))["route"].take())["spec"].take();
    assert_eq!(column(&spec["rules"][0]["backendRefs"], "/weight"), json!([0, null, 9]));
}

#[test]
fn a_backend_has_the_port_of_its_service_and_not_that_of_a_node() {
    let with = |endpoints| plan(json!({ "rules": { "a": rule("http", &[], endpoints) } }), json!({}));
    let (node, own) =
        (service_endpoint("app", "web", 31000, false), service_endpoint("app", "web", 80, true));
    let both = with(json!([node, own]));
    assert_eq!(
        (&both["route"]["rules"][0]["backends"][0]["port"], &both["warnings"]),
        (&json!(80), &Value::Null)
    );
    assert_says(&with(json!([node]))["warnings"], "may be a node's");
    assert_says(&with(json!(["origin.test:80"]))["warnings"], "ExternalName");
}

#[test]
fn a_gateway_whose_name_cannot_start_that_of_a_service_is_renamed_only_if_asked() {
    let with = |data| plan(json!({ "rules": { "a": to_web("http", &[]) } }), data);
    assert_says(&with(json!({ "className": "istio" }))["warnings"], "set safeNames");
    assert_eq!(with(json!({ "className": "istio", "safeNames": false }))["warnings"], Value::Null);
    let renamed = with(json!({ "className": "istio", "safeNames": true }));
    assert_eq!(
        (&renamed["gateway"]["name"], &renamed["warnings"]),
        (&json!("gw-web-0-74aa5b05"), &Value::Null)
    );
    for name in ["web", "0", ".", "Ünï", &"a".repeat(63), &"a-.".repeat(90)] {
        assert!(can_name_a_service(&format!("{}-istio-waypoint", safe_gateway_name(name))), "{name}");
    }
}
