//! JSON values in a row, as `jq` prints them and kubectl reads them.

use serde_json::Value;

use super::too_deep;
use crate::json::check_count;
use crate::{ErrorCode, Result};

/// Each object and array, with its first line.
pub fn documents(text: &str) -> Result<Vec<(Value, usize)>> {
    check_count(text)?;
    let mut stream = serde_json::Deserializer::from_str(text).into_iter();
    let (mut documents, mut line, mut counted) = (Vec::new(), 1, 0);
    loop {
        let start = text.len() - text[stream.byte_offset()..].trim_start().len();
        line += text[counted..start].matches('\n').count();
        counted = start;
        let Some(document) = stream.next() else { return Ok(documents) };
        let document: Value = document.map_err(|error| {
            if error.to_string().starts_with("recursion limit exceeded") {
                return too_deep();
            }
            let problem = format!("invalid JSON at line {}; check its commas and quotes", error.line());
            ErrorCode::InvalidArgument.error(problem)
        })?;
        // Nothing else can be a manifest, and `check_count` does not see these.
        if document.is_object() || document.is_array() {
            documents.push((document, line));
        }
    }
}
