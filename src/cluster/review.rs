//! Asking the server what a kubeconfig's user may do.

use k8s_openapi::api::authorization::v1::{
    ResourceAttributes, SelfSubjectAccessReview, SelfSubjectAccessReviewSpec,
};
use kube::api::PostParams;

use kube::Api;
use serde_json::Value;

use super::served::{find_resource, served_resources};
use super::transport::{Connection, Session};
use crate::error::Locate;
use crate::json::Fields;
use crate::{Error, Result};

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
