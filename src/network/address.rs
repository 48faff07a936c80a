//! IP addresses and subnets.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::str::FromStr;

use ipnet::{IpNet, Ipv4Net, Ipv6Net};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::error::{Locate, quote};
use crate::meta::EntityMeta;
use crate::{Error, ErrorCode, Result};

const PRIVATE_V4: [Ipv4Net; 6] = [
    Ipv4Net::new_assert(Ipv4Addr::new(10, 0, 0, 0), 8),
    Ipv4Net::new_assert(Ipv4Addr::new(100, 64, 0, 0), 10),
    Ipv4Net::new_assert(Ipv4Addr::new(127, 0, 0, 0), 8),
    Ipv4Net::new_assert(Ipv4Addr::new(169, 254, 0, 0), 16),
    Ipv4Net::new_assert(Ipv4Addr::new(172, 16, 0, 0), 12),
    Ipv4Net::new_assert(Ipv4Addr::new(192, 168, 0, 0), 16),
];
const PRIVATE_V6: [Ipv6Net; 3] = [
    Ipv6Net::new_assert(Ipv6Addr::LOCALHOST, 128),
    Ipv6Net::new_assert(Ipv6Addr::new(0xfc00, 0, 0, 0, 0, 0, 0, 0), 7),
    Ipv6Net::new_assert(Ipv6Addr::new(0xfe80, 0, 0, 0, 0, 0, 0, 0), 10),
];

/// One IP address.
///
/// It keeps the prefix that it was written with, and displays as `10.1.2.3/20`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, TS)]
#[serde(into = "AddressEntity")]
#[ts(as = "AddressEntity")]
pub struct Address(IpNet);

/// An IP network.
///
/// It has no host bits, and displays as `10.1.0.0/20`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, TS)]
#[serde(into = "SubnetEntity")]
#[ts(as = "SubnetEntity")]
pub struct Subnet(IpNet);

/// The family of an IP address.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "AddressType")]
pub enum Family {
    /// Four bytes.
    Ipv4,
    /// Sixteen bytes.
    Ipv6,
}

impl Address {
    /// Reads text or an address entity.
    pub fn read(input: &Value) -> Result<Self> {
        match input {
            Value::String(text) => text.parse(),
            _ if Self::is_complete(input) => Self::from_members(input),
            _ => Err(invalid("expected an IP address as text, or an address entity from parseAddress")),
        }
    }

    /// Reads `value` and `subnet.prefixLength`, which is all that a hand-written address needs.
    pub fn from_members(object: &Value) -> Result<Self> {
        let text = object["value"].as_str().ok_or_else(|| invalid("expected an IP address as text"));
        let host = text.and_then(str::parse::<Self>).at("value")?;
        match &object["subnet"]["prefixLength"] {
            Value::Number(length) => with_prefix(host.0.addr(), &length.to_string())
                .map(Self)
                .ok_or_else(|| invalid(format!("{length} is not a prefix length")).at("subnet.prefixLength")),
            _ => Ok(Self(host.0.addr().into())),
        }
    }

    /// Whether `value` is a whole address entity.
    pub fn is_complete(value: &Value) -> bool {
        is_entity(value, "value")
            && Subnet::is_complete(&value["subnet"])
            && Subnet::is_complete(&value["asSubnet"])
    }

    /// IPv4 or IPv6.
    pub fn family(self) -> Family {
        family(self.0)
    }

    /// Whether it is an IPv6 address, mapped IPv4 ones included.
    pub fn is_ipv6(self) -> bool {
        self.0.addr().is_ipv6()
    }

    /// The canonical text, without a prefix.
    pub fn value(self) -> String {
        canonical(self.0.addr())
    }

    /// The network that it was written with.
    pub fn subnet(self) -> Subnet {
        Subnet(self.0.trunc())
    }

    /// This host alone, as /32 or /128.
    pub fn as_subnet(self) -> Subnet {
        Subnet(self.0.addr().into())
    }

    /// Whether no host bit is set, so that it names its whole network.
    pub fn is_base_of_subnet(self) -> bool {
        self.0.addr() == self.0.network()
    }

    /// Whether it cannot be reached from the internet.
    pub fn is_private(self) -> bool {
        match self.0.addr().to_canonical() {
            IpAddr::V4(ip) => PRIVATE_V4.iter().any(|range| range.contains(&ip)),
            IpAddr::V6(ip) => PRIVATE_V6.iter().any(|range| range.contains(&ip)),
        }
    }
}

impl Subnet {
    /// Reads text, a subnet entity, or an address entity, which stands for that one host.
    pub fn read(input: &Value) -> Result<Self> {
        match input {
            Value::String(text) => text.parse().map(Address::subnet),
            _ if Address::is_complete(input) => Address::from_members(input).map(Address::as_subnet),
            _ => Self::from_entity(input)
                .ok_or_else(|| invalid("expected a subnet as text, or a subnet entity from parseSubnet")),
        }
    }

