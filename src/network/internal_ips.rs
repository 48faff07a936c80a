//! Which of a node's addresses count as external.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::{Error, Result};

/// When a node's `InternalIP` counts as an external address. `public` means unless it is private.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, TS)]
#[serde(try_from = "Value", rename_all = "lowercase")]
pub enum InternalIpsPolicy {
    /// Whatever it is.
    Always,
    /// Unless it is private.
    Public,
    /// Only `ExternalIP` counts.
    Never,
}

impl TryFrom<Value> for InternalIpsPolicy {
    type Error = Error;

    fn try_from(input: Value) -> Result<Self> {
        match input.as_str() {
            Some("always") => Ok(Self::Always),
            Some("public") => Ok(Self::Public),
            Some("never") => Ok(Self::Never),
            _ => Err(Error::expected(r#""always", "public" or "never""#)),
        }
    }
}
