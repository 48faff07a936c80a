//! How much an API server stores. It is only a warning, since the server has the last word.

use serde::Deserialize;
use serde_json::Value;
use ts_rs::TS;

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;
/// The most bytes that the values of a ConfigMap or a Secret may have.
pub(super) const MOST_DATA: u64 = MIB;

/// A part of an object that has a limit.
#[derive(Clone, Copy, Debug, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "ObjectPart")]
pub enum Part {
    /// A `spec`, as JSON.
    Spec,
    /// The decoded values of a ConfigMap or a Secret.
    Data,
    /// The keys and values of one set of annotations.
    Annotations,
}

/// What to say of a part of this size, if it is too large.
pub fn size_warning(part: Part, bytes: u64) -> Option<String> {
    let (subject, limit, rule) = match part {
        Part::Spec => ("its spec is", 3 * MIB / 2, "by default etcd stores about 1.5 MiB; split it"),
        Part::Data => ("its data is", MOST_DATA, "an API server takes 1 MiB; split it, or use a volume"),
        Part::Annotations => ("its annotations are", 256 * KIB, "an API server takes 256 KiB; shorten them"),
    };
    (bytes > limit).then(|| format!("{subject} {} KiB, and {rule}", bytes.div_ceil(KIB)))
}

/// [`size_warning`] of a `spec`.
pub fn spec_warning(spec: &Value) -> Option<String> {
    size_warning(Part::Spec, serde_json::to_vec(spec).map_or(0, |json| json.len() as u64))
}

/// [`size_warning`] of one set of annotations.
pub fn annotations_warning(annotations: &Value) -> Option<String> {
    let bytes: usize = texts(annotations).map(|(key, text)| key.len() + text.len()).sum();
    size_warning(Part::Annotations, bytes as u64)
}

/// The values of a ConfigMap or a Secret. Those that are no text, such as an unknown, do not count.
#[derive(Debug, Default, Deserialize, TS)]
#[serde(default)]
pub struct StoredData {
    /// A ConfigMap's `data`, or a Secret's `stringData`.
    text: Value,
    /// Those in base64.
    encoded: Value,
}

/// [`size_warning`] of data, as the server measures it: decoded, and without the keys.
pub fn data_warning(StoredData { text, encoded }: StoredData) -> Option<String> {
    size_warning(Part::Data, data_size(&text, &encoded))
}

pub(super) fn data_size(text: &Value, encoded: &Value) -> u64 {
    // In a Secret, text replaces the encoded value of its key.
    let binary = texts(encoded).filter(|(key, _)| !text[key].is_string());
    let decoded = binary.map(|(_, base64)| base64.trim_end_matches('=').len() * 3 / 4);
    texts(text).map(|(_, it)| it.len()).chain(decoded).sum::<usize>() as u64
}

fn texts(record: &Value) -> impl Iterator<Item = (&String, &str)> {
    record.as_object().into_iter().flatten().filter_map(|(key, value)| Some((key, value.as_str()?)))
}
