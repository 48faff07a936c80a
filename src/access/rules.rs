//! A role's rules, narrowed to named objects.

use indexmap::{IndexMap, IndexSet};
use k8s_openapi::api::rbac::v1::PolicyRule;
use kube::core::{ApiResource, GroupVersionKind};
use serde::Deserialize;
use serde_json::{Value, json};

use super::presets::Preset;
use crate::entity::EntityRef;
use crate::error::Locate;
use crate::json::{Fields, each, from_value};
use crate::{Error, Result};

const RULE_KEYS: [&str; 5] = ["apiGroups", "resources", "resourceNames", "nonResourceURLs", "verbs"];

/// An API group and the plural of a kind in it.
type ResourceType = (String, String);

/// The names of `objects` by their type, in order of first use.
fn names_by_type(objects: &[Value]) -> Result<IndexMap<ResourceType, IndexSet<String>>> {
    let mut names = IndexMap::<_, IndexSet<_>>::new();
    each(objects, |object| {
        // kube's pluraliser looks at the last two letters.
        let (api_version, kind) = EntityRef::type_of(object)
            .filter(|(_, kind)| kind.len() >= 2)
            .ok_or_else(|| Error::expected("a component or an entity, with apiVersion and kind"))?;
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let ApiResource { group, plural, .. } =
            ApiResource::from_gvk(&GroupVersionKind::gvk(group, version, kind));
        let name = from_value(object["metadata"]["name"].clone()).at("metadata.name")?;
        Ok(names.entry((group, plural)).or_default().insert(name))
    })
    .at("resources")?;
    Ok(names)
}

/// The rules of a `ClusterAccessScopeArgs`: its preset's, then its own.
///
/// A rule for exactly one group and one plural is narrowed to the `resources` of that type. Any other
/// stays as wide as it was written.
pub fn scope_rules(mut args: Fields) -> Result<Vec<Value>> {
    // Ignoring `resource` would leave the rules wide, and `allowOriginNamespaces` would bind too much.
    let known = [
        "namespace",
        "rule",
        "rules",
        "resources",
        "allowOriginNamespace",
        "extraNamespaces",
        "clusterWide",
        "preset",
        "contextNamespace",
        "inlineCa",
        "permanentToken",
    ];
    args.refuse_lookalikes(&known, &["resourceNames"])?;
    let is_narrowed = args.has("resources");
    let names = names_by_type(&args.list("resources", Ok)?)?;
    let names_of = |group: &str, plural: &str| names.get(&(group.to_owned(), plural.to_owned()));
    let preset = args.take::<Preset>("preset")?.map(|it| it.rules(is_narrowed.then_some(&names_of)));
    let own = args.pair("rule", |rule| {
        let rule = Fields::new(rule)?;
        // The API server drops a misspelt `resourceNames`, and the rule is then for every object.
        rule.refuse_lookalikes(&RULE_KEYS, &["name", "names"])?;
        let list = |key| rule.peek::<Vec<String>>(key).map(Option::unwrap_or_default);
        let (groups, plurals, given) = (list("apiGroups")?, list("resources")?, list("resourceNames")?);
        let mut rule = rule.rest();
        if let ([group], [plural]) = (&groups[..], &plurals[..])
            && let Some(names) = names_of(group, plural)
        {
            rule.insert(
                "resourceNames".to_owned(),
                json!(given.iter().chain(names).collect::<IndexSet<_>>()),
            );
        }
        Ok(Value::Object(rule))
    })?;
    Ok(preset.into_iter().flatten().chain(own).collect())
}

/// Objects, and what may be done to them.
#[derive(Debug, Deserialize)]
pub struct ResourceRulesRequest {
    resources: Vec<Value>,
    verbs: Vec<String>,
}

/// One rule for each type among the objects, which grants the verbs on those objects alone.
pub fn resource_rules(
    ResourceRulesRequest { resources, verbs }: ResourceRulesRequest,
) -> Result<Vec<PolicyRule>> {
    let rules = names_by_type(&resources)?.into_iter().map(|((group, plural), names)| PolicyRule {
        api_groups: Some(vec![group]),
        resources: Some(vec![plural]),
        resource_names: Some(names.into_iter().collect()),
        verbs: verbs.clone(),
        non_resource_urls: None,
    });
    Ok(rules.collect())
}
