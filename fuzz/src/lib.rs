//! What the fuzz targets share.

mod mutate;

use highstate_k8s_native::{Result, json};
pub use mutate::mutate;
use serde_json::Value;

/// Stands for a credential. A target puts it in itself, so the fuzzer cannot copy it into a name.
pub const SECRET: &str = "hunter2hunter2";

/// An argument as a program would pass it: JSON if it is that, and else a string.
pub fn argument(text: &str) -> Value {
    json::from_text(text).unwrap_or_else(|_| text.into())
}

/// Fails if `result` is an error that shows [`SECRET`].
pub fn assert_discreet<T>(result: &Result<T>) {
    if let Err(error) = result {
        assert!(!error.to_string().contains(SECRET), "{error}");
    }
}
