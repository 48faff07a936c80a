//! A chart's main Service, with the program's arguments laid over what the chart rendered.

use serde::Deserialize;
use serde_json::Value;

use crate::Result;
use crate::entity::Cluster;
use crate::error::Locate;
use crate::json::{Fields, Object, items, null_as_default};
use crate::manifest::{self, service_spec};

/// The `metadata` that the chart rendered, and that of the arguments.
#[derive(Debug, Deserialize)]
pub struct MetadataRequest {
    #[serde(default, deserialize_with = "null_as_default")]
    rendered: Fields,
    #[serde(default, deserialize_with = "null_as_default")]
    metadata: Fields,
}

/// The chart's metadata with the given labels and annotations. The chart alone names its Service.
pub fn main_service_metadata(MetadataRequest { mut rendered, metadata }: MetadataRequest) -> Result<Object> {
    let mut overlaid = Object::new();
    for key in ["labels", "annotations"] {
        let mut entries: Object = rendered.take(key).at("rendered")?.unwrap_or_default();
        entries.extend(metadata.peek::<Object>(key).at("service.metadata")?.unwrap_or_default());
        overlaid.insert(key.to_owned(), entries.into());
    }
    Ok(rendered.rest().into_iter().chain(overlaid).collect())
}

/// The `spec` that the chart rendered, and the arguments of a Service.
#[derive(Debug, Deserialize)]
pub struct SpecRequest {
    #[serde(default, deserialize_with = "null_as_default")]
    rendered: Object,
    #[serde(default, deserialize_with = "null_as_default")]
    service: Fields,
    #[serde(default, deserialize_with = "null_as_default")]
    cluster: Cluster,
}

/// The chart's spec, with each member that the arguments give in the place of its own.
pub fn main_service_spec(
    SpecRequest { rendered: mut spec, service, cluster }: SpecRequest,
) -> Result<Object> {
    let sets_exposure = service.has("external") || service.get("type").is_some_and(|kind| kind != "");
    let mut given =
        service_spec(manifest::SpecRequest { args: service, cluster, patch: false }).at("service")?;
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
