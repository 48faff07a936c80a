//! Files as entities, and the text inside them.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use serde_json::{Value, json};

use crate::error::{Locate, quote};
use crate::meta::EntityMeta;
use crate::{Error, ErrorCode, Result};

const FILE_TYPE: &str = "common.file.v1";
/// The key by which Highstate knows a value that it must protect.
const SECRET_SIGNATURE: &str = "240e5789-6ae4-4b22-b9d8-87169e8b4bab";
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

fn wrap_secret(text: &str) -> Value {
    json!({ SECRET_SIGNATURE: true, "value": text })
}

/// The `type` and the `value` of a file's content.
fn embed(text: &str, is_secret: bool) -> (&'static str, Value) {
    if is_secret { ("embedded-secret", wrap_secret(text)) } else { ("embedded", text.into()) }
}

fn decode(base64: &str) -> Result<String> {
    let compact: String = base64.split_ascii_whitespace().collect();
    let bytes = BASE64.decode(compact).map_err(|_| Error::expected("base64"))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The text of a file whose content is embedded.
pub fn file_text(file: &Value) -> Result<String> {
    let content = &file["content"];
    match content["type"].as_str() {
        Some("embedded" | "embedded-secret") => {}
        Some(other) => {
            let message = format!("{} content cannot be read; use embedded or embedded-secret", quote(other));
            return Err(ErrorCode::InvalidArgument.error(message));
        }
        None => return Err(Error::expected("a file entity, with content")),
    }
    let value = &content["value"];
    let text = value.as_str().or_else(|| value["value"].as_str()).ok_or_else(|| Error::expected("a string"));
    text.and_then(|text| if content["isBinary"] == true { decode(text) } else { Ok(text.to_owned()) })
        .at("content.value")
}

/// A file made from text, as terminals carry them.
pub fn text_file(name: &str, text: &str, is_secret: bool) -> Value {
    let (kind, value) = embed(text, is_secret);
    json!({
        "$meta": { "type": FILE_TYPE, "identity": format!("{:x}", crc32fast::hash(text.as_bytes())) },
        "meta": { "name": name, "contentType": "text/plain", "size": text.len() },
        "content": { "type": kind, "value": value, "isBinary": false },
    })
}

/// The `kubeconfig` member of a cluster entity. `owner` is the id of the connection.
pub fn kubeconfig_file(owner: &str, title: &str, text: &str) -> Value {
    json!({
        "$meta": EntityMeta::titled(FILE_TYPE, format!("{owner}:kubeconfig"), title),
        "meta": { "name": "kubeconfig", "contentType": "text/yaml", "mode": 0o600 },
        "content": { "type": "embedded-secret", "value": wrap_secret(text) },
    })
}

/// `file` with each member that Highstate could not read taken from `usual`, a whole file of the same text.
pub fn whole_file(file: &Value, mut usual: Value) -> Value {
    let content = &file["content"];
    let has_content = match content["type"].as_str() {
        Some("embedded") => content["value"].is_string(),
        Some("embedded-secret") => content["value"][SECRET_SIGNATURE] == true,
        other => other.is_some(),
    };
    let has_meta = EntityMeta::key_of(file).is_some();
    let has_name = file["meta"]["name"].is_string();
    for (key, is_whole) in [("$meta", has_meta), ("meta", has_name), ("content", has_content)] {
        if is_whole {
            usual[key] = file[key].clone();
        }
    }
    usual
}

/// The text under `key` in a Secret's `data`, or `""` if there is none.
pub fn secret_value(data: &Value, key: &str) -> Result<String> {
    data[key].as_str().map_or(Ok(String::new()), decode).at(key)
}

/// The file `name` of the certificate `owner`.
pub fn pem_file(owner: &str, name: &str, text: &str, is_secret: bool) -> Value {
    let (kind, value) = embed(text, is_secret);
    json!({
        "$meta": EntityMeta::titled(FILE_TYPE, format!("{owner}:{name}"), name),
        "meta": { "name": name, "contentType": "application/x-pem-file" },
        "content": { "type": kind, "value": value },
    })
}
