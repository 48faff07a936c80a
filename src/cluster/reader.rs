//! Looks at the objects that an update is about to change.

use std::sync::Arc;

use kube::Api;
use kube::api::{ApiResource, DynamicObject, GroupVersionKind, ListParams};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tokio::sync::Semaphore;
use ts_rs::TS;

use super::transport::{Connection, Session};
use crate::Result;
use crate::json::{Shaped, to_value};
use crate::manifest::ObjectMetadata;
use crate::update::{RENAMED_LABEL, pulumi_writes};

/// A large program asks for all its objects at once.
const MOST_AT_ONCE: usize = 16;

/// A kind in a namespace, or a cluster-wide kind.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ObjectCollection", optional_fields)]
pub struct Collection {
    api_version: String,
    kind: String,
    namespace: Option<String>,
}

/// What came of a read.
#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase", bound = "")]
#[ts(bound = "Found: TS")]
pub struct Sighting<Found> {
    /// Absent if there is no such object, or it is being deleted.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    found: Option<Shaped<Found>>,
    /// Whether Pulumi has written to it.
    is_from_pulumi: bool,
    /// Whether the user may not read it.
    is_forbidden: bool,
}

impl<Found> Sighting<Found> {
    const NOTHING: Self = Self { found: None, is_from_pulumi: false, is_forbidden: false };
}

/// An object as it is in the cluster.
#[derive(TS)]
#[ts(type = "OtherFields & {
    metadata: ObjectMetadata & { uid?: string; managedFields?: { manager?: string }[] }
}")]
pub struct SightedObject;

/// Reads through one connection.
#[derive(Clone)]
pub struct Reader {
    connection: Connection,
    turns: Arc<Semaphore>,
}

impl Reader {
    /// It does not connect yet.
    pub fn new(connection: Connection) -> Self {
        Self { connection, turns: Arc::new(Semaphore::new(MOST_AT_ONCE)) }
    }

    /// An object. Of a Secret, only the metadata is asked for.
    pub async fn get(self, at: Collection, name: String) -> Result<Sighting<SightedObject>> {
        if !is_path_segment(&name) {
            return Ok(Sighting::NOTHING);
        }
        self.look(&at, "get", async |api| {
            let object = match at.kind.as_str() {
                "Secret" => json!({ "metadata": api.get_metadata(&name).await?.metadata }),
                _ => to_value(api.get(&name).await?),
            };
            Ok(Some(object).filter(|it| it["metadata"]["deletionTimestamp"].is_null()))
        })
        .await
    }

    /// The metadata of the objects that have kept their names through a rename.
    pub async fn renamed(self, at: Collection) -> Result<Sighting<Vec<ObjectMetadata>>> {
        self.look(&at, "list", async |api| {
            let listed = api.list_metadata(&ListParams::default().labels(RENAMED_LABEL)).await?;
            let staying =
                listed.into_iter().map(|it| it.metadata).filter(|it| it.deletion_timestamp.is_none());
            Ok(Some(staying.map(to_value).collect()))
        })
        .await
    }

    async fn look<Found>(
        &self,
        at: &Collection,
        verb: &str,
        ask: impl AsyncFnOnce(Api<DynamicObject>) -> kube::Result<Option<Value>>,
    ) -> Result<Sighting<Found>> {
        if !at.namespace.as_deref().is_none_or(is_path_segment) {
            return Ok(Sighting::NOTHING);
        }
        let _turn = self.turns.acquire().await;
        let session = self.connection.open().await?;
        let (api, plural) = at.api(&session);
        let asking = async {
            match ask(api).await {
                Ok(found) => {
                    let is_from_pulumi = found.iter().any(|it| pulumi_writes(&it["metadata"]).count() > 0);
                    Ok(Sighting { found: found.map(Shaped::from), is_from_pulumi, is_forbidden: false })
                }
                Err(kube::Error::Api(status)) if matches!(status.code, 403 | 404) => {
                    Ok(Sighting { is_forbidden: status.code == 403, ..Sighting::NOTHING })
                }
                Err(error) => Err(error),
            }
        };
        session.run(&format!("{verb} {plural}"), asking).await
    }
}

impl Collection {
    fn api(&self, session: &Session) -> (Api<DynamicObject>, String) {
        let (group, version) = self.api_version.rsplit_once('/').unwrap_or(("", &self.api_version));
        let resource = ApiResource::from_gvk(&GroupVersionKind::gvk(group, version, &self.kind));
        let api = match &self.namespace {
            Some(namespace) => Api::namespaced_with(session.client(), namespace, &resource),
            None => Api::all_with(session.client(), &resource),
        };
        (api, resource.plural)
    }
}

/// Any other text would lead to another URL. No object of ours has such a name.
fn is_path_segment(name: &str) -> bool {
    !matches!(name, "" | "." | "..")
        && name.bytes().all(|it| it.is_ascii_alphanumeric() || b"-._:".contains(&it))
}
