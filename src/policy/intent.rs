//! A whole policy, normalised.

use indexmap::IndexSet;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::arguments::expand;
use super::budget::Budget;
use super::dns::Dns;
use super::identity::{drop_ignored_labels, ignored_label_warnings};
use super::peer::Selector;
use super::rule::{Direction, FlatRule, Rule};
use super::{PolicyArguments, PolicyOwnFields, invalid};
use crate::Result;
use crate::entity::Cluster;
use crate::error::Locate;
use crate::hardening::{Hardening, HardeningArgument};
use crate::json::{Fields, Object, Reference, Shaped, keys_of, null_as_default, to_value};
use crate::meta::CILIUM_PACKAGE;
use crate::names::safe_subdomain;

const ARGUMENTS: [&str; 15] = [
    "name",
    "namespace",
    "metadata",
    "cluster",
    "description",
    "selector",
    "ingressRule",
    "ingressRules",
    "egressRule",
    "egressRules",
    "isolateIngress",
    "isolateEgress",
    "allowKubeApiServer",
    "allowKubeDns",
    "hardening",
];
/// Kubernetes's own names for the arguments, and the ports of a rule written beside it.
const MISPLACED: [&str; 8] =
    ["spec", "podSelector", "endpointSelector", "ingress", "egress", "policyTypes", "toPort", "toPorts"];

/// What a policy allows, whichever backend writes it.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Intent {
    #[ts(as = "crate::manifest::LabelSelector")]
    pub(super) pod_selector: LabelSelector,
    pub(super) isolate_ingress: bool,
    pub(super) isolate_egress: bool,
    pub(super) allow_kube_api_server: bool,
    #[ts(as = "Vec<FlatRule<'static>>")]
    pub(super) ingress_rules: Vec<Rule>,
    #[ts(as = "Vec<FlatRule<'static>>")]
    pub(super) egress_rules: Vec<Rule>,
    /// Absent unless a switch is set.
    #[serde(skip_serializing_if = "Hardening::is_unset")]
    #[ts(as = "Option<_>")]
    pub(super) hardening: Hardening,
    #[serde(skip)]
    pub(super) dns: Dns,
}

/// The rules of one direction.
#[derive(Default)]
struct Side {
    rules: Vec<Rule>,
    has_peer_field: bool,
}

impl Side {
    /// "Allow nobody" must deny everybody, though it leaves no rule to say so.
    fn allows_nobody(&self) -> bool {
        self.has_peer_field && self.rules.is_empty()
    }
}

fn pod_selector(args: &mut Fields, key: &str) -> Result<LabelSelector> {
    Ok(args.take_with(key, Selector::read)?.map(|it| it.to_label_selector()).unwrap_or_default())
}

/// The `selector` of a policy's arguments. A connection gives that of a workload as a reference.
fn governed_pods(args: &mut Fields, is_cilium: bool, warnings: &mut Vec<String>) -> Result<LabelSelector> {
    let Some(workload) = args.get("selector").filter(|it| Reference::is(it)) else {
        return pod_selector(args, "selector");
    };
    let mut selector = Selector::read(workload["podSelector"].clone()).at("selector")?;
    if is_cilium {
        warnings.extend(drop_ignored_labels(&mut selector));
    }
    Ok(selector.to_label_selector())
}

fn dns_of(cluster: &Cluster) -> Result<Dns> {
    Dns::read(cluster.dns.clone()).at("cluster.dns")
}

