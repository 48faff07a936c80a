//! The life of the JavaScript thread that makes a call. Our runtime outlives a worker, and its calls must not.

use std::cell::RefCell;

use napi::Env;
use tokio::sync::watch;

use crate::{ErrorCode, Result};

thread_local! {
    /// Its sender is dropped when Node takes the thread's environment down.
    static CURRENT: RefCell<Option<watch::Receiver<()>>> = const { RefCell::new(None) };
}

/// Lasts as long as the calling thread's JavaScript.
pub struct Lifetime(watch::Receiver<()>);

impl Lifetime {
    pub fn of(env: &Env) -> napi::Result<Self> {
        CURRENT.with_borrow_mut(|current| {
            if let Some(alive) = current.as_ref().filter(|it| it.has_changed().is_ok()) {
                return Ok(Self(alive.clone()));
            }
            let (sender, alive) = watch::channel(());
            env.add_env_cleanup_hook(sender, drop)?;
            Ok(Self(current.insert(alive).clone()))
        })
    }

    /// `task`, which is dropped with its watches, sockets and plugins when the thread ends.
    pub async fn bound<T>(mut self, task: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::select! {
            biased;
            _ = self.0.changed() => Err(ErrorCode::Aborted.error("the calling thread has ended")),
            result = task => result,
        }
    }
}
