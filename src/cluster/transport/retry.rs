//! Asking again when the server is busy or briefly unwell. Every request that we make is safe to repeat.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use futures_util::TryFutureExt;
use http::header::{RETRY_AFTER, UPGRADE};
use http::{Request, Response, StatusCode};
use kube::Client;
use kube::client::Body;
use kube::core::Status;
use tokio::time::{Instant, sleep};

const MAX_RETRIES: usize = 6;

/// Pauses that double from 0.1 to 5 seconds, each stretched a little so that clients fall out of step.
#[derive(Default)]
pub struct Backoff {
    count: u32,
}

impl Backoff {
    pub fn next_pause(&mut self) -> Duration {
        let plain = Duration::from_millis(100 << self.count.min(6)).min(Duration::from_secs(5));
        self.count = self.count.saturating_add(1);
        let percent = RandomState::new().hash_one(self.count) % 25;
        plain + plain * percent as u32 / 100
    }
}

/// `client`, with retries. A pause that would outlast `patience` is not begun, so the refusal is reported.
pub fn retrying(client: Client, patience: Duration) -> Client {
    let namespace = client.default_namespace().to_owned();
    Client::new(
        tower::service_fn(move |request| send(client.clone(), request, patience).and_then(checked)),
        namespace,
    )
}

async fn send(client: Client, request: Request<Body>, patience: Duration) -> kube::Result<Response<Body>> {
    let deadline = Instant::now() + patience;
    let (head, body) = request.into_parts();
    let mut backoff = Backoff::default();
    // A tunnel that fails is tried on another pod instead.
    let retries = if head.headers.contains_key(UPGRADE) { 0 } else { MAX_RETRIES };
    for _ in 0..retries {
        let Some(copy) = body.try_clone() else { break };
        let response = client.send(Request::from_parts(head.clone(), copy)).await?;
        let pause = backoff.next_pause().max(asked_pause(&response).unwrap_or_default());
        let is_passing = matches!(response.status().as_u16(), 429 | 500 | 502 | 503 | 504);
        if !is_passing || pause >= deadline.saturating_duration_since(Instant::now()) {
            return Ok(response);
        }
        drop(response);
        sleep(pause).await;
    }
    client.send(Request::from_parts(head, body)).await
}

/// kube takes the code of a refusal from its body, where a proxy's JSON has none.
async fn checked(response: Response<Body>) -> kube::Result<Response<Body>> {
    if response.status().as_u16() < 300 { Ok(response) } else { Err(refusal(response.status())) }
}

/// The error for an answer with this status.
pub fn refusal(status: StatusCode) -> kube::Error {
    let reason = status.canonical_reason().unwrap_or_default().replace(' ', "");
    kube::Error::Api(Status::failure("", &reason).with_code(status.as_u16()).boxed())
}

/// `Retry-After`: seconds from an API server, and perhaps a date from a proxy before it.
fn asked_pause(response: &Response<Body>) -> Option<Duration> {
    use k8s_openapi::jiff::{Timestamp, fmt::rfc2822::DateTimeParser};
    let text = response.headers().get(RETRY_AFTER)?.to_str().ok()?.trim();
    text.parse().map(Duration::from_secs).ok().or_else(|| {
        let date = DateTimeParser::new().parse_timestamp(text).ok()?;
        Timestamp::now().duration_until(date).try_into().ok()
    })
}
