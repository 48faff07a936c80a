//! A stand-in for the API server. It fills in what a real one would, the same on every run, and it
//! validates nothing.

use std::collections::{HashMap, HashSet};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use serde_json::{Value, json};
use ts_rs::TS;

use crate::error::Locate;
use crate::json::{Fields, Object, Shaped, list_at, null_as_default, object_at};
use crate::manifest::Manifest;
use crate::names::{sha256_hex, uid_of};
use crate::{ErrorCode, Result};

const TOKEN: &str = "scoped-service-account-token";
const LOAD_BALANCER_IP: &str = "203.0.113.80";
const WITHOUT_STATUS: [&str; 9] = [
    "ClusterRole",
    "ClusterRoleBinding",
    "ConfigMap",
    "NetworkPolicy",
    "Role",
    "RoleBinding",
    "Secret",
    "ServiceAccount",
    "StorageClass",
];
/// Lists that server-side apply merges by name.
const KEYED_LISTS: [&str; 3] = ["containers", "initContainers", "volumes"];

/// A manifest to be applied.
#[derive(Deserialize, TS)]
#[ts(rename = "AdmissionRequest", optional_fields)]
pub struct Admission {
    #[ts(as = "Manifest")]
    manifest: Object,
    /// The object of that name, if there is one already.
    #[ts(as = "Option<Manifest>")]
    stored: Option<Object>,
    /// The cluster IPs and node ports of other Services.
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(optional, type = "(string | number)[]")]
    taken: HashSet<Value>,
}

/// The object as a read would return it afterwards.
pub fn admit(Admission { manifest, stored, mut taken }: Admission) -> Result<Shaped<Manifest, Object>> {
    let mut object = stored.unwrap_or_default();
    overlay(&mut object, manifest);
    let kind: String = Fields::new(object.clone().into())?.require("kind")?;
    let metadata = object_at(&mut object, &["metadata"])?;
    let mut identity = Fields::new(metadata.clone().into())?;
    let (name, namespace) =
        (identity.require("name").at("metadata")?, identity.take("namespace").at("metadata")?);
    let key = [Some(kind.clone()), namespace, Some(name)].into_iter().flatten().collect::<Vec<_>>().join("/");
    metadata.entry("uid").or_insert_with(|| uid_of(&key).into());

    if !WITHOUT_STATUS.contains(&kind.as_str()) {
        object_at(&mut object, &["status"])?;
    }
    match kind.as_str() {
        "Namespace" => drop(object.entry("spec").or_insert(json!({ "finalizers": ["kubernetes"] }))),
        "Service" => admit_service(&mut object, &key, &mut taken)?,
        "Secret" => admit_secret(&mut object)?,
        _ => {}
    }
    Ok(object.into())
}

fn overlay(object: &mut Object, patch: Object) {
    for (key, value) in patch.into_iter().filter(|(_, value)| !value.is_null()) {
        let is_keyed = KEYED_LISTS.contains(&key.as_str());
        match (object.entry(key).or_insert(Value::Null), value) {
            (Value::Object(stored), Value::Object(given)) => overlay(stored, given),
            (Value::Array(stored), Value::Array(given)) if is_keyed => {
                let mut places: HashMap<_, _> = stored
                    .iter()
                    .map(|it| it["name"].clone())
                    .enumerate()
                    .rev()
                    .map(|(at, name)| (name, at))
                    .collect();
                for entry in given {
                    let place = *places.entry(entry["name"].clone()).or_insert(stored.len());
                    match (stored.get_mut(place), entry) {
                        (Some(Value::Object(namesake)), Value::Object(entry)) => overlay(namesake, entry),
                        (_, entry) => stored.push(entry),
                    }
                }
            }
            (stored, given) => *stored = given,
        }
    }
}

fn allocate(mut candidates: impl Iterator<Item = Value>, taken: &mut HashSet<Value>) -> Result<Value> {
    let free = candidates.find(|candidate| taken.insert(candidate.clone()));
    free.ok_or_else(|| ErrorCode::LimitExceeded.error("no cluster IP or node port is free"))
}

fn admit_service(service: &mut Object, key: &str, taken: &mut HashSet<Value>) -> Result<()> {
    let seed = usize::from_str_radix(&sha256_hex(key)[..6], 16).expect("a digest is hexadecimal");
    let spec = object_at(service, &["spec"])?;
    let kind = spec.entry("type").or_insert(json!("ClusterIP")).clone();
    if spec.get("externalIPs") == Some(&json!([])) {
        spec.shift_remove("externalIPs");
    }
    if kind != "ExternalName" {
        let given = spec.get("clusterIP").or_else(|| spec.get("clusterIPs")?.get(0)).cloned();
        let ips =
            (seed..seed + (1 << 16)).map(|n| json!(format!("10.96.{}.{}", n % 256, 1 + (n >> 8) % 254)));
        let ip = given.map_or_else(|| allocate(ips, taken), Ok)?;
        spec.entry("clusterIPs").or_insert(json!([ip]));
        spec.insert("clusterIP".to_owned(), ip);
    }
    let has_node_ports = kind == "NodePort"
        || (kind == "LoadBalancer" && spec.get("allocateLoadBalancerNodePorts") != Some(&json!(false)));
    if spec.contains_key("ports") {
        for (index, port) in list_at(spec, "ports")?.iter_mut().filter_map(Value::as_object_mut).enumerate() {
            let number = port.get("port").cloned().unwrap_or_default();
            port.entry("protocol").or_insert(json!("TCP"));
            port.entry("targetPort").or_insert(number);
            if has_node_ports && !port.contains_key("nodePort") {
                let ports = (0..2768).map(|step| json!(30000 + (seed % 2000 + index + step) % 2768));
                port.insert("nodePort".to_owned(), allocate(ports, taken)?);
            }
        }
    }
    let balancer =
        if kind == "LoadBalancer" { json!({ "ingress": [{ "ip": LOAD_BALANCER_IP }] }) } else { json!({}) };
    object_at(service, &["status"])?.entry("loadBalancer").or_insert(balancer);
    Ok(())
}

fn admit_secret(secret: &mut Object) -> Result<()> {
    let mut fields = Fields::new(std::mem::take(secret).into())?;
    let mut plain: Vec<_> =
        fields.take::<indexmap::IndexMap<String, String>>("stringData")?.into_iter().flatten().collect();
    *secret = fields.rest();
    if secret.entry("type").or_insert(json!("Opaque")) == "kubernetes.io/service-account-token" {
        plain.push(("token".to_owned(), TOKEN.to_owned()));
    }
    for (key, text) in plain {
        object_at(secret, &["data"])?.insert(key, STANDARD.encode(text).into());
    }
    Ok(())
}
