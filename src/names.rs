//! Kubernetes's rules for names, and our repairs of names that break them.
//!
//! A repaired name is stored in clusters and in Pulumi state, so these functions must never change.
//!
//! ```
//! use highstate_k8s_native::names::safe_label;
//!
//! assert_eq!(safe_label("web"), "web");
//! assert_eq!(safe_label("example.com"), "example-com-a379a6f6");
//! ```

mod objects;

pub(crate) use objects::{default_name, name_warning};

use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::{Error, Result};

/// What [`is_dns_label`] takes, for a message.
pub(crate) const DNS_LABEL: &str = "up to 63 lower-case letters, digits and inner dashes";

const LABEL_LENGTH: usize = 63;
const SUBDOMAIN_LENGTH: usize = 253;
/// A dash and eight hex digits.
const SUFFIX_LENGTH: usize = 9;

/// The SHA-256 of `text`, in lower-case hex.
pub fn sha256_hex(text: &str) -> String {
    format!("{:x}", Sha256::digest(text))
}

/// A stable id in the shape of a UUID, made from `text`.
pub fn uid_of(text: &str) -> String {
    let hex = sha256_hex(text);
    [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..32]].join("-")
}

fn is_alphanumeric(c: char) -> bool {
    c.is_ascii_lowercase() || c.is_ascii_digit()
}

fn is_part(text: &str) -> bool {
    text.starts_with(is_alphanumeric)
        && text.ends_with(is_alphanumeric)
        && text.chars().all(|c| is_alphanumeric(c) || c == '-')
}

/// Whether `text` has only what a label's value may have: letters, digits, `-`, `_` and `.`.
pub(crate) fn has_label_characters(text: &str) -> bool {
    text.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_.".contains(&it))
}

/// Whether `text` may be a label's value, unless it is empty, or its key without a prefix.
pub(crate) fn is_label_word(text: &str) -> bool {
    let is_edge = |c: char| c.is_ascii_alphanumeric();
    text.len() <= LABEL_LENGTH
        && text.starts_with(is_edge)
        && text.ends_with(is_edge)
        && has_label_characters(text)
}

/// Whether `text` may be a label's key.
pub(crate) fn is_label_key(text: &str) -> bool {
    text.split_once('/')
        .map_or(is_label_word(text), |(prefix, name)| is_dns_subdomain(prefix) && is_label_word(name))
}

/// Whether `text` may be a key of a ConfigMap or a Secret.
pub(crate) fn is_data_key(text: &str) -> bool {
    text.len() <= SUBDOMAIN_LENGTH
        && has_label_characters(text)
        && !matches!(text, "" | ".")
        && !text.starts_with("..")
}

/// Whether `text` may name a container or a volume.
pub fn is_dns_label(text: &str) -> bool {
    text.len() <= LABEL_LENGTH && is_part(text)
}

/// Whether `text` may name most kinds of object.
pub fn is_dns_subdomain(text: &str) -> bool {
    text.len() <= SUBDOMAIN_LENGTH && text.split('.').all(is_part)
}

/// Whether an Ingress or a route may answer for `text`: a name in lower case, which may start with `*.`.
pub fn is_route_host(text: &str) -> bool {
    is_dns_subdomain(text.strip_prefix("*.").unwrap_or(text))
}

/// Whether `text` may name a container's port.
pub fn is_port_name(text: &str) -> bool {
    text.len() <= 15
        && is_part(text)
        && !text.contains("--")
        && text.contains(|c: char| c.is_ascii_lowercase())
}

/// `text` in lower case, with one dash for each run of characters that are not `allowed`.
fn with_dashes(text: &str, allowed: impl Fn(char) -> bool) -> String {
    let mut result = String::new();
    let mut in_run = false;
    for c in text.to_lowercase().chars() {
        if allowed(c) {
            result.push(c);
        } else if !in_run {
            result.push('-');
        }
        in_run = !allowed(c);
    }
    result
}

/// Keeps apart the names that a repair would make equal.
fn with_digest(stem: &str, original: &str) -> String {
    let digest = &sha256_hex(original)[..SUFFIX_LENGTH - 1];
    if stem.is_empty() { digest.to_owned() } else { format!("{stem}-{digest}") }
}

/// `text` if it is a DNS label, else a label that stands for it alone.
pub fn safe_label(text: &str) -> String {
    if is_dns_label(text) {
        return text.to_owned();
    }
    repaired_label(text, LABEL_LENGTH)
}

/// A DNS label of at most `length` that stands for `text` alone.
fn repaired_label(text: &str, length: usize) -> String {
    let lower = text.to_lowercase();
    let dashed = lower.chars().map(|c| if is_alphanumeric(c) { c } else { '-' });
    let stem: String = dashed.take(length - SUFFIX_LENGTH).collect();
    with_digest(stem.trim_matches('-'), text)
}

/// `text` if it may be a label's value, else a value that stands for it alone.
pub(crate) fn safe_label_value(text: &str) -> String {
    if text.is_empty() || is_label_word(text) { text.to_owned() } else { safe_label(text) }
}

/// `text` if it is a DNS subdomain, else a subdomain that stands for it alone.
pub fn safe_subdomain(text: &str) -> String {
    if is_dns_subdomain(text) {
        return text.to_owned();
    }
    let mut stem = with_dashes(text, |c| is_alphanumeric(c) || c == '-' || c == '.');
    stem.truncate(SUBDOMAIN_LENGTH - SUFFIX_LENGTH);
    let parts: Vec<_> =
        stem.split('.').map(|part| part.trim_matches('-')).filter(|part| !part.is_empty()).collect();
    with_digest(&parts.join("."), text)
}

/// `text` if it is a DNS subdomain, else its letters and digits joined by dashes. It may be empty.
pub fn slug(text: &str) -> String {
    if is_dns_subdomain(text) {
        return text.to_owned();
    }
    with_dashes(text, is_alphanumeric).trim_matches('-').to_owned()
}

/// Reads text that is the name of a Kubernetes object as it stands, and so is safe in a URL too.
pub fn object_name(value: Value) -> Result<String> {
    let name = value.as_str().filter(|name| is_dns_subdomain(name));
    name.map(str::to_owned)
        .ok_or_else(|| Error::expected("a Kubernetes name, of lower-case letters, digits, dashes and dots"))
}
#[cfg(test)]
mod tests;
