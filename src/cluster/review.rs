//! Asking the server what a kubeconfig's user may do.

use k8s_openapi::api::authorization::v1::{
    ResourceAttributes, SelfSubjectAccessReview, SelfSubjectAccessReviewSpec,
};
use kube::api::PostParams;
use serde::Deserialize;
use ts_rs::TS;

use kube::Api;
use serde_json::Value;

use super::served::{find_resource, served_resources};
use super::transport::{Connection, Session};
use crate::error::Locate;
use crate::json::Fields;
use crate::{Error, Result};

/// Something that a user may or may not do.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct AccessQuestion {
    /// Such as `get`, `list` or `patch`.
    verb: String,
    /// Such as `pods`, `pods/log`, `deploy` or `deployments.apps`. One that the server lacks is an error.
    resource: String,
    /// The API group, `""` for the core. With it, `resource` is the plural and is not looked up.
    group: Option<String>,
    /// Such as `scale`, if `resource` does not say.
    subresource: Option<String>,
    /// Without it the question is about all namespaces, or about a resource that has none.
    namespace: Option<String>,
    /// Without it the question is about every object.
    name: Option<String>,
}

impl AccessQuestion {
    /// Reads one, and moves a subresource out of its `resource`. A stray key is refused: without it the
    /// question would be another.
    pub fn read(value: Value) -> Result<Self> {
        let mut question: Self = Fields::new(value)?.read_strictly()?;
        for (key, word) in [("verb", &question.verb), ("resource", &question.resource)] {
            if word.is_empty() {
                return Err(Error::expected("a string that is not empty").at(key));
            }
        }
        if let Some((resource, subresource)) = question.resource.split_once('/') {
            question.subresource.get_or_insert_with(|| subresource.to_owned());
            question.resource = resource.to_owned();
        }
        Ok(question)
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
