//! The quirks among a cluster's options. They are checked here, and kept as they were written.

use std::net::IpAddr;

use serde_json::Value;

use super::source::filled;
use crate::error::Locate;
use crate::json::{Fields, Object, parsed, without_nulls};
use crate::network::Port;
use crate::{Error, Result};

/// The quirks, each of which is also an option by itself.
pub const NAMES: [&str; 3] = ["fallbackKubeApiAccess", "tunDevicePolicy", "externalServiceType"];
const CHECKS: [fn(&Value) -> Result<()>; 3] = [check_api_access, check_tun_policy, check_service_type];

/// The option `quirks`, with the quirks beside it, which are removed and win. `None` if there is neither.
pub fn take(given: Option<Value>, options: &mut Fields) -> Result<Option<Object>> {
    let mut quirks = parsed(given, "quirks", |value| take_each(&mut known_fields(&value, &NAMES)?))?;
    for (name, quirk) in take_each(options)? {
        quirks.get_or_insert_default().insert(name, quirk);
    }
    Ok(quirks)
}

/// Checks a unit's `quirks`, among which a newer Highstate may have others.
pub fn check_quirks(quirks: &Value) -> Result<()> {
    let mut quirks = Fields::new(quirks.clone())?;
    quirks.refuse_lookalikes(&NAMES, &[])?;
    take_each(&mut quirks).map(drop)
}

/// The members of an object that may have no others than `known`.
pub fn known_fields(value: &Value, known: &[&str]) -> Result<Fields> {
    let fields = Fields::new(value.clone())?;
    fields.refuse_unknown(known)?;
    Ok(fields)
}

fn take_each(fields: &mut Fields) -> Result<Object> {
    let mut quirks = Object::new();
    for (name, check) in NAMES.into_iter().zip(CHECKS) {
        let quirk = fields.take_with(name, |quirk| check(&quirk).map(|()| without_nulls(quirk)))?;
        quirks.extend(quirk.map(|quirk| (name.to_owned(), quirk)));
    }
    Ok(quirks)
}

fn check_api_access(access: &Value) -> Result<()> {
    let address: String = known_fields(access, &["serverIp", "serverPort"])?.require("serverIp")?;
    address.parse::<IpAddr>().map_err(|_| Error::expected("an IP address")).at("serverIp")?;
    Port::read(&access["serverPort"]).map(drop).at("serverPort")
}

fn check_tun_policy(policy: &Value) -> Result<()> {
    match policy["type"].as_str() {
        Some("host") => known_fields(policy, &["type"]).map(drop),
        Some("plugin") => {
            let mut fields = known_fields(policy, &["type", "resourceName", "resourceValue"])?;
            ["resourceName", "resourceValue"].into_iter().try_for_each(|key| {
                filled(fields.take(key)?, key)?.map(drop).ok_or_else(|| Error::expected("a string").at(key))
            })
        }
        _ => Err(Error::expected("an object whose type is \"host\" or \"plugin\"")),
    }
}

fn check_service_type(service_type: &Value) -> Result<()> {
    match service_type.as_str() {
        Some("NodePort" | "LoadBalancer") => Ok(()),
        _ => Err(Error::expected("\"NodePort\" or \"LoadBalancer\"")),
    }
}
