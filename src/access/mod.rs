//! Who may do what: kubeconfigs, and the RBAC objects of an access scope.

pub mod kubeconfig;
mod presets;
mod rules;
mod scope;
mod terminal;

pub use rules::{ResourceRulesRequest, resource_rules, scope_rules};
pub use scope::{Account, Binding, BindingsRequest, Scope, ScopedClusterRequest, scoped_cluster};
pub use terminal::{Terminal, TerminalRequest, management_terminal};

#[cfg(test)]
mod tests;
