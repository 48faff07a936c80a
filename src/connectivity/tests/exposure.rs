use serde_json::{Value, json};

use super::manifests::*;
use super::{analysis, reach};
use crate::connectivity::doubt::Doubt;
use crate::connectivity::peers::{Owner, Peers, Test};
use crate::connectivity::policy::{Action, Condition, Dialect, Direction, HostPattern, Rule};
use crate::connectivity::{Analysis, DiffFormat, Exposure, Inventory};
use crate::harness::assert_says;
use crate::json::{merged, to_value};

fn exposures(analysis: &Analysis) -> Vec<String> {
    let line = |Exposure { from, to, ports, depends_on }: &Exposure| {
        format!("{from} => {to} : {ports}{}", if depends_on.is_empty() { "" } else { " ?" })
    };
    analysis.exposures().unwrap().rows.iter().map(line).collect()
}

fn changes(before: &Analysis, after: &Analysis) -> Vec<String> {
    before.format_diff(after, DiffFormat::Txt).unwrap().lines().map(str::to_owned).collect()
}

fn verdict(analysis: &Analysis, direction: Direction, workload: &str, peers: &[&str]) -> Value {
    let peers: Vec<_> = peers.iter().map(|it| (*it).to_owned()).collect();
    to_value(analysis.only(direction, workload, &peers, &Value::Null).unwrap())["verdict"].take()
}

fn anywhere(pods: Value) -> Value {
    merged(json!({ "namespaceSelector": {} }), pods)
}

fn unless(key: &str, values: &[&str]) -> Value {
    json!({ "podSelector": { "matchExpressions": [{ "key": key, "operator": "NotIn", "values": values }] } })
}

fn db_from(peers: Value, port: u16) -> Value {
    policy_for(
        &format!("shop/db.{port}"),
        json!({ "ingress": [{ "from": peers, "ports": [{ "port": port }] }] }),
    )
}

/// The three tiers, in which `web` has these further egress rules.
fn web_with(rules: Vec<Rule>) -> Analysis {
    let mut inventory = Inventory::new(None);
    inventory.add(tiers(8080)).unwrap();
    inventory.finish().unwrap();
    let policy = inventory.policies.iter_mut().find(|it| it.name == "shop/web").unwrap();
    policy.rules[1].splice(0..0, rules);
    policy.dialect = Dialect::Calico;
    Analysis::new(inventory).unwrap()
}

fn to(peers: Vec<Peers>, names: &[&str]) -> Rule {
    Rule {
        peers,
        names: names.iter().map(|it| HostPattern::new(it)).collect(),
        ..Rule::new(Action::Allow, "egress", 0)
    }
}

#[test]
fn a_selector_is_listed_unless_a_workload_or_a_broader_one_tells_the_same() {
    assert_eq!(exposures(&analysis(tiers(8080))), [""; 0]);
    let team = json!({ "namespaceSelector": { "matchLabels": { "team": "a" } } });
    let manifests = json!([
        tiers(8080),
        namespace("shop", json!({})),
        namespace("kube-system", json!({})),
        db_from(json!([team, merged(team.clone(), app("x"))]), 1),
        db_from(json!([anywhere(app("y"))]), 2),
    ]);
    assert_eq!(
        exposures(&analysis(manifests)),
        [
            "any pod in any namespace with team=a => shop/db[Deployment] : TCP 1",
            "pods app=y in any namespace => shop/db[Deployment] : TCP 2",
        ]
    );
}

#[test]
fn an_operators_pods_a_named_port_and_a_pod_that_needs_two_labels_are_listed() {
    let egress = json!({ "policyTypes": ["Egress"], "egress": [{ "to": [anywhere(app("z"))], "ports": [{ "port": "http" }] }] });
    let may_leave = json!({ "podSelector": { "matchLabels": { "out": "1" } }, "policyTypes": ["Egress"], "egress": [{}] });
    let manifests = json!([
        tiers(8080),
        policy_for("shop/api.out", egress),
        policy("shop/out", may_leave),
        db_from(json!([app("x")]), 1)
    ]);
    let listed = exposures(&analysis(manifests));
    for line in [
        "pods app=x,out=1 in namespace shop => shop/db[Deployment] : TCP 1",
        "pods out=1 in namespace shop => any pod in any namespace : All Connections",
        "shop/api[Deployment] => pods app=z in any namespace : TCP http",
    ] {
        assert!(listed.iter().any(|it| it == line), "{listed:#?}");
    }
}

