//! The spec of a Gateway, and its listeners.

use serde::Deserialize;
use serde_json::Value;
use ts_rs::TS;

use crate::Result;
use crate::error::Locate;
use crate::json::{Fields, Object, Shaped, each, from_value, list_at, member, pair_of};

/// One host name, placed before the others.
#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct HostNames {
    #[ts(as = "Option<String>")]
    fqdn: Option<Value>,
    #[ts(as = "Option<Vec<String>>")]
    fqdns: Option<Value>,
}

impl HostNames {
    pub(super) fn into_list(self) -> Result<Vec<String>> {
        pair_of("fqdn", (self.fqdn, self.fqdns), from_value)
    }
}

/// The fields of a Gateway's `spec`, and its host names.
#[derive(TS)]
#[ts(type = "HostNames & OtherFields")]
pub struct GatewayArguments;

/// The given spec, with its listeners narrowed to `fqdn` and `fqdns`.
pub fn gateway_spec(mut args: Shaped<GatewayArguments, Fields>) -> Result<Object> {
    let names = args.take_all::<HostNames>()?.into_list()?;
    let mut spec = args.0.rest();
    if !names.is_empty() && spec.get("listeners").is_some_and(|listeners| !listeners.is_null()) {
        let listeners = list_at(&mut spec, "listeners")?;
        let named = each(std::mem::take(listeners), |listener| for_each_name(listener, &names));
        *listeners = named.at("listeners")?.concat();
    }
    Ok(spec)
}

/// One listener for each name, if the protocol carries names and the listener has none.
pub(super) fn for_each_name(listener: Value, names: &[String]) -> Result<Vec<Value>> {
    let carries_names = matches!(listener["protocol"].as_str(), Some("HTTP" | "HTTPS" | "TLS"));
    if names.is_empty() || !carries_names || member(&listener, "hostname").is_some() {
        return Ok(vec![listener]);
    }
    let own_name: String = from_value(listener["name"].clone()).at("name")?;
    // The API server refuses two listeners with one port, protocol and name.
    let mut seen = std::collections::HashSet::new();
    let distinct = names.iter().enumerate().filter(|(_, name)| seen.insert(*name));
    let copies = distinct.map(|(index, hostname)| {
        let mut copy = listener.clone();
        copy["hostname"] = hostname.as_str().into();
        if index > 0 {
            copy["name"] = format!("{own_name}-{index}").into();
        }
        copy
    });
    Ok(copies.collect())
}
