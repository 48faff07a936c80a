//! A cluster's `server`. It may hold a password, so no error shows any of it.

use super::invalid;
use crate::Result;
use crate::network::{Endpoint, Port, Protocol};

/// Where the API server is.
pub struct Server {
    /// Its host and port, at level 4.
    pub endpoint: Endpoint,
    /// As it was written, less any user name, password and query.
    pub shown: String,
    /// One spelling for all the ways to write it. Cluster ids are made from this, so it must never change.
    pub normalized: String,
}

impl Server {
    /// Reads a URL, or a host with no scheme, which kubectl reaches by plain HTTP.
    pub fn parse(text: &str) -> Result<Self> {
        Self::from_url(text).ok_or_else(|| {
            let fault = if text.is_empty() { "is missing" } else { "is not an http or https URL" };
            invalid(format!("{fault}; write it as https://host:6443"))
        })
    }

    fn from_url(text: &str) -> Option<Self> {
        let (scheme, rest) = text.split_once("://").unwrap_or(("http", text));
        let prefix = &text[..text.len() - rest.len()];
        let scheme = scheme.to_ascii_lowercase();
        let default_port = match scheme.as_str() {
            "https" => 443,
            "http" => 80,
            _ => return None,
        };
        let (authority, tail) = rest.split_at(rest.find(['/', '?', '#']).unwrap_or(rest.len()));
        // That is the end of a password with a slash in it, which would be shown as a path.
        if tail.contains('@') {
            return None;
        }
        let host_and_port = authority.rsplit('@').next()?;
        let endpoint = endpoint_of(host_and_port, Port::new(default_port)?)?;
        let path = tail.split(['?', '#']).next()?;
        let base_path = path.trim_end_matches('/');
        Some(Self {
            shown: format!("{prefix}{host_and_port}{path}"),
            normalized: format!("{scheme}://{}{base_path}", endpoint.to_string().to_lowercase()),
            endpoint,
        })
    }
}

fn endpoint_of(host_and_port: &str, default_port: Port) -> Option<Endpoint> {
    let is_bare_ipv6 = !host_and_port.starts_with('[') && host_and_port.matches(':').count() > 1;
    if is_bare_ipv6 || host_and_port.contains(char::is_whitespace) {
        return None;
    }
    // The zone of an IPv6 address names an interface of this machine, and an endpoint has no place for it.
    let without_zone = match host_and_port.split_once("%25") {
        Some((address, zone)) => format!("{address}{}", &zone[zone.find(']')?..]),
        None => host_and_port.to_owned(),
    };
    let endpoint: Endpoint = without_zone.strip_suffix(':').unwrap_or(&without_zone).parse().ok()?;
    let port = endpoint.transport.as_ref().map_or(default_port, |transport| transport.port);
    Some(endpoint.on_port(port, Protocol::Tcp))
}
