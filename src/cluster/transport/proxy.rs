//! Which proxy leads to a server, by the rules of Go's `httpproxy`, which kubectl follows.
//!
//! kube's own reading refuses an empty entry of `NO_PROXY` and ignores an address with a port, and it takes
//! the process's variables where a worker has its own.

use std::net::IpAddr;

use http::Uri;
use ipnet::IpNet;

use super::failure::{BAD_PROXY, invalid_kubeconfig};
use super::variables::{Variables, lookup};
use crate::Result;

/// The kubeconfig's `proxy-url`, which nothing overrides, or else the proxy that the variables name for `server`.
pub fn proxy_for(server: &Uri, declared: Option<&str>, variables: &Variables) -> Result<Option<Uri>> {
    let url = declared.map(str::to_owned).or_else(|| ambient(server, variables));
    url.map(|url| url.parse().map_err(|_| invalid_kubeconfig(BAD_PROXY))).transpose()
}

fn ambient(server: &Uri, variables: &Variables) -> Option<String> {
    let either_case = |name: &str| {
        let filled = |name: &str| lookup(variables, name).filter(|value| !value.is_empty());
        filled(name).or_else(|| filled(&name.to_lowercase()))
    };
    let is_secure = server.scheme_str() == Some("https");
    let proxy = either_case(if is_secure { "HTTPS_PROXY" } else { "HTTP_PROXY" })?;

    let host = server.host()?.trim_matches(['[', ']']).to_lowercase();
    let target = Target {
        address: address_in(&host),
        port: server.port_u16().unwrap_or(if is_secure { 443 } else { 80 }).to_string(),
        host,
    };
    let exemptions = either_case("NO_PROXY").unwrap_or_default().to_lowercase();
    if target.is_loopback() || exemptions.split(',').any(|entry| target.is_named_by(entry.trim())) {
        return None;
    }
    Some(if proxy.contains("://") { proxy.to_owned() } else { format!("http://{proxy}") })
}

fn address_in(text: &str) -> Option<IpAddr> {
    text.parse::<IpAddr>().ok().map(|address| address.to_canonical())
}

struct Target {
    host: String,
    address: Option<IpAddr>,
    port: String,
}

impl Target {
    fn is_loopback(&self) -> bool {
        self.host == "localhost" || self.address.is_some_and(|address| address.is_loopback())
    }

    /// An entry that cannot be read matches nothing. No name is resolved.
    fn is_named_by(&self, entry: &str) -> bool {
        if entry == "*" {
            return true;
        }
        if let Ok(range) = entry.parse::<IpNet>() {
            return self.address.is_some_and(|address| range.contains(&address));
        }
        let (host, port) = split_port(entry);
        let is_host = match self.address {
            Some(address) => address_in(host) == Some(address),
            None => self.is_in_domain(host),
        };
        is_host && (port.is_empty() || port == self.port)
    }

    /// `example.com` is that name and those below it. `.example.com` and `*.example.com` are only those below.
    fn is_in_domain(&self, domain: &str) -> bool {
        match domain.strip_prefix("*.").or_else(|| domain.strip_prefix('.')) {
            Some(parent) => self.host.ends_with(&format!(".{parent}")),
            None => !domain.is_empty() && (self.host == domain || self.host.ends_with(&format!(".{domain}"))),
        }
    }
}

/// An IPv6 address has a port only after brackets, and brackets only before a port.
fn split_port(entry: &str) -> (&str, &str) {
    let bracketed = entry.strip_prefix('[').and_then(|rest| rest.split_once("]:"));
    bracketed.or_else(|| entry.split_once(':').filter(|(_, port)| !port.contains(':'))).unwrap_or((entry, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PROXY: &str = "http://proxy.test:3128/";

    fn chosen(server: &str, declared: Option<&str>, variables: &[(&str, &str)]) -> Option<String> {
        let variables = variables.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
        proxy_for(&server.parse().unwrap(), declared, &variables).unwrap().map(|url| url.to_string())
    }

    #[test]
    fn no_proxy_exempts_what_go_exempts() {
        for (server, exempting, others) in [
            (
                "https://API.example.com",
                &[
                    "*",
                    "a, * ",
                    "example.com",
                    ".example.com",
                    "*.EXAMPLE.com",
                    ",api.example.com:443,",
                    "com:",
                ][..],
                &[
                    "",
                    ",",
                    ":443",
                    "ample.com",
                    ".api.example.com",
                    "example.com:80",
                    "*example.com",
                    "*:443",
                ][..],
            ),
            (
                "https://10.1.2.3:6443",
                &[
                    "10.1.2.3",
                    "10.1.2.3:6443",
                    "10.0.0.0/8",
                    "10.9.9.9/8",
                    "no/sense,10.1.2.3",
                    "::ffff:10.1.2.3",
                ],
                &[
                    "10.1.2.3:443",
                    "10.1.2.0/31",
                    "2.3",
                    ".3",
                    "10.*",
                    "10.0.0.0/8:6443",
                    "10.1.2.3 a",
                    "::/0",
                ],
            ),
            (
                "https://[2001:db8::1]:6443",
                &["2001:DB8:0::1", "[2001:db8::1]:6443", "2001:db8::/32"],
                &["[2001:db8::1]", "[2001:db8::1]:1", "0.0.0.0/0"],
            ),
        ] {
            let through = |list| chosen(server, None, &[("HTTPS_PROXY", PROXY), ("NO_PROXY", list)]);
            for list in exempting {
                assert_eq!(through(list), None, "{server} under {list}");
            }
            for list in others {
                assert_eq!(through(list).as_deref(), Some(PROXY), "{server} under {list}");
            }
        }
    }

    #[test]
    fn each_scheme_has_its_variable_and_the_upper_case_wins_unless_it_is_empty() {
        let through = |server, variables: &[_]| chosen(server, None, variables);
        assert_eq!(through("http://a.test", &[("HTTPS_PROXY", PROXY), ("ALL_PROXY", PROXY)]), None);
        assert_eq!(through("https://a.test", &[("HTTP_PROXY", PROXY)]), None);
        for (server, variables) in [
            ("http://a.test", [("http_proxy", PROXY), ("no_proxy", "a.test:443")]),
            ("https://a.test", [("HTTPS_PROXY", PROXY), ("https_proxy", "http://other.test")]),
            ("https://a.test", [("HTTPS_PROXY", ""), ("https_proxy", "proxy.test:3128")]),
        ] {
            assert_eq!(through(server, &variables).as_deref(), Some(PROXY));
        }
    }

    #[test]
    fn loopback_takes_only_the_kubeconfigs_own_proxy() {
        let variables = [("HTTPS_PROXY", "not a URL"), ("NO_PROXY", ",")];
        for server in
            ["https://localhost:1", "https://127.9.9.9", "https://[::1]", "https://[::ffff:127.0.0.1]"]
        {
            assert_eq!(chosen(server, None, &variables), None);
            assert_eq!(chosen(server, Some(PROXY), &[("NO_PROXY", "*")]).as_deref(), Some(PROXY));
        }
    }
}
