//! The `signal` among a live call's options.

use std::sync::Arc;

use napi::bindgen_prelude::{FnArgs, Function, JsObjectValue, Object, Unknown};
use napi::{Env, JsValue, ValueType};
use tokio::sync::Notify;

use crate::{Error, ErrorCode, Result};

const ABORT: &str = "abort";

/// A listener on an AbortSignal. napi's own takes over the signal's `onabort`, and is never removed.
pub struct Listening<'env> {
    aborted: Arc<Notify>,
    /// Removes the listener, so that one signal can serve any number of calls.
    pub remove: Option<Unknown<'env>>,
}

impl<'env> Listening<'env> {
    /// Listens to `options.signal`, if there is one.
    pub fn new(env: &'env Env, options: Option<Unknown<'env>>) -> Result<Self> {
        let aborted = Arc::new(Notify::new());
        let remove = options.map_or(Ok(None), |options| listen(env, options, Arc::clone(&aborted)));
        Ok(Self { aborted, remove: remove.map_err(|_| Error::expected("an AbortSignal").at("signal"))? })
    }

    /// `task`, which is dropped as soon as the signal aborts.
    pub fn guard<T, Task>(&self, task: Task) -> impl Future<Output = Result<T>> + use<T, Task>
    where
        Task: Future<Output = Result<T>>,
    {
        let aborted = Arc::clone(&self.aborted);
        async move {
            tokio::select! {
                biased;
                () = aborted.notified() => Err(ErrorCode::Aborted.error("the call was aborted by its signal")),
                result = task => result,
            }
        }
    }
}

fn listen<'env>(
    env: &'env Env,
    options: Unknown<'env>,
    aborted: Arc<Notify>,
) -> napi::Result<Option<Unknown<'env>>> {
    if options.get_type()? != ValueType::Object {
        return Ok(None);
    }
    let Some(signal) = options.coerce_to_object()?.get_named_property::<Option<Object<'_>>>("signal")? else {
        return Ok(None);
    };
    if signal.get_named_property::<bool>("aborted")? {
        aborted.notify_one();
        return Ok(None);
    }
    let listener = env.create_function_from_closure::<(), (), _>(ABORT, move |_| {
        aborted.notify_one();
        Ok(())
    })?;
    let listener = listener.to_unknown();
    let add: Function<'_, FnArgs<(&str, Unknown<'_>)>, Unknown<'_>> =
        signal.get_named_property("addEventListener")?;
    add.apply(signal, (ABORT, listener).into())?;

    let remove: Object<'_> = signal.get_named_property_unchecked("removeEventListener")?;
    let bind: Function<'_, FnArgs<(Object<'_>, &str, Unknown<'_>)>, Unknown<'env>> =
        remove.get_named_property("bind")?;
    bind.apply(remove, (signal, ABORT, listener).into()).map(Some)
}
