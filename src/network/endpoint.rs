//! An endpoint: a host, then perhaps a port, then perhaps an application protocol.

use std::fmt;
use std::num::NonZeroU16;
use std::str::FromStr;

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;
use ts_rs::TS;

use super::address::{Address, Subnet, parse_decimal};
use crate::error::quote;
use crate::json::Object;
use crate::meta::EntityMeta;
use crate::{Error, ErrorCode, Result};

pub(super) const SCOPE_KEY: &str = "iana.scope";

/// 3 for a host, 4 with a port, 7 with an application protocol.
pub type Level = u8;

/// Where an endpoint is.
#[derive(Clone, Debug, PartialEq)]
pub enum Host {
    /// A host name, as it was written.
    Name(String),
    /// An IP address.
    Ip(Address),
}

/// A port number, which is never 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Port(NonZeroU16);

/// A derived declaration would be an alias, and TypeScript needs no other name for a number.
impl TS for Port {
    type WithoutGenerics = Self;
    type OptionInnerType = Self;

    fn name(config: &ts_rs::Config) -> String {
        u16::name(config)
    }

    fn inline(config: &ts_rs::Config) -> String {
        u16::inline(config)
    }
}

/// The protocols that an endpoint can express.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize, Serialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "L4Protocol")]
pub enum Protocol {
    /// TCP.
    #[default]
    Tcp,
    /// UDP.
    Udp,
}

/// What an endpoint has from level 4 up.
#[derive(Clone, Debug, PartialEq)]
pub struct Transport {
    /// The port.
    pub port: Port,
    /// TCP or UDP.
    pub protocol: Protocol,
    /// Present at level 7.
    pub application: Option<Application>,
}

/// What an endpoint has at level 7.
#[derive(Clone, Debug, PartialEq)]
pub struct Application {
    /// The scheme of its URL.
    pub protocol: String,
    /// Path and query, without the leading slash.
    pub path: Option<String>,
}

/// An endpoint of any level.
///
/// It displays as `endpointToString` does, and serializes as the entity.
#[derive(Clone, Debug, PartialEq, TS)]
#[ts(
    rename = "L3Endpoint",
    type = "L4Endpoint | EndpointBase & {
        level: 3; port?: undefined; protocol?: undefined; appProtocol?: undefined; path?: undefined
    }"
)]
pub struct Endpoint {
    /// The host.
    pub host: Host,
    /// Present from level 4 up.
    pub transport: Option<Transport>,
    /// Free-form members under dotted keys.
    pub metadata: Object,
    /// The network entity that it belongs to.
    pub network: Option<Value>,
    /// How Highstate reaches it at run time.
    pub impl_ref: Option<Value>,
}

pub(super) fn invalid(message: impl Into<String>) -> Error {
    ErrorCode::InvalidEndpoint.error(message)
}

impl Port {
    /// `None` for 0.
    pub const fn new(number: u16) -> Option<Self> {
        match NonZeroU16::new(number) {
            Some(number) => Some(Self(number)),
            None => None,
        }
    }

    /// Reads one to five digits.
    pub fn from_digits(text: &str) -> Option<Self> {
        parse_decimal(text).filter(|_| text.len() <= 5).and_then(Self::new)
    }

    /// Reads a JSON number.
    pub fn read(value: &Value) -> Result<Self> {
        const PORT: &str = "a port, which is a whole number from 1 to 65535";
        let Value::Number(number) = value else { return Err(Error::expected(PORT)) };
        let port = number.as_u64().and_then(|number| u16::try_from(number).ok()).and_then(Self::new);
        port.ok_or_else(|| ErrorCode::InvalidArgument.error(format!("\"{number}\" is not {PORT}")))
    }

    /// The number.
    pub fn get(self) -> u16 {
        self.0.get()
    }
}

impl fmt::Display for Port {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Protocol {
    /// As endpoints write it.
    pub fn lower_case(self) -> &'static str {
        match self {
            Self::Tcp => "tcp",
            Self::Udp => "udp",
        }
    }

    /// As Kubernetes writes it.
    pub fn upper_case(self) -> &'static str {
        match self {
            Self::Tcp => "TCP",
            Self::Udp => "UDP",
        }
    }
}

impl FromStr for Protocol {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        [Self::Tcp, Self::Udp]
            .into_iter()
            .find(|protocol| text.trim().eq_ignore_ascii_case(protocol.lower_case()))
            .ok_or_else(|| invalid(format!("{} is not an endpoint's protocol; use tcp or udp", quote(text))))
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) => f.write_str(name),
            Self::Ip(address) => f.write_str(&address.value()),
        }
    }
}

impl Endpoint {
    /// A new endpoint. One on an address gets that address's scope.
    pub fn new(host: Host, transport: Option<Transport>) -> Self {
        let mut endpoint = Self { host, transport, metadata: Object::new(), network: None, impl_ref: None };
        endpoint.set_scope();
        endpoint
    }

    fn set_scope(&mut self) {
        if let Host::Ip(address) = self.host {
            let scope = if address.is_private() { "private" } else { "global" };
            self.metadata.insert(SCOPE_KEY.to_owned(), scope.into());
        }
    }

    fn application(&self) -> Option<&Application> {
        self.transport.as_ref()?.application.as_ref()
    }

