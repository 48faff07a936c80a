//! The types that kubectl demands of a kubeconfig, in every entry, used or not.
//!
//! As in Go's JSON decoder, `null` fits every type, and unknown keys are ignored.

use std::collections::HashSet;

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use serde_json::Value;

use super::{invalid, quote_name};
use crate::error::Locate;
use crate::json::{each, items};
use crate::{Error, Result};

const GO_BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

enum Shape {
    Text,
    Flag,
    Bytes,
    List(&'static Shape),
    Map(&'static Shape),
    Record(&'static [(&'static str, Shape)]),
}
use Shape::{Bytes, Flag, List, Map, Record, Text};

const EXTENSIONS: (&str, Shape) = ("extensions", List(&Record(&[("name", Text)])));
const CLUSTER: Shape = Record(&[
    ("server", Text),
    ("tls-server-name", Text),
    ("insecure-skip-tls-verify", Flag),
    ("certificate-authority", Text),
    ("certificate-authority-data", Bytes),
    ("proxy-url", Text),
    ("disable-compression", Flag),
    EXTENSIONS,
]);
const CONTEXT: Shape = Record(&[("cluster", Text), ("user", Text), ("namespace", Text), EXTENSIONS]);
const EXEC: Shape = Record(&[
    ("command", Text),
    ("args", List(&Text)),
    ("env", List(&Record(&[("name", Text), ("value", Text)]))),
    ("apiVersion", Text),
    ("installHint", Text),
    ("provideClusterInfo", Flag),
    ("interactiveMode", Text),
]);
const USER: Shape = Record(&[
    ("client-certificate", Text),
    ("client-certificate-data", Bytes),
    ("client-key", Text),
    ("client-key-data", Bytes),
    ("token", Text),
    ("tokenFile", Text),
    ("as", Text),
    ("as-uid", Text),
    ("as-groups", List(&Text)),
    ("as-user-extra", Map(&List(&Text))),
    ("username", Text),
    ("password", Text),
    ("auth-provider", Record(&[("name", Text), ("config", Map(&Text))])),
    ("exec", EXEC),
    EXTENSIONS,
]);
const CONFIG: Shape = Record(&[
    ("current-context", Text),
    ("clusters", List(&Record(&[("name", Text), ("cluster", CLUSTER)]))),
    ("contexts", List(&Record(&[("name", Text), ("context", CONTEXT)]))),
    ("users", List(&Record(&[("name", Text), ("user", USER)]))),
    ("preferences", Record(&[("colors", Flag), EXTENSIONS])),
    EXTENSIONS,
]);

/// Refuses what kubectl cannot load.
pub fn check(config: &Value) -> Result<()> {
    // Text pasted from a web page has these after its colons, and then reads as one long string.
    if config.as_str().is_some_and(|text| text.contains(":\u{a0}")) {
        return Err(invalid("replace the no-break spaces (U+00A0) with ordinary ones"));
    }
    if config.is_string() {
        return Err(invalid(
            "expected YAML or JSON with clusters and contexts, not a path, base64 or other text",
        ));
    }
    check_kind(config)?;
    CONFIG.check(config)?;
    for list in ["clusters", "contexts", "users", "extensions"] {
        check_names(&config[list]).at(list)?;
    }
    Ok(())
}

/// These two keys alone are matched in any case.
fn check_kind(config: &Value) -> Result<()> {
    for (key, value) in config.as_object().into_iter().flatten() {
        let is_wrong = |name: &str, allowed: &[&str]| {
            key.eq_ignore_ascii_case(name) && !value.is_null() && !allowed.iter().any(|text| value == text)
        };
        if is_wrong("kind", &["Config", ""]) {
            return Err(Error::expected("exactly Config, as every kubeconfig has").at("kind"));
        }
        if is_wrong("apiVersion", &["v1", "/v1", "/", ""]) {
            return Err(Error::expected("v1").at("apiVersion"));
        }
    }
    Ok(())
}

fn check_names(list: &Value) -> Result<()> {
    let mut seen = HashSet::new();
    let mut names = items(list).iter().map(|entry| entry["name"].as_str().unwrap_or_default());
    match names.find(|name| !seen.insert(*name)) {
        Some(name) => Err(invalid(format!("two are named {}; rename or remove one", quote_name(name)))),
        None => Ok(()),
    }
}

/// Whether a `*-data` field, already checked, holds any bytes.
pub fn has_bytes(data: &Value) -> bool {
    data.as_str().is_some_and(|text| !text.trim().is_empty()) || !items(data).is_empty()
}

impl Shape {
    fn check(&self, value: &Value) -> Result<()> {
        let is_byte = |item: &Value| item.is_null() || item.as_u64().is_some_and(|number| number < 256);
        match (self, value) {
            (_, Value::Null) | (Text, Value::String(_)) | (Flag, Value::Bool(_)) => Ok(()),
            (Bytes, Value::String(text)) if GO_BASE64.decode(text.replace(['\r', '\n'], "")).is_ok() => {
                Ok(())
            }
            (Bytes, Value::Array(list)) if list.iter().all(is_byte) => Ok(()),
            (List(shape), Value::Array(list)) => each(list, |item| shape.check(item)).map(drop),
            // These keys are the file's own text, so they stay out of the path.
            (Map(shape), Value::Object(map)) => map.values().try_for_each(|item| shape.check(item)).at("*"),
            (Record(fields), Value::Object(_)) => {
                fields.iter().try_for_each(|(key, shape)| shape.check(&value[key]).at(key))
            }
            (Text, Value::Number(_) | Value::Bool(_)) => {
                Err(Error::expected("a string; put it in quotes, or YAML reads it as a number or a boolean"))
            }
            (Text, _) => Err(Error::expected("a string")),
            (Flag, _) => Err(Error::expected("true or false, without quotes")),
            (Bytes, _) => Err(Error::expected("base64, with its padding and without spaces")),
            (List(_), _) => Err(Error::expected("a list")),
            (Map(_) | Record(_), _) => Err(Error::expected("a mapping")),
        }
    }
}
