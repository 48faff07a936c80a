//! What a program says of a cluster beyond Highstate's entity. Each is both an option and a member of the entity.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::error::Locate;
use crate::json::{Fields, without_nulls};
use crate::names::is_dns_subdomain;
use crate::policy::{ClusterDns, Dns};
use crate::{Error, Result};

/// The domain of nearly every cluster.
pub const DEFAULT_DOMAIN: &str = "cluster.local";

/// A cluster's safe defaults, DNS and domain.
#[derive(Default, Deserialize, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ClusterSettings {
    /// Turns on `safeDefaults` for every namespace that `Namespace.create` makes here. The default is `false`.
    ///
    /// @remarks
    /// A namespace that is read, patched or wrapped is never isolated or labelled. The workloads and policies that
    /// the program creates in it are hardened, and a patch of someone else's workload is not.
    /// It is a plain boolean and no Input, because it decides which resources exist.
    #[serde(skip_serializing_if = "Option::is_none")]
    safe_defaults: Option<bool>,
    /// Where the cluster's DNS is, for every policy that allows DNS. The default is port 53 of the pods labelled
    /// `k8s-app: kube-dns` in `kube-system`.
    ///
    /// @remarks
    /// `"openshift"` is port 5353 of the DNS operator's pods in `openshift-dns`. For NodeLocal DNSCache, list in
    /// `addresses` what pods have as their `nameserver`: the cache's link-local address, or with kube-proxy in
    /// iptables mode the address of the Service `kube-dns`. Where Cilium redirects lookups to the cache's pods,
    /// select those pods instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(as = "Option<ClusterDns>")]
    dns: Option<Value>,
    /// The domain under which Services have their names. The default is `cluster.local`.
    ///
    /// @remarks
    /// A Service's endpoints use it, and a host name under it never opens a public address.
    #[serde(skip_serializing_if = "Option::is_none")]
    cluster_domain: Option<String>,
}

impl ClusterSettings {
    /// Removes them from a cluster's options, and checks them.
    pub fn take(options: &mut Fields) -> Result<Self> {
        let Self { safe_defaults, dns, cluster_domain } = options.take_all()?;
        Dns::read(dns.clone().unwrap_or_default()).at("dns")?;
        let cluster_domain = cluster_domain.as_deref().map(read_domain).transpose().at("clusterDomain")?;
        Ok(Self { safe_defaults, dns: dns.map(without_nulls), cluster_domain })
    }
}

/// A cluster's domain, in lower case and with no final dot.
pub fn read_domain(given: &str) -> Result<String> {
    let domain = given.strip_suffix('.').unwrap_or(given).to_ascii_lowercase();
    if !is_dns_subdomain(&domain) {
        return Err(Error::expected("a domain name, such as cluster.local"));
    }
    Ok(domain)
}
