//! The policies of `NetworkPolicy`'s static helpers, each of which governs a whole namespace.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use crate::Result;
use crate::error::Locate;
use crate::json::{Object, to_value};
use crate::network::{Endpoint, SERVICE_KEY, endpoint_entities, is_complete, require_best_endpoint};

/// A static helper, by its name.
#[derive(Clone, Copy, Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub enum Preset {
    /// Denies all that no other policy allows.
    IsolateNamespace,
    /// Lets the pods reach one another.
    AllowInsideNamespace,
    /// Lets them reach the API server.
    AllowKubeApiServer,
    /// Lets them reach cluster DNS.
    AllowKubeDns,
    /// Lets them reach anything.
    AllowAllEgress,
    /// Lets anything reach them.
    AllowAllIngress,
    /// Lets them reach `endpoint`.
    AllowEgressToEndpoint,
    /// Lets them reach the best of `endpoints` for `cluster`.
    AllowEgressToBestEndpoint,
    /// Lets the host of `endpoint` reach them.
    AllowIngressFromEndpoint,
}

/// One call of a static helper.
#[derive(Debug, Deserialize, TS)]
pub struct PresetRequest {
    preset: Preset,
    /// Whatever stands for the namespace. A rule that names it gets this back.
    namespace: Value,
    #[serde(default)]
    #[ts(as = "Option<Value>", optional)]
    endpoint: Value,
    #[serde(default)]
    #[ts(as = "Option<Value>", optional)]
    endpoints: Value,
    #[serde(default)]
    #[ts(as = "Option<Value>", optional)]
    cluster: Value,
}

/// What a static helper makes.
#[derive(Debug, Serialize, TS)]
pub struct PresetPolicy {
    /// The start of its Pulumi name. Stacks store it, so it must never change.
    stem: String,
    description: String,
    /// The arguments of a `NetworkPolicy`, less its namespace.
    #[ts(as = "Object")]
    args: Value,
    /// That of its endpoint, which the stem does not show.
    protocol: Option<String>,
    /// Whether the stem shows an address that the program gave. A Service's is no secret, though its endpoint is.
    #[serde(rename = "showsGivenHost")]
    shows_given_host: bool,
}

/// The name, the description and the rules of a preset.
pub fn preset_policy(request: PresetRequest) -> Result<PresetPolicy> {
    let PresetRequest { preset, namespace, endpoint, endpoints, cluster } = request;
    let (stem, description, args) = match preset {
        Preset::IsolateNamespace => (
            "isolate-namespace",
            "Deny all traffic by default.",
            json!({ "isolateIngress": true, "isolateEgress": true }),
        ),
        Preset::AllowInsideNamespace => (
            "allow-inside-namespace",
            "Allow traffic inside the namespace.",
            json!({ "ingressRule": { "fromNamespace": namespace }, "egressRule": { "toNamespace": namespace } }),
        ),
        Preset::AllowKubeApiServer => (
            "allow-kube-api-server",
            "Allow egress to the API server.",
            json!({ "allowKubeApiServer": true }),
        ),
        Preset::AllowKubeDns => {
            ("allow-kube-dns", "Allow egress to cluster DNS.", json!({ "allowKubeDns": true }))
        }
        Preset::AllowAllEgress => {
            ("allow-all-egress", "Allow all egress.", json!({ "egressRule": { "toAll": true } }))
        }
        Preset::AllowAllIngress => {
            ("allow-all-ingress", "Allow all ingress.", json!({ "ingressRule": { "fromAll": true } }))
        }
        Preset::AllowEgressToEndpoint => return for_endpoint("egress", "to", endpoint),
        Preset::AllowIngressFromEndpoint => return for_endpoint("ingress", "from", endpoint),
        Preset::AllowEgressToBestEndpoint => {
            let given = if endpoints.is_null() { json!([]) } else { endpoints };
            let mut all = endpoint_entities(given, 3.0).at("endpoints")?;
            let best = require_best_endpoint(&all.iter().collect::<Vec<_>>(), Some(&cluster))?;
            return for_endpoint("egress", "to", all.swap_remove(best));
        }
    };
    Ok(PresetPolicy {
        stem: stem.into(),
        description: description.into(),
        args,
        protocol: None,
        shows_given_host: false,
    })
}

fn for_endpoint(direction: &str, preposition: &str, given: Value) -> Result<PresetPolicy> {
    let parsed = Endpoint::read(&given).at("endpoint")?;
    let text = parsed.to_string();
    let entity = if is_complete(&given) { given } else { to_value(parsed) };
    Ok(PresetPolicy {
        stem: format!("allow-{direction}-{preposition}-{}", text.replace(':', "-")),
        description: format!("Allow {direction} {preposition} {text}."),
        protocol: entity["protocol"].as_str().map(str::to_owned),
        shows_given_host: entity["metadata"][SERVICE_KEY].is_null(),
        args: json!({ format!("{direction}Rule"): { format!("{preposition}Endpoint"): entity } }),
    })
}
