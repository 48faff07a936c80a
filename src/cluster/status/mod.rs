//! The status of objects, by the rules of Highstate's monitor.

mod report;
mod rules;
mod watch;
mod watched;

use std::time::Duration;

pub use report::Report;
pub use watch::StatusWatch;
pub use watched::{Watched, WatchedObject};

use super::Connection;
use crate::{ErrorCode, Result};

/// The first report in which all is well. An object in error may yet recover, so only time ends the wait.
pub async fn wait_until_ready(
    connection: Connection,
    watched: Watched,
    patience: Duration,
) -> Result<Report> {
    watched.refuse_unjudged()?;
    let mut watch = StatusWatch::new(connection, watched, patience);
    let mut last = None;
    let waiting = async {
        loop {
            match watch.next().await? {
                report if report.is_ready() => return Ok(report),
                report => last = Some(report),
            }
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
