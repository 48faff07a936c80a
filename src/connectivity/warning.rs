//! One thing to look at.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::doubt::Doubt;
use super::input::{Key, Origin};
use crate::json::to_value;

/// The most further subjects that one line names.
const MAX_NAMED: usize = 5;

/// The kind of a warning. Programs filter on these names, so they are public API.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    NotModelled,
    IgnoredField,
    Duplicate,
    UndeclaredNamespace,
    InvalidPolicy,
    CutOff,
    BrokenBackend,
    ServicePort,
    EqualPriority,
    ShadowedRule,
    UnknownPort,
    OpenAtOneEnd,
    SelectsNothing,
    NoDns,
    OpenToInternet,
    NoPolicy,
    UnusedSilence,
}

/// Something to look at.
#[derive(Clone, Debug, Deserialize, Serialize, TS)]
#[ts(rename = "ConnectivityWarning")]
pub struct Warning {
    /// The kind of warning.
    ///
    /// @remarks
    /// **`selects-nothing`.** Charts often name pods of other charts, so a selector without a match is reported in two
    /// cases only. One is a near miss of a label or a namespace in the input, such as `app` for
    /// `app.kubernetes.io/name`. The other is a selector that keeps to namespaces where the input has workloads.
    /// `kube-system` and `openshift-*` do not count, nor does a label that clients turn on, such as
    /// `postgresql-client: "true"`. A custom resource accounts for the pods of its operator: those selected by a label
    /// of the operator's domain, such as `cnpg.io/cluster`, or by the resource's name or kind.
    ///
    /// **`no-dns`.** If the input holds cluster DNS, the check uses those pods, their port and their policies. Otherwise
    /// a UDP rule for any distribution's DNS is enough: `k8s-app: kube-dns` or `coredns` on 53, 1053, 5353 or 8053, the
    /// namespace `openshift-dns` on 5353, a node-local cache or a link-local address on 53, or other addresses and
    /// unknown pods on 53 alone. If the option `dns` has `addresses`, a rule for `kube-dns` is not enough. The check does
    /// not read `dnsPolicy` or `dnsConfig`.
    ///
    /// **`open-at-one-end`, `unknown-port`.** Each workload that a rule picks by labels should have a partner at the
    /// other end. For a whole namespace, one working pair is enough. A side with more than 100 workloads, or 100 rules
    /// for one connection, is not searched in full. A port's name is reported if the rule then allows no port, or if it
    /// is a typo of a declared name. The code is `open-at-one-end` if both ends are in the input.
    ///
    /// **`shadowed-rule`.** Earlier rules, or the end of an earlier tier, must take every connection of the rule, for
    /// every possible pod. A declared Namespace is taken to keep its labels. NetworkPolicies and Cilium's policies have
    /// no order, so a repeated rule in them is not reported. The check gives no false alarm. It can miss a shadow that
    /// takes several selectors together, or one among more than 32 rules for the same pods and peers.
    ///
    /// **`equal-priority`.** Some pod could be the subject of both policies, and some connection could meet rules with
    /// different actions. Each policy is compared with up to 32 others.
    ///
    /// **`cut-off`.** Manifests seldom hold the controller's pods, so this is reported only if none of the following
    /// gets through on the target port:
    ///
    /// - An outside address, a node or the API server. Only these count for a LoadBalancer, or a NodePort that is
    ///   nothing's backend, where one open port is enough.
    /// - A pod in a namespace that has no workload in the input, unless its selector looks like monitoring.
    /// - A pod whose name or selector looks like the caller's: `ingress`, `gateway`, `traefik` or `system` for a
    ///   controller, and `kube-system` or `konnectivity` for the API server.
    /// - For a Gateway API route, a pod in the Gateway's namespace.
    ///
    /// If ingress-nginx, Traefik or OpenShift's router is in the input under its usual name, and the Ingress's class
    /// names it, its real labels and its egress are checked too. Whether a listener accepts a route is not checked.
    ///
    /// **`broken-backend`.** A Service or its pods may come from elsewhere, so their absence draws no warning. A change
    /// that removes a backend's Service, or leaves it without pods, does.
    #[ts(inline)]
    pub(super) code: Code,
    /// The policy, the workload or the namespace.
    pub(super) subject: String,
    pub(super) message: String,
    /// On a `not-modelled` caveat of one answer: what the answer depends on.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(inline, optional)]
    pub(super) dispute: Option<Doubt>,
    /// The file of the object that it is about, if that was read from one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub(super) file: Option<String>,
    /// The line at which that object starts, from 1, if it was read from text.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub(super) line: Option<u32>,
    /// What to do about it.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub(super) fix: Option<String>,
    /// Warnings with one code and one cause are printed as one line. Its wording may change.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub(super) cause: Option<String>,
    /// What tells it from another warning with its subject and cause.
    #[serde(skip)]
    pub(super) detail: String,
    /// The object for which it can be silenced.
    #[serde(skip)]
    pub(super) object: Option<Arc<Key>>,
    /// What is cut off, such as `Ingress shop/site`, and from what, such as `shop/web`.
    #[serde(skip)]
    pub(super) cut: Option<[String; 2]>,
}

