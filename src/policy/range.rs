//! Address ranges with exceptions.

use ipnet::IpNet;
use serde::Serialize;
use serde_json::Value;

use super::invalid;
use crate::error::quote;
use crate::json::{Fields, from_value};
use crate::network::Address;
use crate::{Error, Result};

/// An address range, less some ranges inside it.
#[derive(Clone, Debug, Serialize)]
pub struct Range {
    pub cidr: String,
    pub except: Vec<String>,
}

impl Range {
    /// Reads `{ cidr, except }`.
    pub fn read(value: Value) -> Result<Self> {
        if value.get("except").is_some_and(Value::is_null) {
            return Err(
                invalid("is undefined, which would allow the whole range; write [] for that").at("except")
            );
        }
        let mut fields = Fields::new(value)?;
        fields.refuse_unknown(&["cidr", "except"])?;
        let whole = fields.require_with("cidr", read_subnet)?;
        let except = fields.list("except", |part| {
            let part = read_subnet(part)?;
            if !whole.contains(&part) || whole == part {
                return Err(Error::expected("a smaller range inside cidr, of the same IP version"));
            }
            Ok(part.to_string())
        })?;
        Ok(Self { cidr: whole.to_string(), except })
    }
}

/// Reads a subnet or one address. With host bits it could mean either, so it is refused.
pub fn read_subnet(value: Value) -> Result<IpNet> {
    let text: String = from_value(value)?;
    let address: Address = text.parse()?;
    if !address.is_base_of_subnet() {
        return Err(invalid(format!("{} has host bits; {HOST_BITS_FIX}", quote(&text))));
    }
    Ok(address.subnet().into())
}

/// It names no address, since that may be a secret.
pub const HOST_BITS_FIX: &str =
    "write the subnet's first address, or drop the prefix length for the one host";
