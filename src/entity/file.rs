//! Files as entities, and the text inside them.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::error::{Locate, quote};
use crate::json::to_value;
use crate::meta::EntityMeta;
use crate::network::L7Endpoint;
use crate::{Error, ErrorCode, Result};

const FILE_TYPE: &str = "common.file.v1";
/// The key by which Highstate knows a value that it must protect.
const SECRET_SIGNATURE: &str = "240e5789-6ae4-4b22-b9d8-87169e8b4bab";
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// A file, as an entity.
#[derive(Serialize, TS)]
pub struct FileEntity {
    #[serde(rename = "$meta")]
    entity: EntityMeta,
    #[ts(inline)]
    pub(crate) meta: FileMeta,
    content: FileContent,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub(crate) struct FileMeta {
    name: String,
    #[ts(as = "Option<_>")]
    pub content_type: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    size: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mode: Option<u32>,
}

/// The content of a file. Only the two embedded forms can be read outside Highstate.
#[derive(Serialize, TS)]
#[serde(tag = "type", rename_all = "kebab-case", rename_all_fields = "camelCase")]
enum FileContent {
    Embedded {
        value: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        is_binary: Option<bool>,
    },
    EmbeddedSecret {
        value: HighstateSecret<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        is_binary: Option<bool>,
    },
    #[expect(dead_code, reason = "only Highstate makes one")]
    Artifact {
        #[serde(rename = "d55c63ac-3174-4756-808f-f778e99af0d1")]
        #[ts(type = "true")]
        signature: bool,
        hash: String,
        #[ts(optional, type = "{ title: string; description?: string; icon?: string; iconColor?: string }")]
        meta: Option<Value>,
    },
    #[expect(dead_code, reason = "only Highstate makes one")]
    Remote {
        endpoint: Box<L7Endpoint>,
        #[ts(
            optional,
            type = r#"{ algorithm: "md5" | "sha1" | "sha256" | "sha384" | "sha512"; value: string }"#
        )]
        checksum: Option<Value>,
    },
}

/// A value that Highstate protects. To Pulumi it is ordinary data.
#[derive(Serialize, TS)]
pub struct HighstateSecret<T> {
    #[serde(rename = "240e5789-6ae4-4b22-b9d8-87169e8b4bab")]
    #[ts(type = "true")]
    signature: bool,
    value: T,
}

fn embed(text: &str, is_secret: bool, is_binary: Option<bool>) -> FileContent {
    let value = text.to_owned();
    match is_secret {
        true => FileContent::EmbeddedSecret { value: HighstateSecret { signature: true, value }, is_binary },
        false => FileContent::Embedded { value, is_binary },
    }
}

impl FileMeta {
    fn new(name: &str, content_type: &'static str) -> Self {
        Self { name: name.to_owned(), content_type, size: None, mode: None }
    }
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
pub fn text_file(name: &str, text: &str, is_secret: bool) -> FileEntity {
    let identity = format!("{:x}", crc32fast::hash(text.as_bytes()));
    FileEntity {
        entity: EntityMeta { kind: FILE_TYPE.to_owned(), identity, title: None },
        meta: FileMeta { size: Some(text.len()), ..FileMeta::new(name, "text/plain") },
        content: embed(text, is_secret, Some(false)),
    }
}

/// The `kubeconfig` member of a cluster entity. `owner` is the id of the connection.
pub fn kubeconfig_file(owner: &str, title: &str, text: &str) -> FileEntity {
    FileEntity {
        entity: EntityMeta::titled(FILE_TYPE, format!("{owner}:kubeconfig"), title),
        meta: FileMeta { mode: Some(0o600), ..FileMeta::new("kubeconfig", "text/yaml") },
        content: embed(text, true, None),
    }
}

/// `file` with each member that Highstate could not read taken from `usual`, a whole file of the same text.
pub fn whole_file(file: &Value, usual: FileEntity) -> Value {
    let mut usual = to_value(usual);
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
pub fn pem_file(owner: &str, name: &str, text: &str, is_secret: bool) -> FileEntity {
    FileEntity {
        entity: EntityMeta::titled(FILE_TYPE, format!("{owner}:{name}"), name),
        meta: FileMeta::new(name, "application/x-pem-file"),
        content: embed(text, is_secret, None),
    }
}
