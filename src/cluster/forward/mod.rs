//! Port-forwarding to a Service, from a port on loopback.
//!
//! Each connection finds a ready pod anew and gets a tunnel of its own, so a replaced pod or a stalled
//! connection holds up no other.

mod protocol;
mod spdy;
mod target;
mod tunnel;
mod websocket;

use std::io;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;
use parking_lot::Mutex;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

use self::target::ServicePort;
pub use self::target::{ForwardRequest, ForwardTarget};
use self::tunnel::{Dialer, Tunnel};
use super::transport::{Connection, Session};
use crate::{Error, ErrorCode, Result};

/// How long a client may take to close, after the pod has.
const DRAIN: Duration = Duration::from_secs(300);

/// A listening port-forward. It stops when it is dropped.
pub struct Forward {
    port: u16,
    route: Arc<Route>,
    /// Each listener's task holds a receiver, and ends on a change.
    stop: watch::Sender<()>,
}

/// What the connections of one forward share.
struct Route {
    connection: Connection,
    service: ServicePort,
    dialer: Dialer,
    /// The pod of the last connection, which the next prefers.
    pod: Mutex<String>,
    last_error: Mutex<Option<Error>>,
}

impl Forward {
    /// Listens, once the Service has a ready pod and the user may forward to it.
    pub async fn start(connection: Connection, request: ForwardRequest) -> Result<Self> {
        let ForwardRequest { service, local_port } = request;
        let session = connection.open().await?;
        let backend = service.wait_for_backend(&session, |_| ()).await?;
        tunnel::check_right(&session, &backend).await?;

        let (port, listeners) = listen(local_port).await.map_err(|error| {
            let problem = format!("cannot listen on port {local_port}: {}; choose another", error.kind());
            ErrorCode::InvalidArgument.error(problem).at("localPort")
        })?;
        let (dialer, pod, last_error) = (Dialer::default(), Mutex::new(backend.pod), Mutex::default());
        let route = Arc::new(Route { connection, service, dialer, pod, last_error });
        let stop = watch::Sender::new(());
        for listener in listeners {
            tokio::spawn(accept(listener, Arc::clone(&route), stop.subscribe()));
        }
        Ok(Self { port, route, stop })
    }

    /// The port on loopback.
    pub fn port(&self) -> u16 {
        self.port
    }

    /// Why the latest connection that failed did so.
    pub fn last_error(&self) -> Option<Error> {
        self.route.last_error.lock().clone()
    }

    /// Ends every connection. The future is done once the port is free.
    pub fn close(&self) -> impl Future<Output = ()> + use<> {
        let stop = self.stop.clone();
        stop.send_replace(());
        async move { stop.closed().await }
    }
}

/// `localhost` may mean either address, so the same port of `::1` is taken too, where there is one.
async fn listen(port: u16) -> io::Result<(u16, Vec<TcpListener>)> {
    loop {
        let first = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        let chosen = first.local_addr()?.port();
        match TcpListener::bind((Ipv6Addr::LOCALHOST, chosen)).await {
            Ok(second) => return Ok((chosen, vec![first, second])),
            Err(error) if error.kind() != io::ErrorKind::AddrInUse => return Ok((chosen, vec![first])),
            Err(error) if port != 0 => return Err(error),
            Err(_) => {}
        }
    }
}

async fn accept(listener: TcpListener, route: Arc<Route>, mut stop: watch::Receiver<()>) {
    let mut connections = JoinSet::new();
    loop {
        tokio::select! {
            _ = stop.changed() => break,
            Some(_) = connections.join_next() => {}
            accepted = listener.accept() => match accepted {
                Ok((client, _)) => drop(connections.spawn(Arc::clone(&route).serve(client))),
                // Out of descriptors, most likely. The connection waits in the queue.
                Err(_) => sleep(Duration::from_millis(100)).await,
            },
        }
    }
    drop(listener);
    connections.shutdown().await;
}

impl Route {
    async fn serve(self: Arc<Self>, mut client: TcpStream) {
        let _ = client.set_nodelay(true);
        if let Err(error) = async { self.open_tunnel().await?.carry(&mut client).await }.await {
            *self.last_error.lock() = Some(error);
            // A reset, so that an answer that was cut off does not pass for a whole one.
            let _ = client.set_zero_linger();
            return;
        }
        // Writing to a closed socket would reset it, and lose what the client has yet to read.
        let _ = client.shutdown().await;
        let _ = timeout(DRAIN, tokio::io::copy(&mut client, &mut tokio::io::sink())).await;
    }

    async fn open_tunnel(&self) -> Result<Tunnel> {
        let session = self.connection.open().await?;
        match self.reach_a_pod(&session).await {
            Err(_) if session.is_signed_out() => self.reach_a_pod(&self.connection.open().await?).await,
            tunnel => tunnel,
        }
    }

    /// A pod may go, or its node hang, between finding it and reaching it.
    async fn reach_a_pod(&self, session: &Session) -> Result<Tunnel> {
        let mut failures = IndexMap::new();
        loop {
            let preferred = self.pod.lock().clone();
            let rank = |pod: &str| (failures.contains_key(pod), pod != preferred);
            let backend = match self.service.wait_for_backend(session, rank).await {
                Ok(backend) => backend,
                Err(error) => return Err(failures.pop().map_or(error, |(_, earlier)| earlier)),
            };
            match self.dialer.open(session, &backend).await {
                Ok(tunnel) => {
                    *self.pod.lock() = backend.pod;
                    return Ok(tunnel);
                }
                Err(error) if failures.contains_key(&backend.pod) => return Err(error),
                Err(error) => drop(failures.insert(backend.pod, error)),
            }
        }
    }
}
