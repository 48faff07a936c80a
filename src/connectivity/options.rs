//! What a caller says beside the manifests.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use ts_rs::TS;

use super::Inventory;
use super::addresses::{AddressSet, Span};
use super::dialect::native::read_cidr;
use super::doubt::Enforcer;
use super::input::Side;
use super::input::ledger::Ledger;
use super::silence::Silence;
use crate::Result;
use crate::cluster::Seconds;
use crate::entity::{ClusterSettings, read_domain};
use crate::error::Locate;
use crate::json::{Fields, each, member};
use crate::policy::{ClusterDns, Dns};

/// The options of an analysis.
#[derive(Default, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct AnalyzeOptions {
    /// Where objects without a namespace are. The default is `default`.
    namespace: Option<String>,
    /// Files and folders that `analyzeFiles` leaves out, as patterns with `*` and `**`. Each may match a name, or a
    /// path from an input or from the working directory. The default is none.
    exclude: Option<Vec<String>>,
    /// What the manifests are known to lack, in words. Each becomes a `not-modelled` warning.
    missing: Option<Vec<String>>,
    /// What enforces the policies. By default it is Cilium or Calico if their policies are among the manifests,
    /// and otherwise an answer on which enforcers differ has a caveat.
    ///
    /// @remarks
    /// **Without an enforcer,** an `ipBlock` matches no pod and a `hostNetwork` pod is a pod, each with a caveat. A
    /// selector for one of the labels `io.cilium.k8s.*` is read as Cilium reads it, with a `cilium-label` caveat. With
    /// any enforcer, a `hostNetwork` pod counts as its node. An `ipBlock` matches pods under all but Cilium.
    ///
    /// **Cilium** is read as version 1.19 with its default settings.
    ///
    /// - Selectors see the labels that Cilium adds for a pod's namespace, that namespace's labels, its ServiceAccount
    ///   and its cluster. The cluster is taken to be named `default`; another name draws an `unknown-label` caveat.
    /// - Selectors do not see the labels that Cilium drops, such as `pod-template-hash`,
    ///   `statefulset.kubernetes.io/pod-name` and `topology.kubernetes.io/zone`. Both points hold for NetworkPolicies.
    /// - The entities `ingress`, `health`, `init` and `unmanaged` match no pod.
    /// - `toNodes` and `fromNodes` are taken to be turned on. Without `enable-node-selector-labels`, Cilium rejects them.
    /// - A host policy selects no pod. It puts a `nodes` caveat on its nodes' connections, where it restricts them.
    /// - A named port of an egress rule is looked up in the destination, but Cilium may look it up among all pods.
    ///   It then opens that number at every peer of the rule, or none if the pods disagree. An answer that this would
    ///   change has an `ambiguous-port` caveat.
    /// - A `toFQDNs` rule whose lookups no `rules.dns` covers is denied with a `dns` caveat, since another pod's lookup
    ///   on the same node can still open it. A question about an address has that caveat too, where a rule has names.
    /// - A rule with `rules`, `serverNames`, `terminatingTLS`, `listener` or `authentication` opens its ports for some
    ///   requests. `connections` lists them as open. The caveat names headers, and never their values. A plain rule
    ///   for the same peer and port allows all requests. The analyser does not check that those pass Cilium's proxy.
    /// - The agent rejects a policy with no rule, with two kinds of peer in one rule, with `icmps` beside `toPorts`,
    ///   with an HTTP rule on a port that is not TCP, or with `fromRequires`. Such a policy is left out with an
    ///   `invalid-policy` warning, and its pods' connections have a caveat. Regular expressions are not checked.
    ///
    /// **Calico** is read in `projectcalico.org/v3` and `crd.projectcalico.org/v1`. An object in both counts once.
    ///
    /// - The built-in tiers are `kube-admin` at order 1,000, `default` at 1,000,000 and `kube-baseline` at 10,000,000.
    ///   An absent `order` is last, and a tie goes by name. NetworkPolicies are in `default`, at order 1,000.
    /// - Calico's versions differ on a tie with those, and on one between a global and a namespaced policy. An answer
    ///   that this would change has an `equal-priority` caveat.
    /// - A selector may have 16 KiB and 32 levels of parentheses. `notNets` holds its rule to the IP version of its nets.
    /// - A missing Tier could stand anywhere, so an answer is certain only if it is the same with and without it.
    /// - A missing Service could lead to any pod of its namespace or any outside address. `kube-system/kube-dns` is
    ///   taken to be cluster DNS, and `default/kubernetes` the API server on TCP 443 and 6443.
    /// - A network set is suspected to be missing when a selector picks no set and needs a label that no pod has. In
    ///   other namespaces, and for one side of `||`, it takes a label whose key no pod has.
    /// - Policies for hosts are not evaluated. With a HostEndpoint, or a global policy that needs a label which no pod
    ///   has, whatever is allowed to or from a node is in doubt. With `applyOnForward`, so is what a node may forward.
    ///   Automatic host endpoints are not in manifests, so analyse the live cluster if you use them.
    /// - A policy in `crd.projectcalico.org` without `types` may isolate both directions.
    ///
    /// **Cluster-wide policies** are read in the same way under every enforcer, except that under Cilium `networks`
    /// match only addresses outside the cluster.
    ///
    /// - `nodes` match the Nodes in the input and the `hostNetwork` pods on them. Such a pod is never a subject.
    /// - `domainNames` are defined only for rules that accept. In any other rule they are a caveat.
    /// - Policies of one priority are listed in order of name. A BaselineAdminNetworkPolicy is last in its tier.
    /// - `pods` without one of its selectors selects all, and draws an `invalid-policy` warning. So does a named port
    ///   for a peer that is no pod.
    #[ts(inline)]
    enforcer: Option<Enforcer>,
    /// The ranges from which pods get their addresses. The default is every private range, and all of IPv6.
    ///
    /// @remarks
    /// By default a pod may have any address in `10.0.0.0/8`, `172.16.0.0/12`, `192.168.0.0/16`, `100.64.0.0/10`,
    /// `198.18.0.0/15` or `240.0.0.0/4`, any global or unique local IPv6 address, or any address in the `status` of a
    /// Pod in the input. If your pods have public IPv4 addresses, you must set this option.
    pod_cidrs: Option<Vec<String>>,
    /// Where the cluster's DNS is, as for `clusterFromKubeconfig`. `kube-dns` in a question then means those pods, and
    /// `no-dns` asks for them, or for one of the `addresses` if there are any. By default a rule that fits the DNS of
    /// any known distribution is enough.
    #[ts(as = "Option<ClusterDns>")]
    dns: Option<Value>,
    /// The domain under which Services have their full names. The default is `cluster.local`.
    cluster_domain: Option<String>,
    /// Warnings to leave out, each for one object and with a reason. The default is none.
    #[ts(inline)]
    silence: Option<Vec<Silence>>,
    /// The path of a config file, which may hold `silence`, `exclude`, `enforcer`, `podCidrs`, `dns` and
    /// `clusterDomain`. The default is none.
    config: Option<String>,
    /// Which side of a Pulumi preview is read. The default is `after`.
    side: Option<Side>,
    /// Of a Pulumi stack, the names of the providers that lead to the cluster in question. The default is all.
    providers: Option<Vec<String>>,
}