impl Intent {
    /// Normalises a `NetworkPolicyArgs`. Also gives what the program should be warned of.
    pub(super) fn from_arguments(
        mut args: Fields,
        cluster: &Cluster,
        is_cilium: bool,
        inherited: Value,
    ) -> Result<(Self, Vec<String>)> {
        // Ignoring `podSelector` would govern every pod, and ignoring `egress` would leave it open.
        args.refuse_lookalikes(&ARGUMENTS, &MISPLACED)?;
        let hardening = Hardening::take(&mut args, inherited)?;
        let (mut warnings, mut budget) = (Vec::new(), Budget::default());
        let mut side = |key, direction| -> Result<Side> {
            let mut side = Side::default();
            for expansion in
                args.pair(key, |rule| expand(rule, direction, cluster.id.as_deref(), is_cilium, &mut budget))?
            {
                side.rules.extend(expansion.rules);
                side.has_peer_field |= expansion.has_peer_field;
                warnings.extend(expansion.warnings);
            }
            Ok(side)
        };
        let (ingress, mut egress) =
            (side("ingressRule", Direction::Ingress)?, side("egressRule", Direction::Egress)?);
        let dns = dns_of(cluster)?;
        if args.flag("allowKubeDns")? {
            egress.rules.extend(dns.rules(hardening));
        }
        let allow_kube_api_server = args.flag("allowKubeApiServer")?;
        let intent = Self {
            pod_selector: governed_pods(&mut args, is_cilium, &mut warnings)?,
            isolate_ingress: args.flag("isolateIngress")? || ingress.allows_nobody(),
            isolate_egress: args.flag("isolateEgress")? || (egress.allows_nobody() && !allow_kube_api_server),
            allow_kube_api_server,
            ingress_rules: ingress.rules,
            egress_rules: egress.rules,
            hardening,
            dns,
        };
        if is_cilium {
            warnings.extend(ignored_label_warnings(&intent));
        }
        Ok((intent, IndexSet::<_>::from_iter(warnings).into_iter().collect()))
    }

    /// Reads a `NormalizedNetworkPolicyArgs`.
    pub(super) fn from_normalized(mut args: Fields, cluster: &Cluster, inherited: Value) -> Result<Self> {
        let mut budget = Budget::default();
        Ok(Self {
            pod_selector: pod_selector(&mut args, "podSelector")?,
            isolate_ingress: args.flag("isolateIngress")?,
            isolate_egress: args.flag("isolateEgress")?,
            allow_kube_api_server: args.flag("allowKubeApiServer")?,
            ingress_rules: args.list("ingressRules", |rule| Rule::read_normalized(rule, &mut budget))?,
            egress_rules: args.list("egressRules", |rule| Rule::read_normalized(rule, &mut budget))?,
            hardening: Hardening::take(&mut args, inherited)?,
            dns: dns_of(cluster)?,
        })
    }
}

/// A policy to be normalised.
#[derive(Debug, Deserialize, TS)]
#[ts(rename = "PolicyRequest", optional_fields)]
pub struct NormalizeRequest {
    /// Its Pulumi name.
    name: String,
    #[ts(as = "PolicyArguments")]
    args: Fields,
    /// `id` tells which endpoints are in the cluster. The rest is read for the API server and for Cilium.
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>")]
    cluster: Cluster,
    /// That of its namespace.
    #[serde(default)]
    #[ts(as = "Option<HardeningArgument>")]
    hardening: Value,
}

/// What such a backend is given, less the namespace and the cluster.
#[derive(Debug, Serialize, TS)]
pub struct Normalized {
    args: NormalizedArgs,
    warnings: Vec<String>,
}

/// A normalised policy, without its namespace and cluster.
#[derive(Debug, Serialize, TS)]
#[ts(rename = "NormalizedPolicy")]
struct NormalizedArgs {
    #[serde(flatten)]
    given: Shaped<PolicyOwnFields, Object>,
    #[serde(flatten)]
    intent: Intent,
}

/// Validates and normalises a policy's arguments.
pub fn normalize(
    NormalizeRequest { name, args, cluster, hardening }: NormalizeRequest,
) -> Result<Normalized> {
    let mut given: Object = keys_of::<PolicyOwnFields>()
        .iter()
        .filter_map(|key| Some(((*key).to_owned(), args.get(key)?.clone())))
        .collect();
    let is_named =
        args.has("name") || args.get("metadata").is_some_and(|metadata| !metadata["name"].is_null());
    if let Some(repaired) = Some(safe_subdomain(&name)).filter(|repaired| !is_named && *repaired != name) {
        given.insert("name".to_owned(), Value::String(repaired));
    }
    let is_cilium = cluster.network_policy_impl_ref["package"] == CILIUM_PACKAGE;
    let (intent, warnings) = Intent::from_arguments(args, &cluster, is_cilium, hardening)?;
    if intent.ingress_rules.iter().chain(&intent.egress_rules).any(Rule::has_exceptions) {
        return Err(invalid(
            "another package writes this cluster's policies, and it would allow what except leaves out; \
             list the ranges to allow instead",
        ));
    }
    if let Some(selector) = given.get_mut("selector").filter(|it| Reference::is(it)) {
        *selector = to_value(&intent.pod_selector);
    }
    Ok(Normalized { args: NormalizedArgs { given: given.into(), intent }, warnings })
}
