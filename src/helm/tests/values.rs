use proptest::prelude::*;
use serde_json::{Value, json};

use crate::harness::{answer, assert_says, outcome, refusal};
use crate::helm::chart_values;
use crate::{ErrorCode, Result};

const OPERATION: &str = "(add|remove|replace|move|copy|test)";
const POINTER: &str = "/[a0](/[-a0]){0,2}";

fn patched(values: Value, patches: Value) -> Result<Value> {
    outcome(chart_values, json!({ "chartValues": values, "patches": patches }))
}

#[test]
fn values_merge_with_arrays_joined_and_null_kept_and_patches_come_last() {
    let request = json!({
        "chartValues": { "image": { "tag": "1", "name": "a" }, "args": ["a"], "probe": {} },
        "values": { "image": { "tag": "2" }, "args": ["b"], "probe": null },
        "patches": [{ "op": "remove", "path": "/args/0" }],
    });
    assert_eq!(
        answer(chart_values, request),
        json!({ "image": { "tag": "2", "name": "a" }, "args": ["b"], "probe": null })
    );
}

#[test]
fn each_operation_of_rfc_6902_sees_the_result_of_the_one_before() {
    let patches = json!([
        { "op": "add", "path": "/list/1", "value": "b" },
        { "op": "add", "path": "/list/-", "value": null },
        { "op": "copy", "from": "/list", "path": "/copy" },
        { "op": "move", "from": "/list/0", "path": "/first" },
        { "op": "replace", "path": "/list", "value": 1 },
        { "op": "test", "path": "/first", "value": "a" },
    ]);
    assert_eq!(
        patched(json!({ "list": ["a", "c"] }), patches).unwrap(),
        json!({ "list": 1, "copy": ["a", "b", "c", null], "first": "a" })
    );
}

#[test]
fn a_patch_that_fails_is_named_by_its_index_and_no_value_is_quoted() {
    for (patch, message) in [
        (json!({ "op": "test", "path": "/password", "value": "hunter3" }), ".value: differs"),
        (json!({ "op": "add", "path": "/hunter3/a", "value": "hunter3" }), ".path: leads to nothing"),
        (json!({ "op": "add", "path": "/list/2", "value": "hunter3" }), ".path: leads to nothing"),
        (json!({ "op": "add", "path": "hunter3", "value": 1 }), ".path: expected a JSON Pointer"),
        (json!({ "op": "add", "path": "/a" }), ".value: is required"),
        (json!({ "op": "copy", "from": "/hunter3", "path": "/a" }), ".from: leads to nothing"),
        (json!({ "op": "move", "from": "/list", "path": "/list/0" }), ".path: is inside"),
        (json!({ "op": "hunter3", "path": "/a" }), ".op: expected add, remove"),
        (json!("hunter3"), ": expected an object"),
    ] {
        let patches = json!([{ "op": "add", "path": "/list", "value": [1] }, patch]);
        let error = patched(json!({ "password": "hunter2" }), patches).unwrap_err();
        assert_says(&error, &format!("patches[1]{message}"));
        assert!(!error.to_string().contains("hunter"), "{error}");
    }
}

#[test]
fn an_asset_moves_whole_and_nothing_reaches_into_it() {
    let values = json!({ "file": { "$slot": 0 } });
    let moved = patched(values.clone(), json!([{ "op": "move", "from": "/file", "path": "/to" }]));
    assert_eq!(moved.unwrap(), json!({ "to": { "$slot": 0 } }));
    for patch in [
        json!({ "op": "add", "path": "/file/a", "value": 1 }),
        json!({ "op": "copy", "from": "/file/$slot", "path": "/a" }),
    ] {
        assert_says(patched(values.clone(), json!([patch])).unwrap_err(), "leads into an asset or an Output");
    }
}

#[test]
fn the_values_are_an_object_before_and_after() {
    assert_says(
        refusal(chart_values, json!({ "values": { "$slot": 0 } })),
        "values: expected a plain object",
    );
    for patch in [json!({ "op": "replace", "path": "", "value": [] }), json!({ "op": "remove", "path": "" })]
    {
        assert_says(patched(json!({}), json!([patch])).unwrap_err(), "an object");
    }
}

#[test]
fn patches_that_would_grow_without_end_are_refused() {
    let copy = |path: String| json!({ "op": "copy", "from": "", "path": path });
    let (wide, deep) = ((0..60).map(|index| copy(format!("/{index}"))), (0..200).map(|_| copy("/a".into())));
    for patches in [wide.collect(), deep.collect()] {
        assert_eq!(patched(json!({}), patches).unwrap_err().code(), ErrorCode::LimitExceeded);
    }
}

proptest! {
    #![proptest_config(crate::property::seeded())]

    #[test]
    fn a_pointer_reaches_any_key(path in prop::collection::vec("(|-|0|~|~1|a/b|é)", 1..4)) {
        let around = |leaf| path.iter().rev().fold(leaf, |inner, key| json!({ key: inner }));
        let step = |key: &String| format!("/{}", key.replace('~', "~0").replace('/', "~1"));
        let pointer: String = path.iter().map(step).collect();
        let patches = json!([{ "op": "replace", "path": pointer, "value": "new" }]);
        prop_assert_eq!(patched(around(json!("old")), patches)?, around(json!("new")));
    }

    #[test]
    fn our_checks_refuse_no_patch_that_the_rfc_allows(
        operations in prop::collection::vec((OPERATION, POINTER, POINTER), 1..3),
    ) {
        let mut values = json!({ "a": { "a": [null], "0": null }, "0": [{ "a": null }] });
        let patch = |(op, from, path)| json!({ "op": op, "from": from, "path": path, "value": null });
        let patches: Value = operations.into_iter().map(patch).collect();
        let ours = patched(values.clone(), patches.clone()).ok();
        let applied = json_patch::patch(&mut values, &serde_json::from_value::<json_patch::Patch>(patches)?);
        prop_assert_eq!(ours, applied.ok().map(|()| values));
    }
}
