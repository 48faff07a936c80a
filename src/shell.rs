//! Writing text into a POSIX shell script.
//!
//! A user's text enters a script as one quoted word, in which the shell expands nothing.
//!
//! ```
//! use highstate_k8s_native::shell::quote;
//!
//! assert_eq!(format!("echo {}", quote("it's $HOME")), r"echo 'it'\''s $HOME'");
//! ```

/// `word` in single quotes, so that a shell reads it as one word and expands nothing in it.
///
/// No shell word can hold a NUL, so the caller refuses text that may have one.
pub fn quote(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

#[cfg(test)]
mod tests {
    #[cfg(unix)]
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn quotes_every_word() {
        assert_eq!(["", "a b", "it's"].map(quote), ["''", "'a b'", r"'it'\''s'"]);
    }

    #[cfg(unix)]
    proptest! {
        #![proptest_config(crate::property::seeded())]

        #[test]
        fn a_shell_reads_back_the_same_words(
            words in prop::collection::vec(r#"[-'"\\$`(){}*?\[\]~#!;&|<>= \t\r\naé😀]{0,12}"#, 1..6),
        ) {
            let quoted: Vec<_> = words.iter().map(|word| quote(word)).collect();
            let script = format!(r"printf '%s\0' {}", quoted.join(" "));
            let output = std::process::Command::new("sh").args(["-c", &script]).output().unwrap();
            prop_assert_eq!(String::from_utf8(output.stdout).unwrap(), words.join("\0") + "\0");
        }
    }
}
