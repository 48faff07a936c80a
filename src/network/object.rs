//! Endpoints from objects: complete entities, and ones written by hand or stored without `$meta`.

use serde_json::Value;

use super::address::{Address, Subnet};
use super::endpoint::{Application, Endpoint, Host, Port, Transport, invalid};
use crate::error::{Locate, quote};
use crate::json::{from_value, items, member};
use crate::meta::EntityMeta;
use crate::{Error, Result};

impl Endpoint {
    /// Reads text, an endpoint or an address entity.
    pub fn read(input: &Value) -> Result<Self> {
        match input {
            Value::String(text) => text.parse(),
            _ if level_of(input).is_some() => Self::from_object(input, is_complete(input)),
            _ if Address::is_complete(input) => Ok(Self::new(Host::Ip(Address::read(input)?), None)),
            _ => Err(invalid("expected an endpoint: text such as db:5432, or an entity from parseEndpoint")),
        }
    }

    /// A complete entity is taken at its word. Any other is tidied, and gets the scope of its address.
    fn from_object(object: &Value, is_complete: bool) -> Result<Self> {
        let host = match object["type"].as_str() {
            Some("hostname") => {
                let name =
                    hostname_of(object).ok_or_else(|| Error::expected("a host name").at("hostname"))?;
                Host::Name(if is_complete { name } else { name.trim() }.to_owned())
            }
            Some("ipv4" | "ipv6") => Host::Ip(Address::from_members(&object["address"]).at("address")?),
            _ => return Err(invalid("an endpoint's type must be hostname, ipv4 or ipv6").at("type")),
        };
        let mut endpoint = Self::new(host, transport_of(object)?);
        if is_complete {
            endpoint.metadata.clear();
        }
        check_attachments(object)?;
        endpoint.metadata.extend(object["metadata"].as_object().cloned().unwrap_or_default());
        endpoint.impl_ref = member(object, "implRef").cloned();
        endpoint.network = member(object, "network").cloned().map(|mut network| {
            network["subnets"] = items(&network["subnets"]).into();
            network
        });
        Ok(endpoint)
    }
}

/// Whether `value` is a whole endpoint entity, which Highstate would accept as it is.
pub fn is_complete(value: &Value) -> bool {
    let Some(level) = level_of(value) else { return false };
    let has = |key| member(value, key).is_some();
    let has_host = match value["type"].as_str() {
        Some("hostname") => hostname_of(value).is_some() && !has("address"),
        Some("ipv4" | "ipv6") => Address::is_complete(&value["address"]) && !has("hostname"),
        _ => false,
    };
    has_host
        && EntityMeta::key_of(value).is_some()
        && member(value, "subnet").is_none_or(Subnet::is_complete)
        && [has("port"), has("protocol")] == [level >= 4; 2]
        && (level == 7 || !(has("appProtocol") || has("path")))
        && transport_of(value).is_ok()
        && has("metadata")
        && check_attachments(value).is_ok()
}

/// Refuses a key that Highstate's schema would: it needs two lower-case names joined by a dot.
pub fn check_metadata_keys<'a>(keys: impl IntoIterator<Item = &'a String>) -> Result<()> {
    let is_name = |text: &str| text.len() >= 2 && text.starts_with(|c: char| c.is_ascii_lowercase());
    let is_key = |key: &str| {
        key.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '.' | '-'))
            && key.match_indices('.').any(|(dot, _)| is_name(&key[..dot]) && is_name(&key[dot + 1..]))
    };
    match keys.into_iter().find(|key| !is_key(key)) {
        Some(key) => Err(invalid(format!("the metadata key {} must look like team.tier", quote(key)))),
        None => Ok(()),
    }
}

fn level_of(object: &Value) -> Option<u64> {
    object["level"].as_u64().filter(|level| matches!(level, 3 | 4 | 7))
}

fn hostname_of(object: &Value) -> Option<&str> {
    object["hostname"].as_str().filter(|name| !name.trim().is_empty())
}

fn transport_of(object: &Value) -> Result<Option<Transport>> {
    let level = level_of(object);
    if level < Some(4) {
        return Ok(None);
    }
    let application = if level == Some(7) {
        Some(Application {
            protocol: from_value(object["appProtocol"].clone()).at("appProtocol")?,
            path: from_value(object["path"].clone()).at("path")?,
        })
    } else {
        None
    };
    let protocol = member(object, "protocol").cloned().map(from_value).transpose().at("protocol")?;
    let port = Port::read(&object["port"]).at("port")?;
    Ok(Some(Transport { port, protocol: protocol.unwrap_or_default(), application }))
}

/// Checks the members that an endpoint carries but does not interpret.
fn check_attachments(object: &Value) -> Result<()> {
    match member(object, "metadata") {
        Some(Value::Object(metadata)) => check_metadata_keys(metadata.keys()).at("metadata")?,
        Some(_) => return Err(Error::expected("an object").at("metadata")),
        None => {}
    }
    let is_network = |network: &Value| {
        let subnets = member(network, "subnets");
        EntityMeta::key_of(network).is_some()
            && subnets.is_none_or(|list| list.is_array() && items(list).iter().all(Subnet::is_complete))
    };
    if !member(object, "network").is_none_or(is_network) {
        return Err(Error::expected("a network entity, with $meta and subnets").at("network"));
    }
    if !member(object, "implRef").is_none_or(|it| it["package"].is_string() && it["data"].is_object()) {
        return Err(Error::expected("an object with package and data").at("implRef"));
    }
    Ok(())
}