    /// Whether `value` is a whole subnet entity.
    pub fn is_complete(value: &Value) -> bool {
        Self::from_entity(value).is_some()
    }

    fn from_entity(value: &Value) -> Option<Self> {
        let base = parse_ip(value["baseAddress"].as_str().filter(|_| is_entity(value, "baseAddress"))?)?;
        let length = u8::try_from(value["prefixLength"].as_u64()?).ok()?;
        IpNet::new(base, length).ok().map(|net| Self(net.trunc()))
    }

    /// Whether `address` is in it. IPv4 and IPv6 never meet.
    pub fn contains(self, address: Address) -> bool {
        self.0.contains(&address.0.addr())
    }
}

impl From<Address> for IpAddr {
    fn from(address: Address) -> Self {
        address.0.addr()
    }
}

impl From<Subnet> for IpNet {
    fn from(subnet: Subnet) -> Self {
        subnet.0
    }
}

fn invalid(message: impl Into<String>) -> Error {
    ErrorCode::InvalidAddress.error(message)
}

fn is_entity(value: &Value, address_key: &str) -> bool {
    EntityMeta::key_of(value).is_some()
        && matches!(value["type"].as_str(), Some("ipv4" | "ipv6"))
        && value[address_key].as_str().and_then(parse_ip).is_some()
}

fn family(net: IpNet) -> Family {
    if net.addr().is_ipv4() { Family::Ipv4 } else { Family::Ipv6 }
}

/// Digits alone: `parse` would also take a sign.
pub(super) fn parse_decimal<T: FromStr>(text: &str) -> Option<T> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

/// Unlike the standard parser, this reads leading zeros in IPv4 as decimal.
fn parse_ip(text: &str) -> Option<IpAddr> {
    if text.contains(':') {
        return text.parse().ok().map(IpAddr::V6);
    }
    let mut parts = text.split('.');
    let mut octet = || parse_decimal::<u8>(parts.next()?);
    let ip = Ipv4Addr::new(octet()?, octet()?, octet()?, octet()?);
    parts.next().is_none().then_some(ip.into())
}

fn with_prefix(ip: IpAddr, length: &str) -> Option<IpNet> {
    IpNet::new(ip, parse_decimal(length)?).ok()
}

fn canonical(ip: IpAddr) -> String {
    match ip {
        // `Display` writes a dotted tail here, and entity ids depend on the hexadecimal form.
        IpAddr::V6(ip) if ip.to_ipv4_mapped().is_some() => {
            let [.., high, low] = ip.segments();
            format!("::ffff:{high:x}:{low:x}")
        }
        _ => ip.to_string(),
    }
}

impl FromStr for Address {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        if text.is_empty() {
            return Err(invalid("the address is empty; write one such as 10.0.0.1 or 10.0.0.0/24"));
        }
        let (ip, length) = text.split_once('/').map_or((text, None), |(ip, length)| (ip, Some(length)));
        let ip = parse_ip(ip).ok_or_else(|| {
            invalid(format!("{} is not an IP address; write one such as 10.0.0.1 or fd00::/8", quote(text)))
        })?;
        length.map_or(Some(ip.into()), |length| with_prefix(ip, length)).map(Self).ok_or_else(|| {
            let longest = IpNet::from(ip).max_prefix_len();
            invalid(format!("the prefix length of {} must be a number from 0 to {longest}", quote(text)))
        })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.value(), self.0.prefix_len())
    }
}

impl fmt::Display for Subnet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Address(self.0).fmt(f)
    }
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct AddressEntity {
    #[serde(rename = "$meta")]
    meta: EntityMeta,
    #[serde(rename = "type")]
    family: Family,
    /// The canonical text, without a prefix.
    value: String,
    /// The network that the address was written with.
    subnet: Subnet,
    /// The address alone, as /32 or /128.
    as_subnet: Subnet,
}

impl From<Address> for AddressEntity {
    fn from(address: Address) -> Self {
        let cidr = address.to_string();
        Self {
            meta: EntityMeta::titled("network.address.v1", &cidr, &cidr),
            family: address.family(),
            value: address.value(),
            subnet: address.subnet(),
            as_subnet: address.as_subnet(),
        }
    }
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct SubnetEntity {
    #[serde(rename = "$meta")]
    meta: EntityMeta,
    #[serde(rename = "type")]
    family: Family,
    base_address: String,
    prefix_length: u8,
}

impl From<Subnet> for SubnetEntity {
    fn from(subnet: Subnet) -> Self {
        let cidr = subnet.to_string();
        Self {
            meta: EntityMeta::titled("network.subnet.v1", &cidr, &cidr),
            family: family(subnet.0),
            base_address: canonical(subnet.0.addr()),
            prefix_length: subnet.0.prefix_len(),
        }
    }
}
