//! The spec of a Gateway, and its listeners.

use serde::Deserialize;
use serde_json::Value;
use ts_rs::TS;

use super::limits::CheckedSpec;
use crate::Result;
use crate::error::Locate;
use crate::json::{Fields, Object, Shaped, each, from_value, list_at, member, pair_of};
use crate::names::{is_dns_label, safe_label};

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

/// [`gateway_spec`], with its warnings.
pub fn plan_gateway_spec(args: Shaped<GatewayArguments, Fields>) -> Result<CheckedSpec> {
    Ok(CheckedSpec::of("Gateway", gateway_spec(args)?.into()))
}

/// Many controllers name a Service after a Gateway, and a Service's name is stricter than a Gateway's.
pub(super) fn can_name_a_service(name: &str) -> bool {
    is_dns_label(name) && name.starts_with(|c: char| c.is_ascii_lowercase())
}

/// A name that can start that of a Service, with room for the class. It must never change.
pub(super) fn safe_gateway_name(name: &str) -> String {
    const LONGEST: usize = 40;
    if can_name_a_service(name) && name.len() <= LONGEST {
        return name.to_owned();
    }
    // With the dot it is no label, so it always gets its digest.
    let whole = safe_label(&format!("gw.{name}"));
    let (stem, digest) = whole.rsplit_once('-').unwrap_or_default();
    format!("{}-{digest}", stem[..stem.len().min(LONGEST - 9)].trim_end_matches('-'))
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
