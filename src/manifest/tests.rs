use serde_json::{Value, json};

use super::*;
use crate::harness::{answer, assert_says, column, refusal};
use crate::json::merged;

fn metadata(request: Value) -> Value {
    answer(object_metadata, request)
}

fn claim(args: Value) -> Value {
    answer(claim_spec, json!({ "args": args }))
}

fn service(args: Value, more: Value) -> Value {
    let cluster = json!({ "externalIps": [{ "value": "203.0.113.1" }] });
    answer(service_spec, merged(json!({ "args": args, "cluster": cluster }), more))
}

#[test]
fn the_name_and_the_namespace_win_in_opposite_orders() {
    let given = json!({ "name": "ignored", "namespace": "wins", "finalizers": ["a"] });
    assert_eq!(
        metadata(json!({ "name": "wins", "namespace": "ignored", "metadata": given })),
        json!({ "name": "wins", "namespace": "wins", "finalizers": ["a"] })
    );
}

#[test]
fn the_pulumi_name_is_the_last_resort() {
    assert_eq!(metadata(json!({ "fallbackName": "web" })), json!({ "name": "web" }));
    assert_eq!(metadata(json!({ "fallbackName": "web", "metadata": { "name": "own" } }))["name"], "own");
}

#[test]
fn only_a_fallback_name_is_repaired() {
    let name = |request| metadata(request)["name"].take();
    assert_says(name(json!({ "kind": "NetworkPolicy", "fallbackName": "to-[::1]" })), "to--1-");
    assert_eq!(name(json!({ "kind": "NetworkPolicy", "name": "My_Policy" })), "My_Policy");
    assert_eq!(name(json!({ "kind": "Secret", "fallbackName": "My_Secret" })), "my-secret-ceb521f1");
    assert_eq!(name(json!({ "fallbackName": "Of_No_Kind" })), "Of_No_Kind");
}

#[test]
fn a_default_annotation_yields_to_a_given_one() {
    for (request, key, default) in [
        (json!({ "kind": "Certificate" }), "pulumi.com/waitFor", "condition=Ready"),
        (json!({ "kind": "NetworkPolicy", "description": "why" }), "kubernetes.io/description", "why"),
    ] {
        assert_eq!(metadata(request.clone())["annotations"], json!({ key: default }));
        let given = json!({ "metadata": { "annotations": { key: "own" } } });
        assert_eq!(metadata(merged(request, given))["annotations"], json!({ key: "own" }));
    }
}

#[test]
fn privileged_overrides_the_given_pod_security_level() {
    const ENFORCE: &str = "pod-security.kubernetes.io/enforce";
    let request =
        json!({ "privileged": true, "metadata": { "labels": { ENFORCE: "baseline", "team": "a" } } });
    assert_eq!(metadata(request)["labels"], json!({ ENFORCE: "privileged", "team": "a" }));
}

#[test]
fn marks_join_the_labels_and_empty_ones_add_no_member() {
    let request =
        json!({ "metadata": { "labels": { "a": "1" } }, "marks": [{ "labels": { "b": "2" } }, {}] });
    assert_eq!(metadata(request), json!({ "labels": { "a": "1", "b": "2" } }));
}

#[test]
fn a_claim_gets_defaults_and_its_patch_none() {
    assert_eq!(
        claim(json!({ "accessModes": null })),
        json!({ "accessModes": ["ReadWriteOnce"], "resources": { "requests": { "storage": "100Mi" } } })
    );
    assert_eq!(answer(claim_spec, json!({ "args": {}, "patch": true })), json!({}));
}

#[test]
fn a_requested_storage_wins_over_size() {
    let limits = json!({ "limits": { "storage": "9Gi" } });
    let storage = |size: &str| json!({ "requests": { "storage": size } });
    assert_eq!(claim(json!({ "size": "1Gi", "resources": storage("2Gi") }))["resources"], storage("2Gi"));
    assert_eq!(
        claim(json!({ "size": "1Gi", "resources": limits }))["resources"],
        merged(limits, storage("1Gi"))
    );
}

#[test]
fn read_write_once_leads_the_access_modes_unless_one_must_stand_alone() {
    let modes = |given: &str| claim(json!({ "accessModes": [given] }))["accessModes"].take();
    assert_eq!(modes("ReadWriteMany"), json!(["ReadWriteOnce", "ReadWriteMany"]));
    assert_eq!(modes("ReadWriteOnce"), json!(["ReadWriteOnce", "ReadWriteOnce"]));
    assert_eq!(modes("ReadWriteOncePod"), json!(["ReadWriteOncePod"]));
}

