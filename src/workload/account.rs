//! A workload's ServiceAccount, with its Role and RoleBinding.
//!
//! Each part is a rule of its own, so that a secret or an unknown in one does not spread to the others.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::WorkloadKind;
use crate::access::RbacRule;
use crate::error::Locate;
use crate::json::{Fields, Object, Shaped, list_of, member, to_value};
use crate::names::{object_name, sha256_hex};
use crate::{Error, ErrorCode, Result};

const KEYS: [&str; 6] = ["name", "existing", "annotations", "labels", "rules", "mountToken"];
/// What a Role can grant of the core API group.
const CORE_RESOURCES: &str = "* bindings configmaps endpoints events limitranges namespaces \
    persistentvolumeclaims pods podtemplates replicationcontrollers resourcequotas secrets serviceaccounts services";
/// Clouds read an account's annotations when a pod is created, so new ones need new pods.
const ANNOTATIONS_HASH: &str = "highstate.io/account-hash";

/// A workload's `serviceAccount`, in which `annotations`, `labels` and `rules` only say whether there are any.
#[derive(Debug, Deserialize, TS)]
pub struct AccountRequest {
    #[ts(type = "true | string | OtherFields")]
    account: Value,
    patch: bool,
}

/// What a `serviceAccount` asks for.
#[derive(Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct AccountPlan {
    /// Absent if it is the workload's own name.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    /// Whether the pods run as this account.
    is_used: bool,
    is_created: bool,
    has_role: bool,
    mounts_token: bool,
    warnings: Vec<String>,
}

/// Which objects to make, and what the pods get.
pub fn plan_account(AccountRequest { account, patch }: AccountRequest) -> Result<AccountPlan> {
    let mut plan = read_account(account).at("serviceAccount")?;
    if patch && (plan.is_created || plan.has_role) {
        // The owner's account and Role may have the very names that ours would get.
        let warning = "serviceAccount: a patch makes no account and grants no rules; it can only name an existing account";
        let is_used = !plan.is_created;
        plan = AccountPlan {
            is_used,
            is_created: false,
            has_role: false,
            warnings: vec![warning.into()],
            ..plan
        };
    }
    Ok(plan)
}

fn read_account(account: Value) -> Result<AccountPlan> {
    let mut fields = match account {
        Value::Bool(true) => Fields::default(),
        Value::String(_) => Fields::new(json!({ "existing": object_name(account)? }))?,
        Value::Object(_) => Fields::new(account)?,
        _ => return Err(Error::expected("an object of settings, or the name of an existing account")),
    };
    fields.refuse_unknown(&KEYS)?;
    let (name, existing) =
        (fields.take_with("name", object_name)?, fields.take_with("existing", object_name)?);
    let has_metadata = fields.flag("annotations")? || fields.flag("labels")?;
    if existing.is_some() && (name.is_some() || has_metadata) {
        let message =
            "an existing account is not changed; remove name, annotations and labels, or remove existing";
        return Err(ErrorCode::InvalidArgument.error(message));
    }
    let has_role = fields.flag("rules")?;
    Ok(AccountPlan {
        is_used: true,
        is_created: existing.is_none(),
        name: existing.or(name),
        has_role,
        mounts_token: fields.take("mountToken")?.unwrap_or(has_role),
        warnings: Vec::new(),
    })
}

/// The name of an account that a workload makes, unless it would take over the namespace's own.
pub fn account_name(name: String) -> Result<String> {
    if name == "default" {
        let message = "every namespace has a default account, which other pods share; choose another name";
        return Err(ErrorCode::InvalidArgument.error(message).at("serviceAccount.name"));
    }
    Ok(name)
}

/// A digest of an account's annotations.
pub fn annotations_hash(annotations: BTreeMap<String, String>) -> Result<String> {
    Ok(sha256_hex(&to_value(annotations).to_string()).split_off(48))
}

