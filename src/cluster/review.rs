//! Asking the server what a kubeconfig's user may do.

use k8s_openapi::api::authorization::v1::{
    ResourceAttributes, SelfSubjectAccessReview, SelfSubjectAccessReviewSpec,
};
use kube::api::PostParams;
use kube::core::{ApiResource, GroupVersionKind};
use kube::{Api, Client};
use serde_json::Value;

use super::transport::{Connection, Session};
use crate::error::{Locate, quote};
use crate::json::Fields;
use crate::{Error, ErrorCode, Result};

/// May the user do this?
pub struct AccessQuestion {
    verb: String,
    /// As kubectl takes it, less any subresource: `deployments`, `deploy` or `deployments.apps`.
    resource: String,
    subresource: Option<String>,
    /// If it is given, the resource is taken as written.
    group: Option<String>,
    namespace: Option<String>,
    name: Option<String>,
}

impl AccessQuestion {
    /// Reads an `AccessQuestion`. A stray key is refused: without it the question would be another.
    pub fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::new(value)?;
        fields.refuse_unknown(&["verb", "resource", "group", "subresource", "namespace", "name"])?;
        let mut word = |key| match fields.require::<String>(key)? {
            word if word.is_empty() => Err(Error::expected("a string that is not empty").at(key)),
            word => Ok(word),
        };
        let (verb, whole) = (word("verb")?, word("resource")?);
        let (resource, subresource) =
            whole.split_once('/').map_or((&*whole, None), |(main, sub)| (main, Some(sub)));
        Ok(Self {
            verb,
            resource: resource.to_owned(),
            subresource: fields.take("subresource")?.or(subresource.map(str::to_owned)),
            group: fields.take("group")?,
            namespace: fields.take("namespace")?,
            name: fields.take("name")?,
        })
    }

    /// The server's answer.
    pub async fn ask(self, connection: Connection) -> Result<bool> {
        let session = connection.open().await?;
        let (group, resource) = match self.group {
            Some(group) => (group, self.resource),
            None if self.resource == "*" => ("*".to_owned(), self.resource),
            None => {
                let served =
                    session.run("list the API's resources", served_resources(session.client())).await?;
                find_resource(&served, &self.resource, self.subresource.as_deref()).at("resource")?
            }
        };
        let attributes = ResourceAttributes {
            verb: Some(self.verb),
            group: Some(group),
            resource: Some(resource),
            subresource: self.subresource,
            namespace: self.namespace,
            name: self.name,
            ..ResourceAttributes::default()
        };
        is_allowed(&session, attributes).await
    }
}

/// Whether the session's user has the right.
pub async fn is_allowed(session: &Session, attributes: ResourceAttributes) -> Result<bool> {
    let spec =
        SelfSubjectAccessReviewSpec { resource_attributes: Some(attributes), non_resource_attributes: None };
    let review = SelfSubjectAccessReview { spec, ..SelfSubjectAccessReview::default() };
    let (reviews, params) = (Api::all(session.client()), PostParams::default());
    let answer = session.run("create selfsubjectaccessreviews", reviews.create(&params, &review)).await?;
    Ok(answer.status.is_some_and(|status| status.allowed))
}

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
fn find_resource(served: &[Served], text: &str, subresource: Option<&str>) -> Result<(String, String)> {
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