#[test]
fn a_change_that_no_workload_shows_is_a_change() {
    let with = |peers| analysis(json!([tiers(8080), db_from(peers, 1)]));
    assert_eq!(
        changes(&with(json!([app("api")])), &with(json!([anywhere(json!({}))]))),
        ["+ any pod in any namespace => shop/db[Deployment] : TCP 1"]
    );
    assert_eq!(
        changes(
            &with(json!([anywhere(unless("k", &["a", "b"]))])),
            &with(json!([anywhere(unless("k", &["a"]))]))
        ),
        ["+ pods k=b in any namespace => shop/db[Deployment] : TCP 1"]
    );
    let same = json!([
        anywhere(unless("k", &["a"])),
        anywhere(json!({ "podSelector": { "matchLabels": { "k": "a" } } }))
    ]);
    assert_eq!(changes(&with(same), &with(json!([anywhere(json!({}))]))), [""; 0]);
}

#[test]
fn a_workload_that_comes_with_its_policies_has_only_its_own_rows() {
    let egress = json!({ "policyTypes": ["Egress"], "egress": [{ "to": [app("db")], "ports": [{ "port": "http" }] }] });
    let after = json!([
        tiers(8080),
        deployment("shop/new"),
        policy_for("shop/new", egress),
        db_from(json!([app("new")]), 8080)
    ]);
    assert_eq!(
        changes(&analysis(tiers(8080)), &analysis(after)),
        [
            "+ shop/new[Deployment] => shop/db[Deployment] : TCP 8080",
            "+ shop/new[Deployment] => pods k8s-app=kube-dns in namespace kube-system : UDP 53",
        ]
    );
}

#[test]
fn a_label_on_a_namespace_opens_what_selects_it() {
    let team = json!([{ "namespaceSelector": { "matchLabels": { "team": "a" } } }]);
    let with = |labels| analysis(json!([tiers(8080), db_from(team.clone(), 1), namespace("ci", labels)]));
    assert_eq!(
        changes(&with(json!({})), &with(json!({ "team": "a" }))),
        ["+ any pod in namespace ci => shop/db[Deployment] : TCP 1"]
    );
}

#[test]
fn host_names_nodes_and_the_api_server_are_peers() {
    let role = |name: &str| Peers::Label(Owner::Node, "role".to_owned(), Test::In(vec![name.to_owned()]));
    let [closed, host, api] =
        [vec![], vec![to(vec![], &["*.example.com"])], vec![to(vec![Peers::ApiServer], &[])]].map(web_with);
    assert_eq!(changes(&closed, &host), ["+ shop/web[Deployment] => host *.example.com : All Connections"]);
    assert_eq!(exposures(&api), ["shop/web[Deployment] => the API server : All Connections"]);
    let [some, other] = ["a", "b"].map(|it| web_with(vec![to(vec![role(it)], &[])]));
    assert_eq!(exposures(&some), ["shop/web[Deployment] => nodes : All Connections ?"]);
    assert_says(&changes(&some, &other)[1], "now allows All Connections depending on node role=b");

    let allowed = |more| ["api", "kube-dns", more];
    for (analysis, peer, expected) in [
        (&host, "*.example.com", "yes"),
        (&host, "internet", "yes"),
        (&host, "www.example.com", "no"),
        (&api, "the API server", "yes"),
        (&api, "internet", "no"),
        (&some, "internet", "in-doubt"),
        (&some, "nodes", "yes"),
    ] {
        assert_eq!(verdict(analysis, Direction::Egress, "web", &allowed(peer)), expected, "{peer}");
    }
}

#[test]
fn other_requests_are_a_change_that_is_marked() {
    let only = |text: &str| {
        let condition = Condition { doubt: Doubt::Request, is_assumed: true, text: text.to_owned() };
        web_with(vec![Rule { condition: Some(condition), ..to(vec![], &["example.com"]) }])
    };
    let comparison = only("GET").compare(&only("POST")).unwrap();
    assert_eq!(
        to_value(&comparison.exposures),
        json!([{
            "change": "changed", "from": "shop/web[Deployment]", "to": "host example.com",
            "before": "All Connections", "after": "All Connections", "dependsOn": ["request"],
            "condition": "no longer allows All Connections depending on GET; now allows All Connections depending on POST",
        }])
    );
    assert_eq!(to_value(comparison.summary())["caveats"][0]["dispute"], "request");
    assert_eq!(changes(&only("GET"), &only("GET")), [""; 0]);
}

