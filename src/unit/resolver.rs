//! Making a Service reachable from the machine that runs Pulumi: by a container, or from this process.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use crate::Result;
use crate::entity::{ClusterEntity, forwarded_service, kubeconfig_text};
use crate::error::Locate;
use crate::exact::Exact;
use crate::json::{from_value, required};
use crate::meta::EntityMeta;
use crate::network::{Endpoint, Host, L4Endpoint, Port, Protocol, ServiceMetadata};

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

/// A Service's endpoint, and the state that asks for it.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ForwardedEndpointRequest {
    #[ts(as = "L4Endpoint")]
    endpoint: Value,
    #[ts(as = "ClusterEntity")]
    cluster: Value,
    state_id: String,
}

fn service_behind(endpoint: &Value, cluster: &Value) -> Result<(ServiceMetadata, Port)> {
    required((!endpoint.is_null()).then_some(()), "endpoint")?;
    let cluster_id: String = from_value(cluster["id"].clone()).at("cluster.id")?;
    forwarded_service(endpoint, Some(&cluster_id))
}

/// A Service's endpoint on `localhost`. Stacks store its port and use it again on destroy, so it never changes.
pub fn forwarded_endpoint(request: ForwardedEndpointRequest) -> Result<Exact<L4Endpoint>> {
    let (ServiceMetadata { cluster_id, namespace, name, .. }, port) =
        service_behind(&request.endpoint, &request.cluster)?;
    let key = format!("{}:{cluster_id}:{namespace}:{name}:{port}", request.state_id);
    let local = Port::read(&json!(30_000 + crc32fast::hash(key.as_bytes()) % 30_000))?;
    let base = Endpoint::new(Host::Name("localhost".to_owned()), None).on_port(local, Protocol::Tcp);
    Ok(Exact(L4Endpoint(Endpoint::read(&request.endpoint)?.rebased(base))))
}

/// A Service's endpoint, and an image with kubectl.
#[derive(Deserialize, TS)]
pub struct SidecarRequest {
    #[ts(as = "L4Endpoint")]
    endpoint: Value,
    #[ts(as = "ClusterEntity")]
    cluster: Value,
    image: String,
}

/// A container that Highstate runs until the operation ends.
#[derive(Serialize, TS)]
struct Sidecar {
    identity: String,
    image: String,
    command: Vec<&'static str>,
    args: Vec<String>,
    env: IndexMap<&'static str, String>,
    #[ts(inline)]
    files: Vec<SidecarFile>,
    #[ts(inline)]
    ports: Vec<SidecarPort>,
    #[ts(inline)]
    readiness: Readiness,
}

#[derive(Serialize, TS)]
struct SidecarFile {
    path: &'static str,
    content: String,
    secret: bool,
    mode: u32,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct SidecarPort {
    name: &'static str,
    container_port: Port,
    #[ts(type = r#""tcp""#)]
    protocol: Protocol,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct Readiness {
    #[ts(type = r#""tcp""#)]
    r#type: Protocol,
    port: &'static str,
    timeout_seconds: u32,
}

/// A container that forwards a port, and the endpoint as reached through it.
#[derive(Serialize, TS)]
pub struct ForwardingSidecar {
    sidecar: Sidecar,
    endpoint: Exact<L4Endpoint>,
}

/// The sidecar that forwards to a Service's endpoint, and that endpoint on the sidecar's host name.
pub fn port_forward_sidecar(
    SidecarRequest { endpoint, cluster, image }: SidecarRequest,
) -> Result<ForwardingSidecar> {
    let (service, port) = service_behind(&endpoint, &cluster)?;
    let identity = from_value::<EntityMeta>(endpoint["$meta"].clone()).at("endpoint.$meta")?.id();
    let base = Endpoint::new(Host::Name(format!("{identity}.highstate.local")), None);

    let env =
        [("NAMESPACE", service.namespace), ("SERVICE_NAME", service.name), ("TARGET_PORT", port.to_string())];
    let content = kubeconfig_text(&cluster)?;
    let sidecar = Sidecar {
        identity,
        image,
        command: vec!["bash", "-lc"],
        args: vec![script()],
        env: env.into(),
        files: vec![SidecarFile { path: KUBECONFIG_PATH, content, secret: true, mode: 0o600 }],
        ports: vec![SidecarPort { name: "service", container_port: port, protocol: Protocol::Tcp }],
        readiness: Readiness { r#type: Protocol::Tcp, port: "service", timeout_seconds: 30 },
    };
    Ok(ForwardingSidecar { sidecar, endpoint: Exact(L4Endpoint(Endpoint::read(&endpoint)?.rebased(base))) })
}
