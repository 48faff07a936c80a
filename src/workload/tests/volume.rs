use proptest::prelude::*;
use serde_json::{Value, json};

use super::{pod, reference, spec, template};
use crate::harness::{assert_says, column, keys};
use crate::json::items;
use crate::names::{is_dns_label, sha256_hex};

fn mounting(volumes: &[Value]) -> Value {
    let mount = |(index, volume)| json!({ "volume": volume, "mountPath": format!("/{index}") });
    json!({ "volumeMounts": Vec::from_iter(volumes.iter().enumerate().map(mount)) })
}

fn hash(args: Value) -> String {
    keys(&template(args)["metadata"]["annotations"]).concat().replace("highstate.io/dependency-hash-", "")
}

#[test]
fn two_mounted_objects_of_one_name_are_two_volumes() {
    let (secret, claim) = (reference("Secret", "web"), reference("PersistentVolumeClaim", "web"));
    let pod = pod(json!({ "container": mounting(&[secret.clone(), claim, secret]) }));
    assert_eq!(column(&pod["containers"][0]["volumeMounts"], "/name"), json!(["web", "web-pvc", "web"]));
    assert_eq!(
        pod["volumes"],
        json!([
            { "name": "web", "secret": { "secretName": "web" } },
            { "name": "web-pvc", "persistentVolumeClaim": { "claimName": "web" } },
        ])
    );
}

#[test]
fn a_raw_volume_for_an_object_stands_in_for_its_mounts() {
    let own = json!({ "name": "key", "secret": { "secretName": "key", "defaultMode": 0o400 } });
    let pod = pod(
        json!({ "container": mounting(&[reference("Secret", "key")]), "initContainer": { "volume": own } }),
    );
    assert_eq!(pod["volumes"], json!([own]));
    assert_eq!(pod["initContainers"][0]["volumeMounts"], json!([]));
}

#[test]
fn an_object_whose_names_are_both_taken_is_refused() {
    let mut container = mounting(&[reference("Secret", "a")]);
    container["volumes"] = json!([{ "name": "a", "emptyDir": {} }, { "name": "a-secret", "emptyDir": {} }]);
    assert_says(spec(json!({ "container": container }), json!({})).unwrap_err(), "rename one");
}

#[test]
fn a_mount_by_name_declares_nothing_and_a_repeated_one_is_written_once() {
    let mount = json!({ "name": "data", "mountPath": "/data" });
    let pod = pod(json!({ "container": { "volumeMount": mount, "volumeMounts": [mount] } }));
    assert_eq!((&pod["volumes"], &pod["containers"][0]["volumeMounts"]), (&json!([]), &json!([mount])));
}

#[test]
fn the_hash_is_of_the_uids_of_declared_and_then_of_mounted_objects() {
    assert_eq!(hash(json!({})), "27ae41e4649b934ca495991b7852b855");
    let [a, b, c] = ["a", "b", "c"].map(|name| reference("Secret", name));
    let args = json!({
        "container": mounting(&[a, b.clone()]),
        "initContainers": [mounting(&[c]), { "volume": b }],
    });
    assert_eq!(hash(args), sha256_hex("Secret/b,Secret/a,Secret/c")[32..]);
}

proptest! {
    #![proptest_config(crate::property::seeded())]

    #[test]
    fn every_mount_leads_to_its_own_object(
        objects in prop::collection::vec((0..3_usize, "(a|b|a\\.b|a-b|a{70})"), 1..6),
    ) {
        const KINDS: [(&str, &str); 3] = [
            ("Secret", "/secret/secretName"),
            ("ConfigMap", "/configMap/name"),
            ("PersistentVolumeClaim", "/persistentVolumeClaim/claimName"),
        ];
        let references = Vec::from_iter(objects.iter().map(|(kind, name)| reference(KINDS[*kind].0, name)));
        let pod = pod(json!({ "container": mounting(&references) }));
        for (index, (kind, name)) in objects.iter().enumerate() {
            let mounted = pod["containers"][0]["volumeMounts"][index]["name"].as_str().unwrap();
            let volumes = items(&pod["volumes"]).iter().filter(|volume| volume["name"] == mounted);
            prop_assert_eq!(column(&volumes.cloned().collect(), KINDS[*kind].1), json!([name]));
            prop_assert!(is_dns_label(mounted));
        }
    }
}
