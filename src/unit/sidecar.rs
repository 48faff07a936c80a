//! The container that makes a Service reachable from the machine on which Highstate runs Pulumi.

use serde_json::{Value, json};

use crate::entity::kubeconfig_text;
use crate::error::{Locate, quote};
use crate::json::{Fields, from_value};
use crate::meta::EntityMeta;
use crate::network::{Endpoint, Host, Protocol, ServiceMetadata};
use crate::{ErrorCode, Result};

const KUBECONFIG_PATH: &str = "/highstate/kubeconfig";

/// Names reach it as variables only, so none of them is ever read as shell.
fn script() -> String {
    format!(
        r#"exec kubectl port-forward \
  --kubeconfig={KUBECONFIG_PATH} \
  --address="${{HIGHSTATE_SIDECAR_IP:?}}" \
  --namespace="${{NAMESPACE:?}}" \
  "service/${{SERVICE_NAME:?}}" "${{TARGET_PORT:?}}:$TARGET_PORT"
"#
    )
}

/// The sidecar that forwards to a Service's endpoint, and that endpoint on the sidecar's host name.
pub fn port_forward_sidecar(mut request: Fields) -> Result<Value> {
    let entity: Value = request.require("endpoint")?;
    let cluster: Value = request.require("cluster")?;
    let cluster_id: String = from_value(cluster["id"].clone()).at("cluster.id")?;
    let endpoint = Endpoint::read(&entity).at("endpoint")?;
    let refuse = |fault: &str| {
        ErrorCode::InvalidEndpoint.error(format!("the endpoint {} {fault}", quote(&endpoint.to_string())))
    };

    let service = ServiceMetadata::in_cluster(&entity, &cluster_id).ok_or_else(|| {
        refuse(&format!("is not that of a Service with a selector in the cluster {}", quote(&cluster_id)))
    })?;
    let transport = endpoint.require_transport()?;
    if transport.protocol != Protocol::Tcp {
        return Err(refuse("is UDP, and Kubernetes forwards only TCP; use a TCP port of the Service"));
    }
    let identity = from_value::<EntityMeta>(entity["$meta"].clone()).at("endpoint.$meta")?.id();

    let sidecar = json!({
        "identity": identity,
        "image": request.require::<String>("image")?,
        "command": ["bash", "-lc"],
        "args": [script()],
        "env": {
            "NAMESPACE": service.namespace,
            "SERVICE_NAME": service.name,
            "TARGET_PORT": transport.port.to_string(),
        },
        "files": [
            { "path": KUBECONFIG_PATH, "content": kubeconfig_text(&cluster)?, "secret": true, "mode": 0o600 },
        ],
        "ports": [{ "name": "service", "containerPort": transport.port, "protocol": "tcp" }],
        "readiness": { "type": "tcp", "port": "service", "timeoutSeconds": 30 },
    });
    let base = Endpoint::new(Host::Name(format!("{identity}.highstate.local")), None);
    Ok(json!({ "sidecar": sidecar, "endpoint": endpoint.rebased(base) }))
}
