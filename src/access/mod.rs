//! Who may do what: kubeconfigs, and the RBAC objects of an access scope.

pub mod kubeconfig;
