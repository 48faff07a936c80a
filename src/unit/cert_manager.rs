//! `cert-manager`: its chart, and the values that the user's own are laid over.

use serde_json::{Value, json};

use super::arguments::{take_args, take_scheduling};
use crate::Result;
use crate::json::{Fields, Object, merged};

/// The chart's manifest and its values.
pub fn cert_manager_chart(mut request: Fields) -> Result<Value> {
    take_args(&mut request, &["values", "patches", "scheduling", "enableGatewayApi"], |args| {
        args.peek::<Object>("values")?;
        args.peek::<Vec<Object>>("patches")?;
        let scheduling = take_scheduling(args)?;
        let own = json!({
            "webhook": scheduling,
            "cainjector": scheduling,
            "startupapicheck": scheduling,
            "crds": { "enabled": true },
            "config": {
                "apiVersion": "controller.config.cert-manager.io/v1alpha1",
                "kind": "ControllerConfiguration",
                "enableGatewayAPI": args.flag("enableGatewayApi")?,
            },
        });
        Ok(json!({
            "chart": {
                "repo": "https://charts.jetstack.io",
                "name": "cert-manager",
                "version": "v1.18.2",
                "sha256": "daddf7af7b1f0eaaa10edd790aefa0bd8c2b07830febf659460d843217f5b3c5",
            },
            "values": merged(scheduling.into(), own),
        }))
    })
}
