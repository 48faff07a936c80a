//! Ready-made rules for a scope. None of them names Secrets.

use indexmap::IndexSet;
use serde::Deserialize;
use ts_rs::TS;

use super::RbacRule;

const READ: &[&str] = &["get", "list", "watch"];

/// Ready-made rules: for looking at a namespace, or for rolling out its workloads. Neither names Secrets.
#[derive(Clone, Copy, Debug, Deserialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(rename = "ScopePreset")]
pub enum Preset {
    /// Looking at workloads and what surrounds them.
    ReadOnly,
    /// Rolling out, rolling back and scaling workloads that exist.
    Deployer,
}

/// API groups, each with plurals.
type Types = &'static [(&'static str, &'static [&'static str])];

const READABLE: Types = &[
    ("", &["pods", "pods/log", "services", "endpoints", "configmaps", "persistentvolumeclaims", "events"]),
    ("apps", &["deployments", "statefulsets", "daemonsets", "replicasets", "controllerrevisions"]),
    ("batch", &["jobs", "cronjobs"]),
    ("autoscaling", &["horizontalpodautoscalers"]),
    ("policy", &["poddisruptionbudgets"]),
    ("discovery.k8s.io", &["endpointslices"]),
    ("networking.k8s.io", &["ingresses", "networkpolicies"]),
    ("gateway.networking.k8s.io", &["gateways", "httproutes", "tcproutes", "udproutes", "tlsroutes"]),
    ("cert-manager.io", &["certificates"]),
];
const DEPLOYABLE: Types = &[("apps", &["deployments", "statefulsets", "daemonsets"])];
const SCALABLE: Types = &[("apps", &["deployments/scale", "statefulsets/scale"])];
/// What a rollout makes. Their names are not known beforehand, so these rules are never narrowed.
const ROLLED_OUT: Types = &[("apps", &["replicasets", "controllerrevisions"]), ("", &["pods"])];

/// The names of the scope's `resources` of a group and a plural.
pub type NamesOf<'a> = &'a dyn Fn(&str, &str) -> Option<&'a IndexSet<String>>;

impl Preset {
    /// Its rules. With `names_of`, they hold for the named objects and for no others.
    pub fn rules(self, names_of: Option<NamesOf<'_>>) -> Vec<RbacRule> {
        match self {
            Self::ReadOnly => grant(READABLE, READ, names_of),
            Self::Deployer => {
                let mut rules = grant(DEPLOYABLE, &["get", "list", "watch", "patch"], names_of);
                if !rules.is_empty() {
                    rules.extend(grant(SCALABLE, &["get", "patch", "update"], names_of));
                    rules.extend(grant(ROLLED_OUT, READ, None));
                }
                rules
            }
        }
    }
}

fn grant(types: Types, verbs: &[&str], names_of: Option<NamesOf<'_>>) -> Vec<RbacRule> {
    let rule = |group: &str, plurals: &[&str], names| RbacRule::new(group, plurals, names, verbs);
    let Some(names_of) = names_of else {
        return types.iter().map(|(group, plurals)| rule(group, plurals, None)).collect();
    };
    let each = types.iter().flat_map(|(group, plurals)| plurals.iter().map(move |plural| (*group, *plural)));
    each.filter_map(|(group, plural)| {
        let names = names_of(group, plural.split('/').next().unwrap_or(plural))?;
        Some(rule(group, &[plural], Some(names)))
    })
    .collect()
}
