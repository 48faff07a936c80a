//! Stand-ins for the controllers whose objects our components read.

use serde_json::{Value, json};

use crate::Result;
use crate::json::{Shaped, from_value, without_nulls};
use crate::manifest::Manifest;
use crate::workload::stateful_set_claims;

/// What a controller would make for `object`: a StatefulSet's claims, or a Certificate's Secret.
pub fn controlled_by(object: Shaped<Manifest>) -> Result<Vec<Shaped<Manifest>>> {
    let (metadata, spec) = (&object["metadata"], &object["spec"]);
    let beside = |kind: &str, name: &str, key: &str, body: &Value| {
        let metadata = without_nulls(json!({ "name": name, "namespace": metadata["namespace"] }));
        without_nulls(json!({ "apiVersion": "v1", "kind": kind, "metadata": metadata, key: body })).into()
    };
    Ok(match object["kind"].as_str() {
        Some("StatefulSet") => {
            let set = json!({ "name": metadata["name"], "objectName": metadata["name"], "spec": spec });
            let templates = &spec["volumeClaimTemplates"];
            stateful_set_claims(from_value(set)?)?
                .iter()
                .map(|it| beside("PersistentVolumeClaim", &it.name, "spec", &templates[it.template]["spec"]))
                .collect()
        }
        Some("Certificate") => {
            let data = json!({ "tls.crt": "stand-in certificate", "tls.key": "stand-in key" });
            let name = spec["secretName"].as_str().filter(|name| !name.is_empty());
            name.map(|name| beside("Secret", name, "stringData", &data)).into_iter().collect()
        }
        _ => Vec::new(),
    })
}
