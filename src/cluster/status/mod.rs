//! The status of objects, by the rules of Highstate's monitor, and of rollouts by kubectl's.

mod report;
mod rollout;
mod rules;
mod watch;
mod watched;

use std::time::Duration;

pub use report::Report;
pub use watch::StatusWatch;
pub use watched::{Purpose, Watched, WatchedObject};

use super::Connection;
use crate::{ErrorCode, Result};

/// The first report in which all is well. An object in error may yet recover, so only time ends the wait:
/// the caller's, or the deadline of a Deployment's own.
pub async fn wait_until_ready(
    connection: Connection,
    watched: Watched,
    patience: Duration,
) -> Result<Report> {
    let mut watch = StatusWatch::new(connection, watched, patience);
    let mut last = None;
    let waiting = async {
        loop {
            let report = watch.next().await?;
            if let Some(failed) = report.failed() {
                return Err(ErrorCode::TimedOut.error(format!(
                    "{failed}: it exceeded its progressDeadlineSeconds; see why its new pods are not ready"
                )));
            }
            if report.is_ready() {
                return Ok(report.without_daemon_sets());
            }
            last = Some(report);
        }
    };
    let outcome = tokio::time::timeout(patience, waiting).await;
    outcome.unwrap_or_else(|_| {
        let state = last.map_or("the server gave no complete answer".to_owned(), |report| report.unready());
        let state = watch.outage().map_or(state, |error| error.to_string());
        let seconds = patience.as_secs_f64();
        Err(ErrorCode::TimedOut
            .error(format!("timed out: not ready within {seconds} s (timeoutSeconds): {state}")))
    })
}

#[cfg(test)]
mod tests;
