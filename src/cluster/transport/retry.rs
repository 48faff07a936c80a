//! Asking again when the server is busy or briefly unwell. Every request that we make is safe to repeat.

use std::time::Duration;

use backon::{ExponentialBuilder, Retryable};
use http::header::{RETRY_AFTER, UPGRADE};
use http::{Request, Response, StatusCode};
use kube::Client;
use kube::client::Body;
use kube::core::Status;
use tokio::time::Instant;

const MAX_RETRIES: usize = 6;

/// Pauses that double from about 0.1 to 5 seconds. Jitter stretches each by up to its own length.
pub const BACKOFF: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_millis(75))
    .with_max_delay(Duration::from_secs(3))
    .with_jitter()
    .without_max_times();

struct Failure {
    error: kube::Error,
    /// The least pause before another try, if that may help.
    pause: Option<Duration>,
}

/// `client`, with retries. A pause that would outlast `patience` is not begun, so the refusal is reported.
pub fn retrying(client: Client, patience: Duration) -> Client {
    let namespace = client.default_namespace().to_owned();
    Client::new(tower::service_fn(move |request| send(client.clone(), request, patience)), namespace)
}

async fn send(client: Client, request: Request<Body>, patience: Duration) -> kube::Result<Response<Body>> {
    let deadline = Instant::now() + patience;
    let (head, body) = request.into_parts();
    let body = body.collect_bytes().await?;
    // A tunnel that fails is tried on another pod instead.
    let retries = if head.headers.contains_key(UPGRADE) { 0 } else { MAX_RETRIES };
    (|| send_once(&client, Request::from_parts(head.clone(), body.clone().into())))
        .retry(BACKOFF.with_max_times(retries))
        .adjust(|failure, pause| {
            Some(pause?.max(failure.pause?))
                .filter(|pause| *pause < deadline.saturating_duration_since(Instant::now()))
        })
        .await
        .map_err(|failure| failure.error)
}

async fn send_once(client: &Client, request: Request<Body>) -> Result<Response<Body>, Failure> {
    let response = client.send(request).await.map_err(|error| Failure { error, pause: None })?;
    let status = response.status();
    if status.as_u16() < 300 {
        return Ok(response);
    }
    let is_passing = matches!(status.as_u16(), 429 | 500 | 502 | 503 | 504);
    // kube would take the code of a refusal from its body, where a proxy's JSON has none.
    Err(Failure {
        error: refusal(status),
        pause: is_passing.then(|| asked_pause(&response).unwrap_or_default()),
    })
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
