//! serde, with its messages made safe: they quote the offending value, which may be a secret.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::{Error, ErrorCode, Result};

/// The deepest nesting that is read. It is serde_json's own limit.
pub const MAX_DEPTH: usize = 127;

/// Reads JSON text.
pub fn from_text<T: DeserializeOwned>(text: &str) -> Result<T> {
    super::check_count(text)?;
    // Tracking the path allocates for every key, so only a failed read does it.
    serde_json::from_str(text).or_else(|_| {
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text)).map_err(explain)
    })
}

/// Reads a JSON value.
pub fn from_value<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_path_to_error::deserialize(value).map_err(explain)
}

/// For `deserialize_with`: reads `null` as the empty list or the default.
pub fn null_as_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Default,
{
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}

fn explain(error: serde_path_to_error::Error<serde_json::Error>) -> Error {
    let full = error.inner().to_string();
    let position = format!(" at line {} column {}", error.inner().line(), error.inner().column());
    let message = full.strip_suffix(&position).unwrap_or(&full);
    if message == "recursion limit exceeded" {
        return ErrorCode::LimitExceeded.error(format!("nested more than {MAX_DEPTH} levels deep"));
    }

    let explained = if let Some(field) = message.strip_prefix("missing field `") {
        ErrorCode::InvalidArgument.error("is required").at(field.trim_end_matches('`'))
    } else if let Some((_, expected)) = message.rsplit_once(", expected ") {
        // The value comes before the last "expected", and what follows is from our own types.
        Error::expected(in_javascript_terms(expected))
    } else if message == "expected value" {
        // What serde_json says where one of an enum's names belongs.
        Error::expected("a string")
    } else if let Some(expected) = message.strip_prefix("expected ") {
        Error::expected(expected)
    } else if error.inner().is_syntax() {
        Error::expected("well-formed Unicode text")
    } else {
        Error::expected("another type")
    };
    let path = error.path().to_string();
    explained.at(path.trim_end_matches(['.', '?']))
}

fn in_javascript_terms(expected: &str) -> &str {
    match expected {
        "a sequence" => "an array",
        "a map" => "an object",
        "u16" => "a whole number up to 65535",
        "u8" | "u32" | "u64" | "usize" | "i32" | "i64" => "a whole number",
        "f64" | "a JSON number" => "a number",
        _ if expected.starts_with("struct ") => "an object",
        _ => expected,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Deserialize)]
    #[expect(dead_code, reason = "only the errors are looked at")]
    struct Pod {
        ports: Vec<u16>,
        name: String,
    }

    fn refusal(text: &str) -> String {
        from_text::<Pod>(text).unwrap_err().to_string()
    }

    #[test]
    fn names_the_path_and_not_the_value() {
        assert_eq!(
            refusal(r#"{"ports":[1,"hunter2, expected hunter2"]}"#),
            "ports[1]: expected a whole number up to 65535"
        );
        assert_eq!(refusal(r#"{"ports":[]}"#), "name: is required");
        assert_eq!(refusal(r#""hunter2""#), "expected an object");
        assert_eq!(refusal(r#"{"name":"\ud800"}"#), "name: expected well-formed Unicode text");
    }

    #[test]
    fn reads_up_to_the_stated_depth() {
        let nested = |depth| from_text::<Value>(&format!("{}{}", "[".repeat(depth), "]".repeat(depth)));
        assert!(nested(MAX_DEPTH).is_ok());
        assert_eq!(nested(MAX_DEPTH + 1).unwrap_err().code(), ErrorCode::LimitExceeded);
    }
}