#[test]
fn a_search_that_reaches_its_bound_proves_nothing() {
    let alternating = (0..500).map(|at| {
        let label = Peers::Label(Owner::Pod, format!("k{at}"), Test::Exists);
        let peers = vec![Peers::All([Peers::in_namespace("shop"), label].into())];
        Rule { action: [Action::Allow, Action::Deny][at % 2], ..to(peers, &[]) }
    });
    let rules: Vec<_> = alternating.collect();
    let [before, after] = [&rules[1..], &rules[..]].map(|it| web_with(it.to_vec()));
    // The pods of shop are closed to web, whatever web allows, but these say otherwise.
    let open =
        || policy("shop/in", json!({ "podSelector": { "matchLabels": { "in": "1" } }, "ingress": [{}] }));
    let [before, after] = [before, after].map(|it| {
        let mut inventory = Inventory::new(None);
        inventory.add(json!([deployment("shop/web"), open()])).unwrap();
        inventory.policies.clone_from(&it.model.inventory.policies);
        Analysis::new(inventory).unwrap()
    });
    let summary = to_value(before.compare(&after).unwrap().summary());
    assert_eq!([&summary["isSame"], &summary["caveats"]], [&json!(true), &summary["warnings"]]);
    assert_says(summary["warnings"][0]["message"].as_str().unwrap(), "too intricate");
}

#[test]
fn a_proof_counts_addresses_and_pods_that_could_be_added() {
    let public = json!({ "ipBlock": { "cidr": "203.0.113.0/24" } });
    let with = |peer: &Value| analysis(json!([tiers(8080), db_from(json!([peer]), 1)]));
    let monitoring =
        json!({ "namespaceSelector": { "matchLabels": { "kubernetes.io/metadata.name": "mon" } } });
    for (peer, allowed, expected) in [
        (&public, "internet", "yes"),
        (&public, "203.0.113.0/25", "no"),
        (&block("0.0.0.0/0"), "internet", "no"),
        (&block("10.0.0.0/8"), "10.0.0.0/8", "in-doubt"),
        (&monitoring, "api", "no"),
        (&monitoring, "mon/*", "yes"),
        (&anywhere(app("api")), "api", "no"),
        (&anywhere(app("api")), "pods app=api in any namespace", "yes"),
    ] {
        assert_eq!(verdict(&with(peer), Direction::Ingress, "db", &[allowed]), expected, "{peer} {allowed}");
    }
}

#[test]
fn anyone_and_the_internet_are_peers_of_a_question() {
    let answer = |manifests: Value, from, to| {
        let reach = reach(json!([tiers(8080), manifests]), from, to, Value::Null);
        (reach["allowed"] == true, reach["partial"] == true, reach["caveats"] != json!([]))
    };
    assert_eq!(answer(json!([]), "*", "db"), (false, false, false));
    assert_eq!(answer(json!([]), "*", "api"), (true, true, false));
    assert_eq!(answer(json!([]), "db", "internet"), (false, false, false));
    assert_eq!(answer(db_from(json!([anywhere(app("x"))]), 1), "*", "db"), (true, true, false));
    assert_eq!(answer(db_from(json!([block("0.0.0.0/0")]), 1), "internet", "db"), (true, false, false));
    assert_eq!(answer(db_from(json!([block("10.0.0.0/8")]), 1), "internet", "db"), (false, false, false));
    let may_leave = json!({ "podSelector": { "matchLabels": { "out": "1" } }, "policyTypes": ["Egress"], "egress": [{}] });
    let two_labels = json!([db_from(json!([app("x")]), 1), policy("shop/out", may_leave)]);
    assert_eq!(answer(two_labels, "*", "db"), (false, false, true));
}

#[test]
fn a_small_change_to_a_large_open_cluster_is_compared() {
    let open = Value::from_iter((0..2000).map(|at| deployment(&format!("team-{}/app-{at}", at % 60))));
    let closed = json!([open, policy_for("team-0/app-0", json!({}))]);
    let comparison = analysis(open).compare(&analysis(closed)).unwrap();
    assert_eq!(
        [comparison.connections.len(), comparison.exposures.len(), comparison.gaps.len()],
        [2000, 1, 0]
    );
}