#[test]
fn common_arguments_stay_out_of_a_spec_and_unknown_fields_pass() {
    let args =
        json!({ "name": "a", "namespace": "b", "metadata": {}, "existing": {}, "cluster": {}, "future": 1 });
    let request = json!({ "args": args, "patch": true });
    assert_eq!(answer(claim_spec, request.clone()), json!({ "future": 1 }));
    assert_eq!(answer(service_spec, request), json!({ "future": 1 }));
}

#[test]
fn a_service_has_the_given_type_or_that_which_its_cluster_prefers() {
    for (args, preferred, kind) in [
        (json!({}), Some("LoadBalancer"), "ClusterIP"),
        (json!({ "external": true }), None, "NodePort"),
        (json!({ "external": true, "type": "" }), Some("LoadBalancer"), "LoadBalancer"),
        (json!({ "external": true, "type": "ClusterIP" }), Some("LoadBalancer"), "ClusterIP"),
    ] {
        let cluster = json!({ "cluster": { "quirks": { "externalServiceType": preferred } } });
        assert_eq!(service(args, cluster)["type"], kind);
    }
}

#[test]
fn only_an_external_service_gets_the_addresses_of_its_cluster() {
    let ips = |args| service(args, json!({}))["externalIPs"].take();
    assert_eq!(ips(json!({ "type": "NodePort", "externalIPs": [] })), Value::Null);
    assert_eq!(ips(json!({ "external": true, "externalIPs": [] })), json!(["203.0.113.1"]));
    assert_eq!(ips(json!({ "external": true, "externalIPs": ["192.0.2.1"] })), json!(["192.0.2.1"]));
}

#[test]
fn several_ports_get_names_that_no_other_has() {
    let names = |args| column(&service(args, json!({}))["ports"], "/name");
    assert_eq!(names(json!({ "port": { "port": 80 } })), json!([null]));
    let others = json!([{ "name": "tcp-80", "port": 81 }, { "port": 80, "protocol": "UDP" }]);
    assert_eq!(
        names(json!({ "port": { "port": 80 }, "ports": others })),
        json!(["tcp-80-0", "tcp-80", "udp-80"])
    );
}

#[test]
fn the_patch_of_a_service_claims_only_what_was_asked() {
    let patch = |args| service(args, json!({ "patch": true }));
    let ports = json!({ "ports": [{ "port": 80 }, { "port": 81 }] });
    assert_eq!(patch(ports.clone()), ports);
    assert_eq!(patch(json!({ "type": "" })), json!({}));
    assert_eq!(patch(json!({ "type": "NodePort" })), json!({ "type": "NodePort" }));
    assert_eq!(patch(json!({ "external": false })), json!({ "type": "ClusterIP" }));
}

#[test]
fn a_port_out_of_range_is_refused_at_its_path() {
    let error = refusal(service_spec, json!({ "args": { "ports": [{ "port": 80 }, { "port": 65536 }] } }));
    assert_says(error, r#"ports[1].port: "65536" is not a port"#);
}

#[test]
fn a_size_draws_a_warning_from_the_first_byte_over_its_limit() {
    for (part, kib) in [(Part::Spec, 1536), (Part::Data, 1024), (Part::Annotations, 256)] {
        assert_eq!(size_warning(part, kib * 1024), None);
        assert_says(size_warning(part, kib * 1024 + 1).unwrap(), &format!("{} KiB", kib + 1));
    }
}

#[test]
fn the_ports_of_a_pod_include_those_of_sidecars_and_of_no_other_init_container() {
    let pod = json!({
        "initContainers": [{ "ports": [1] }, { "restartPolicy": "Always", "ports": [2] }],
        "containers": [{ "ports": [3] }, {}],
    });
    assert_eq!(Vec::from_iter(pod_ports(&pod)), [3, 2]);
}

#[test]
fn data_is_measured_decoded_without_keys_and_with_text_in_the_place_of_base64() {
    let warning = |data| super::data_warning(crate::json::from_value(data).unwrap());
    // One byte short of a mebibyte.
    let base64 = "A".repeat((1 << 20) / 3 * 4);
    assert_eq!(warning(json!({ "encoded": { "a": base64, "b": base64 }, "text": { "b": "x" } })), None);
    assert_says(warning(json!({ "encoded": { "a": base64 }, "text": { "b": "é" } })).unwrap(), "1025 KiB");
    assert_eq!(warning(json!({ "text": { "a": { "unknown": true } }, "encoded": 5 })), None);
}
