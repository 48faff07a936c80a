//! Fields that Kubernetes does not have.
//!
//! `fields.txt` names the Kubernetes version, and then has a line for each type: its name, and each field as `name`
//! or `name=Type`. `tests/schema.rs` writes it from k8s-openapi. Only keys are read, so a value may be secret,
//! unknown or of the wrong type. A map, such as `labels`, takes any key.
//!
//! ```
//! use highstate_k8s_native::schema::unknown_fields;
//! use serde_json::json;
//!
//! let service = json!({ "apiVersion": "v1", "kind": "Service", "spec": { "ports": [{ "prot": 80 }] } });
//! assert_eq!(unknown_fields(&service), [r#"spec.ports[0]: unknown field "prot"; did you mean port?"#]);
//! ```

use std::collections::HashMap;
use std::sync::LazyLock;

use serde_json::Value;

use crate::error::quote;
use crate::json::Reference;

/// More would help nobody, and each costs a search for the nearest field.
const MOST_STRAYS: usize = 100;
const TABLE: &str = include_str!("fields.txt");
const METADATA: &str = "meta.v1.ObjectMeta";

/// By the name of a type, the rest of its line.
static TYPES: LazyLock<HashMap<&str, &str>> =
    LazyLock::new(|| TABLE.lines().skip(1).map(|line| line.split_once(' ').unwrap_or((line, ""))).collect());

/// A key that its object's type lacks.
pub struct Stray {
    path: String,
    key: String,
    nearest: &'static str,
    /// Whether it looks like a misspelling.
    pub is_near: bool,
}

impl Stray {
    /// Names the object, the key and the nearest field.
    pub fn message(&self) -> String {
        let Self { path, key, nearest, is_near } = self;
        let start = format!("{path}{}unknown field {}", if path.is_empty() { "" } else { ": " }, quote(key));
        if *is_near {
            return format!("{start}; did you mean {nearest}?");
        }
        let version = TABLE.lines().next().unwrap_or_default();
        format!("{start}; {version} has none like it here, and the nearest is {nearest}")
    }
}

/// The types of Kubernetes, with further fields for some of them.
#[derive(Clone, Copy, Default)]
pub struct Schema<'a> {
    /// A type's name, and fields as the table writes them.
    pub additions: &'a [(&'a str, &'static str)],
}

impl Schema<'_> {
    /// The type of the `spec` of a built-in kind.
    pub fn spec_of(self, api_version: &str, kind: &str) -> Option<&'static str> {
        self.fields(&format!("{api_version}/{kind}")).find(|it| it.0 == "spec").map(|it| it.1)
    }

    /// The keys in `value`, at any depth, that `type_name` does not provide for. `path` leads to `value`.
    pub fn strays(self, value: &Value, type_name: &str, path: &str) -> Vec<Stray> {
        let mut found = Vec::new();
        self.search(value, type_name, path, &mut found);
        found
    }

    /// Each field with its type, which is empty unless that has fields too.
    fn fields(self, type_name: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
        let added = self.additions.iter().filter(move |it| it.0 == type_name).map(|it| it.1);
        let lines = added.chain(TYPES.get(type_name).copied());
        lines.flat_map(str::split_ascii_whitespace).map(|field| field.split_once('=').unwrap_or((field, "")))
    }

    fn search(self, value: &Value, type_name: &str, path: &str, found: &mut Vec<Stray>) {
        match value {
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.search(item, type_name, &format!("{path}[{index}]"), found);
                }
            }
            Value::Object(members) if !Reference::is(value) => {
                for (key, member) in members.iter().filter(|it| !it.1.is_null()) {
                    match self.fields(type_name).find(|it| it.0 == key) {
                        _ if found.len() >= MOST_STRAYS => return,
                        Some((_, "")) => {}
                        Some((_, inner)) => self.search(member, inner, &below(path, key), found),
                        None => found.extend(nearest(key, self.fields(type_name).map(|it| it.0)).map(
                            |(nearest, is_near)| Stray {
                                path: path.into(),
                                key: key.clone(),
                                nearest,
                                is_near,
                            },
                        )),
                    }
                }
            }
            _ => {}
        }
    }
}

/// The path of a member.
pub fn below(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") }
}

/// The `known` name that is most like `key`, and whether `key` looks like a misspelling of it.
pub fn nearest<'a>(key: &str, known: impl Iterator<Item = &'a str>) -> Option<(&'a str, bool)> {
    let plain = |name: &str| String::from_iter(name.chars().take(256)).to_lowercase().replace(['_', '-'], "");
    let key = plain(key);
    let distances = known.map(|name| (strsim::osa_distance(&plain(name), &key), name));
    let (distance, name) = distances.min_by_key(|it| it.0)?;
    let allowed = match key.len() {
        ..3 => 0,
        3..10 => 1,
        _ => 2,
    };
    Some((name, distance <= allowed))
}

/// A message for each field of a manifest that its kind lacks. Of a kind that is not built in, `metadata` is checked.
pub fn unknown_fields(manifest: &Value) -> Vec<String> {
    let text = |key: &str| manifest[key].as_str().unwrap_or_default();
    let kind = format!("{}/{}", text("apiVersion"), text("kind"));
    let strays = if TYPES.contains_key(kind.as_str()) {
        Schema::default().strays(manifest, &kind, "")
    } else {
        Schema::default().strays(&manifest["metadata"], METADATA, "metadata")
    };
    strays.iter().map(Stray::message).collect()
}

#[cfg(test)]
mod tests;
