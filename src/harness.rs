//! Drives a rule through JSON, as the bindings do, so that a test does not depend on the rule's Rust types.

use std::fmt::Display;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::json::{from_value, to_value};
use crate::{Error, Result};

/// What `rule` makes of `request`.
pub fn outcome<Request: DeserializeOwned, Answer: Serialize>(
    rule: impl FnOnce(Request) -> Result<Answer>,
    request: Value,
) -> Result<Value> {
    from_value(request).and_then(rule).map(to_value)
}

/// The answer to a request that `rule` must accept.
#[track_caller]
pub fn answer<Request: DeserializeOwned, Answer: Serialize>(
    rule: impl FnOnce(Request) -> Result<Answer>,
    request: Value,
) -> Value {
    outcome(rule, request).expect("the request is accepted")
}

/// The error for a request that `rule` must refuse.
#[track_caller]
pub fn refusal<Request: DeserializeOwned, Answer: Serialize>(
    rule: impl FnOnce(Request) -> Result<Answer>,
    request: Value,
) -> Error {
    outcome(rule, request).expect_err("the request is refused")
}

/// Asserts that a message has `part` in it.
#[track_caller]
pub fn assert_says(message: impl Display, part: &str) {
    let message = message.to_string();
    assert!(message.contains(part), "{message:?} does not say {part:?}");
}

/// The value at a JSON Pointer in each item of `list`, or `null` where there is none.
#[track_caller]
pub fn column(list: &Value, pointer: &str) -> Value {
    let items = list.as_array().expect("a list");
    items.iter().map(|item| item.pointer(pointer).cloned().unwrap_or_default()).collect()
}

/// The keys of `object`, in their order.
#[track_caller]
pub fn keys(object: &Value) -> Vec<&str> {
    object.as_object().expect("an object").keys().map(String::as_str).collect()
}
