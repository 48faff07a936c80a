//! How much an API server stores. It is only a warning, since the server has the last word.

use serde::Deserialize;
use ts_rs::TS;

const KIB: u64 = 1 << 10;
const MIB: u64 = 1 << 20;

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
        Part::Data => ("its data is", MIB, "an API server takes 1 MiB; split it, or use a volume"),
        Part::Annotations => ("its annotations are", 256 * KIB, "an API server takes 256 KiB; shorten them"),
    };
    (bytes > limit).then(|| format!("{subject} {} KiB, and {rule}", bytes.div_ceil(KIB)))
}
