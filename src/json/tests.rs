use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::ErrorCode;
use crate::harness::{assert_says, keys};

fn fields(object: Value) -> Fields {
    Fields::new(object).unwrap()
}

#[test]
fn what_no_rule_takes_keeps_its_order() {
    let mut args = fields(json!({ "z": 1, "taken": 2, "m": 3, "dropped": 4, "a": 5 }));
    assert_eq!(args.take("taken").unwrap(), Some(2));
    args.discard(&["dropped"]);
    assert_eq!(keys(&args.rest().into()), ["z", "m", "a"]);
}

#[test]
fn a_null_member_counts_as_absent() {
    let mut args = fields(json!({ "name": null, "flag": null, "items": null, "stray": null }));
    assert!(args.refuse_unknown(&["name", "flag", "items"]).is_ok());
    assert!(!args.flag("flag").unwrap());
    assert!(args.list("items", Ok).unwrap().is_empty());
    assert_eq!(args.require::<String>("name").unwrap_err().to_string(), "name: is required");
}

#[test]
fn a_pair_is_the_singular_and_then_the_plural() {
    let mut args = fields(json!({ "ports": [2, 3], "port": 1 }));
    assert_eq!(args.pair("port", from_value::<u16>).unwrap(), [1, 2, 3]);
}

#[test]
fn a_falsy_singular_is_skipped_and_a_falsy_item_is_refused() {
    for singular in [json!(false), json!("")] {
        assert!(fields(json!({ "port": singular })).pair("port", from_value::<u16>).unwrap().is_empty());
    }
    let error = fields(json!({ "port": 1, "ports": [2, false] })).pair("port", from_value::<u16>);
    assert_says(error.unwrap_err(), "ports[1]: expected a whole number");
}

#[test]
fn an_unknown_key_is_refused_with_the_nearest_known_one() {
    let error = fields(json!({ "vrebs": [] })).refuse_unknown(&["resources", "verbs"]).unwrap_err();
    assert_eq!(error.to_string(), r#"unknown key "vrebs"; did you mean verbs?"#);
}

#[test]
fn only_misspellings_and_suspects_are_lookalikes() {
    let passes =
        |key: &str| fields(json!({ key: 1 })).refuse_lookalikes(&["name", "selector"], &["spec"]).is_ok();
    assert_eq!(["selectr", "seletcor", "spec"].map(passes), [false; 3]);
    assert_eq!(["selector", "replicas", "game"].map(passes), [true; 3]);
}

#[test]
fn a_slot_is_replaced_whole() {
    let (slot, object) = (json!({ "$slot": 0 }), json!({ "a": 1 }));
    assert_eq!(merged(slot.clone(), object.clone()), object);
    assert_eq!(merged(object, slot.clone()), slot);
}

#[test]
fn an_unknown_stays_unknown_under_a_collection_and_yields_to_a_scalar() {
    let unknown = json!({ "$slot": 0, "unknown": true });
    assert_eq!(merged(unknown.clone(), json!({ "a": 1 })), unknown);
    assert_eq!(merged(unknown.clone(), json!([1])), unknown);
    assert_eq!(merged(unknown, "known"), "known");
}

#[test]
fn filling_in_keeps_a_falsy_member_and_replaces_a_null() {
    let mut object = fields(json!({ "a": false, "b": null })).rest();
    fill_in(&mut object, fields(json!({ "a": true, "b": 2, "c": 3 })).rest());
    assert_eq!(Value::Object(object), json!({ "a": false, "b": 2, "c": 3 }));
}

#[test]
fn a_path_is_made_through_null_and_not_through_a_scalar() {
    let mut object = fields(json!({ "spec": null, "metadata": { "labels": "a=b" } })).rest();
    list_at(object_at(&mut object, &["spec", "pod"]).unwrap(), "volumes").unwrap().push(1.into());
    assert_eq!(object["spec"], json!({ "pod": { "volumes": [1] } }));
    let error = object_at(&mut object, &["metadata", "labels"]).unwrap_err();
    assert_eq!(error.to_string(), "metadata.labels: expected an object");
}

#[test]
fn repeats_are_found_whatever_the_order_of_their_keys() {
    let items = [json!({ "a": 1, "b": 2 }), json!([1, 2]), json!({ "b": 2, "a": 1 }), json!([2, 1])];
    assert_eq!(json!(distinct(items)).to_string(), r#"[{"a":1,"b":2},[1,2],[2,1]]"#);
}

#[test]
fn nulls_leave_objects_and_keep_their_places_in_arrays() {
    let value = json!({ "a": null, "b": [null, { "c": null }] });
    assert_eq!(without_nulls(value.clone()), json!({ "b": [null, { "c": null }] }));
    assert_eq!(without_nulls_anywhere(value), json!({ "b": [null, {}] }));
}

#[test]
fn a_reference_of_another_kind_is_refused_by_name() {
    let read = |value| Reference::<String>::read(value, &["ConfigMap", "Secret"]).map(|it| it.name);
    assert_eq!(read(json!({ "$ref": "Secret", "name": "db" })).unwrap(), "db");
    let error = read(json!({ "$ref": "Service", "name": "db" })).unwrap_err();
    assert_eq!(error.to_string(), "expected a ConfigMap or Secret resource, not a Service");
}

#[test]
fn too_many_values_are_refused_before_any_is_built() {
    assert_eq!(from_text::<Value>(&"[".repeat(10_000_001)).unwrap_err().code(), ErrorCode::LimitExceeded);
    assert_says(check_count(&",".repeat(10_000_001)).unwrap_err(), "more than 10 million values");
}

proptest! {
    #![proptest_config(crate::property::seeded())]

    #[test]
    fn no_error_shows_a_value(
        before in "(|, expected |expected |missing field `|\"|\\\\)",
        after in "[`\", a-z]{0,4}",
    ) {
        #[derive(Debug, serde::Deserialize)]
        enum Mode {
            On,
        }
        let secret = json!(format!("{before}hunter2{after}"));
        let errors = [
            from_value::<u16>(secret.clone()).unwrap_err(),
            from_value::<Vec<bool>>(json!([secret])).unwrap_err(),
            from_value::<Object>(secret.clone()).unwrap_err(),
            from_text::<Mode>(&secret.to_string()).unwrap_err(),
        ];
        for error in errors {
            prop_assert!(!error.to_string().contains("hunter2"), "{}", error);
        }
    }
}
