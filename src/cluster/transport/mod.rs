//! What all live calls share: signing in, deadlines, retries, paging, and the words for a failure.

mod client;
mod connection;
mod failure;
mod list;
mod plugin;
mod retry;

pub use connection::{Connection, DEFAULT_TIMEOUT, LONG_TIMEOUT, Session, take_seconds};
pub use list::list_all;
pub use retry::{Backoff, refusal};

/// Runs `work`, which may wait for a file or a program, off the thread that all calls share.
pub async fn unblock<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(work)
        .await
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic.into_panic()))
}
