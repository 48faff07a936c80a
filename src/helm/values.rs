//! The values that a chart is installed with.

use serde::Deserialize;
use serde_json::Value;

use super::patch;
use crate::error::Locate;
use crate::json::{Object, is_slot, merged, null_as_default};
use crate::{ErrorCode, Result};

/// The program's values, and what its user lays over them.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ValuesRequest {
    #[serde(default, deserialize_with = "null_as_default")]
    chart_values: Object,
    #[serde(default, deserialize_with = "null_as_default")]
    values: Object,
    #[serde(default, deserialize_with = "null_as_default")]
    patches: Vec<Value>,
}

/// Merges the two sets of values, then applies the patches in order.
pub fn chart_values(ValuesRequest { chart_values, values, patches }: ValuesRequest) -> Result<Value> {
    let layer = |object: Object, name: &str| match Value::Object(object) {
        slot if is_slot(&slot) => Err(crate::Error::expected("a plain object, not an Output").at(name)),
        plain => Ok(plain),
    };
    let mut result = merged(layer(chart_values, "chartValues")?, layer(values, "values")?);
    patch::apply(&mut result, patches).at("patches")?;
    if !result.is_object() || is_slot(&result) {
        return Err(ErrorCode::InvalidArgument.error("must leave the values an object").at("patches"));
    }
    Ok(result)
}