    /// 3, 4 or 7.
    pub fn level(&self) -> Level {
        match (&self.transport, self.application()) {
            (None, _) => 3,
            (_, None) => 4,
            _ => 7,
        }
    }

    /// Refuses an endpoint below `minimum`.
    pub fn at_least(self, minimum: f64) -> Result<Self> {
        if f64::from(self.level()) < minimum { Err(self.below(minimum)) } else { Ok(self) }
    }

    fn below(&self, minimum: f64) -> Error {
        let fix = if minimum > 4.0 { "write it as a URL" } else { "add a port" };
        let (text, level) = (quote(&self.to_string()), self.level());
        invalid(format!("the endpoint {text} is of level {level}, and level {minimum} is needed; {fix}"))
    }

    /// Its port and protocol; level 3 is refused.
    pub fn require_transport(&self) -> Result<&Transport> {
        self.transport.as_ref().ok_or_else(|| self.below(4.0))
    }

    /// What makes two endpoints duplicates.
    pub fn key(&self) -> (String, Option<Protocol>) {
        (self.to_string(), self.transport.as_ref().map(|transport| transport.protocol))
    }

    fn authority(&self, port: Port) -> String {
        match &self.host {
            Host::Ip(address) if address.is_ipv6() => format!("[{}]:{port}", self.host),
            host => format!("{host}:{port}"),
        }
    }

    fn url(&self, port: Port, application: &Application) -> String {
        let path = application.path.as_deref().unwrap_or_default();
        let slash = if path.is_empty() { "" } else { "/" };
        format!("{}://{}{slash}{path}", application.protocol, self.authority(port))
    }

    /// `host:port`.
    pub fn to_l4_string(&self) -> Result<String> {
        Ok(self.authority(self.require_transport()?.port))
    }

    /// `protocol://host:port`.
    pub fn to_full_l4_string(&self) -> Result<String> {
        Ok(format!("{}://{}", self.require_transport()?.protocol.lower_case(), self.to_l4_string()?))
    }

    /// The URL, always with its port.
    pub fn to_l7_string(&self) -> Result<String> {
        if self.level() == 7 { Ok(self.to_string()) } else { Err(self.below(7.0)) }
    }

    /// Its one host as a subnet; a host name is refused.
    pub fn to_cidr(&self) -> Result<Subnet> {
        match &self.host {
            Host::Ip(address) => Ok(address.as_subnet()),
            Host::Name(name) => Err(invalid(format!("{} is a hostname, which has no CIDR", quote(name)))),
        }
    }

    /// The same host at level 4.
    #[must_use]
    pub fn on_port(self, port: Port, protocol: Protocol) -> Self {
        Self { transport: Some(Transport { port, protocol, application: None }), ..self }
    }

    /// The same host and port at level 7.
    pub fn with_application(self, protocol: String, path: &str) -> Result<Self> {
        let path = Some(path.strip_prefix('/').unwrap_or(path).to_owned());
        let application = Some(Application { protocol, path });
        Ok(Self { transport: Some(Transport { application, ..self.require_transport()?.clone() }), ..self })
    }

    /// The same endpoint on the host of `base`, and on its port if both have one.
    #[must_use]
    pub fn rebased(mut self, base: Self) -> Self {
        self.host = base.host;
        if let (Some(own), Some(other)) = (&mut self.transport, base.transport) {
            own.port = other.port;
        }
        self.set_scope();
        self
    }

    fn meta(&self) -> EntityMeta {
        let text = self.to_string();
        let Some(Transport { protocol, application, .. }) = &self.transport else {
            return EntityMeta::titled("network.l3-endpoint.v1", &text, &text);
        };
        let protocol = protocol.lower_case();
        if application.is_some() {
            return EntityMeta::titled("network.l7-endpoint.v1", format!("{protocol}:{text}"), text);
        }
        let full = format!("{protocol}://{text}");
        EntityMeta::titled("network.l4-endpoint.v1", &full, &full)
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.transport {
            None => self.host.fmt(f),
            Some(Transport { port, application: None, .. }) => f.write_str(&self.authority(*port)),
            Some(Transport { port, application: Some(app), .. }) => f.write_str(&self.url(*port, app)),
        }
    }
}

impl Serialize for Endpoint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut entity = serializer.serialize_map(None)?;
        entity.serialize_entry("$meta", &self.meta())?;
        entity.serialize_entry("level", &self.level())?;
        match &self.host {
            Host::Name(name) => {
                entity.serialize_entry("type", "hostname")?;
                entity.serialize_entry("hostname", name)?;
            }
            Host::Ip(address) => {
                entity.serialize_entry("type", &address.family())?;
                entity.serialize_entry("address", address)?;
                entity.serialize_entry("subnet", &address.subnet())?;
            }
        }
        if let Some(transport) = &self.transport {
            entity.serialize_entry("port", &transport.port)?;
            entity.serialize_entry("protocol", &transport.protocol)?;
        }
        if let Some(application) = self.application() {
            entity.serialize_entry("appProtocol", &application.protocol)?;
            if let Some(path) = &application.path {
                entity.serialize_entry("path", path)?;
            }
        }
        entity.serialize_entry("metadata", &self.metadata)?;
        for (key, member) in [("network", &self.network), ("implRef", &self.impl_ref)] {
            if let Some(member) = member {
                entity.serialize_entry(key, member)?;
            }
        }
        entity.end()
    }
}
