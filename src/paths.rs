//! Paths, worked out on their text alone as kubectl does, without following links.

use std::path::{Component, Path, PathBuf};

/// `path`, started from `folder` if it is relative, with no `.` or `..` left in it.
pub fn resolve(folder: &Path, path: impl AsRef<Path>) -> PathBuf {
    let mut resolved = PathBuf::new();
    for component in folder.join(path).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if resolved.file_name().is_some() || resolved.has_root() => {
                resolved.pop();
            }
            _ => resolved.push(component),
        }
    }
    resolved
}

/// The command that runs the resolved `program` from `folder`, with forward slashes on every system.
pub fn command_from(folder: &Path, program: &Path) -> String {
    let shared = folder.components().zip(program.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        // Another drive: there is no relative way.
        return program.to_string_lossy().into_owned();
    }
    let ups = folder.components().count() - shared;
    // Without a separator, the command would be looked for in PATH.
    let start = if ups == 0 { "./".to_owned() } else { "../".repeat(ups) };
    let downs: Vec<_> = program.iter().skip(shared).map(|name| name.to_string_lossy()).collect();
    start + &downs.join("/")
}

/// `path` with forward slashes on every system, as a report, a URL and a pattern have it.
pub fn with_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Whether `text`, given in place of a path, is rather a file's content, which no error may show.
pub fn is_content(text: &str) -> bool {
    // JSON, PEM, and the base64 of PEM, of JSON (so any JWT) and of a kubeconfig.
    const STARTS: [&str; 5] = ["{", "-----", "LS0tL", "eyJ", "YXBpVmVyc2lvb"];
    text.trim().contains(['\n', '\r']) || STARTS.iter().any(|start| text.trim_start().starts_with(start))
}

#[cfg(test)]
mod tests;
