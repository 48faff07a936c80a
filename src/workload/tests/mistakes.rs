use serde_json::{Value, json};

use crate::harness::{answer, assert_says, column};
use crate::json::UNKNOWN;
use crate::workload::{inspect_workload, source_warnings};

fn inspect(kind: Value, args: Value) -> Value {
    answer(|request| Ok(inspect_workload(request)), json!({ "kind": kind, "args": args }))
}

fn warnings(uses: Value) -> Value {
    let at = json!({ "clusterId": "1", "namespace": "shop" });
    answer(|request| Ok(source_warnings(request)), json!({ "at": at, "uses": uses }))
}

fn secret(cluster: &str, namespace: Value, keys: Value) -> Value {
    json!({ "name": "db", "at": { "clusterId": cluster, "namespace": namespace }, "keys": keys })
}

fn given(key: &str, object: Value) -> Value {
    json!({ "use": { "path": "here", "kind": "Secret", "slot": 0, "keys": [key] }, "objects": [object] })
}

#[test]
fn a_near_miss_of_a_field_or_of_an_argument_is_named_where_it_was_written() {
    let mount = json!({ "volume": { "name": "a", "emptydir": {} }, "mountPath": "/a" });
    let args =
        json!({ "replica": 2, "containers": [{ "enviroment": {}, "volumeMount": mount }], "team": "shop" });
    assert_eq!(
        inspect(json!("Deployment"), args)["warnings"],
        json!([
            "unknown field \"replica\"; did you mean replicas?",
            "containers[0]: unknown field \"enviroment\"; did you mean environment?",
            "containers[0].volumeMount.volume: unknown field \"emptydir\"; did you mean emptyDir?",
        ])
    );
}

#[test]
fn a_kind_of_the_programs_own_has_its_containers_checked() {
    let found =
        inspect(Value::Null, json!({ "container": { "imge": "web", "environment": { "imge": "a" } } }));
    assert_eq!(found["warnings"], json!(["container: unknown field \"imge\"; did you mean image?"]));
}

#[test]
fn uses_are_found_in_every_form_unless_optional_or_unknown() {
    let resource = json!({ "$ref": "Secret", "$slot": 0 });
    let raw = |optional: Value| json!({ "valueFrom": { "secretKeyRef": { "name": "db", "key": "c", "optional": optional } } });
    let projection =
        json!({ "configMap": { "name": "conf", "items": [{ "key": "e" }, { "key": UNKNOWN }] } });
    let container = json!({
        "environment": { "secret": { "secret": resource, "key": "a" }, "B": { "secret": resource, "key": UNKNOWN } },
        "environmentSources": [resource],
        "volumeMounts": [{ "volume": resource, "subPath": "b" }, { "volume": resource, "subPath": "./b" }],
        "env": [raw(json!(false)), raw(json!(true)), raw(json!(UNKNOWN))],
        "volumes": [
            { "secret": { "secretName": "db", "items": [{ "key": "d" }] } },
            { "secret": { "secretName": "db" } },
            { "projected": { "sources": [projection] } },
        ],
    });
    let uses = &inspect(json!("Job"), json!({ "container": container }))["uses"];
    assert_eq!(column(uses, "/keys"), json!([["a"], [], [], ["b"], [], ["c"], ["d"], ["e"]]));
    assert_eq!(uses[7]["path"], "container.volumes[2].projected.sources[0].configMap");
}

#[test]
fn a_key_is_missed_only_where_all_keys_are_known() {
    let of = |key, keys| warnings(json!([given(key, secret("1", json!("shop"), keys))]));
    assert_eq!(
        of("pasword", json!(["user", "password"])),
        json!([
            r#"here: the Secret "db" has no key "pasword", which the pods need; did you mean "password"?"#
        ])
    );
    assert_says(&of("token", json!(["password"]))[0], "add it");
    for keys in [json!(["password"]), json!([]), Value::Null] {
        assert_eq!(of("password", keys), json!([]));
    }
}

#[test]
fn an_object_elsewhere_is_reported_once() {
    let other = given("a", secret("1", json!("data"), json!(["b"])));
    let found = warnings(json!([other, other]));
    assert_eq!(found.as_array().map(Vec::len), Some(1));
    assert_says(found[0].as_str().unwrap(), r#"is in the namespace "data", and the pods are in "shop""#);
    assert_says(
        &warnings(json!([given("a", secret("2", json!("shop"), Value::Null))]))[0],
        "another cluster",
    );
    assert_eq!(warnings(json!([given("a", secret("1", Value::Null, Value::Null))])), json!([]));
}

#[test]
fn a_name_means_the_object_beside_the_pods() {
    let named = |objects: Value| {
        warnings(
            json!([{ "use": { "path": "here", "kind": "Secret", "name": "db", "keys": ["a"] }, "objects": objects }]),
        )
    };
    let (other, own) = (secret("1", json!("data"), json!(["b"])), secret("1", json!("shop"), json!(["b"])));
    assert_eq!(named(json!([other])), json!([]));
    assert_says(&named(json!([other, own]))[0], "has no key");
}
