//! The environment of a call.

use std::collections::BTreeMap;

/// The environment variables of the calling thread: a worker's are not the process's.
pub type Variables = BTreeMap<String, String>;

/// The value of a variable.
pub fn lookup<'a>(variables: &'a Variables, name: &str) -> Option<&'a str> {
    find(variables, name, cfg!(windows))
}

/// Windows ignores the case of a name, and spells `PATH` as `Path`.
fn find<'a>(variables: &'a Variables, name: &str, ignores_case: bool) -> Option<&'a str> {
    let in_any_case = || variables.iter().find(|(key, _)| ignores_case && key.eq_ignore_ascii_case(name));
    variables.get_key_value(name).or_else(in_any_case).map(|(_, value)| value.as_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_windows_ignores_the_case_of_a_name() {
        let variables = Variables::from([("Path".into(), "bin".into())]);
        assert_eq!([true, false].map(|is_windows| find(&variables, "PATH", is_windows)), [Some("bin"), None]);
    }
}
