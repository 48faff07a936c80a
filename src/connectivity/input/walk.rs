//! Which files the paths of an analysis stand for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use walkdir::WalkDir;

use super::printable;
use crate::{Error, ErrorCode, Result};

/// The most files and folders that are looked at.
const MAX_ENTRIES: usize = 200_000;
/// The path that stands for the standard input.
pub const STANDARD_INPUT: &str = "-";

/// What is named, whatever it is, and the manifests in and under folders. Each comes once, in order of name.
pub fn files_of(paths: &[String]) -> Result<Vec<PathBuf>> {
    let (mut files, mut folders, mut count) = (Vec::new(), Seen::default(), 0);
    for path in paths {
        count_one(&mut count)?;
        if path == STANDARD_INPUT || !Path::new(path).is_dir() {
            files.push(path.into());
            continue;
        }
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        let walk = walk.filter_entry(|entry| {
            (entry.depth() == 0 || !is_left_out(entry.path()))
                && (!entry.file_type().is_dir() || folders.is_new(entry.path()))
        });
        for entry in walk.filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.depth() == 0)) {
            count_one(&mut count)?;
            match entry {
                Ok(entry) if entry.file_type().is_file() && is_manifest(entry.path()) => {
                    files.push(entry.into_path());
                }
                Ok(_) => {}
                Err(error) => refuse_gap(&error, Path::new(path))?,
            }
        }
    }
    let mut seen = Seen::default();
    files.retain(|file| seen.is_new(file));
    Ok(files)
}

/// The error for a file or a folder that cannot be read.
pub fn unreadable(path: &Path, error: &io::Error) -> Error {
    let path = printable(&path.to_string_lossy());
    ErrorCode::InvalidArgument.error(format!("{path}: cannot be read: {}; check the path", error.kind()))
}

/// Fails if manifests may be missed. A circle of links hides none, nor does a broken link of another name.
fn refuse_gap(error: &walkdir::Error, root: &Path) -> Result<()> {
    let path = error.path().unwrap_or(root);
    let is_wanted = path == root || (!is_left_out(path) && (is_manifest(path) || path.is_dir()));
    error.io_error().filter(|_| is_wanted).map_or(Ok(()), |cause| Err(unreadable(path, cause)))
}

fn count_one(count: &mut usize) -> Result<()> {
    *count += 1;
    if *count > MAX_ENTRIES {
        let problem = format!("more than {MAX_ENTRIES} files; name a smaller folder");
        return Err(ErrorCode::LimitExceeded.error(problem));
    }
    Ok(())
}

fn is_left_out(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".") || name == "node_modules")
}

fn is_manifest(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    ["yaml", "yml", "json"].iter().any(|known| ending.eq_ignore_ascii_case(known))
}

/// Links, and paths that overlap, can lead to one place twice.
#[derive(Default)]
struct Seen(HashSet<PathBuf>);

impl Seen {
    fn is_new(&mut self, path: &Path) -> bool {
        self.0.insert(fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    /// What is found under a folder with these files and links.
    fn found(files: &[&str], links: &[(&str, &str)]) -> Result<Vec<String>> {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        for file in files.iter().map(|file| root.join(file)) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        for (link, target) in links {
            symlink(root.join(target), root.join(link)).unwrap();
        }
        let files = files_of(&vec![root.display().to_string(); 2])?;
        Ok(files.iter().map(|file| file.strip_prefix(root).unwrap().display().to_string()).collect())
    }

    #[test]
    fn manifests_come_once_and_in_order_of_name() {
        let files = ["z.json", "b/c.YML", "a.yaml", "notes.txt", ".git/x.yaml", "b/node_modules/x.json"];
        let links = [("b/circle", ""), ("c", "b"), ("same.yaml", "a.yaml")];
        assert_eq!(found(&files, &links).unwrap(), ["a.yaml", "b/c.YML", "z.json"]);
    }

    #[test]
    fn a_linked_folder_is_read() {
        assert_eq!(found(&[".store/a.yaml"], &[("base", ".store")]).unwrap(), ["base/a.yaml"]);
    }

    #[test]
    fn a_broken_link_is_an_error_only_in_the_place_of_a_manifest() {
        let harmless = [("result", "gone"), (".#a.yaml", "gone"), ("itself", "itself")];
        assert_eq!(found(&["a.yaml"], &harmless).unwrap(), ["a.yaml"]);
        let error = found(&[], &[("policy.yaml", "gone")]).unwrap_err().to_string();
        assert!(error.contains("policy.yaml: cannot be read: entity not found"), "{error}");
    }
}
