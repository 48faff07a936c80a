//! The shell scripts that a bundle adds. They are POSIX sh, and a user's words enter them only quoted.

use super::distribution::Distribution;
use super::{FOLDER, path_of};
use crate::shell::quote;

/// Runs the files `setup`, then the main script, then the files `cleanup`.
pub fn entrypoint(setup: &[String], cleanup: &[String]) -> String {
    let calls = |function: &str, keys: &[String]| -> String {
        keys.iter().map(|key| format!("{function} {}\n", quote(&path_of(key)))).collect()
    };
    include_str!("entrypoint.sh")
        .replace("# SETUP\n", &calls("set_up", setup))
        .replace("# CLEANUP\n", &calls("clean_up", cleanup))
}

/// Installs `packages`, each of which may hold several words.
pub fn installer(distribution: Distribution, packages: &[String]) -> String {
    let script = match distribution {
        Distribution::Alpine => include_str!("install-alpine.sh"),
        Distribution::Ubuntu => include_str!("install-ubuntu.sh"),
    };
    let words: Vec<_> = packages.iter().flat_map(|entry| entry.split_whitespace()).map(quote).collect();
    script.replace("PACKAGES", &words.join(" "))
}

/// Installs what function scripts import. Only `node_modules` is writable, so it saves no lockfile.
pub fn dependency_resolver() -> String {
    format!("#!/bin/sh\nset -e\ncd {FOLDER}\nexec bun install --production --no-save\n")
}
