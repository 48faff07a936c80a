//! Which files the paths of an analysis stand for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use glob::{MatchOptions, Pattern};
use walkdir::WalkDir;

use super::kustomize::is_kustomization;
use super::printable;
use crate::{Error, ErrorCode, Result};

/// The most files and folders that are looked at.
const MAX_ENTRIES: usize = 200_000;
const MAX_PATTERN_BYTES: usize = 1024;
/// The path that stands for the standard input.
pub const STANDARD_INPUT: &str = "-";

/// A file to read.
pub struct Found {
    pub path: PathBuf,
    /// With links resolved.
    pub real: PathBuf,
    /// The user named it, and did not only name a folder above it.
    pub is_named: bool,
}

/// Patterns of paths that are not read.
#[derive(Default)]
pub struct Excluded(Vec<Pattern>);

impl Excluded {
    pub fn add(&mut self, pattern: &str) -> Result<()> {
        let trimmed = pattern.trim_start_matches("./").trim_end_matches('/');
        let read = Pattern::new(trimmed).ok().filter(|_| (1..=MAX_PATTERN_BYTES).contains(&trimmed.len()));
        self.0
            .push(read.ok_or_else(|| Error::expected("a pattern such as tests, *.tpl.yaml or apps/**/dev"))?);
        Ok(())
    }

    /// A pattern may match the name, the path from the input, or the path as it is printed.
    fn has(&self, path: &Path, input: &Path) -> bool {
        let options = MatchOptions { require_literal_separator: true, ..MatchOptions::new() };
        self.0.iter().any(|pattern| {
            let forms =
                [path.file_name().map(Path::new), path.strip_prefix(input).ok(), Some(without_dot(path))];
            forms.into_iter().flatten().any(|it| pattern.matches_path_with(it, options))
        })
    }
}

/// What is named, whatever it is, and the manifests in and under folders. Each comes once, in order of name.
/// Also gives what was excluded.
pub fn files_of(paths: &[String], excluded: &Excluded) -> Result<(Vec<Found>, Vec<PathBuf>)> {
    let (mut files, mut dropped, mut folders, mut count) = (Vec::new(), Vec::new(), HashSet::new(), 0);
    let mut add = |path: PathBuf, is_named| files.push(Found { real: real(&path), path, is_named });
    if paths.len() > MAX_ENTRIES {
        return Err(too_many());
    }
    for path in paths.iter().map(Path::new) {
        count_one(&mut count)?;
        if path == Path::new(STANDARD_INPUT) || !path.is_dir() {
            match path != Path::new(STANDARD_INPUT) && excluded.has(path, Path::new("")) {
                true => dropped.push(path.into()),
                false => add(path.into(), true),
            }
            continue;
        }
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        let walk = walk.filter_entry(|entry| {
            let is_folder = entry.file_type().is_dir();
            if entry.depth() > 0 && is_left_out(entry.path()) {
                return false;
            }
            if entry.depth() > 0 && excluded.has(entry.path(), path) {
                dropped.extend((is_folder || is_manifest(entry.path())).then(|| entry.path().into()));
                return false;
            }
            !is_folder || folders.insert(real(entry.path()))
        });
        for entry in walk.filter(|entry| !entry.as_ref().is_ok_and(|entry| entry.depth() == 0)) {
            count_one(&mut count)?;
            match entry {
                Ok(entry) if entry.file_type().is_file() && is_manifest(entry.path()) => {
                    add(entry.into_path(), false);
                }
                Err(error) if !error.path().is_some_and(|it| excluded.has(it, path)) => {
                    refuse_gap(&error, path)?
                }
                _ => {}
            }
        }
    }
    let mut seen = HashSet::new();
    files.retain(|file| seen.insert(file.real.clone()));
    Ok((files, dropped))
}

/// Links, and paths that overlap, can lead to one place twice.
fn real(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}

fn without_dot(path: &Path) -> &Path {
    path.strip_prefix(".").ok().filter(|it| !it.as_os_str().is_empty()).unwrap_or(path)
}

/// What messages call it.
pub fn name_of(path: &Path) -> String {
    match path == Path::new(STANDARD_INPUT) {
        true => "standard input".to_owned(),
        false => printable(&crate::paths::with_slashes(without_dot(path))),
    }
}

/// The error for a file or a folder that cannot be read.
pub fn unreadable(path: &Path, error: &io::Error) -> Error {
    let path = printable(&crate::paths::with_slashes(path));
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
    if *count > MAX_ENTRIES { Err(too_many()) } else { Ok(()) }
}

fn too_many() -> Error {
    ErrorCode::LimitExceeded.error(format!("more than {MAX_ENTRIES} files; name a smaller folder"))
}

fn is_left_out(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".") || name == "node_modules")
}

fn is_manifest(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    ["yaml", "yml", "json"].iter().any(|known| ending.eq_ignore_ascii_case(known)) || is_kustomization(path)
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
        let (files, _) = files_of(&vec![root.display().to_string(); 2], &Excluded::default())?;
        Ok(files.iter().map(|file| name_of(file.path.strip_prefix(root).unwrap())).collect())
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
