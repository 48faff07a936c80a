//! `reduced-access-cluster`: the scope to make, and the page that hands out its kubeconfig.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::arguments::{UnitRequest, with_args};
use super::markdown::{code, code_block};
use crate::access::{NamedObject, RbacRule};
use crate::entity::{EntityRef, FileEntity, text_file};
use crate::error::Locate;
use crate::exact::Exact;
use crate::json::{Fields, each, keys_of, parsed};
use crate::names::object_name;
use crate::{Error, Result};

/// The arguments of the unit `reduced-access-cluster`.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ReducedAccessClusterArgs {
    /// What the account may do.
    #[ts(as = "Option<Vec<GivenRule>>")]
    rules: Option<Vec<Value>>,
    /// The default is `scope`.
    #[ts(as = "Option<String>")]
    service_account_name: Option<Value>,
}

/// Something that the account may do.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ReducedAccessRule", optional_fields)]
struct GivenRule {
    api_groups: Vec<String>,
    resources: Vec<String>,
    verbs: Vec<String>,
    resource_names: Option<Vec<String>>,
}

/// The scope that `reduced-access-cluster` makes.
#[derive(Debug, Serialize, TS)]
pub struct ReducedScope {
    name: String,
    rules: Vec<RbacRule>,
}

/// The name and the rules of the scope.
pub fn reduced_access_scope(request: UnitRequest<ReducedAccessClusterArgs>) -> Result<ReducedScope> {
    if let Some(args) = &request.args {
        args.refuse_lookalikes(keys_of::<ReducedAccessClusterArgs>(), &["rule"]).at("args")?;
    }
    with_args(request.args, |args| {
        let name = parsed(args.service_account_name, "serviceAccountName", object_name)?;
        let rules = each(args.rules.unwrap_or_default(), rule_of).at("rules")?;
        // Another default would replace the token of every deployed instance.
        Ok(ReducedScope { name: name.unwrap_or_else(|| "scope".to_owned()), rules })
    })
}

fn rule_of(value: Value) -> Result<RbacRule> {
    // Ignoring a misspelt `resourceNames` would grant the rule on every object.
    let rule: GivenRule = Fields::new(value)?.read_strictly()?;
    Ok(RbacRule {
        api_groups: Some(rule.api_groups),
        resources: Some(rule.resources),
        resource_names: Some(rule.resource_names.unwrap_or_default()),
        non_resource_urls: None,
        verbs: rule.verbs,
    })
}

fn list_item(resource: Value) -> Result<String> {
    let metadata = &resource["metadata"];
    let (Some((_, kind)), Some(name)) = (EntityRef::type_of(&resource), metadata["name"].as_str()) else {
        return Err(Error::expected("an entity, with a kind and metadata.name"));
    };
    let path = metadata["namespace"].as_str().map_or(name.to_owned(), |home| format!("{home}/{name}"));
    Ok(format!("- {} {}", code(kind), code(&path)))
}

/// The objects that a scope's rules are narrowed to, and its kubeconfig.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct PageRequest {
    #[ts(as = "Option<Vec<NamedObject>>")]
    resources: Option<Vec<Value>>,
    kubeconfig: String,
}

/// A page that Highstate shows for a unit.
#[derive(Serialize, TS)]
pub struct UnitPage {
    #[ts(inline)]
    meta: PageMeta,
    #[ts(inline)]
    content: Vec<Block>,
}

#[derive(Serialize, TS)]
struct PageMeta {
    title: &'static str,
}

#[derive(Serialize, TS)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Block {
    Markdown { content: String },
    File { file: Box<FileEntity> },
}

/// The page: the objects that the rules are narrowed to, and the kubeconfig as a file and as text.
pub fn reduced_access_page(PageRequest { resources, kubeconfig }: PageRequest) -> Result<Exact<UnitPage>> {
    let items = each(resources.unwrap_or_default(), list_item).at("resources")?;

    let resources = if items.is_empty() {
        "No resources are connected, so the rules hold as they are written.".to_owned()
    } else {
        format!("The rules for these kinds are narrowed to these resources:\n\n{}", items.join("\n"))
    };
    let mut file = text_file("kubeconfig", &kubeconfig, true);
    file.meta.content_type = "text/yaml";
    let text = format!(
        "The same kubeconfig as text:\n\n{}\n\nThis unit's terminal has kubectl set up with it.",
        code_block("yaml", &kubeconfig)
    );
    let content = vec![
        Block::Markdown { content: resources },
        Block::File { file: file.into() },
        Block::Markdown { content: text },
    ];
    Ok(Exact(UnitPage { meta: PageMeta { title: "Reduced Access Cluster" }, content }))
}
