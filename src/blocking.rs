//! Work that blocks, in an asynchronous call.

/// Runs `work`, which may wait for a file or a program, off the thread that all calls share.
pub async fn unblock<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    tokio::task::spawn_blocking(work)
        .await
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic.into_panic()))
}
