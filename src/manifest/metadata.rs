//! An object's `metadata`. Objects are never auto-named.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::ObjectMetadata;
use crate::Result;
use crate::error::{Locate, quote};
use crate::json::{Fields, Object, Shaped, null_as_default, object_at};
use crate::names::{default_name, is_label_key, is_label_word, name_warning};
use crate::update::Marks;

/// The annotation that says what an object is for.
pub const DESCRIPTION: &str = "kubernetes.io/description";

/// What goes into an object's `metadata`.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct MetadataRequest {
    /// A `Certificate` waits until it is ready, and a fallback name that the kind cannot have is repaired.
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
    /// Sets the Pod Security labels of a namespace with safe defaults, each unless it is given.
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>")]
    safe_defaults: bool,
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
        safe_defaults,
        description,
        marks,
    } = request;
    let kind = kind.as_deref().unwrap_or_default();
    let fallback_name = fallback_name.map(|name| default_name(kind, &name));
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
    } else if safe_defaults {
        // Enforcing `restricted` would reject the pods of a workload that opts out of it, and of many charts.
        let labels = object_at(&mut metadata, &["labels"]).at("metadata")?;
        for (mode, level) in [("enforce", "baseline"), ("warn", "restricted")] {
            let label =
                labels.entry(format!("pod-security.kubernetes.io/{mode}")).or_insert(serde_json::Value::Null);
            if label.is_null() {
                *label = level.into();
            }
        }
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

/// [`object_metadata`], with a warning for each part that Kubernetes would refuse.
pub fn plan_metadata(request: MetadataRequest) -> Result<MetadataPlan> {
    let kind = request.kind.clone().unwrap_or_default();
    let fallback =
        request.fallback_name.clone().filter(|_| request.name.is_none() && !request.metadata.has("name"));
    let metadata = object_metadata(request)?;

    let mut warnings = Vec::from_iter(metadata.get("annotations").and_then(super::annotations_warning));
    if let Some(name) = metadata.get("name").and_then(Value::as_str) {
        warnings.extend(name_warning(&kind, name));
        // Clients find these two by their names.
        if matches!(kind.as_str(), "Service" | "Namespace") && fallback.is_some_and(|it| it != name) {
            warnings.push(format!(
                "Kubernetes refuses its Pulumi name for a {kind}, so it is called {}; set name to keep that or choose another",
                quote(name)
            ));
        }
    }
    warnings.extend(label_warnings(&metadata).map(|warning| format!("metadata.{warning}")));
    Ok(MetadataPlan { metadata, warnings })
}

/// A warning for each label and annotation that Kubernetes would refuse. No value is quoted.
pub fn label_warnings(metadata: &Object) -> impl Iterator<Item = String> {
    const WORD: &str = "up to 63 letters, digits and inner dashes, dots and underscores";
    ["labels", "annotations"].into_iter().flat_map(move |part| {
        let entries = metadata.get(part).and_then(Value::as_object).into_iter().flatten();
        entries.filter_map(move |(key, value)| {
            let (value, is_label) = (value.as_str()?, part == "labels");
            let is_key = if is_label { is_label_key(key) } else { is_label_key(&key.to_lowercase()) };
            if !is_key {
                return Some(format!(
                    "{part}: Kubernetes refuses the key {}; use {WORD}, after any domain/",
                    quote(key)
                ));
            }
            let is_refused = is_label && !value.is_empty() && !is_label_word(value);
            is_refused.then(|| format!("{part}: Kubernetes refuses the value of {}; use {WORD}", quote(key)))
        })
    })
}
