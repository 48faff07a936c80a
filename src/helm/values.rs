//! The values that a chart is installed with.

use serde::Deserialize;
use serde_json::Value;
use ts_rs::TS;

use super::{JsonPatchOperation, patch};
use crate::error::Locate;
use crate::json::{Object, Shaped, is_slot, merged, null_as_default};
use crate::{ErrorCode, Result};

/// What a chart's values are made from.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ChartValuesRequest", optional_fields)]
pub struct ValuesRequest {
    /// The program's values.
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>")]
    chart_values: Object,
    /// Its user's, which win.
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>")]
    values: Object,
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<Vec<JsonPatchOperation>>")]
    patches: Vec<Value>,
}

/// Merges the two sets of values, then applies the patches in order.
pub fn chart_values(
    ValuesRequest { chart_values, values, patches }: ValuesRequest,
) -> Result<Shaped<Object>> {
    let layer = |object: Object, name: &str| match Value::Object(object) {
        slot if is_slot(&slot) => Err(crate::Error::expected("a plain object, not an Output").at(name)),
        plain => Ok(plain),
    };
    let mut result = merged(layer(chart_values, "chartValues")?, layer(values, "values")?);
    patch::apply(&mut result, patches).at("patches")?;
    if !result.is_object() || is_slot(&result) {
        return Err(ErrorCode::InvalidArgument.error("must leave the values an object").at("patches"));
    }
    Ok(result.into())
}
