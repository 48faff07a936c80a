use serde_json::{Value, json};

use super::{pod, reference, spec};
use crate::harness::{answer, assert_says, column};
use crate::workload::{map_environment, map_mount, map_source, map_volume};

fn raw(container: Value) -> Value {
    pod(json!({ "container": container }))["containers"][0].take()
}

#[test]
fn a_raw_container_has_its_four_lists_and_none_of_our_arguments() {
    let given = json!({ "image": "a", "future": 1, "allowedEndpoints": [], "enableTun": false, "main": "x" });
    assert_eq!(
        raw(given),
        json!({
            "name": "web",
            "image": "a",
            "future": 1,
            "ports": [],
            "env": [],
            "envFrom": [],
            "volumeMounts": [],
        })
    );
}

#[test]
fn a_container_without_a_name_is_named_by_its_position() {
    let pod =
        pod(json!({ "container": {}, "containers": [{ "name": "own" }, {}], "initContainers": [{}, {}] }));
    assert_eq!(column(&pod["containers"], "/name"), json!(["web", "own", "web-2"]));
    assert_eq!(column(&pod["initContainers"], "/name"), json!(["init-web", "init-web-1"]));
}

#[test]
fn a_pulumi_name_with_dots_gives_a_valid_container_name() {
    let spec = spec(json!({ "container": {} }), json!({ "name": "example.com" })).unwrap();
    assert_eq!(spec["template"]["spec"]["containers"][0]["name"], "example-com-a379a6f6");
}

#[test]
fn variables_keep_their_order_and_falsy_ones_are_values() {
    let env = raw(json!({ "environment": { "Z": 0, "A": "", "GONE": null, "M": false } }))["env"].take();
    assert_eq!(
        env,
        json!([
            { "name": "Z", "value": "0" },
            { "name": "A", "value": "" },
            { "name": "M", "value": "false" },
        ])
    );
}

#[test]
fn of_variables_with_one_name_the_last_stays() {
    let container =
        json!({ "environment": { "A": "first", "B": "kept" }, "env": [{ "name": "A", "value": "last" }] });
    assert_eq!(column(&raw(container)["env"], "/value"), json!(["kept", "last"]));
}

#[test]
fn a_variable_comes_from_a_key_of_an_object_or_from_any_raw_source() {
    let field = json!({ "fieldRef": { "fieldPath": "status.podIP" } });
    let environment = json!({
        "A": { "secret": reference("Secret", "db"), "key": "a" },
        "B": { "configMap": reference("ConfigMap", "db"), "key": "b" },
        "C": field,
    });
    assert_eq!(
        column(&answer(map_environment, environment), "/valueFrom"),
        json!([
            { "secretKeyRef": { "name": "db", "key": "a" } },
            { "configMapKeyRef": { "name": "db", "key": "b" } },
            field,
        ])
    );
}

#[test]
fn whole_sources_come_before_the_raw_ones() {
    let sources = [reference("Secret", "a"), reference("ConfigMap", "b")];
    assert_eq!(
        raw(json!({ "envFrom": [{ "prefix": "X" }], "environmentSources": sources }))["envFrom"],
        json!([{ "secretRef": { "name": "a" } }, { "configMapRef": { "name": "b" } }, { "prefix": "X" }])
    );
}

#[test]
fn of_ports_with_one_number_and_protocol_the_first_stays() {
    let port =
        |name, protocol: Option<&str>| json!({ "name": name, "containerPort": 53, "protocol": protocol });
    let container =
        json!({ "port": port("a", None), "ports": [port("b", Some("TCP")), port("c", Some("UDP"))] });
    assert_eq!(column(&raw(container)["ports"], "/name"), json!(["a", "c"]));
}

#[test]
fn a_container_that_would_silently_lack_something_is_refused() {
    let variable = |value| json!({ "environment": { "A": value } });
    for (container, message) in [
        (
            variable(json!({ "secret": reference("ConfigMap", "a"), "key": "k" })),
            "A.secret: expected a Secret resource",
        ),
        (variable(json!({ "secret": reference("Secret", "a") })), "A.key: is required"),
        (variable(json!({ "secret": null, "key": "k" })), "a secret or a configMap beside key"),
        (variable(reference("Secret", "a")), "environment.A: expected a string, { secret, key }"),
        (
            json!({ "volumeMount": { "volume": null, "mountPath": "/" } }),
            "a volume to mount, or the name of one",
        ),
        (json!({ "allowedEndpoint": [] }), "did you mean allowedEndpoints?"),
    ] {
        assert_says(spec(json!({ "container": container }), json!({})).unwrap_err(), message);
    }
}

#[test]
fn the_tun_device_of_the_host_is_one_volume_beside_the_capabilities_that_were_asked_for() {
    let asking = |add| json!({ "enableTun": true, "securityContext": { "capabilities": { "add": [add] } } });
    let pod = pod(json!({ "containers": [asking("SYS_TIME"), asking("NET_ADMIN")] }));
    assert_eq!(pod["volumes"], json!([{ "name": "tun-device", "hostPath": { "path": "/dev/net/tun" } }]));
    assert_eq!(
        column(&pod["containers"], "/volumeMounts/0/mountPath"),
        json!(["/dev/net/tun", "/dev/net/tun"])
    );
    assert_eq!(
        column(&pod["containers"], "/securityContext/capabilities/add"),
        json!([["SYS_TIME", "NET_ADMIN"], ["NET_ADMIN"]])
    );
}

#[test]
fn the_tun_device_of_a_plugin_is_a_limit_and_no_volume() {
    let policy = json!({ "type": "plugin", "resourceName": "example.com/tun", "resourceValue": "1" });
    let container = json!({ "enableTun": true, "resources": { "limits": { "cpu": "1" } } });
    let spec = spec(
        json!({ "container": container }),
        json!({ "cluster": { "quirks": { "tunDevicePolicy": policy } } }),
    );
    let pod = spec.unwrap()["template"]["spec"].take();
    assert_eq!(pod["containers"][0]["resources"]["limits"], json!({ "cpu": "1", "example.com/tun": "1" }));
    assert_eq!(pod["volumes"], json!([]));
}

#[test]
fn a_name_that_is_a_slot_stays_one_and_a_volume_asks_for_its_safe_form() {
    let (slot, safe) = (json!({ "$slot": 0 }), json!({ "$slot": 0, "safeName": true }));
    let secret = json!({ "$ref": "Secret", "name": slot });
    assert_eq!(answer(map_volume, secret.clone()), json!({ "name": safe, "secret": { "secretName": slot } }));
    assert_eq!(answer(map_mount, json!({ "volume": secret })), json!({ "name": safe }));
    assert_eq!(answer(map_source, secret), json!({ "secretRef": { "name": slot } }));
    assert_eq!(answer(map_environment, json!({ "A": slot })), json!([{ "name": "A", "value": slot }]));
}
