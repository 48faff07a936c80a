//! The bytes of a file, as text.

use super::{check_size, invalid, line_after};
use crate::{ErrorCode, Result};

/// Decodes UTF-8, which stays as it is, or UTF-16 with a byte order mark, as Windows PowerShell writes it.
pub fn decode(bytes: Vec<u8>) -> Result<String> {
    check_size(bytes.len())?;
    decode_unbounded(bytes)
}

/// [`decode`], for a caller that has a limit of its own.
pub fn decode_unbounded(bytes: Vec<u8>) -> Result<String> {
    match bytes.as_slice() {
        [0xff, 0xfe, rest @ ..] => from_utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => from_utf16(rest, u16::from_be_bytes),
        _ => String::from_utf8(bytes).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            invalid(line_after(valid), "save the file as UTF-8")
        }),
    }
}

fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let (pairs, odd) = bytes.as_chunks();
    let text: Option<String> = char::decode_utf16(pairs.iter().copied().map(unit)).map(Result::ok).collect();
    text.filter(|_| odd.is_empty())
        .ok_or_else(|| ErrorCode::InvalidArgument.error("invalid UTF-16; save the file as UTF-8"))
}
