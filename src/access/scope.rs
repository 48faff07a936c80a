//! The objects of an access scope, and the cluster entity that acts as its account.

use indexmap::IndexSet;
use k8s_openapi::api::rbac::v1::{RoleRef, Subject};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::kubeconfig;
use crate::entity::{ClusterEntity, kubeconfig_file, kubeconfig_text};
use crate::error::quote;
use crate::exact::Exact;
use crate::json::{Object, Shaped, null_as_default, to_value};
use crate::manifest::{DESCRIPTION, ObjectMetadata};
use crate::names::{safe_subdomain, slug};
use crate::{ErrorCode, Result};

/// An access scope.
#[derive(Debug, Deserialize, TS)]
#[ts(rename = "ScopeDescription", optional_fields)]
pub struct Scope {
    /// Its Pulumi name.
    name: String,
    /// The home of its account.
    namespace: String,
    /// The name that its account has kept from before a rename.
    account: Option<String>,
}

/// The metadata of the objects that every scope has.
#[derive(Debug, Serialize, TS)]
#[ts(rename = "ScopeAccount")]
pub struct Account {
    #[ts(as = "ObjectMetadata")]
    account: ObjectMeta,
    #[ts(as = "ObjectMetadata")]
    role: ObjectMeta,
    #[ts(as = "ObjectMetadata")]
    token: ObjectMeta,
}

/// Where a scope's role is bound.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ScopeBindingsRequest", optional_fields)]
pub struct BindingsRequest {
    #[serde(flatten)]
    scope: Scope,
    /// The default is `true`.
    allow_origin_namespace: Option<bool>,
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>")]
    extra_namespaces: Vec<String>,
    /// Binds for the whole cluster, whatever the other two say.
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>")]
    cluster_wide: bool,
}

/// A RoleBinding, or a ClusterRoleBinding if its metadata has no namespace.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ScopeBinding")]
pub struct Binding {
    /// Its Pulumi name.
    resource_name: String,
    #[ts(as = "ObjectMetadata")]
    metadata: ObjectMeta,
    #[ts(type = "{ apiGroup: string; kind: string; name: string }")]
    role_ref: Value,
    #[ts(type = "{ kind: string; name: string; namespace: string }[]")]
    subjects: [Subject; 1],
}

fn metadata(name: String, namespace: Option<&str>, annotation: Option<(&str, String)>) -> ObjectMeta {
    ObjectMeta {
        name: Some(name),
        namespace: namespace.map(str::to_owned),
        annotations: annotation.map(|(key, value)| [(key.to_owned(), value)].into()),
        ..ObjectMeta::default()
    }
}

impl Scope {
    /// The names of the account and of the role.
    fn names(&self) -> Result<(String, String)> {
        let account = slug(self.account.as_ref().unwrap_or(&self.name));
        if account.is_empty() {
            let message = format!("the scope's name {} needs a letter or a digit", quote(&self.name));
            return Err(ErrorCode::InvalidArgument.error(message));
        }
        // A binding without a namespace is one for the whole cluster.
        if self.namespace.is_empty() {
            return Err(ErrorCode::InvalidArgument.error("is empty").at("namespace"));
        }
        let account = safe_subdomain(&account);
        let role = format!("hs.{}.{account}", self.namespace);
        Ok((account, role))
    }

    /// The objects that every scope has.
    pub fn account(self) -> Result<Account> {
        let ((account, role), namespace) = (self.names()?, self.namespace.as_str());
        let description = format!(
            "Created by Highstate for the ServiceAccount \"{account}\" in the namespace \"{namespace}\"."
        );
        let owner = ("kubernetes.io/service-account.name", account.clone());
        Ok(Account {
            role: metadata(role, None, Some((DESCRIPTION, description))),
            token: metadata(safe_subdomain(&format!("{account}-token")), Some(namespace), Some(owner)),
            account: metadata(account, Some(namespace), None),
        })
    }
}

impl BindingsRequest {
    /// One binding for the cluster, or one for each namespace. There may be none.
    pub fn bindings(self) -> Result<Vec<Binding>> {
        let Scope { name, namespace: home, .. } = &self.scope;
        let (account, role) = self.scope.names()?;
        let binding = |resource_name, namespace: Option<&str>| Binding {
            resource_name,
            metadata: metadata(format!("{}:{account}:{role}", namespace.unwrap_or(home)), namespace, None),
            role_ref: to_value(RoleRef {
                api_group: "rbac.authorization.k8s.io".to_owned().into(),
                kind: "ClusterRole".to_owned(),
                name: role.clone(),
            }),
            subjects: [Subject {
                kind: "ServiceAccount".to_owned(),
                name: account.clone(),
                namespace: Some(home.clone()),
                api_group: None,
            }],
        };
        if self.cluster_wide {
            return Ok(vec![binding(name.clone(), None)]);
        }

        if let Some(index) = self.extra_namespaces.iter().position(String::is_empty) {
            return Err(ErrorCode::InvalidArgument
                .error("is empty")
                .at(&format!("extraNamespaces[{index}]")));
        }
        let origin = (self.allow_origin_namespace != Some(false)).then_some(home);
        let bound: IndexSet<_> = origin.into_iter().chain(&self.extra_namespaces).collect();
        let bindings = bound.into_iter().enumerate().map(|(index, namespace)| {
            binding(if index == 0 { name.clone() } else { format!("{name}.{namespace}") }, Some(namespace))
        });
        Ok(bindings.collect())
    }
}

/// A cluster entity, and the account that is to take the place of its user.
#[derive(Deserialize, TS)]
pub struct ScopedClusterRequest {
    #[ts(as = "ClusterEntity")]
    cluster: Object,
    #[ts(inline)]
    account: LiveAccount,
    token: String,
    #[serde(flatten)]
    extras: kubeconfig::Extras,
}

#[derive(Deserialize, TS)]
struct LiveAccount {
    name: String,
    uid: String,
}

/// The cluster with the account's kubeconfig, and with a connection id that gets it its own provider.
pub fn scoped_cluster(
    ScopedClusterRequest { cluster, account, token, extras }: ScopedClusterRequest,
) -> Result<Exact<Shaped<ClusterEntity>>> {
    let mut cluster = Value::Object(cluster);
    let text = kubeconfig::scope(&kubeconfig_text(&cluster)?, &account.name, &token, &extras)?;
    cluster["kubeconfig"] =
        to_value(kubeconfig_file(&account.uid, &format!("kubeconfig for SA {}", account.name), &text));
    cluster["connectionId"] = account.uid.into();
    Ok(Exact(cluster.into()))
}
