//! The bytes of a file, as text.

use std::borrow::Cow;

use encoding_rs::UTF_8;

use super::{check_size, invalid, line_after};
use crate::Result;

/// Decodes UTF-8, or UTF-16 with a byte order mark, as Windows PowerShell writes it.
///
/// UTF-8 stays as it is, with its mark, since the provider gets a kubeconfig byte for byte.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    check_size(bytes.len())?;
    let text = decode_unbounded(bytes)?;
    Ok(str::from_utf8(bytes).map_or(text, Cow::Borrowed))
}

/// The text without its byte order mark, for a caller that has a limit of its own.
pub fn decode_unbounded(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    if is_malformed {
        let valid = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default();
        return Err(invalid(line_after(valid.as_bytes()), "save the file as UTF-8"));
    }
    Ok(text)
}
