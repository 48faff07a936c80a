//! The ports of a rule.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use ts_rs::TS;

use super::invalid;
use crate::error::quote;
use crate::json::{Fields, list_of, without_nulls};
use crate::names::is_port_name;
use crate::network::{Port, Protocol};
use crate::{Error, Result};

/// Which ports.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Ports {
    Number(Port),
    Name(String),
    /// Both ends are included.
    Range(Port, Port),
}

/// A port by number or name, or a range with both ends included. The protocol defaults to TCP.
///
/// It is kept in upper case. Which protocols exist is for the backend to say.
#[derive(Clone, Debug, PartialEq, Eq, Hash, TS)]
#[ts(
    rename = "NetworkPolicyPort",
    type = "{ protocol?: string } & ({ port: number | string } | { range: [number, number] })"
)]
pub struct PolicyPort {
    pub ports: Ports,
    protocol: Option<String>,
}

impl Ports {
    /// Reads a number, a string of digits or a name.
    pub fn read_one(value: Value) -> Result<Self> {
        let Value::String(text) = value else { return Port::read(&value).map(Self::Number) };
        if is_port_name(&text) {
            return Ok(Self::Name(text));
        }
        Port::from_digits(&text).map(Self::Number).ok_or_else(|| {
            invalid(format!(
                "{} is neither a port from 1 to 65535 nor a port name (up to 15 of a-z, 0-9 and single dashes)",
                quote(&text)
            ))
        })
    }

    fn read_range(value: Value) -> Result<Self> {
        match list_of(value, |end| Port::read(&end))?[..] {
            [start, end] if start <= end => Ok(Self::Range(start, end)),
            [start, end] => {
                Err(invalid(format!("the start \"{start}\" is above the end \"{end}\"; swap them")))
            }
            _ => Err(Error::expected("[start, end]")),
        }
    }

    /// The last port of a range.
    pub fn end(&self) -> Option<u16> {
        match self {
            Self::Range(_, end) => Some(end.get()),
            _ => None,
        }
    }
}

impl PolicyPort {
    pub fn new(ports: Ports, protocol: Protocol) -> Self {
        Self { ports, protocol: Some(protocol.upper_case().to_owned()) }
    }

    pub fn without_protocol(ports: Ports) -> Self {
        Self { ports, protocol: None }
    }

    /// A container's port.
    pub fn declared(number: Port, protocol: Option<&str>) -> Self {
        Self { ports: Ports::Number(number), protocol: protocol.map(str::to_uppercase) }
            .with_default_protocol()
    }

    /// Other ports of the same protocol.
    pub fn on(&self, ports: Ports) -> Self {
        Self { ports, protocol: self.protocol.clone() }
    }

    /// Whether it allows all that `other`, which is no range, does.
    pub fn covers(&self, other: &Self) -> bool {
        let [own, theirs] = [self, other].map(|it| it.protocol.as_deref().unwrap_or("TCP"));
        let has_port = match (&self.ports, &other.ports) {
            (Ports::Range(start, end), Ports::Number(port)) => start <= port && port <= end,
            (ports, others) => ports == others,
        };
        has_port && (own == theirs || own == "ANY")
    }

    pub fn with_default_protocol(self) -> Self {
        Self { protocol: self.protocol.or_else(|| Some("TCP".to_owned())), ..self }
    }

    /// Whether it has `other`'s protocol, or leaves that open.
    pub fn admits_protocol_of(&self, other: &Self) -> bool {
        self.protocol.is_none() || self.protocol == other.protocol
    }

    /// One text for all the ways to write the same ports. It is hashed into names, so it must never change.
    pub fn canonical(&self) -> String {
        let protocol = self.protocol.as_deref();
        match &self.ports {
            Ports::Number(port) => format!("{:05}/{}", port.get(), protocol.unwrap_or("TCP")),
            Ports::Range(start, end) => format!("{:05}-{end}/{}", start.get(), protocol.unwrap_or("TCP")),
            Ports::Name(name) => format!("{name}/{}", protocol.unwrap_or_default()),
        }
    }

    /// Reads `443`, `"http"` or `"53/UDP"` as well as an object.
    pub fn read_any_form(value: Value) -> Result<Self> {
        if let Some((port, protocol)) = value.as_str().and_then(|text| text.split_once('/')) {
            return Self::read(json!({ "port": port, "protocol": protocol }));
        }
        if value.is_object() { Self::read(value) } else { Ports::read_one(value).map(Self::without_protocol) }
    }

    pub fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::new(value)?;
        fields
            .refuse_lookalikes(&["port", "range", "protocol"], &["endPort", "proto", "protocols", "type"])?;
        let (port, range) =
            (fields.take_with("port", Ports::read_one)?, fields.take_with("range", Ports::read_range)?);
        Ok(Self {
            ports: port.or(range).ok_or_else(|| invalid("has neither port nor range; give one of them"))?,
            protocol: fields.take::<String>("protocol")?.map(|protocol| protocol.to_uppercase()),
        })
    }

    /// The protocol, TCP by default, which must be among those that the backend knows.
    pub fn protocol_among(&self, known: &[&str]) -> Result<&str> {
        let protocol = self.protocol.as_deref().unwrap_or("TCP");
        if known.contains(&protocol) {
            return Ok(protocol);
        }
        Err(invalid(format!("the protocol {} is unknown; use one of {}", quote(protocol), known.join(", "))))
    }
}

impl Serialize for PolicyPort {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (key, value) = match &self.ports {
            Ports::Number(port) => ("port", json!(port)),
            Ports::Name(name) => ("port", json!(name)),
            Ports::Range(start, end) => ("range", json!([start, end])),
        };
        without_nulls(json!({ key: value, "protocol": self.protocol })).serialize(serializer)
    }
}
