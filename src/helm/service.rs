//! A chart's main Service, with the program's arguments laid over what the chart rendered.

use serde::Deserialize;
use serde_json::Value;
use ts_rs::TS;

use crate::Result;
use crate::entity::Cluster;
use crate::error::Locate;
use crate::json::{Fields, Object, Shaped, items, null_as_default};
use crate::manifest::{self, ObjectMetadata, ServiceArguments, service_spec};

/// The `metadata` that a chart rendered for its main Service, and the program's.
#[derive(Debug, Deserialize, TS)]
#[ts(rename = "ChartServiceMetadataRequest", optional_fields)]
pub struct MetadataRequest {
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<ObjectMetadata>")]
    rendered: Fields,
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<ObjectMetadata>")]
    metadata: Fields,
}

/// The chart's metadata with the given labels and annotations. The chart alone names its Service.
pub fn main_service_metadata(
    MetadataRequest { mut rendered, metadata }: MetadataRequest,
) -> Result<Shaped<ObjectMetadata, Object>> {
    let mut overlaid = Object::new();
    for key in ["labels", "annotations"] {
        let mut entries: Object = rendered.take(key).at("rendered")?.unwrap_or_default();
        entries.extend(metadata.peek::<Object>(key).at("service.metadata")?.unwrap_or_default());
        overlaid.insert(key.to_owned(), entries.into());
    }
    Ok(Object::from_iter(rendered.rest().into_iter().chain(overlaid)).into())
}

/// The `spec` that a chart rendered for its main Service, and the program's arguments.
#[derive(Debug, Deserialize, TS)]
#[ts(rename = "ChartServiceSpecRequest", optional_fields)]
pub struct SpecRequest {
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>")]
    rendered: Object,
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<ServiceArguments>")]
    service: Fields,
    /// Read only for an external Service.
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>")]
    cluster: Cluster,
}

/// The chart's spec, with each member that the arguments give in the place of its own.
pub fn main_service_spec(
    SpecRequest { rendered: mut spec, service, cluster }: SpecRequest,
) -> Result<Object> {
    let sets_exposure = service.has("external") || service.get("type").is_some_and(|kind| kind != "");
    let mut given =
        service_spec(manifest::SpecRequest { args: service.into(), cluster, patch: false }).at("service")?;
    given.retain(|key, value| !value.is_null() && (key != "ports" || !items(value).is_empty()));

    if sets_exposure {
        spec.shift_remove("externalIPs");
    } else if spec.get("type").is_some_and(|kind| !kind.is_null() && kind != "") {
        given.shift_remove("type");
    }
    if sets_exposure && given.get("type").is_some_and(|kind| kind == "ClusterIP") {
        keep_inside(&mut spec);
    }
    spec.extend(given);
    Ok(spec)
}

/// Removes what the chart wrote for a Service that is exposed, which the API server refuses on another.
fn keep_inside(spec: &mut Object) {
    const EXPOSED_ONLY: [&str; 6] = [
        "externalTrafficPolicy",
        "healthCheckNodePort",
        "allocateLoadBalancerNodePorts",
        "loadBalancerClass",
        "loadBalancerIP",
        "loadBalancerSourceRanges",
    ];
    spec.retain(|key, _| !EXPOSED_ONLY.contains(&key.as_str()));
    let ports = spec.get_mut("ports").and_then(Value::as_array_mut);
    for port in ports.into_iter().flatten().filter_map(Value::as_object_mut) {
        port.shift_remove("nodePort");
    }
}
