use serde_json::{Value, json};

use crate::Result;
use crate::harness::{answer, assert_says, outcome};
use crate::json::merged;
use crate::unit::*;

fn account(server: Value, has_id: bool, has_secret: bool) -> Result<Value> {
    let request = json!({
        "name": "ca",
        "args": { "acmeServer": server },
        "hasEabKeyId": has_id,
        "hasEabKeySecret": has_secret,
    });
    outcome(acme_account, request)
}

fn acme(account: Value) -> Value {
    let request =
        json!({ "account": account, "solver": { "webhook": {} }, "zones": ["example.com"], "keyId": "id" });
    answer(dns01_issuer_spec, request)["acme"].take()
}

fn vault(more: Value) -> Result<Value> {
    let credentials = json!({
        "type": "approle",
        "authPath": "approle",
        "roleId": "r1",
        "secretId": { "value": "hunter2" },
    });
    let connection =
        json!({ "endpoints": ["https://vault:8200", "https://spare"], "credentials": credentials });
    let issuer =
        json!({ "path": "pki", "roleName": "web", "dnsNames": ["example.com"], "connection": connection });
    outcome(
        vault_issuer_plan,
        json!({ "name": "v", "secretName": "s", "vaultPkiIssuer": merged(issuer, more) }),
    )
}

#[test]
fn lets_encrypt_is_the_default_and_binds_no_account() {
    assert_eq!(
        acme(account(Value::Null, true, true).unwrap()),
        json!({
            "server": "https://acme-v02.api.letsencrypt.org/directory",
            "privateKeySecretRef": { "name": "ca" },
            "solvers": [{ "dns01": { "webhook": {} }, "selector": { "dnsZones": ["example.com"] } }],
        })
    );
}

#[test]
fn zerossl_needs_both_halves_of_an_external_account() {
    let zerossl = |has_id, has_secret| account(json!({ "type": "zerossl" }), has_id, has_secret);
    assert_eq!(
        acme(zerossl(true, true).unwrap())["externalAccountBinding"],
        json!({ "keyID": "id", "keySecretRef": { "name": "ca-eab", "key": "keySecret" } })
    );
    assert_says(zerossl(true, false).unwrap_err(), "secrets.eabKeySecret: is required");
}

#[test]
fn half_an_account_at_a_custom_server_is_warned_of_and_not_used() {
    let account =
        account(json!({ "type": "custom", "url": "https://ca.example.com/acme" }), false, true).unwrap();
    assert_says(&account["warnings"][0], "secrets.eabKeyId is not set");
    assert_eq!(acme(account).get("externalAccountBinding"), None);
}

#[test]
fn a_custom_server_is_a_url_without_a_password() {
    for url in ["ca.example.com", "ftp://ca", "https://me:hunter2@ca", "https://ca/a b"] {
        let message = account(json!({ "type": "custom", "url": url }), false, false).unwrap_err().to_string();
        assert!(
            message.starts_with("args.acmeServer.url: expected") && !message.contains("hunter2"),
            "{message}"
        );
    }
}

#[test]
fn the_spec_for_vault_refers_to_the_secret_id_and_does_not_hold_it() {
    let ca = json!({ "content": { "type": "embedded", "value": "ca" } });
    let plan = vault(json!({ "connection": { "namespace": "team", "ca": ca } })).unwrap();
    assert_eq!(plan["secretId"], "hunter2");
    assert_eq!(
        plan["spec"]["vault"],
        json!({
            "server": "https://vault:8200", "path": "pki/sign/web", "namespace": "team", "caBundle": "Y2E=",
            "auth": {
                "appRole": {
                    "path": "approle",
                    "roleId": "r1",
                    "secretRef": { "name": "s", "key": "secretId" },
                },
            },
        })
    );
}

#[test]
fn no_path_leads_to_another_part_of_vault() {
    for path in ["../sys", "pki//a", "pki?a", "pki%2f", ""] {
        assert_says(vault(json!({ "path": path })).unwrap_err(), "vaultPkiIssuer.path: expected");
    }
    assert_says(vault(json!({ "roleName": "a/b" })).unwrap_err(), "vaultPkiIssuer.roleName: expected");
}

#[test]
fn vault_needs_an_endpoint_and_an_app_role() {
    assert_says(
        vault(json!({ "connection": { "endpoints": null } })).unwrap_err(),
        "endpoints: expected at least one",
    );
    let token = json!({ "connection": { "credentials": { "type": "token" } } });
    assert_says(vault(token).unwrap_err(), "credentials.type: expected approle");
}

#[test]
fn the_entity_of_an_issuer_is_what_a_certificate_is_asked_of() {
    let cluster = json!({ "id": "c1", "name": "main" });
    let entity =
        answer(tls_issuer_entity, json!({ "name": "v", "zones": ["example.com"], "cluster": cluster }));
    assert_eq!(
        entity["$meta"],
        json!({ "type": "common.tls-issuer.v1", "identity": "v:tls-issuer", "title": "v" })
    );
    assert_eq!(
        entity["implRef"],
        json!({ "package": "@highstate/k8s", "data": { "clusterIssuerName": "v", "cluster": cluster } })
    );
}