impl AnalyzeOptions {
    /// An inventory with no objects yet.
    pub fn inventory(self) -> Result<Inventory> {
        let mut inventory = Inventory::new(self.namespace.as_deref());
        self.missing.into_iter().flatten().for_each(|what| inventory.add_gap(what));
        inventory.exclude(&self.exclude.unwrap_or_default()).at("options.exclude")?;
        inventory.enforcer = self.enforcer;
        inventory.pod_cidrs = read_pod_cidrs(self.pod_cidrs).at("options.podCidrs")?;
        inventory.dns = self.dns.map(Dns::read).transpose().at("options.dns")?;
        inventory.domain =
            self.cluster_domain.as_deref().map(read_domain).transpose().at("options.clusterDomain")?;
        inventory.configure(self.silence, self.config.as_deref())?;
        inventory.ledger = self.side.map(|_| Ledger::default());
        inventory.stacks.side = self.side.unwrap_or_default();
        inventory.stacks.providers = self.providers.unwrap_or_default();
        Ok(inventory)
    }
}

pub(super) fn read_pod_cidrs(given: Option<Vec<String>>) -> Result<Option<AddressSet>> {
    let cidrs = each(given.unwrap_or_default(), |text| read_cidr(&text))?;
    Ok((!cidrs.is_empty()).then(|| cidrs.into_iter().map(Span::of).collect()))
}

/// The options of `analyzeCluster`.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct AnalyzeClusterOptions {
    /// The limit for the whole call, with signing in, retries and every page. The default is 30.
    #[ts(as = "Option<f64>")]
    pub timeout_seconds: Option<Seconds>,
    /// Ends the call, which rejects with an `AbortError`.
    #[ts(optional, type = "AbortSignal")]
    pub signal: Option<IgnoredAny>,
    /// What enforces the policies. By default it is Cilium or Calico if the cluster has their policies.
    #[ts(inline)]
    enforcer: Option<Enforcer>,
    /// The ranges from which pods get their addresses. The default is every private range, and all of IPv6.
    pod_cidrs: Option<Vec<String>>,
    /// Warnings to leave out, each for one object and with a reason. The default is none.
    #[ts(inline)]
    silence: Option<Vec<Silence>>,
    /// Where the cluster's DNS is, as for `analyzeFiles`. The default is the cluster's own `dns`.
    #[ts(as = "Option<ClusterDns>")]
    dns: Option<Value>,
    /// The domain under which Services have their full names. The default is the cluster's own `clusterDomain`, or
    /// else `cluster.local`.
    cluster_domain: Option<String>,
    /// The path of a config file, which may hold `silence`, `enforcer`, `podCidrs`, `dns` and `clusterDomain`. The
    /// options and the cluster's own settings win over it. The default is none.
    config: Option<String>,
}

impl AnalyzeClusterOptions {
    /// An inventory with no objects yet, for that cluster entity.
    pub fn inventory(self, cluster: &Value) -> Result<Inventory> {
        let Self { enforcer, pod_cidrs, silence, config, dns, cluster_domain, .. } = self;
        ClusterSettings::take(&mut Fields::new(cluster.clone())?).at("cluster")?;
        let dns = dns.or_else(|| member(cluster, "dns").cloned());
        let cluster_domain = cluster_domain.or_else(|| cluster["clusterDomain"].as_str().map(str::to_owned));
        AnalyzeOptions {
            enforcer,
            pod_cidrs,
            silence,
            config,
            dns,
            cluster_domain,
            ..AnalyzeOptions::default()
        }
        .inventory()
    }
}

/// A TCP port, a text such as `53/UDP`, or the name of one of the destination's ports.
#[derive(TS)]
#[ts(type = "number | string | { port: number; protocol?: string }")]
pub struct PortQuestion;

/// Kubernetes objects, or the text of YAML or JSON manifests.
#[derive(TS)]
#[ts(type = "readonly object[] | string")]
pub struct Manifests;

/// Files, folders, and `-` for the standard input.
#[derive(TS)]
#[ts(type = "readonly string[]")]
pub struct ManifestPaths;
