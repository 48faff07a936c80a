//! Reading and combining JSON, with errors that name the path and never the value.
//!
//! A rule takes the members that it reads out of [`Fields`], and the rest passes through in its order. A
//! member that is `null` counts as absent. [`merge`] joins objects by key and arrays end to end. A
//! [`Reference`] stands for a Pulumi resource, and a slot for a value that stays with the caller.
//!
//! ```
//! use highstate_k8s_native::json::{Fields, from_value};
//! use serde_json::json;
//!
//! let mut args = Fields::new(json!({ "ports": [443], "port": 80, "name": null, "future": true }))?;
//! assert_eq!(args.pair("port", from_value::<u16>)?, [80, 443]);
//! assert_eq!(args.take::<String>("name")?, None);
//! assert_eq!(json!(args.rest()), json!({ "future": true }));
//! # Ok::<(), highstate_k8s_native::Error>(())
//! ```

mod count;
mod fields;
mod merge;
mod read;
mod reference;
mod shape;
mod slot;

pub use count::check_count;
pub use fields::{Fields, each, list_of, pair_of, parsed, required};
pub use merge::{fill_in, list_at, merge, merged, object_at};
pub use read::{MAX_DEPTH, from_text, from_value, null_as_default};
pub use reference::Reference;
#[cfg(feature = "bindings")]
pub(crate) use shape::declare_wrapper;
pub use shape::{Rest, Shaped, keys_of};
pub use slot::{Slot, is_slot, text_or_slot};

use serde::Serialize;
use serde_json::Value;

/// A JSON object. It keeps the order of its keys.
pub type Object = serde_json::Map<String, Value>;

/// The text that Pulumi's engine takes for a value that a preview does not know.
pub const UNKNOWN: &str = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";

/// The JSON of one of our own types.
pub fn to_value(value: impl Serialize) -> Value {
    serde_json::to_value(value).expect("our types have string keys and infallible serializers")
}

/// The member `key` of `value`, unless it is absent or `null`, which mean the same.
pub fn member<'a>(value: &'a Value, key: &str) -> Option<&'a Value> {
    value.get(key).filter(|member| !member.is_null())
}

/// The items of `value`, or none if it is not a list: the API server omits empty lists.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// `value` without those of its own members that are `null`.
pub fn without_nulls(mut value: Value) -> Value {
    if let Value::Object(object) = &mut value {
        object.retain(|_, member| !member.is_null());
    }
    value
}

/// [`without_nulls`], at every depth.
pub fn without_nulls_anywhere(value: Value) -> Value {
    match without_nulls(value) {
        Value::Object(object) => {
            object.into_iter().map(|(key, member)| (key, without_nulls_anywhere(member))).collect()
        }
        Value::Array(items) => items.into_iter().map(without_nulls_anywhere).collect(),
        scalar => scalar,
    }
}

/// The JSON of each item, without repeats: the first stays. The order of keys makes no difference.
pub fn distinct(items: impl IntoIterator<Item = impl Serialize>) -> Vec<Value> {
    items.into_iter().map(to_value).collect::<indexmap::IndexSet<_>>().into_iter().collect()
}

#[cfg(test)]
mod tests;
