mod address;
mod endpoint;
mod list;
mod properties;
mod selection;

use serde_json::Value;

use super::Endpoint;
use crate::json::{merged, to_value};

fn endpoint(text: &str) -> Endpoint {
    text.parse().unwrap()
}

/// The entity of `text`, with `more` merged over it.
fn entity(text: &str, more: Value) -> Value {
    merged(to_value(endpoint(text)), more)
}
