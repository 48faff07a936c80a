//! Endpoints from text: `host`, `host:port`, or a URL.
//!
//! This is not a URL parser of the WHATWG kind, which would lower-case hosts, read `010` as octal and
//! refuse `*.example.com` and `10.1.2.3/24:443`.

use std::str::FromStr;

use super::endpoint::{Application, Endpoint, Host, Port, Protocol, Transport, invalid};
use crate::error::quote;
use crate::{Error, Result};

impl FromStr for Endpoint {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // A password may hold a slash, so with an "@" anywhere, no part of a refused text is safe to show.
        parse(text.trim()).map_err(|error| {
            if text.contains('@') {
                invalid(
                    "the endpoint is invalid, and is not shown since it has an @; leave out any credentials",
                )
            } else {
                error
            }
        })
    }
}

fn parse(text: &str) -> Result<Endpoint> {
    let Some((scheme, rest)) = split_scheme(text) else {
        let (host, port) = parse_authority(text)?;
        let transport = port.map(|port| Transport { port, protocol: Protocol::Tcp, application: None });
        return Ok(Endpoint::new(host, transport));
    };

    let (authority, tail) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
    let (host, port) = parse_authority(authority)?;
    let transport = match scheme.as_str() {
        "tcp" | "udp" => Transport {
            port: port.ok_or_else(|| {
                invalid(format!("{} has no port; write {scheme}://host:port", quote(authority)))
            })?,
            protocol: scheme.parse()?,
            application: None,
        },
        _ => {
            let path = Some(tail.strip_prefix('/').unwrap_or(tail)).filter(|path| !path.is_empty());
            Transport {
                port: port.unwrap_or_else(|| default_port(&scheme)),
                protocol: if matches!(&*scheme, "dns" | "dhcp") { Protocol::Udp } else { Protocol::Tcp },
                application: Some(Application { protocol: scheme, path: path.map(str::to_owned) }),
            }
        }
    };
    Ok(Endpoint::new(host, Some(transport)))
}

fn split_scheme(text: &str) -> Option<(String, &str)> {
    let (scheme, rest) = text.split_once("://")?;
    let is_scheme = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '+' | '.' | '-'));
    is_scheme.then(|| (scheme.to_ascii_lowercase(), rest))
}

fn default_port(scheme: &str) -> Port {
    let number = match scheme {
        "ftp" => 21,
        "ssh" => 22,
        "dns" => 53,
        "dhcp" => 67,
        "http" | "ws" => 80,
        "mysql" => 3306,
        "postgres" | "postgresql" => 5432,
        "redis" => 6379,
        "mongodb" => 27017,
        _ => 443,
    };
    Port::new(number).expect("no default port is 0")
}

fn parse_authority(authority: &str) -> Result<(Host, Option<Port>)> {
    let (host, port) = if let Some(bracketed) = authority.strip_prefix('[') {
        match bracketed.split_once(']') {
            Some((host, "")) => (host, None),
            Some((host, after)) if after.starts_with(':') => (host, Some(&after[1..])),
            _ => return Err(invalid(format!("{} must be written [host] or [host]:port", quote(authority)))),
        }
    } else {
        match authority.split_once(':') {
            Some((host, port)) if !port.contains(':') => (host, Some(port)),
            _ => (authority, None),
        }
    };
    let port = port.map(|digits| {
        Port::from_digits(digits).ok_or_else(|| {
            invalid(format!("the port of {} must be a number from 1 to 65535", quote(authority)))
        })
    });
    Ok((host.parse()?, port.transpose()?))
}

impl FromStr for Host {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        if let Ok(address) = text.parse() {
            return Ok(Self::Ip(address));
        }
        if text.is_empty() {
            return Err(invalid("the host is empty"));
        }
        // A mistyped address must not become a host name, which a policy would treat as an FQDN.
        let is_numeric = text.chars().all(|c| c.is_ascii_digit() || c == '.');
        if is_numeric || text.contains(|c: char| c.is_whitespace() || ":/@?#[]%".contains(c)) {
            return Err(invalid(format!("{} is neither an IP address nor a host name", quote(text))));
        }
        Ok(Self::Name(text.to_owned()))
    }
}
