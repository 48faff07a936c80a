//! From a Service's port to a ready pod and its port.

use std::time::Duration;

use k8s_openapi::api::core::v1::{Pod, Service};
use k8s_openapi::apimachinery::pkg::util::intstr::IntOrString;
use kube::api::{Api, ListParams};
use serde_json::Value;
use ts_rs::TS;

use crate::cluster::transport::{Session, list_all};
use crate::entity::forwarded_service;
use crate::error::{Locate, quote};
use crate::json::{Fields, parsed};
use crate::names::object_name;
use crate::network::Port;
use crate::{Error, ErrorCode, Result};

const POLL: Duration = Duration::from_millis(250);

/// One of a Service's `endpoints`, or its name and a port's number or name. A lone port can be left out.
#[derive(TS)]
#[ts(type = "L3Endpoint | { service: string; namespace: string; port?: number | string }")]
pub struct ForwardTarget;

/// Where a port-forward leads, and where it listens.
pub struct ForwardRequest {
    pub(super) service: ServicePort,
    /// 0 for any that is free.
    pub(super) local_port: u16,
}

impl ForwardRequest {
    /// Reads a Service's endpoint or `{ service, namespace, port }`, and the option `localPort`.
    pub fn read(target: Value, cluster_id: Option<&str>, local_port: Option<Value>) -> Result<Self> {
        let read_local = |port: Value| if port == 0 { Ok(0) } else { Port::read(&port).map(Port::get) };
        Ok(Self {
            service: ServicePort::read(target, cluster_id).at("target")?,
            local_port: parsed(local_port, "options.localPort", read_local)?.unwrap_or(0),
        })
    }
}

/// One TCP port of a Service.
pub struct ServicePort {
    name: String,
    namespace: String,
    /// Its number, its node port or its name. A Service with one port needs none.
    port: Option<IntOrString>,
}

/// A pod's port.
pub struct Backend {
    pub namespace: String,
    pub pod: String,
    pub port: u16,
}

impl ServicePort {
    fn read(target: Value, cluster_id: Option<&str>) -> Result<Self> {
        if target.get("service").is_none() {
            if target.get("metadata").is_none() {
                return Err(Error::expected("one of a Service's endpoints, or { service, namespace, port }"));
            }
            let (service, port) = forwarded_service(&target, cluster_id)?;
            return Ok(Self {
                name: object_name(service.name.into())?,
                namespace: object_name(service.namespace.into())?,
                port: Some(IntOrString::Int(port.get().into())),
            });
        }
        let mut fields = Fields::new(target)?;
        fields.refuse_unknown(&["service", "namespace", "port"])?;
        let read_port = |port| match port {
            Value::String(name) if Port::from_digits(&name).is_none() => Ok(IntOrString::String(name)),
            Value::String(digits) => Ok(IntOrString::Int(digits.parse().unwrap_or_default())),
            number => Port::read(&number).map(|port| IntOrString::Int(port.get().into())),
        };
        Ok(Self {
            name: fields.require_with("service", object_name)?,
            namespace: fields.require_with("namespace", object_name)?,
            port: fields.take_with("port", read_port)?,
        })
    }

    /// The ready pod that `rank` puts first, as soon as there is one.
    pub async fn wait_for_backend<R: Ord>(
        &self,
        session: &Session,
        rank: impl Fn(&str) -> R,
    ) -> Result<Backend> {
        let Self { name, namespace, .. } = self;
        let services = Api::<Service>::namespaced(session.client(), namespace);
        let service =
            session.run(&format!("get services/{name} -n {namespace}"), services.get_opt(name)).await?;
        let service = service
            .ok_or_else(|| self.fault(ErrorCode::ClusterRequestFailed, "does not exist; create it first"))?;
        let (selection, target_port) = self.pods_of(service)?;

        let pods = Api::<Pod>::namespaced(session.client(), namespace);
        loop {
            let listing = list_all(&pods, selection.clone(), |pod| backend_of(pod, &target_port));
            let ready = session.run(&format!("list pods -n {namespace}"), listing).await?;
            if let Some(backend) = ready.into_iter().min_by_key(|backend| rank(&backend.pod)) {
                return Ok(backend);
            }
            if !session.has_time_for(POLL) {
                let problem = "has no ready pod with its target port: timed out; check its pods, or raise timeoutSeconds";
                return Err(self.fault(ErrorCode::TimedOut, problem));
            }
            tokio::time::sleep(POLL).await;
        }
    }

    /// What selects the Service's pods, and where they listen.
    fn pods_of(&self, service: Service) -> Result<(ListParams, IntOrString)> {
        let refuse = |problem: &str| self.fault(ErrorCode::InvalidEndpoint, problem);
        let spec = service.spec.unwrap_or_default();
        let labels = spec.selector.filter(|labels| !labels.is_empty());
        let labels = labels.ok_or_else(|| refuse("has no selector, and so no pods to forward to"))?;
        let selector: Vec<_> = labels.iter().map(|(key, value)| format!("{key}={value}")).collect();

        let mut ports = spec.ports.unwrap_or_default();
        ports.retain(|port| port.protocol.as_deref().is_none_or(|protocol| protocol == "TCP"));
        let found = match &self.port {
            None => ports.first().filter(|_| ports.len() == 1),
            Some(IntOrString::String(name)) => ports.iter().find(|it| it.name.as_ref() == Some(name)),
            Some(IntOrString::Int(number)) => (ports.iter().find(|it| it.port == *number))
                .or_else(|| ports.iter().find(|it| it.node_port == Some(*number))),
        };
        let found = found.ok_or_else(|| {
            let numbers: Vec<_> = ports.iter().map(|it| it.port.to_string()).collect();
            refuse(&format!("has the TCP ports [{}]; pass one of them as port", numbers.join(", ")))
        })?;
        let target_port = found.target_port.clone().unwrap_or(IntOrString::Int(found.port));
        Ok((ListParams::default().labels(&selector.join(",")), target_port))
    }

    fn fault(&self, code: ErrorCode, problem: &str) -> Error {
        code.error(format!("the Service {} in {} {problem}", quote(&self.name), quote(&self.namespace)))
    }
}

/// The pod's port, if the Service would send traffic there.
fn backend_of(pod: Pod, target_port: &IntOrString) -> Option<Backend> {
    let is_ready = pod.status?.conditions?.iter().any(|it| it.type_ == "Ready" && it.status == "True");
    if !is_ready || pod.metadata.deletion_timestamp.is_some() {
        return None;
    }
    let port = match target_port {
        IntOrString::Int(number) => *number,
        IntOrString::String(name) => {
            let spec = pod.spec?;
            let sidecars = spec
                .init_containers
                .into_iter()
                .flatten()
                .filter(|it| it.restart_policy.as_deref() == Some("Always"));
            let mut ports = spec.containers.into_iter().chain(sidecars).flat_map(|it| it.ports).flatten();
            ports.find(|it| it.name.as_ref() == Some(name))?.container_port
        }
    };
    Some(Backend { namespace: pod.metadata.namespace?, pod: pod.metadata.name?, port: port.try_into().ok()? })
}

#[cfg(test)]
mod tests;
