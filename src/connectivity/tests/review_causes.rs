//! Which line a review gives for a changed connection, and what a deleted policy leaves open.

use serde_json::{Value, json};

use super::manifests::*;
use super::stacks::findings;
use crate::connectivity::{Analysis, AnalyzeOptions};
use crate::json::from_value;

/// For each finding about a connection: its message, and the name of the object at its line.
fn cited(sides: [&[Value]; 2]) -> Vec<String> {
    let [before, after] = sides.map(|objects| {
        let mut inventory =
            from_value::<AnalyzeOptions>(json!({ "side": "after" })).unwrap().inventory().unwrap();
        inventory.add_text(&String::from_iter(objects.iter().map(|it| format!("---\n{it}\n")))).unwrap();
        Analysis::new(inventory).unwrap()
    });
    let request = from_value(json!({ "format": "json", "input": "", "version": "" })).unwrap();
    let report: Value = serde_json::from_str(&before.review(&after, request).unwrap().text).unwrap();
    let say = |it: &Value| {
        let (side, was) = if it["former"] == true { (0, "was ") } else { (1, "") };
        let object = it["line"].as_u64().map(|line| &sides[side][(line as usize - 1) / 2]);
        let name = object.map_or("nowhere", |it| it["metadata"]["name"].as_str().unwrap());
        format!("{} @ {was}{name}", it["message"].as_str().unwrap())
    };
    report["findings"].as_array().unwrap().iter().filter(|it| it["ports"].is_string()).map(say).collect()
}

fn admits(name: &str, from: &str, port: u16) -> Value {
    policy_for(name, json!({ "ingress": [{ "from": [app(from)], "ports": [{ "port": port }] }] }))
}

fn shop(more: &[Value]) -> Vec<Value> {
    let closed = policy("shop/closed", json!({}));
    [&["shop/web", "shop/api", "shop/db"].map(deployment)[..], &[closed], more].concat()
}

#[test]
fn a_finding_cites_the_policy_whose_edit_causes_it() {
    let both = [admits("shop/db.a", "api", 1), admits("shop/db.b", "web", 1)];
    assert_eq!(
        cited([
            &shop(&[admits("shop/db.a", "api", 2)]),
            &shop(&[admits("shop/db.a", "api", 3), both[1].clone()])
        ]),
        [
            "opens shop/db:3 to shop/api @ db.a",
            "opens shop/db:1 to shop/web @ db.b",
            "cuts shop/api off from shop/db:2 @ db.a"
        ]
    );
    assert_eq!(cited([&shop(&both), &shop(&both[..1])]), ["cuts shop/web off from shop/db:1 @ was db.b"]);
    let opened = cited([&shop(&[]), &shop(&[])[..3]]);
    assert!(!opened.is_empty() && opened.iter().all(|it| it.ends_with("@ was closed")), "{opened:?}");
}

#[test]
fn it_cites_a_workload_only_if_that_has_changed() {
    let before = shop(&[admits("shop/db.a", "api", 1)]);
    let mut after = before.clone();
    after[0]["spec"]["template"]["metadata"]["labels"]["app"] = json!("api");
    assert_eq!(cited([&before, &after]), ["opens shop/db:1 to shop/web @ web"]);
}

#[test]
fn a_policy_that_goes_with_its_workload_may_have_guarded_an_operators_pods_too() {
    let (web, guard) =
        (deployment("shop/web"), policy_for("shop/old", json!({ "policyTypes": ["Ingress", "Egress"] })));
    let found = findings(&json!([web, deployment("shop/old"), guard]), &json!([web]));
    assert!(found[0].starts_with("high: opens pods app=old"), "{found:#?}");
}
