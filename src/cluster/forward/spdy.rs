//! Port-forwarding over SPDY/3.1 (`portforward.k8s.io`): as much of it as one connection needs.
//!
//! We open an error stream and a data stream. Kubernetes's SPDY has no flow control, and none of the
//! headers that it sends matter, so they are never inflated. No maintained crate speaks it.

use std::convert::Infallible;
use std::time::Duration;

use http::header::{CONNECTION, UPGRADE};
use http::{Request, StatusCode};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use kube::Client;
use kube::client::{Body, UpgradeConnectionError};

use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::protocol::{Break, CHUNK_BYTES, KEEP_ALIVE};
use crate::cluster::transport::refusal;

// The first word of a frame: a stream's id, or the control bit, the version and a type.
const ERROR_STREAM: u32 = 1;
const DATA_STREAM: u32 = 3;
const SYN_STREAM: u32 = 0x8003_0001;
const SYN_REPLY: u32 = 0x8003_0002;
const RST_STREAM: u32 = 0x8003_0003;
const PING: u32 = 0x8003_0006;
/// The flag that ends one direction of a stream.
const FIN: u8 = 1;
/// How long the kubelet may take to accept a stream, or to close the second of the two.
const PATIENCE: Duration = Duration::from_secs(30);

pub type Socket = TokioIo<Upgraded>;

pub async fn open(client: &Client, path: &str) -> kube::Result<Socket> {
    let request = Request::post(path)
        .header(CONNECTION, "Upgrade")
        .header(UPGRADE, "SPDY/3.1")
        .header("X-Stream-Protocol-Version", "portforward.k8s.io");
    let response = client.send(request.body(Body::empty()).map_err(kube::Error::HttpError)?).await?;
    let is_spdy =
        response.headers().get(UPGRADE).is_some_and(|name| name.as_bytes().eq_ignore_ascii_case(b"SPDY/3.1"));
    if response.status() != StatusCode::SWITCHING_PROTOCOLS || !is_spdy {
        return Err(refusal(response.status()));
    }
    let upgraded = hyper::upgrade::on(response).await.map_err(UpgradeConnectionError::GetPendingUpgrade);
    upgraded.map(TokioIo::new).map_err(kube::Error::UpgradeConnection)
}

pub async fn carry(socket: Socket, port: u16, client: &mut TcpStream) -> Result<(), Break> {
    let (from_pod, mut to_pod) = tokio::io::split(socket);
    let mut from_pod = BufReader::new(from_pod);
    let (mut from_client, mut to_client) = client.split();

    send(&mut to_pod, SYN_STREAM, 0, &opening(ERROR_STREAM, port)).await?;
    send(&mut to_pod, ERROR_STREAM, FIN, &[]).await?;
    send(&mut to_pod, SYN_STREAM, 0, &opening(DATA_STREAM, port)).await?;
    let is_accepted = tokio::sync::Notify::new();

    let upstream = async {
        // Data for a stream that the kubelet has not yet accepted is dropped.
        timeout(PATIENCE, is_accepted.notified()).await.map_err(|_| Break::Lost)?;
        let mut buffer = vec![0; CHUNK_BYTES];
        loop {
            let (word, flags, payload) = match timeout(KEEP_ALIVE, from_client.read(&mut buffer)).await {
                Err(_) => (PING, 0, &[0, 0, 0, 1][..]),
                Ok(Err(_)) => return Err::<Infallible, _>(Break::Client),
                Ok(Ok(count)) => (DATA_STREAM, if count == 0 { FIN } else { 0 }, &buffer[..count]),
            };
            // What the pod sent before it closed is still to be read.
            if send(&mut to_pod, word, flags, payload).await.is_err() || flags == FIN {
                return std::future::pending().await;
            }
        }
    };
    let downstream = async {
        let mut payload = Vec::new();
        let (mut has_all_data, mut has_verdict) = (false, false);
        while !(has_all_data && has_verdict) {
            let frame = receive(&mut from_pod, &mut payload);
            let frame =
                if has_all_data { timeout(PATIENCE, frame).await.ok().flatten() } else { frame.await };
            let Some((word, flags)) = frame else {
                return if has_all_data { Ok(()) } else { Err(Break::Lost) };
            };
            let is_about = |stream: u32| payload.starts_with(&stream.to_be_bytes());
            match word {
                ERROR_STREAM if !payload.is_empty() => {
                    return Err(Break::Refused(String::from_utf8_lossy(&payload).into_owned()));
                }
                DATA_STREAM => to_client.write_all(&payload).await.map_err(|_| Break::Client)?,
                SYN_REPLY if is_about(DATA_STREAM) => is_accepted.notify_one(),
                _ => {}
            }
            let ends =
                |stream| (word == stream && flags & FIN != 0) || (word == RST_STREAM && is_about(stream));
            has_all_data |= ends(DATA_STREAM);
            has_verdict |= ends(ERROR_STREAM);
        }
        Ok(())
    };
    tokio::select! {
        Err(fault) = upstream => Err(fault),
        outcome = downstream => outcome,
    }
}

/// The payload of a SYN_STREAM.
fn opening(stream: u32, port: u16) -> Vec<u8> {
    let kind = if stream == ERROR_STREAM { "error" } else { "data" };
    let mut headers = 3_u32.to_be_bytes().to_vec();
    for text in ["streamtype", kind, "port", &port.to_string(), "requestid", "0"] {
        headers.extend((text.len() as u32).to_be_bytes());
        headers.extend(text.as_bytes());
    }
    // The id, no associated stream, and the default priority.
    let mut payload = [&stream.to_be_bytes()[..], &[0; 6]].concat();
    // All headers of a connection are one zlib stream. Ours are stored blocks, and an empty one flushes.
    if stream == ERROR_STREAM {
        payload.extend([0x78, 0x01]);
    }
    for block in [&headers[..], &[]] {
        let length = block.len() as u16;
        payload.extend([&[0][..], &length.to_le_bytes(), &(!length).to_le_bytes(), block].concat());
    }
    payload
}

async fn send(
    writer: &mut (impl AsyncWrite + Unpin),
    word: u32,
    flags: u8,
    payload: &[u8],
) -> Result<(), Break> {
    let flags_and_length = u32::from(flags) << 24 | payload.len() as u32;
    let frame = [&word.to_be_bytes()[..], &flags_and_length.to_be_bytes(), payload].concat();
    writer.write_all(&frame).await.map_err(|_| Break::Lost)?;
    writer.flush().await.map_err(|_| Break::Lost)
}

/// The next frame's first word and flags, unless the connection has ended. A payload is under 16 MiB.
async fn receive(reader: &mut (impl AsyncRead + Unpin), payload: &mut Vec<u8>) -> Option<(u32, u8)> {
    let (word, flags_and_length) = (reader.read_u32().await.ok()?, reader.read_u32().await.ok()?);
    payload.resize((flags_and_length & 0x00ff_ffff) as usize, 0);
    reader.read_exact(payload).await.ok()?;
    Some((word, (flags_and_length >> 24) as u8))
}
