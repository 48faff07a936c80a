use serde_json::{Value, json};

use crate::ErrorCode;
use crate::entity::{file_text, kubeconfig_text, provider_name, secret_value, text_file};
use crate::harness::assert_says;
use crate::json::to_value;

#[test]
fn a_file_from_text_has_its_crc_and_its_size_in_bytes() {
    // The check value of CRC-32 is that of these nine digits.
    assert_eq!(
        to_value(text_file("a.txt", "123456789", false)),
        json!({
            "$meta": { "type": "common.file.v1", "identity": "cbf43926" },
            "meta": { "name": "a.txt", "contentType": "text/plain", "size": 9 },
            "content": { "type": "embedded", "value": "123456789", "isBinary": false },
        })
    );
    assert_eq!(to_value(text_file("a", "", false))["$meta"]["identity"], "0");
    assert_eq!(to_value(text_file("a", "é", false))["meta"]["size"], 2);
}

#[test]
fn a_secret_file_has_the_wrapper_that_highstate_protects() {
    let content = to_value(text_file("key", "hunter2", true))["content"].take();
    assert_eq!(content["type"], "embedded-secret");
    assert_eq!(content["value"], json!({ "240e5789-6ae4-4b22-b9d8-87169e8b4bab": true, "value": "hunter2" }));
}

#[test]
fn embedded_text_is_read_bare_wrapped_or_from_base64() {
    for content in [
        json!({ "type": "embedded", "value": "é" }),
        json!({ "type": "embedded-secret", "value": "é" }),
        json!({ "type": "embedded-secret", "value": { "value": "w6k=" }, "isBinary": true }),
        json!({ "type": "embedded", "value": "w6\nk", "isBinary": true }),
    ] {
        assert_eq!(file_text(&json!({ "content": content })).unwrap(), "é");
    }
}

#[test]
fn content_that_only_highstate_can_fetch_is_refused_by_its_type() {
    let error = file_text(&json!({ "content": { "type": "artifact", "hash": "1" } })).unwrap_err();
    assert_says(error, r#""artifact" content cannot be read; use embedded or embedded-secret"#);
}

#[test]
fn a_secret_value_is_decoded_or_empty_and_never_shown() {
    let data = json!({ "key": "w6k=", "broken": "hunter2!" });
    let values =
        [secret_value(&data, "key"), secret_value(&data, "other"), secret_value(&Value::Null, "key")];
    assert_eq!(values.map(Result::unwrap), ["é", "", ""]);
    assert_eq!(secret_value(&data, "broken").unwrap_err().to_string(), "broken: expected base64");
}

#[test]
fn a_blank_kubeconfig_is_refused_since_a_provider_would_use_that_of_the_machine() {
    let error = kubeconfig_text(&json!({ "kubeconfig": "\u{feff} \r\n" })).unwrap_err();
    assert_eq!(error.code(), ErrorCode::InvalidKubeconfig);
}

#[test]
fn a_provider_is_named_after_the_connection_or_else_the_id() {
    assert_eq!(provider_name(&json!({ "name": "main", "id": "1", "connectionId": "2" })).unwrap(), "main.2");
    assert_eq!(provider_name(&json!({ "name": "main", "id": "1" })).unwrap(), "main.1");
    assert_says(provider_name(&json!({ "name": "main" })).unwrap_err(), "id: expected a string");
}