/// The `rules` of the Role. Whatever Kubernetes would read as more than it seems to say is refused.
pub fn role_rules(rules: Shaped<Vec<Object>>) -> Result<Vec<RbacRule>> {
    list_of(rules.0, read_rule).at("serviceAccount.rules")
}

fn read_rule(rule: Value) -> Result<RbacRule> {
    let has_names = rule.get("resourceNames").is_some();
    let mut rule: RbacRule = Fields::new(rule)?.read_strictly()?;
    let refuse = |key, message| Err(ErrorCode::InvalidArgument.error(message).at(key));
    if rule.non_resource_urls.is_some() {
        return refuse("nonResourceURLs", "a Role cannot grant these; bind a ClusterRole to the account");
    }
    if has_names && rule.resource_names.is_none() {
        return refuse(
            "resourceNames",
            "is undefined, which would grant every object; name one, or remove the key",
        );
    }
    if rule.resource_names.as_ref().is_some_and(Vec::is_empty) {
        return refuse(
            "resourceNames",
            "an empty list would grant every object; name one, or remove the rule",
        );
    }
    // A request for a whole collection has the empty name.
    if rule.resource_names.iter().flatten().any(String::is_empty) {
        return refuse("resourceNames", "an empty name would let the pods list every object; remove it");
    }
    let is_core =
        |resource: &String| CORE_RESOURCES.split(' ').any(|it| resource.split('/').next() == Some(it));
    if rule.api_groups.is_none() && !rule.resources.iter().flatten().all(is_core) {
        return refuse(
            "apiGroups",
            r#"is required, such as ["apps"] for deployments, unless each resource is a namespaced one of the core group"#,
        );
    }
    let lists = [
        ("apiGroups", rule.api_groups.get_or_insert_with(|| vec![String::new()]).len()),
        ("resources", rule.resources.as_ref().map_or(0, Vec::len)),
        ("verbs", rule.verbs.len()),
    ];
    match lists.into_iter().find(|(_, length)| *length == 0) {
        Some((key, _)) => refuse(key, "expected at least one"),
        None => Ok(rule),
    }
}

/// A Role and an account of one namespace.
#[derive(Debug, Deserialize, TS)]
pub struct RoleBindingRequest {
    role: String,
    account: String,
    namespace: String,
}

/// The `roleRef` and the `subjects` of the binding between them.
pub fn role_binding(
    RoleBindingRequest { role, account, namespace }: RoleBindingRequest,
) -> Result<Shaped<Object>> {
    let binding = json!({
        "roleRef": { "apiGroup": "rbac.authorization.k8s.io", "kind": "Role", "name": role },
        "subjects": [{ "kind": "ServiceAccount", "name": account, "namespace": namespace }],
    });
    Ok(binding.into())
}

/// The account that a workload's pods run as.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct PodAccount {
    name: String,
    mounts_token: bool,
    annotations_hash: Option<String>,
}

impl PodAccount {
    /// Writes it into the `generated` pod template, over which the caller's `own` is yet to be merged.
    pub(super) fn apply(self, kind: WorkloadKind, generated: &mut Value, own: &Value) -> Result<()> {
        // The API server copies each of the two into the other, so one that we did not send could never be removed.
        for key in ["serviceAccountName", "serviceAccount"] {
            if member(&own["spec"], key).is_some() {
                let message = "serviceAccount sets this; give the name there, as name or existing";
                return Err(ErrorCode::InvalidArgument.error(message).at(key).at("template.spec"));
            }
            generated["spec"][key] = self.name.as_str().into();
        }
        generated["spec"]["automountServiceAccountToken"] = self.mounts_token.into();
        // A Job would run again for it, and a CronJob's next pods are new anyway.
        if let Some(hash) = self.annotations_hash.filter(|_| !kind.is_batch()) {
            generated["metadata"]["annotations"][ANNOTATIONS_HASH] = hash.into();
        }
        Ok(())
    }
}
