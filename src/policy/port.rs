//! The ports of a rule.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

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

/// Ports, and their protocol in upper case. Which protocols exist is for the backend to say.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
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

    /// Port 53 over UDP.
    pub fn dns() -> Self {
        const DNS: Port = Port::new(53).unwrap();
        Self::new(Ports::Number(DNS), Protocol::Udp)
    }

    pub fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::new(value)?;
        fields.refuse_lookalikes(&["port", "range", "protocol"], &["endPort"])?;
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
