use serde_json::{Value, json};

use super::{endpoint, entity};
use crate::harness::assert_says;
use crate::json::to_value;
use crate::network::{Address, Entry, merge_addresses, merge_endpoints, merged_endpoints, parse_endpoints};

#[test]
fn parsing_skips_nulls_and_keeps_the_first_of_each_key() {
    let inputs = [Value::Null, entity("db:80", json!({})), json!("tcp://db:80"), json!("web")];
    assert_eq!(parse_endpoints(&inputs, 3.0).unwrap(), [Entry::Given(1), Entry::New(endpoint("web"))]);
}

#[test]
fn protocol_level_and_case_tell_endpoints_apart_and_a_prefix_does_not() {
    let count = |texts: [&str; 2]| parse_endpoints(&texts.map(Value::from), 3.0).unwrap().len();
    assert_eq!([["db:53", "udp://db:53"], ["db:80", "http://db"], ["db", "DB"]].map(count), [2; 3]);
    assert_eq!(count(["10.0.0.1/8", "10.0.0.1"]), 1);
}

#[test]
fn an_endpoint_below_the_level_is_refused_at_its_index() {
    let error = parse_endpoints(&[json!("db:80"), Value::Null, json!("web")], 4.0).unwrap_err();
    assert_says(error, r#"[2]: the endpoint "web" is of level 3"#);
}

#[test]
fn merging_leaves_an_endpoint_without_duplicates_to_the_caller() {
    let endpoints = ["a:1", "b:1", "a:1"].map(|text| entity(text, json!({})));
    assert_eq!(merge_endpoints(&endpoints).unwrap(), [Entry::New(endpoints[0].clone()), Entry::Given(1)]);
}

#[test]
fn merging_unites_metadata_and_keeps_the_first_implementation() {
    let with = |package: &str, metadata| {
        entity(
            "a:1",
            json!({ "implRef": { "package": package, "data": {} }, "metadata": metadata, "by": package }),
        )
    };
    let first = with("first", json!({ "team.tier": { "a": 1 }, "team.name": "shop" }));
    let merged = merged_endpoints(&[first, with("last", json!({ "team.tier": { "b": 2 } }))]).unwrap();
    assert_eq!(merged[0]["metadata"], json!({ "team.tier": { "b": 2 }, "team.name": "shop" }));
    assert_eq!([&merged[0]["implRef"]["package"], &merged[0]["by"]], ["first", "last"]);
}

#[test]
fn of_equal_addresses_the_last_takes_the_place_of_the_first() {
    let addresses =
        ["10.0.0.1", "10.0.0.1/8", "10.0.0.1/32"].map(|it| to_value(it.parse::<Address>().unwrap()));
    assert_eq!(merge_addresses(&addresses).unwrap(), [Entry::Given(2), Entry::Given(1)]);
}

#[test]
fn merging_takes_a_network_from_a_later_duplicate_and_no_null() {
    let network = json!({ "$meta": { "type": "network.v1", "identity": "lan" } });
    let later = entity("a:1", json!({ "network": network, "note": null }));
    let merged = merged_endpoints(&[entity("a:1", json!({ "note": "kept" })), later]).unwrap();
    assert_eq!((&merged[0]["network"], &merged[0]["note"]), (&network, &json!("kept")));
}
