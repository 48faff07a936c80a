//! `cert-manager`: its chart, and the values that the user's own are laid over.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::arguments::{UnitRequest, UnitScheduling, scheduling_of, with_args};
use crate::Result;
use crate::helm::{Chart, JsonPatchOperation};
use crate::json::{Object, merged};

/// The arguments of the unit `cert-manager`.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct CertManagerArgs {
    /// Laid over the unit's own values.
    #[expect(dead_code, reason = "the chart lays them over its values")]
    values: Option<Object>,
    /// JSON Patch operations on the result.
    #[expect(dead_code, reason = "the chart applies them")]
    #[ts(as = "Option<Vec<JsonPatchOperation>>")]
    patches: Option<Vec<Object>>,
    /// For the pods of all four of its programs.
    #[ts(as = "Option<UnitScheduling>")]
    scheduling: Option<Value>,
    /// Lets it issue certificates for annotated Gateways. The default is `false`.
    enable_gateway_api: Option<bool>,
}

/// The chart of cert-manager, and its values.
#[derive(Debug, Serialize, TS)]
pub struct CertManagerChart {
    chart: Chart,
    #[ts(as = "Object")]
    values: Value,
}

/// The chart's manifest and its values.
pub fn cert_manager_chart(request: UnitRequest<CertManagerArgs>) -> Result<CertManagerChart> {
    with_args(request.args, |args| {
        let scheduling = scheduling_of(args.scheduling)?;
        let own = json!({
            "webhook": scheduling,
            "cainjector": scheduling,
            "startupapicheck": scheduling,
            "crds": { "enabled": true },
            "config": {
                "apiVersion": "controller.config.cert-manager.io/v1alpha1",
                "kind": "ControllerConfiguration",
                "enableGatewayAPI": args.enable_gateway_api == Some(true),
            },
        });
        let chart = Chart {
            repo: "https://charts.jetstack.io".to_owned(),
            name: "cert-manager".to_owned(),
            version: "v1.18.2".to_owned(),
            sha256: "daddf7af7b1f0eaaa10edd790aefa0bd8c2b07830febf659460d843217f5b3c5".to_owned(),
        };
        Ok(CertManagerChart { chart, values: merged(scheduling.into(), own) })
    })
}