impl Warning {
    pub(super) fn new(code: Code, subject: &str, message: String) -> Self {
        let (subject, fix) = (subject.to_owned(), usual_fix(code).map(str::to_owned));
        Self {
            code,
            subject,
            message,
            dispute: None,
            file: None,
            line: None,
            fix,
            cause: None,
            detail: String::new(),
            object: None,
            cut: None,
        }
    }

    pub(super) fn at(self, Origin { file, line, object }: &Origin) -> Self {
        let (file, line) = (file.as_deref().map(str::to_owned), (*line > 0).then_some(*line));
        Self { file, line, object: object.clone(), ..self }
    }

    pub(super) fn with_fix(self, fix: impl Into<String>) -> Self {
        Self { fix: Some(fix.into()), ..self }
    }

    /// `cause` must hold nothing that changes when a file is rearranged, such as the position of a rule.
    pub(super) fn caused_by(self, cause: impl Into<String>) -> Self {
        Self { cause: Some(cause.into()), ..self }
    }

    /// The same holds of `detail`.
    pub(super) fn told_apart_by(self, detail: String) -> Self {
        Self { detail, ..self }
    }

    /// What it has in common with the same warning about another version of the manifests.
    pub(super) fn identity(&self) -> (Code, &str, &str, &str) {
        (self.code, &self.subject, self.cause.as_ref().unwrap_or(&self.message), &self.detail)
    }

    /// A caveat on one answer.
    pub(super) fn disputed(dispute: Doubt, subject: &str, message: String) -> Self {
        Self { dispute: Some(dispute), ..Self::new(Code::NotModelled, subject, message) }
            .with_fix(settling(dispute))
    }
}

/// One warning for each cause: the first, whose message goes on to name the subjects of the others.
pub fn grouped<'a>(warnings: impl IntoIterator<Item = &'a Warning>) -> Vec<Warning> {
    let mut groups = IndexMap::<_, IndexMap<_, _>>::new();
    for warning in warnings {
        let (code, subject, cause, _) = warning.identity();
        groups.entry((code, cause)).or_default().entry(subject).or_insert(warning);
    }
    let join = |group: IndexMap<&str, &Warning>| {
        let (mut first, others) = (group[0].clone(), group.len() - 1);
        if others > 0 {
            let named = Vec::from_iter(group.keys().skip(1).take(MAX_NAMED).copied()).join(", ");
            first.message += &format!("; likewise {named}");
        }
        if others > MAX_NAMED {
            first.message += &format!(" and {} more", others - MAX_NAMED);
        }
        first
    };
    groups.into_values().map(join).collect()
}

/// For a terminal: a line for each cause, and under it the fix, unless that has just been given.
pub fn report<'a>(warnings: impl IntoIterator<Item = &'a Warning>) -> String {
    let (mut text, mut last_fix) = (String::new(), None);
    for Warning { code, message, file, line, fix, .. } in grouped(warnings) {
        let place = match (file, line) {
            (Some(file), Some(line)) => format!("{file}:{line}: "),
            (Some(file), None) => format!("{file}: "),
            (None, Some(line)) => format!("line {line}: "),
            (None, None) => String::new(),
        };
        text += &format!("warning: {place}{message} [{}]\n", to_value(code).as_str().unwrap_or_default());
        if let Some(fix) = fix.as_ref().filter(|it| last_fix.as_ref() != Some(*it)) {
            text += &format!("  fix: {fix}\n");
        }
        last_fix = fix;
    }
    text
}

/// For a caveat whose maker knows nothing better.
fn usual_fix(code: Code) -> Option<&'static str> {
    Some(match code {
        Code::NotModelled => {
            "give the analysis the objects that the cluster gets; if this bears on no connection, leave its \
             file out with --exclude"
        }
        Code::IgnoredField => "correct the field's name or indentation, or remove it",
        Code::Duplicate => "remove or rename one of the two, or analyse each environment by itself",
        Code::UndeclaredNamespace => "add the Namespace, with its labels, to the input",
        _ => return None,
    })
}

/// What removes a doubt.
fn settling(doubt: Doubt) -> &'static str {
    match doubt {
        Doubt::PodInIpBlock => "pass --enforcer and --pod-cidr, or the options enforcer and podCidrs",
        Doubt::HostNetwork | Doubt::CiliumLabel | Doubt::CalicoLabel => {
            "pass --enforcer, or the option enforcer"
        }
        Doubt::PodAddress => "pass --pod-cidr, or the option podCidrs",
        Doubt::AmbiguousPort => "write the port's number in the rule",
        Doubt::Nodes => "add the Nodes to the input, or analyse the live cluster",
        Doubt::Dns => {
            "ask about a host name where the rules have names, and an address where they have those"
        }
        Doubt::Request | Doubt::SourcePort => "test this connection in a cluster",
        Doubt::EqualPriority => "give the two policies different priorities",
        Doubt::UnknownLabel => "select by a label whose value the manifests give",
        _ => "add what is missing to the input, or analyse the live cluster",
    }
}
