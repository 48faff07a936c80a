//! Who may do what: kubeconfigs, and the RBAC objects of an access scope.
//!
//! A scope is a ServiceAccount, one ClusterRole, and a binding for each namespace or one for the cluster.
//! Its cluster entity is the given one with the account's token in the place of the user. A rule for
//! exactly one type is narrowed to the scope's `resources` of that type, and any other stays as written.
//!
//! ```
//! use highstate_k8s_native::access::scope_rules;
//! use highstate_k8s_native::json::{from_value, to_value};
//! use serde_json::json;
//!
//! let rules = scope_rules(from_value(json!({
//!     "rule": { "apiGroups": [""], "resources": ["secrets"], "verbs": ["get"] },
//!     "resources": [{ "apiVersion": "v1", "kind": "Secret", "metadata": { "name": "db" } }],
//! }))?)?;
//! assert_eq!(to_value(rules)[0]["resourceNames"], json!(["db"]));
//! # Ok::<(), highstate_k8s_native::Error>(())
//! ```

pub mod kubeconfig;
mod presets;
mod rules;
mod scope;
mod terminal;

pub use rules::{
    NamedObject, RbacRule, ResourceRulesRequest, ScopeRulesPlan, ScopeRulesRequest, plan_scope_rules,
    resource_rules, scope_rules,
};
pub use scope::{Account, Binding, BindingsRequest, Scope, ScopedClusterRequest, scoped_cluster};
pub use terminal::{Terminal, TerminalMeta, TerminalRequest, UnitTerminal, management_terminal};

#[cfg(test)]
mod tests;
