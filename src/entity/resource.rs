//! The entities of Kubernetes objects: the ones that we make, and the ones that we are given.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{ClusterRef, ServiceEntity};
use crate::error::{Locate, quote};
use crate::json::{Object, from_value, list_at, member, object_at};
use crate::kinds::Kind;
use crate::meta::EntityMeta;
use crate::network::L4Endpoint;
use crate::{Error, ErrorCode, Result};

/// kubectl copies a Secret's data into this annotation.
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// An object as the API server returned it, and what its entity carries besides.
#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
pub struct LiveObject {
    kind: String,
    cluster: ClusterRef,
    #[ts(type = "EntityMetadata & OtherFields")]
    metadata: Value,
    /// A workload's.
    spec: Option<Object>,
    /// A Service's.
    #[ts(as = "Option<Vec<L4Endpoint>>")]
    endpoints: Option<Vec<Value>>,
    /// The entity of a workload's Service.
    #[ts(as = "Option<ServiceEntity>")]
    service: Option<Value>,
}

/// What the entity of every Kubernetes object has.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ResourceEntityBase {
    #[serde(rename = "$meta")]
    meta: EntityMeta,
    cluster_id: String,
    cluster_name: String,
    api_version: &'static str,
    kind: &'static str,
}

/// The entity of any Kubernetes object.
#[derive(Debug, Serialize, TS)]
#[ts(type = "NamespaceEntity | NamespacedResourceEntity")]
pub struct ResourceEntity {
    #[serde(flatten)]
    base: ResourceEntityBase,
    #[serde(rename = "isNamespaced")]
    is_namespaced: bool,
    metadata: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    spec: Option<Object>,
    #[serde(skip_serializing_if = "Option::is_none")]
    endpoints: Option<Vec<Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    service: Option<Value>,
}

/// The entity of an object: its metadata and, for a workload, its spec. Never its status or data.
pub fn resource_entity(object: LiveObject) -> Result<ResourceEntity> {
    let LiveObject { kind, cluster, mut metadata, spec, endpoints, service } = object;
    let kind = Kind::with_entities().find(|known| known.name == kind).ok_or_else(|| {
        ErrorCode::InvalidArgument
            .error(format!("{} is not a kind that has an entity", quote(&kind)))
            .at("kind")
    })?;
    let is_namespaced = kind.is_namespaced;
    let required = |key: &str| from_value::<String>(metadata[key].clone()).at(key).at("metadata");
    let meta = EntityMeta::titled(&format!("k8s.{}.v1", kind.slug), required("uid")?, required("name")?);
    if is_namespaced {
        required("namespace")?;
    }
    if let ("Secret", Some(Value::Object(annotations))) = (kind.name, metadata.get_mut("annotations")) {
        annotations.shift_remove(LAST_APPLIED);
    }
    // A CronJob's entity has the spec of its Job.
    let spec = kind
        .template_path
        .split_last()
        .map(|(_, path)| workload_spec(spec.unwrap_or_default(), path))
        .transpose();

    let base = ResourceEntityBase {
        meta,
        cluster_id: cluster.id,
        cluster_name: cluster.name,
        api_version: kind.api_version,
        kind: kind.name,
    };
    Ok(ResourceEntity { base, is_namespaced, metadata, spec: spec.at("spec")?, endpoints, service })
}

/// Highstate's schema requires the lists that the API server omits when they are empty.
fn workload_spec(mut whole: Object, path: &[&str]) -> Result<Object> {
    let mut spec = std::mem::take(object_at(&mut whole, path)?);
    for (index, container) in
        list_at(object_at(&mut spec, &["template", "spec"])?, "containers")?.iter_mut().enumerate()
    {
        let named = container.as_object_mut().filter(|it| it.get("name").is_some_and(Value::is_string));
        let ports = named
            .ok_or_else(|| Error::expected("a container with a name"))
            .and_then(|it| list_at(it, "ports"));
        ports.at_index(index).at("template.spec.containers")?;
    }
    Ok(spec)
}

/// Which object an entity stands for.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "EntityLocation", optional_fields)]
pub struct EntityRef {
    /// The `id` of its cluster.
    pub cluster_id: String,
    /// The `name` of its cluster.
    pub cluster_name: String,
    /// Its name.
    pub name: String,
    /// Its namespace, unless it is cluster-wide.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
}

impl EntityRef {
    /// Reads an entity of any kind and age.
    pub fn read(entity: &Value) -> Result<Self> {
        if !entity.is_object() {
            return Err(Error::expected("the entity of a Kubernetes object"));
        }
        let metadata = &entity["metadata"];
        Ok(Self {
            cluster_id: from_value(entity["clusterId"].clone()).at("clusterId")?,
            cluster_name: from_value(entity["clusterName"].clone()).at("clusterName")?,
            name: from_value(metadata["name"].clone()).at("metadata.name")?,
            namespace: from_value(metadata["namespace"].clone()).at("metadata.namespace")?,
        })
    }

    /// The `apiVersion` and `kind` of an entity. An older one has only a `type`, from which both follow.
    pub fn type_of(entity: &Value) -> Option<(&str, &str)> {
        if member(entity, "kind").is_some() {
            return Some((entity["apiVersion"].as_str()?, entity["kind"].as_str()?));
        }
        Kind::with_entities()
            .find(|kind| entity["type"] == kind.slug)
            .map(|kind| (kind.api_version, kind.name))
    }

    /// Refuses an entity of another cluster, where its name would mean another object.
    pub fn check_cluster(entity: &Value, cluster_id: &str) -> Result<()> {
        let own_id: String = from_value(entity["clusterId"].clone()).at("entity.clusterId")?;
        if own_id == cluster_id {
            return Ok(());
        }
        let kind =
            entity["kind"].as_str().or(Self::type_of(entity).map(|(_, kind)| kind)).unwrap_or("object");
        Err(ErrorCode::ClusterMismatch.error(format!(
            "the {} {} is in the cluster {}, but the cluster given is {}; pass the entity's own cluster",
            kind.escape_debug(),
            quote(entity["metadata"]["name"].as_str().unwrap_or_default()),
            quote(&own_id),
            quote(cluster_id),
        )))
    }
}
