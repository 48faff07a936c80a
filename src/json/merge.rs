//! Laying one JSON value over another.

use serde_json::Value;

use super::{Object, is_slot};
use crate::error::Locate;
use crate::{Error, Result};

/// Lays `later` over `earlier`: objects merge by key, arrays concatenate, and anything else replaces.
pub fn merge(earlier: &mut Value, later: Value) {
    let is_opaque = is_slot(earlier) || is_slot(&later);
    match (earlier, later) {
        (Value::Object(earlier), Value::Object(later)) if !is_opaque => {
            for (key, value) in later {
                merge(earlier.entry(key).or_insert(Value::Null), value);
            }
        }
        (Value::Array(earlier), Value::Array(later)) => earlier.extend(later),
        // What a preview does not know may have members of its own, so the sum is unknown too.
        (earlier, Value::Object(_) | Value::Array(_)) if is_slot(earlier) && earlier["unknown"] == true => {}
        (earlier, later) => *earlier = later,
    }
}

/// [`merge`], by value.
pub fn merged(mut earlier: Value, later: impl Into<Value>) -> Value {
    merge(&mut earlier, later.into());
    earlier
}

/// The object at `path`, made where it is absent or `null`.
pub fn object_at<'a>(root: &'a mut Object, path: &[&str]) -> Result<&'a mut Object> {
    let Some((key, deeper)) = path.split_first() else { return Ok(root) };
    let object = member_or(root, key, Object::new().into()).as_object_mut();
    object.ok_or_else(|| Error::expected("an object")).and_then(|object| object_at(object, deeper)).at(key)
}

/// The array at `key`, made where it is absent or `null`.
pub fn list_at<'a>(object: &'a mut Object, key: &str) -> Result<&'a mut Vec<Value>> {
    member_or(object, key, Value::Array(Vec::new()))
        .as_array_mut()
        .ok_or_else(|| Error::expected("an array").at(key))
}

fn member_or<'a>(object: &'a mut Object, key: &str, empty: Value) -> &'a mut Value {
    let member = object.entry(key).or_insert(Value::Null);
    if member.is_null() {
        *member = empty;
    }
    member
}

/// Sets each member that `object` does not have yet.
pub fn fill_in(object: &mut Object, members: Object) {
    for (key, value) in members {
        if object.get(&key).is_none_or(Value::is_null) {
            object.insert(key, value);
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn keeps_the_earlier_order_appends_arrays_and_lets_null_clear() {
        let earlier = json!({ "z": [1], "a": { "x": 1, "y": 2 }, "gone": [1] });
        let later = json!({ "new": 1, "a": { "y": 3 }, "z": [1], "gone": null });
        assert_eq!(
            merged(earlier, later).to_string(),
            r#"{"z":[1,1],"a":{"x":1,"y":3},"gone":null,"new":1}"#
        );
    }
}
