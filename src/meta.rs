//! `$meta`, which every entity carries, the id that Highstate derives from it, and our own `implRef`.
//!
//! An id follows from the type and the identity alone, so a new title does not make another entity.
//!
//! ```
//! use highstate_k8s_native::meta::EntityMeta;
//!
//! assert_eq!(EntityMeta::titled("network.v1", "lan", "Office").id(), "uhgugvbd5avr5r47nu2c3fiu");
//! ```

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use ts_rs::TS;

use crate::json::Object;

const ID_NAMESPACE: &str = "3cd37048-7c50-43a9-a2b9-ff7ff2b5ee79";
const ID_LENGTH: usize = 24;

/// A `$meta` as arguments take it.
///
/// Highstate's has further members, which pass through with their entity.
#[derive(Clone, Debug, Deserialize, Serialize, TS)]
#[ts(rename = "LooseMeta", as = "WholeMeta")]
pub struct EntityMeta {
    /// A versioned name, such as `k8s.secret.v1`.
    #[serde(rename = "type")]
    pub kind: String,
    /// Stable for the thing described.
    pub identity: String,
    /// For display.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
}

#[derive(TS)]
#[ts(optional_fields, rename_all = "camelCase")]
#[expect(dead_code, reason = "only declared")]
struct WholeMeta {
    /// A versioned name, such as `k8s.secret.v1`.
    r#type: String,
    /// Stable for the thing described.
    identity: String,
    title: Option<String>,
    description: Option<String>,
    icon: Option<String>,
    icon_color: Option<String>,
    references: Option<BTreeMap<String, Vec<String>>>,
}

/// An entity of any type.
#[derive(Deserialize, TS)]
pub struct AnyEntity {
    /// What it describes.
    #[serde(rename = "$meta")]
    pub meta: EntityMeta,
}

/// Names the package that implements something, and that package's own settings.
#[derive(Debug, Deserialize, Serialize, TS)]
pub struct ImplementationReference {
    pub(crate) package: String,
    #[ts(as = "Object")]
    pub(crate) data: Value,
}

impl EntityMeta {
    /// A `$meta` with a title.
    pub fn titled(kind: &str, identity: impl Into<String>, title: impl Into<String>) -> Self {
        Self { kind: kind.to_owned(), identity: identity.into(), title: Some(title.into()) }
    }

    /// The type and identity in an entity's `$meta`. Two entities have one id exactly if these agree.
    pub fn key_of(entity: &Value) -> Option<(&str, &str)> {
        let meta = entity.get("$meta")?;
        Some((meta["type"].as_str()?, meta["identity"].as_str()?))
    }

    /// Highstate's id of the entity: 24 base-36 digits of a SHA-256, the first of them a letter.
    pub fn id(&self) -> String {
        let digest = Sha256::digest(format!("{ID_NAMESPACE}:{}:{}", self.kind, self.identity));
        let digits = base36(digest.into()).into_iter().skip(1).take(ID_LENGTH).enumerate();
        digits
            .map(|(place, digit)| if place == 0 && digit < 10 { digit + 10 } else { digit })
            .filter_map(|digit| char::from_digit(digit, 36))
            .collect()
    }
}

/// The `implRef` of something that we implement. Highstate finds us under this name, whatever ours is.
pub fn own_implementation(data: Value) -> ImplementationReference {
    ImplementationReference { package: "@highstate/k8s".to_owned(), data }
}

/// The digits of a big-endian number, most significant first, by long division.
fn base36(mut number: [u8; 32]) -> Vec<u32> {
    let mut digits = Vec::new();
    while number != [0; 32] {
        let mut remainder = 0;
        for byte in &mut number {
            let dividend = remainder * 256 + u32::from(*byte);
            *byte = (dividend / 36) as u8;
            remainder = dividend % 36;
        }
        digits.push(remainder);
    }
    digits.reverse();
    digits
}

/// The package that writes Cilium's policies.
pub const CILIUM_PACKAGE: &str = "@highstate/cilium";

/// The `networkPolicyImplRef` of a cluster that has Cilium.
pub fn cilium_implementation() -> ImplementationReference {
    ImplementationReference { package: CILIUM_PACKAGE.to_owned(), data: json!({}) }
}

#[cfg(test)]
mod tests;
