//! One connection to a pod's port, over either of the two protocols.
//!
//! SPDY comes first. It can end one direction, and it opens with a POST, which RBAC reads as the usual
//! `create pods/portforward`. A WebSocket passes the proxies that do not know SPDY. It needs `get`, and from
//! Kubernetes 1.35 `create` as well.

use std::sync::atomic::{AtomicBool, Ordering};

use http::StatusCode;
use k8s_openapi::api::authorization::v1::ResourceAttributes;
use tokio::net::TcpStream;

use super::protocol::Break;
use super::target::Backend;
use super::{spdy, websocket};
use crate::cluster::review::is_allowed;
use crate::cluster::transport::{Session, refusal};
use crate::error::quote;
use crate::{ErrorCode, Result};

enum Stream {
    WebSocket(Box<websocket::Socket>),
    Spdy(spdy::Socket),
}

/// An open tunnel.
pub struct Tunnel {
    stream: Stream,
    pod: String,
    port: u16,
}

/// Opens tunnels, and remembers which protocol works.
#[derive(Default)]
pub struct Dialer {
    needs_websocket: AtomicBool,
}

impl Dialer {
    pub async fn open(&self, session: &Session, backend: &Backend) -> Result<Tunnel> {
        let (Backend { pod, port, .. }, path) = (backend, path_of(backend));
        let opening = async {
            let client = session.client();
            let mut first_failure = None;
            if !self.needs_websocket.load(Ordering::Relaxed) {
                match spdy::open(&client, &path).await {
                    Ok(socket) => return Ok(Stream::Spdy(socket)),
                    Err(error) => first_failure = Some(error),
                }
            }
            let socket = websocket::open(&client, &path, *port)
                .await
                .map_err(|error| first_failure.unwrap_or(error))?;
            self.needs_websocket.store(true, Ordering::Relaxed);
            Ok(Stream::WebSocket(Box::new(socket)))
        };
        Ok(Tunnel {
            stream: session.part().run(&action(backend), opening).await?,
            pod: pod.clone(),
            port: *port,
        })
    }
}

impl Tunnel {
    /// Copies both ways until the pod has ended its side.
    pub async fn carry(self, client: &mut TcpStream) -> Result<()> {
        let outcome = match self.stream {
            Stream::WebSocket(socket) => websocket::carry(*socket, client).await,
            Stream::Spdy(socket) => spdy::carry(socket, self.port, client).await,
        };
        let problem = match outcome {
            Ok(()) | Err(Break::Client) => return Ok(()),
            Err(Break::Lost) => "the connection to the API server broke; connect again".to_owned(),
            Err(Break::Refused(reason)) => {
                // The cause comes last, after the pod's and the sandbox's ids.
                let cause = reason.rsplit(": ").next().unwrap_or_default().trim();
                format!("the kubelet said {}; check that the pod listens there", quote(cause))
            }
        };
        let message =
            format!("cannot forward to port {} of the pod {}: {problem}", self.port, quote(&self.pod));
        Err(ErrorCode::ClusterRequestFailed.error(message))
    }
}

fn action(Backend { namespace, .. }: &Backend) -> String {
    format!("create pods --subresource=portforward -n {namespace}")
}

fn path_of(Backend { namespace, pod, .. }: &Backend) -> String {
    format!("/api/v1/namespaces/{namespace}/pods/{pod}/portforward")
}

/// Fails now if every connection would. It asks where it can, since opening a tunnel disturbs the pod.
pub async fn check_right(session: &Session, backend: &Backend) -> Result<()> {
    let may_forward = may(session, "create", backend).await
        || (may(session, "get", backend).await && is_get_enough(session, backend).await);
    if may_forward {
        return Ok(());
    }
    session.run(&action(backend), async { Err(refusal(StatusCode::FORBIDDEN)) }).await
}

/// A server that does not say leaves it to the connections.
async fn may(session: &Session, verb: &str, backend: &Backend) -> bool {
    let attributes = ResourceAttributes {
        verb: Some(verb.to_owned()),
        resource: Some("pods".to_owned()),
        subresource: Some("portforward".to_owned()),
        namespace: Some(backend.namespace.clone()),
        name: Some(backend.pod.clone()),
        ..ResourceAttributes::default()
    };
    is_allowed(session, attributes).await.unwrap_or(true)
}

/// From 1.35 it is so only where a feature gate has been turned off, which only an attempt can show.
async fn is_get_enough(session: &Session, backend: &Backend) -> bool {
    let asking = async {
        let client = session.client();
        // Managed clusters write "35+".
        let minor = client.apiserver_version().await?.minor.trim_end_matches('+').parse::<u32>();
        if minor.is_ok_and(|minor| minor < 35) {
            return Ok(true);
        }
        Ok(match websocket::open(&client, &path_of(backend), backend.port).await {
            Err(kube::Error::Api(status)) => status.code != StatusCode::FORBIDDEN.as_u16(),
            _ => true,
        })
    };
    session.part().run(&action(backend), asking).await.unwrap_or(true)
}
