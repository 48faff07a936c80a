//! An object's `metadata`. Objects are never auto-named.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::ObjectMetadata;
use crate::Result;
use crate::error::Locate;
use crate::json::{Fields, Object, Shaped, null_as_default, object_at};
use crate::names::safe_subdomain;
use crate::update::Marks;

/// The annotation that says what an object is for.
pub const DESCRIPTION: &str = "kubernetes.io/description";

/// What goes into an object's `metadata`.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct MetadataRequest {
    /// A `Certificate` waits until it is ready, and a `NetworkPolicy` has its fallback name repaired.
    kind: Option<String>,
    /// Wins over `metadata.name`.
    name: Option<String>,
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<ObjectMetadata>")]
    metadata: Fields,
    /// Yields to `metadata.namespace`.
    namespace: Option<String>,
    /// The name if no other is given.
    fallback_name: Option<String>,
    /// Sets the label that lets a namespace run privileged pods.
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>")]
    privileged: bool,
    /// Becomes the annotation `kubernetes.io/description`, unless that is given.
    description: Option<String>,
    /// What a later update will need to know.
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>")]
    marks: Vec<Marks>,
}

/// The given metadata with its name and namespace. `name` wins over `metadata.name`, whereas
/// `metadata.namespace` wins over `namespace`.
pub fn object_metadata(request: MetadataRequest) -> Result<Shaped<ObjectMetadata, Object>> {
    let MetadataRequest {
        kind,
        name,
        metadata: mut given,
        namespace,
        fallback_name,
        privileged,
        description,
        marks,
    } = request;
    let kind = kind.as_deref().unwrap_or_default();
    // The helpers put endpoints into a policy's Pulumi name.
    let fallback_name =
        fallback_name.map(|name| if kind == "NetworkPolicy" { safe_subdomain(&name) } else { name });
    let name = name.or(given.take("name").at("metadata")?).or(fallback_name);
    let namespace = given.take("namespace").at("metadata")?.or(namespace);

    let identity = [("name", name), ("namespace", namespace)].into_iter();
    let mut metadata: Object =
        identity.filter_map(|(key, text)| Some((key.to_owned(), text?.into()))).collect();
    metadata.extend(given.rest());

    let annotation = match kind {
        "Certificate" => Some(("pulumi.com/waitFor", "condition=Ready".to_owned())),
        _ => description.filter(|text| !text.is_empty()).map(|text| (DESCRIPTION, text)),
    };
    if let Some((key, default)) = annotation {
        let annotations = object_at(&mut metadata, &["annotations"]).at("metadata")?;
        if annotations.get(key).is_none_or(|given| given.is_null()) {
            annotations.insert(key.to_owned(), default.into());
        }
    }
    if privileged {
        let labels = object_at(&mut metadata, &["labels"]).at("metadata")?;
        labels.insert("pod-security.kubernetes.io/enforce".to_owned(), "privileged".into());
    }
    for Marks { labels, annotations } in marks {
        for (key, added) in [("labels", labels), ("annotations", annotations)] {
            if !added.is_empty() {
                object_at(&mut metadata, &[key]).at("metadata")?.extend(added);
            }
        }
    }
    Ok(metadata.into())
}

/// An object's `metadata`, and what to say of it.
#[derive(Debug, Serialize, TS)]
pub struct MetadataPlan {
    metadata: Shaped<ObjectMetadata, Object>,
    warnings: Vec<String>,
}

/// [`object_metadata`], with a warning if its annotations are too large.
pub fn plan_metadata(request: MetadataRequest) -> Result<MetadataPlan> {
    let metadata = object_metadata(request)?;
    let warnings = metadata.get("annotations").and_then(super::annotations_warning).into_iter().collect();
    Ok(MetadataPlan { metadata, warnings })
}
