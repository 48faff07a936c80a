//! Putting text into a Markdown page, so that it stays text.

/// More backticks than `text` has in a row, and at least `least`.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
    "`".repeat(least.max(longest + 1))
}

/// Inline code. A line break would end it, so control characters become spaces.
pub fn code(text: &str) -> String {
    let (fence, line) = (fence(text, 1), text.replace(char::is_control, " "));
    let padding = if fence.len() > 1 || line.is_empty() { " " } else { "" };
    format!("{fence}{padding}{line}{padding}{fence}")
}

/// A block of code in `language`.
pub fn code_block(language: &str, text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end_matches('\n'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_text_ends_its_own_code() {
        assert_eq!(code("a/b"), "`a/b`");
        assert_eq!(code("`x``\n# y"), "``` `x`` # y ```");
        assert_eq!(code_block("yaml", "a\n````\nb\n"), "`````yaml\na\n````\nb\n`````");
    }
}
