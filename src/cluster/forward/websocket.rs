//! Port-forwarding over a WebSocket (`v4.channel.k8s.io`).
//!
//! A message begins with its channel, and each channel with the port's two bytes. kube's own forwarder
//! serves both directions in one loop, which stalls when both are full, and it drops the answer to a
//! client that has finished sending.

use std::convert::Infallible;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use http::Request;
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use kube::Client;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;

use super::protocol::{Break, CHUNK_BYTES, KEEP_ALIVE};

const DATA: u8 = 0;
/// The protocol cannot end one direction. So once the kubelet has read all that the client sent, which its
/// answer to a last ping shows, this much silence from the pod ends both.
const LINGER: Duration = Duration::from_secs(5);

const LAST_PING: &[u8] = b"end";

pub type Socket = WebSocketStream<TokioIo<Upgraded>>;

pub async fn open(client: &Client, path: &str, port: u16) -> kube::Result<Socket> {
    let request =
        Request::get(format!("{path}?ports={port}")).body(Vec::new()).map_err(kube::Error::HttpError)?;
    Ok(client.connect(request).await?.into_stream())
}

pub async fn carry(socket: Socket, client: &mut TcpStream) -> Result<(), Break> {
    let (mut to_pod, mut from_pod) = socket.split();
    let (mut from_client, mut to_client) = client.split();

    let upstream = async {
        let mut buffer = vec![DATA; 1 + CHUNK_BYTES];
        loop {
            let message = match timeout(KEEP_ALIVE, from_client.read(&mut buffer[1..])).await {
                Err(_) => Message::Ping(Vec::new().into()),
                Ok(Err(_)) => return Err::<Infallible, _>(Break::Client),
                Ok(Ok(0)) => break,
                Ok(Ok(count)) => Message::binary(buffer[..=count].to_vec()),
            };
            // What the pod sent before it closed is still to be read.
            if to_pod.send(message).await.is_err() {
                break;
            }
        }
        let _ = to_pod.send(Message::Ping(LAST_PING.into())).await;
        std::future::pending().await
    };
    let downstream = async {
        let mut is_greeted = [false; 2];
        let mut is_lingering = false;
        loop {
            let next = from_pod.next();
            let message = if is_lingering { timeout(LINGER, next).await.ok().flatten() } else { next.await };
            let bytes = match message {
                Some(Ok(Message::Binary(bytes))) => bytes,
                Some(Ok(Message::Close(_))) | None => return Ok(()),
                Some(Ok(other)) => {
                    is_lingering |= other == Message::Pong(LAST_PING.into());
                    continue;
                }
                Some(Err(_)) => return Err(Break::Lost),
            };
            let Some((&channel, payload)) = bytes.split_first().filter(|(_, it)| !it.is_empty()) else {
                continue;
            };
            let is_first = !std::mem::replace(&mut is_greeted[usize::from(channel != DATA)], true);
            match (channel, payload.get(if is_first { 2 } else { 0 }..).unwrap_or_default()) {
                (_, []) => {}
                (DATA, data) => to_client.write_all(data).await.map_err(|_| Break::Client)?,
                (_, reason) => return Err(Break::Refused(String::from_utf8_lossy(reason).into_owned())),
            }
        }
    };
    let outcome = tokio::select! {
        Err(fault) = upstream => Err(fault),
        outcome = downstream => outcome,
    };
    let _ = timeout(LINGER, to_pod.close()).await;
    outcome
}
