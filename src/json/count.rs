//! The number of values in JSON text. Read into memory, a value can take a hundred times its text.

use crate::{ErrorCode, Result};

const MAX_MILLIONS: usize = 10;

/// Refuses text with too many values, before any of them is built.
pub fn check_count(text: &str) -> Result<()> {
    const MOST: usize = MAX_MILLIONS * 1_000_000;
    if text.len() > MOST && count(text) > MOST {
        let message = format!("holds more than {MAX_MILLIONS} million values; split it");
        return Err(ErrorCode::LimitExceeded.error(message));
    }
    Ok(())
}

/// Each value inside another follows a bracket, a brace or a comma. An empty collection counts once more.
fn count(text: &str) -> usize {
    let (mut count, mut is_in_string, mut is_escaped) = (0, false, false);
    for byte in text.as_bytes() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' => is_escaped = is_in_string,
            b'"' => is_in_string = !is_in_string,
            b'[' | b'{' | b',' if !is_in_string => count += 1,
            _ => {}
        }
    }
    count
}

#[cfg(test)]
mod tests {
    #[test]
    fn counts_nothing_inside_strings() {
        assert_eq!(super::count(r#"{"a,[":["\",{", "\\", 1], "b": 2}"#), 5);
    }
}
