//! A role's rules, narrowed to named objects.

use indexmap::{IndexMap, IndexSet};
use kube::core::{ApiResource, GroupVersionKind};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::presets::Preset;
use crate::entity::EntityRef;
use crate::error::{Locate, quote};
use crate::json::{Fields, Shaped, each, from_value, items, keys_of, pair_of, to_value};
use crate::{Error, Result};

/// A rule of a Kubernetes role.
#[derive(Debug, Deserialize, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct RbacRule {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) api_groups: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) resources: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) resource_names: Option<Vec<String>>,
    #[serde(rename = "nonResourceURLs")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) non_resource_urls: Option<Vec<String>>,
    pub(crate) verbs: Vec<String>,
}

impl RbacRule {
    /// Grants `verbs` on some plurals of one group: on the objects of these `names`, or else on all.
    pub(crate) fn new(
        group: &str,
        plurals: &[&str],
        names: Option<&IndexSet<String>>,
        verbs: &[impl AsRef<str>],
    ) -> Self {
        Self {
            api_groups: Some(vec![group.to_owned()]),
            resources: Some(plurals.iter().map(|plural| (*plural).to_owned()).collect()),
            resource_names: names.map(|names| names.iter().cloned().collect()),
            non_resource_urls: None,
            verbs: verbs.iter().map(|verb| verb.as_ref().to_owned()).collect(),
        }
    }
}

/// Enough of an object, or of its entity, to name it in a rule.
#[derive(TS)]
#[ts(type = "{ apiVersion: string; kind: string; metadata: { name: string } }")]
pub struct NamedObject;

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

/// The arguments of a scope. Those that say nothing of its rules are only checked for typos.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct ScopeRulesRequest {
    preset: Option<Preset>,
    #[ts(as = "Option<RbacRule>")]
    rule: Option<Value>,
    #[ts(as = "Option<Vec<RbacRule>>")]
    rules: Option<Value>,
    #[ts(as = "Option<Vec<NamedObject>>")]
    resources: Option<Vec<Value>>,
    #[serde(flatten)]
    #[ts(skip)]
    beside: Fields,
}

/// The rules of a `ClusterAccessScopeArgs`: its preset's, then its own.
///
/// A rule for exactly one group and one plural is narrowed to the `resources` of that type. Any other
/// stays as wide as it was written.
pub fn scope_rules(request: ScopeRulesRequest) -> Result<Shaped<Vec<RbacRule>, Vec<Value>>> {
    let ScopeRulesRequest { preset, rule, rules, resources, beside } = request;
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
    beside.refuse_lookalikes(&known, &["resourceNames"])?;
    let is_narrowed = resources.is_some();
    let names = names_by_type(&resources.unwrap_or_default())?;
    let names_of = |group: &str, plural: &str| names.get(&(group.to_owned(), plural.to_owned()));
    let preset = preset.map(|it| it.rules(is_narrowed.then_some(&names_of)));
    let own = pair_of("rule", (rule, rules), |rule| {
        let rule = Fields::new(rule)?;
        // The API server drops a misspelt `resourceNames`, and the rule is then for every object.
        rule.refuse_lookalikes(keys_of::<RbacRule>(), &["name", "names"])?;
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
    Ok(Vec::from_iter(preset.into_iter().flatten().map(to_value).chain(own)).into())
}

/// A scope's rules, and what to say of them.
#[derive(Debug, Serialize, TS)]
pub struct ScopeRulesPlan {
    rules: Shaped<Vec<RbacRule>, Vec<Value>>,
    warnings: Vec<String>,
}

/// [`scope_rules`], with a warning for each verb that a rule cannot grant.
pub fn plan_scope_rules(request: ScopeRulesRequest) -> Result<ScopeRulesPlan> {
    let rules = scope_rules(request)?;
    Ok(ScopeRulesPlan { warnings: rules.iter().flat_map(nameless_verb_warnings).collect(), rules })
}

/// These requests carry no name, so a rule with names never matches them. Widening it would grant too much.
fn nameless_verb_warnings(rule: &Value) -> Vec<String> {
    // A request for a subresource has the name of its object.
    let plurals: Vec<_> = items(&rule["resources"]).iter().filter_map(Value::as_str).collect();
    let is_named =
        !items(&rule["resourceNames"]).is_empty() && !plurals.iter().any(|it| it.contains(['/', '*']));
    let Some(plural) = plurals.first().filter(|_| is_named) else { return Vec::new() };
    let nameless = ["create", "deletecollection"].into_iter();
    let warning = |verb| {
        format!(
            "the rule for {} is narrowed to names, and a request to {verb} has no name, so Kubernetes refuses it; \
             remove that verb, or grant it for all names in a scope without resources",
            quote(plural)
        )
    };
    nameless.filter(|verb| items(&rule["verbs"]).iter().any(|it| it == verb)).map(warning).collect()
}

/// Objects, and what may be done to them.
#[derive(Debug, Deserialize, TS)]
pub struct ResourceRulesRequest {
    #[ts(as = "Vec<NamedObject>")]
    resources: Vec<Value>,
    verbs: Vec<String>,
}

/// One rule for each type among the objects, which grants the verbs on those objects alone.
pub fn resource_rules(
    ResourceRulesRequest { resources, verbs }: ResourceRulesRequest,
) -> Result<Vec<RbacRule>> {
    let rule =
        |((group, plural), names): (ResourceType, _)| RbacRule::new(&group, &[&plural], Some(&names), &verbs);
    Ok(names_by_type(&resources)?.into_iter().map(rule).collect())
}
