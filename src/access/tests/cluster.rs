use serde_json::{Value, json};

use super::kubeconfig;
use crate::access::kubeconfig::{Environment, cluster, current_context, partial_cluster};
use crate::entity::kubeconfig_text;
use crate::harness::{answer, assert_says, column, keys, outcome};
use crate::json::{items, merged};
use crate::{ErrorCode, Result};

const ID: &str = "5a92b600-0ec3-46ce-41a1-1262a6feafe7";

fn entity(options: Value) -> Result<Value> {
    let options = merged(json!({ "kubeconfig": kubeconfig(json!({})) }), options);
    outcome(|it| cluster(it, &Environment::default()), options)
}

fn preview(options: Value, unknown: &[&str]) -> Result<Value> {
    outcome(
        |it| partial_cluster(it, &Environment::default()),
        json!({ "options": options, "unknown": unknown }),
    )
}

#[test]
fn an_entity_has_its_defaults_and_no_member_that_highstate_would_reject() {
    let entity = entity(json!({})).unwrap();
    let mut members = keys(&entity);
    members.sort_unstable();
    assert_eq!(
        members,
        ["$meta", "apiEndpoints", "connectionId", "endpoints", "externalIps", "id", "kubeconfig", "name"]
    );
    assert_eq!(entity["$meta"], json!({ "type": "k8s.cluster.v1", "identity": ID, "title": "prod" }));
    assert_eq!([&entity["id"], &entity["connectionId"], &entity["name"]], [ID, ID, "prod"]);
    assert_eq!(kubeconfig_text(&entity).unwrap(), kubeconfig(json!({})));
}

#[test]
fn the_id_outlasts_a_password_an_authority_and_a_spelling() {
    let rotated =
        json!({ "server": "https://me:new@K8S.example.com:6443/", "certificate-authority-data": "YQ==" });
    assert_eq!(entity(json!({ "kubeconfig": kubeconfig(rotated) })).unwrap()["id"], ID);
}

#[test]
fn the_server_leads_the_api_endpoints_and_is_there_once() {
    let entity = entity(json!({ "apiEndpoints": ["192.0.2.1:443", "k8s.example.com:6443"] })).unwrap();
    assert_eq!(column(&entity["apiEndpoints"], "/port"), json!([6443, 443]));
}

#[test]
fn a_quirk_beside_the_quirks_wins() {
    let quirks = json!({ "tunDevicePolicy": { "type": "host" }, "externalServiceType": "NodePort" });
    let beside = json!({ "externalServiceType": "LoadBalancer" });
    let entity = entity(merged(json!({ "quirks": quirks }), beside.clone())).unwrap();
    assert_eq!((&entity["quirks"], entity.get("externalServiceType")), (&merged(quirks, beside), None));
}

#[test]
fn a_malformed_option_is_refused_at_its_path() {
    for (options, message) in [
        (json!({ "externalServiceType": "ClusterIP" }), r#"externalServiceType: expected "NodePort""#),
        (
            json!({ "quirks": { "tunDevicePolicy": { "type": "plugin" } } }),
            "quirks.tunDevicePolicy.resourceName",
        ),
        (json!({ "quirks": { "tunPolicy": {} } }), "did you mean tunDevicePolicy"),
        (
            json!({ "fallbackKubeApiAccess": { "serverIp": "host", "serverPort": 1 } }),
            "serverIp: expected an IP",
        ),
        (json!({ "fallbackKubeApiAccess": { "serverIp": "192.0.2.1" } }), "serverPort: expected a port"),
        (json!({ "networkPolicyImplRef": { "package": "name" } }), "networkPolicyImplRef.data"),
        (json!({ "metadata": { "tier": 1 } }), "must look like team.tier"),
        (json!({ "id": "" }), "id: expected a string that is not empty"),
    ] {
        let error = entity(options).unwrap_err();
        assert_eq!(error.code(), ErrorCode::InvalidArgument);
        assert_says(error, message);
    }
}

#[test]
fn an_unknown_context_is_refused_with_those_that_there_are() {
    assert_says(
        entity(json!({ "context": "dev" })).unwrap_err(),
        r#"set the option context to one of "admin@prod""#,
    );
}

#[test]
fn a_summary_shows_no_password() {
    let cluster = json!({
        "server": "https://me:hunter2@API:6443/?t=hunter2",
        "proxy-url": "http://me:hun/ter2@proxy",
    });
    let summary = answer(
        |it| current_context(it, &Environment::default()),
        json!({ "kubeconfig": kubeconfig(cluster) }),
    );
    assert_eq!([&summary["server"], &summary["proxyUrl"]], ["https://API:6443/", "http://proxy"]);
}

#[test]
fn a_preview_knows_what_follows_from_the_options_that_it_has() {
    let named = preview(json!({ "name": "a", "id": "b" }), &["kubeconfig"]).unwrap();
    assert_eq!(named["unknown"], json!(["kubeconfig", "apiEndpoints"]));
    assert_eq!(named["cluster"]["connectionId"], "b");

    let nameless = preview(json!({ "connectionId": "c" }), &["path", "tunDevicePolicy"]).unwrap();
    let mut unknown = Vec::from_iter(items(&nameless["unknown"]).iter().filter_map(Value::as_str));
    unknown.sort_unstable();
    assert_eq!(unknown, ["$meta", "apiEndpoints", "id", "kubeconfig", "name", "quirks"]);
    assert_says(&preview(json!({ "id": "b" }), &["kubeconfig"]).unwrap()["unknown"], "$meta");
}

#[test]
fn a_preview_checks_the_options_that_it_has() {
    assert_says(
        preview(json!({ "externalIps": ["nowhere"] }), &["kubeconfig"]).unwrap_err(),
        "externalIps[0]",
    );
}

#[test]
fn a_kubeconfig_that_selects_no_server_says_why() {
    for (text, message) in [
        (" \n".to_owned(), "is empty; check the command that wrote it"),
        ("kind: Config".to_owned(), "no current-context is set; add a context, since there is none"),
        (kubeconfig(json!({ "server": "" })), "server: is missing"),
        (kubeconfig(json!({ "server": "ftp://a" })), "server: is not an http or https URL"),
    ] {
        assert_says(entity(json!({ "kubeconfig": text })).unwrap_err(), message);
    }
}
