//! Reading what several units take.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ts_rs::TS;

use crate::Result;
use crate::error::Locate;
use crate::json::{Fields, Object, Shaped, keys_of, parsed, without_nulls};

/// A unit's arguments, not yet read.
pub type Given<Args> = Option<Shaped<Args, Fields>>;

/// What a unit was given.
#[derive(Deserialize, TS)]
#[serde(bound = "")]
#[ts(bound = "Args: TS")]
pub struct UnitRequest<Args> {
    #[ts(optional)]
    pub(super) args: Option<Shaped<Args, Fields>>,
}

/// Reads a unit's arguments, and hands them to `parse`.
///
/// A misspelt key is refused. Any other is let through, since a newer Highstate may pass more.
pub fn with_args<Args: DeserializeOwned, T>(
    args: Given<Args>,
    parse: impl FnOnce(Args) -> Result<T>,
) -> Result<T> {
    let args = args.map(|args| args.0).unwrap_or_default();
    args.refuse_lookalikes(keys_of::<Args>(), &[]).and_then(|()| args.read()).and_then(parse).at("args")
}

/// Where a unit's pods may run.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
#[expect(dead_code, reason = "it is read to be checked, and passed on as it was written")]
pub struct UnitScheduling {
    affinity: Option<Object>,
    #[ts(as = "Option<BTreeMap<String, String>>")]
    node_selector: Option<Object>,
    tolerations: Option<Vec<Object>>,
}

/// Those members of `scheduling` that are set.
pub fn scheduling_of(scheduling: Option<Value>) -> Result<Object> {
    let checked = parsed(scheduling, "scheduling", |value| {
        let fields = Fields::new(without_nulls(value))?;
        fields.clone().read_strictly::<UnitScheduling>().map(|_| fields.rest())
    });
    Ok(checked?.unwrap_or_default())
}
