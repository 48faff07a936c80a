//! The switches that trade compatibility with existing stacks for tighter defaults.
//!
//! A component inherits each switch that it does not set from its namespace, and a switch that neither sets
//! is off. `true` and `false` set them all.
//!
//! ```
//! use highstate_k8s_native::hardening::merge_hardening;
//! use highstate_k8s_native::json::from_value;
//! use serde_json::json;
//!
//! let request = json!({ "inherited": true, "own": { "restrictedPods": false } });
//! let hardening = merge_hardening(from_value(request)?)?;
//! assert!(hardening.allows_dns_over_tcp() && !hardening.restricts_pods());
//! # Ok::<(), highstate_k8s_native::Error>(())
//! ```

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::error::Locate;
use crate::json::{Fields, from_value, keys_of};
use crate::{Error, ErrorCode, Result};

/// Every switch on, every switch off, or some of them.
#[derive(TS)]
#[ts(rename = "Hardening", type = "boolean | HardeningSwitches")]
pub struct HardeningArgument;

/// Tighter defaults, one by one. A switch that is not set is inherited, and in the end off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "HardeningSwitches", optional_fields)]
pub struct Hardening {
    /// In a native policy a host name opens only its rule's ports, and no link-local or shared address.
    ///
    /// @remarks
    /// The addresses left out are `169.254.0.0/16` and `100.64.0.0/10`, besides the private ranges. A rule without
    /// ports still opens every port. While the switch is unset, a host name draws a warning; `false` silences it.
    #[serde(skip_serializing_if = "Option::is_none")]
    narrow_fqdn_fallback: Option<bool>,
    /// Wherever a policy allows DNS, it does so over TCP as well as UDP.
    ///
    /// @remarks
    /// Another package's backend is given the switch, and decides for the lookups of host names.
    #[serde(skip_serializing_if = "Option::is_none")]
    dns_over_tcp: Option<bool>,
    /// `Namespace.create` makes no account for port forwarding.
    #[serde(skip_serializing_if = "Option::is_none")]
    no_port_forward_account: Option<bool>,
    /// Pods get what the `restricted` Pod Security profile needs, and what it forbids is refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    restricted_pods: Option<bool>,
}

impl Hardening {
    fn read(value: Value) -> Result<Self> {
        let switches = keys_of::<Self>();
        match value {
            Value::Null => Ok(Self::default()),
            Value::Bool(all) => from_value(switches.iter().map(|switch| (*switch, all)).collect()),
            Value::Object(_) => Fields::new(value)?.read_strictly(),
            _ => Err(Error::expected(&format!("true, false or an object of {}", switches.join(", ")))),
        }
    }

    /// `own` laid over `inherited`, switch by switch.
    pub fn merge(inherited: Value, own: Value) -> Result<Self> {
        let (inherited, own) = (Self::read(inherited).at("hardening")?, Self::read(own).at("hardening")?);
        Ok(Self {
            narrow_fqdn_fallback: own.narrow_fqdn_fallback.or(inherited.narrow_fqdn_fallback),
            dns_over_tcp: own.dns_over_tcp.or(inherited.dns_over_tcp),
            no_port_forward_account: own.no_port_forward_account.or(inherited.no_port_forward_account),
            restricted_pods: own.restricted_pods.or(inherited.restricted_pods),
        })
    }

    /// Removes `hardening` from a component's arguments, and lays it over its namespace's.
    pub fn take(args: &mut Fields, inherited: Value) -> Result<Self> {
        Self::merge(inherited, args.take("hardening")?.unwrap_or_default())
    }

    /// Whether no switch was mentioned.
    pub fn is_unset(&self) -> bool {
        *self == Self::default()
    }

    /// Whether a host name opens only its rule's ports, and no link-local or shared address.
    pub fn narrows_fqdn_fallback(self) -> bool {
        self.narrow_fqdn_fallback == Some(true)
    }

    /// Whether the program has said, either way, how much a host name opens.
    pub fn decides_fqdn_fallback(self) -> bool {
        self.narrow_fqdn_fallback.is_some()
    }

    /// Whether DNS is allowed over TCP as well as UDP.
    pub fn allows_dns_over_tcp(self) -> bool {
        self.dns_over_tcp == Some(true)
    }

    /// Whether pods must meet the `restricted` Pod Security profile.
    pub fn restricts_pods(self) -> bool {
        self.restricted_pods == Some(true)
    }
}

/// Two `hardening` arguments, of which `own` wins.
#[derive(Debug, Default, Deserialize, TS)]
#[serde(default)]
#[ts(optional_fields)]
pub struct HardeningRequest {
    #[ts(as = "Option<HardeningArgument>")]
    inherited: Value,
    #[ts(as = "Option<HardeningArgument>")]
    own: Value,
    /// The other arguments of a component that checks none of its keys itself.
    #[ts(as = "Option<_>")]
    beside: Fields,
}

/// The switches that either argument sets.
pub fn merge_hardening(HardeningRequest { inherited, own, beside }: HardeningRequest) -> Result<Hardening> {
    beside.refuse_lookalikes(&["hardening", "safeDefaults"], keys_of::<Hardening>())?;
    Hardening::merge(inherited, own)
}

/// A namespace that says nothing of `safeDefaults`, in a cluster that has them.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct InheritingNamespace {
    name: String,
    is_imported: bool,
}

/// Refuses a namespace in which others' pods already run, since a default deny would cut them off.
pub fn check_inheritance(InheritingNamespace { name, is_imported }: InheritingNamespace) -> Result<()> {
    let is_clusters_own = matches!(name.as_str(), "default" | "openshift")
        || ["kube-", "openshift-"].iter().any(|prefix| name.starts_with(prefix));
    if is_imported || is_clusters_own {
        return Err(ErrorCode::InvalidArgument.error(
            "the cluster's safeDefaults would cut off the pods that already run in it; \
             set its own safeDefaults to true or false",
        ));
    }
    Ok(())
}

#[cfg(test)]
mod tests;
