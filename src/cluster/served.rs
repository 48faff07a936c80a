//! The kinds that a server has, and the names that kubectl knows them by.

use kube::Client;
use kube::core::{ApiResource, GroupVersionKind};

use crate::error::quote;
use crate::{ErrorCode, Result};

/// A kind that the server has, in one version.
pub struct Served {
    pub resource: ApiResource,
    /// Its plural, singular and short names.
    names: Vec<String>,
    subresources: Vec<String>,
}

/// In the server's order of preference, the core group first.
pub async fn served_resources(client: Client) -> kube::Result<Vec<Served>> {
    let (core, named) =
        tokio::try_join!(client.list_core_api_versions_aggregated(), client.list_api_groups_aggregated())?;
    let mut served = Vec::new();
    for group in core.items.into_iter().chain(named.items) {
        let name = group.metadata.and_then(|it| it.name).unwrap_or_default();
        let in_versions = group.versions.into_iter().flat_map(|version| {
            let name = version.version.unwrap_or_default();
            version.resources.into_iter().map(move |resource| (name.clone(), resource))
        });
        for (version, resource) in in_versions {
            let plural = resource.resource.unwrap_or_default();
            let kind = resource.response_kind.and_then(|it| it.kind).unwrap_or_default();
            let names =
                [plural.clone()].into_iter().chain(resource.singular_resource).chain(resource.short_names);
            let subresources = resource.subresources.into_iter().filter_map(|it| it.subresource).collect();
            let resource =
                ApiResource::from_gvk_with_plural(&GroupVersionKind::gvk(&name, &version, &kind), &plural);
            served.push(Served { resource, names: names.collect(), subresources });
        }
    }
    Ok(served)
}

/// The group and the plural. Nobody may touch what does not exist, so a typo would pass for a denial.
pub fn find_resource(served: &[Served], text: &str, subresource: Option<&str>) -> Result<(String, String)> {
    let lower = text.to_lowercase();
    let (name, group) = lower.split_once('.').map_or((&*lower, None), |(name, group)| (name, Some(group)));
    let is_meant = |it: &&Served| {
        it.names.iter().any(|own| own == name) && group.is_none_or(|group| group == it.resource.group)
    };
    let refuse = |problem: String| ErrorCode::InvalidArgument.error(problem);
    let found = served.iter().find(is_meant).ok_or_else(|| {
        refuse(format!(
            "the server has no resource {}; correct it, or pass group to ask all the same",
            quote(text)
        ))
    })?;
    if let Some(unknown) =
        subresource.filter(|sub| *sub != "*" && !found.subresources.iter().any(|it| it == sub))
    {
        let (text, unknown) = (quote(text), quote(unknown));
        return Err(refuse(format!("{text} has no subresource {unknown}; an object's name belongs in name")));
    }
    Ok((found.resource.group.clone(), found.resource.plural.clone()))
}

#[cfg(test)]
mod tests;
