//! Making a Service reachable from the machine that runs Pulumi: by a container, or from this process.

use serde_json::{Value, json};

use crate::Result;
use crate::entity::{forwarded_service, kubeconfig_text};
use crate::error::Locate;
use crate::json::{Fields, from_value};
use crate::meta::EntityMeta;
use crate::network::{Endpoint, Host, Port, Protocol, ServiceMetadata};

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

/// What Highstate asks the resolver.
struct Resolving {
    entity: Value,
    cluster: Value,
    service: ServiceMetadata,
    port: Port,
}

impl Resolving {
    fn take(request: &mut Fields) -> Result<Self> {
        let entity: Value = request.require("endpoint")?;
        let cluster: Value = request.require("cluster")?;
        let cluster_id: String = from_value(cluster["id"].clone()).at("cluster.id")?;
        let (service, port) = forwarded_service(&entity, Some(&cluster_id))?;
        Ok(Self { entity, cluster, service, port })
    }
}

/// A Service's endpoint on `localhost`. Stacks store its port and use it again on destroy, so it never changes.
pub fn forwarded_endpoint(mut request: Fields) -> Result<Endpoint> {
    let Resolving { entity, service, port, .. } = Resolving::take(&mut request)?;
    let ServiceMetadata { cluster_id, namespace, name, .. } = service;
    let key = format!("{}:{cluster_id}:{namespace}:{name}:{port}", request.require::<String>("stateId")?);
    let local = Port::read(&json!(30_000 + crc32fast::hash(key.as_bytes()) % 30_000))?;
    let base = Endpoint::new(Host::Name("localhost".to_owned()), None).on_port(local, Protocol::Tcp);
    Ok(Endpoint::read(&entity)?.rebased(base))
}

/// The sidecar that forwards to a Service's endpoint, and that endpoint on the sidecar's host name.
pub fn port_forward_sidecar(mut request: Fields) -> Result<Value> {
    let Resolving { entity, cluster, service, port } = Resolving::take(&mut request)?;
    let identity = from_value::<EntityMeta>(entity["$meta"].clone()).at("endpoint.$meta")?.id();

    let sidecar = json!({
        "identity": identity,
        "image": request.require::<String>("image")?,
        "command": ["bash", "-lc"],
        "args": [script()],
        "env": {
            "NAMESPACE": service.namespace,
            "SERVICE_NAME": service.name,
            "TARGET_PORT": port.to_string(),
        },
        "files": [
            { "path": KUBECONFIG_PATH, "content": kubeconfig_text(&cluster)?, "secret": true, "mode": 0o600 },
        ],
        "ports": [{ "name": "service", "containerPort": port, "protocol": "tcp" }],
        "readiness": { "type": "tcp", "port": "service", "timeoutSeconds": 30 },
    });
    let base = Endpoint::new(Host::Name(format!("{identity}.highstate.local")), None);
    Ok(json!({ "sidecar": sidecar, "endpoint": Endpoint::read(&entity)?.rebased(base) }))
}
