//! Runs a future off the event loop, and settles a promise with its result.
//!
//! napi's own runtime starts threads when the addon loads. This one starts on first use, and is one thread
//! for the whole process. Only a pending promise keeps Node alive, so the process still ends by itself.

use std::pin::Pin;
use std::sync::OnceLock;
use std::{future, io, thread};

use napi::bindgen_prelude::{Function, JsObjectValue, Object, ToNapiValue, Unknown};
use napi::{Env, JsError, JsValue, sys};
use tokio::runtime::{Builder, Handle};

use super::abort::Listening;
use super::bridge::Arg;
use super::lifetime::Lifetime;
use crate::json::declare_wrapper;
use crate::{Error, ErrorCode, Result};

/// A task that starts when its promise is returned to JavaScript.
pub struct Promise<'call, T> {
    task: Result<Pin<Box<dyn Future<Output = Result<T>> + Send>>>,
    /// The options whose `signal` aborts it.
    options: Option<Unknown<'call>>,
}

declare_wrapper!(<T> Promise<'_, T> => "Promise<{}>");

/// A promise of the task's result. `prepare` reads the arguments and makes the task: it runs at once, and
/// its failure is a rejection too, so that a caller has one place to look.
pub fn promise<'call, T, Task>(prepare: impl FnOnce() -> Result<Task>) -> Result<Promise<'call, T>>
where
    Task: Future<Output = Result<T>> + Send + 'static,
{
    Ok(Promise { task: prepare().map(|task| Box::pin(task) as _), options: None })
}

/// [`promise`], which `options.signal` can abort.
pub fn abortable<'call, T, Options, Task>(
    options: Arg<'call, Options>,
    prepare: impl FnOnce() -> Result<Task>,
) -> Result<Promise<'call, T>>
where
    Task: Future<Output = Result<T>> + Send + 'static,
{
    Ok(Promise { options: Some(options.raw()), ..promise(prepare)? })
}

impl<T: ToNapiValue + Send + 'static> ToNapiValue for Promise<'_, T> {
    unsafe fn to_napi_value(
        env: sys::napi_env,
        Self { task, options }: Self,
    ) -> napi::Result<sys::napi_value> {
        let env = Env::from_raw(env);
        let lifetime = Lifetime::of(&env)?;
        let (deferred, promise) = env.create_deferred()?;
        // `reject` has no room for our `code`, so the error is made as an object, on JavaScript's thread.
        let settle = move |result: Result<T>| {
            deferred.resolve(move |env| result.or_else(|error| Err(rejection(env, error)?.into())))
        };
        let listening = Listening::new(&env, options);
        match listening.as_ref().map_err(Error::clone).and_then(|listening| Ok(listening.guard(task?))) {
            Ok(task) => spawn(lifetime.bound(task), settle),
            Err(error) => settle(Err(error)),
        }
        let Some(remove) = listening.ok().and_then(|listening| listening.remove) else {
            return Ok(promise.raw());
        };
        let finally: Function<'_, Unknown<'_>, Object<'_>> = promise.get_named_property("finally")?;
        Ok(finally.apply(promise, remove)?.raw())
    }
}

fn rejection(env: Env, error: Error) -> napi::Result<Unknown<'static>> {
    let is_abort = error.code() == ErrorCode::Aborted;
    let thrown = JsError::from(error).into_unknown(env);
    if is_abort {
        thrown.coerce_to_object()?.set_named_property("name", "AbortError")?;
    }
    Ok(thrown)
}

/// Calls `settle` exactly once, even if the task panics.
fn spawn<T: Send + 'static>(
    task: impl Future<Output = Result<T>> + Send + 'static,
    settle: impl FnOnce(Result<T>) + Send + 'static,
) {
    static RUNTIME: OnceLock<io::Result<Handle>> = OnceLock::new();
    let failure = |message: &str| Err(ErrorCode::ClusterRequestFailed.error(message));

    match RUNTIME.get_or_init(start_runtime) {
        Ok(runtime) => {
            let task = runtime.spawn(task);
            runtime.spawn(async move {
                // A panic's message may quote anything.
                settle(task.await.unwrap_or_else(|_| failure("the call panicked; please report this bug")));
            });
        }
        Err(error) => settle(failure(&format!("cannot start the thread for live calls: {}", error.kind()))),
    }
}

fn start_runtime() -> io::Result<Handle> {
    let runtime = Builder::new_current_thread().enable_all().thread_name("k8s-native-wait").build()?;
    let handle = runtime.handle().clone();
    thread::Builder::new()
        .name("k8s-native-io".into())
        .spawn(move || runtime.block_on(future::pending::<()>()))?;
    Ok(handle)
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc;

    use super::*;

    fn outcome(task: impl Future<Output = Result<u8>> + Send + 'static) -> Result<u8> {
        let (sender, receiver) = mpsc::channel();
        spawn(task, move |result| sender.send(result).unwrap());
        receiver.recv().unwrap()
    }

    #[test]
    fn a_panic_fails_its_own_task_and_no_later_one() {
        let error = outcome(async { panic!("hunter2") }).unwrap_err();
        assert_eq!(error.code(), ErrorCode::ClusterRequestFailed);
        assert!(!error.to_string().contains("hunter2"));
        assert_eq!(outcome(async { Ok(7) }).unwrap(), 7);
    }
}
