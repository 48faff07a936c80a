//! The entities of objects as TypeScript sees them. [`super::ResourceEntity`] writes them all.

use ts_rs::TS;

/// The metadata that an entity promises. It holds all that the API server returned.
#[derive(TS)]
#[ts(type = "{
    name: string; uid: string; namespace?: string
    labels?: Record<string, string>; annotations?: Record<string, string>
}")]
pub struct EntityMetadata;

/// The entity of a Namespace, or of another cluster-wide object.
#[derive(TS)]
#[ts(type = "ResourceEntityBase & { isNamespaced: false; metadata: EntityMetadata }")]
pub struct NamespaceEntity;

/// The entity of an object in a namespace.
#[derive(TS)]
#[ts(type = "ResourceEntityBase & { isNamespaced: true; metadata: EntityMetadata & { namespace: string } }")]
pub struct NamespacedResourceEntity;

/// The entity of a Service.
#[derive(TS)]
#[ts(type = "NamespacedResourceEntity & { endpoints: L4Endpoint[] }")]
pub struct ServiceEntity;

/// The entity of a workload. Its `spec` holds all that the API server returned.
#[derive(TS)]
#[ts(type = "NamespacedResourceEntity & {
    spec: { template: { spec: { containers: { name: string; ports: { containerPort: number }[] }[] } } }
    service?: ServiceEntity
}")]
pub struct WorkloadEntity;
