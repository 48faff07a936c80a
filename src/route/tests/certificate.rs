use serde_json::{Value, json};

use super::cluster;
use crate::Result;
use crate::harness::{answer, assert_says, outcome};
use crate::route::{certificate_entity, certificate_spec};

fn spec(given: Value, issuer: Option<&str>) -> Result<Value> {
    let data = crate::json::without_nulls(json!({ "cluster": cluster(), "clusterIssuerName": issuer }));
    outcome(certificate_spec, json!({ "name": "web", "spec": given, "data": data }))
}

#[test]
fn a_spec_is_in_the_words_of_cert_manager() {
    let given = json!({
        "commonName": "a",
        "usages": ["serverAuth", "keyEncipherment"],
        "privateKey": { "algorithm": "Ed25519", "size": 0 },
    });
    assert_eq!(
        spec(given, Some("public")).unwrap(),
        json!({
            "commonName": "a",
            "usages": ["server auth", "key encipherment"],
            "privateKey": { "algorithm": "Ed25519" },
            "issuerRef": { "name": "public", "kind": "ClusterIssuer" }, "secretName": "hs-certificate-web",
        })
    );
    assert_says(spec(json!({}), None).unwrap_err(), "issuer.implRef.data.clusterIssuerName: is required");
}

#[test]
fn the_key_is_a_secret_file_and_the_root_is_there_only_if_it_was_issued() {
    let entity = |root| {
        let data = json!({ "tls.key": "a2V5", "ca.crt": root });
        answer(certificate_entity, json!({ "name": "web", "uid": "u1", "data": data }))
    };
    let key = entity("")["privateKey"]["content"].take();
    assert_eq!([&key["type"], &key["value"]["value"]], ["embedded-secret", "key"]);
    assert_eq!(entity("")["chain"].get("root"), None);
    assert_eq!(entity("Y2E=")["chain"]["root"]["content"], json!({ "type": "embedded", "value": "ca" }));
}
