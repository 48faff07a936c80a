//! Manifests as text, in files and in folders.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{Inventory, printable};
use crate::json::{MAX_DEPTH, check_count};
use crate::{Error, ErrorCode, Result, yaml};

/// The largest file. The dump of a large cluster is one list.
const MAX_MEGABYTES: usize = 128;
/// The most files and folders that are looked at.
const MAX_ENTRIES: usize = 200_000;
const STANDARD_INPUT: &str = "-";

impl Inventory {
    /// Adds the documents of a YAML or JSON text.
    pub fn add_text(&mut self, text: &str) -> Result<()> {
        check_size(text.len())?;
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        let mut add =
            |document, line| self.add(document).map_err(|error| prefixed(&format!("line {line}"), &error));
        if !text.trim_start().starts_with(['{', '[']) {
            return yaml::read_each(text, &mut add);
        }
        match json_documents(text) {
            Ok(documents) => documents.into_iter().try_for_each(|(document, line)| add(document, line)),
            Err(error) if error.code() == ErrorCode::LimitExceeded => Err(error),
            // YAML may begin with a brace too.
            Err(error) if yaml::read_each(text, &mut |_, _| Ok(())).is_err() => Err(error),
            Err(_) => yaml::read_each(text, &mut add),
        }
    }

    /// Adds files, the YAML and JSON files in and under folders, and for `-` the standard input.
    pub fn add_paths(&mut self, paths: &[String]) -> Result<()> {
        let mut walk = Walk::default();
        for path in paths {
            walk.add(Path::new(path), true)?;
        }
        for file in walk.files {
            let is_piped = file == Path::new(STANDARD_INPUT);
            let bytes = if is_piped { bounded(io::stdin()) } else { File::open(&file).and_then(bounded) };
            let name =
                if is_piped { "standard input".to_owned() } else { printable(&file.to_string_lossy()) };
            let bytes = bytes.map_err(|error| unreadable(&file, &error))?;
            let added = check_size(bytes.len()).and_then(|()| self.add_text(&yaml::decode_unbounded(bytes)?));
            added.map_err(|error| prefixed(&name, &error))?;
        }
        self.refuse_empty("name manifests, or folders that hold .yaml, .yml or .json files")
    }
}

fn prefixed(place: &str, error: &Error) -> Error {
    error.code().error(format!("{place}: {error}"))
}

fn check_size(bytes: usize) -> Result<()> {
    if bytes > MAX_MEGABYTES << 20 {
        return Err(ErrorCode::LimitExceeded.error(format!("larger than {MAX_MEGABYTES} MiB; split it")));
    }
    Ok(())
}

fn bounded(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take((MAX_MEGABYTES << 20) as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn unreadable(path: &Path, error: &io::Error) -> Error {
    let path = printable(&path.to_string_lossy());
    ErrorCode::InvalidArgument.error(format!("{path}: cannot be read: {}; check the path", error.kind()))
}

/// Each value of a JSON stream, with its first line.
fn json_documents(text: &str) -> Result<Vec<(Value, usize)>> {
    check_count(text)?;
    let mut stream = serde_json::Deserializer::from_str(text).into_iter();
    let (mut documents, mut line, mut counted) = (Vec::new(), 1, 0);
    loop {
        let start = text.len() - text[stream.byte_offset()..].trim_start().len();
        line += text[counted..start].matches('\n').count();
        counted = start;
        let Some(document) = stream.next() else { return Ok(documents) };
        let document = document.map_err(|error| {
            if error.to_string().starts_with("recursion limit exceeded") {
                return ErrorCode::LimitExceeded.error(format!("nested more than {MAX_DEPTH} levels deep"));
            }
            let problem = format!("invalid JSON at line {}; check its commas and quotes", error.line());
            ErrorCode::InvalidArgument.error(problem)
        });
        let document: Value = document?;
        // Nothing else can be a manifest, and `check_count` does not see these.
        if document.is_object() || document.is_array() {
            documents.push((document, line));
        }
    }
}

#[derive(Default)]
struct Walk {
    files: Vec<PathBuf>,
    /// Links can lead to one place twice, or in a circle.
    seen: HashSet<PathBuf>,
    count: usize,
}

impl Walk {
    /// What the user named is read whatever it is. In a folder, only plain files with the usual endings are.
    fn add(&mut self, path: &Path, is_named: bool) -> Result<()> {
        self.count += 1;
        if self.count > MAX_ENTRIES {
            return Err(ErrorCode::LimitExceeded
                .error(format!("more than {MAX_ENTRIES} files; name a smaller folder")));
        }
        let is_folder = path != Path::new(STANDARD_INPUT) && path.is_dir();
        let ending = path.extension().map(|ending| ending.to_ascii_lowercase());
        let is_manifest =
            ending.is_some_and(|ending| ["yaml", "yml", "json"].iter().any(|known| ending == *known));
        // A broken link is kept, to be reported.
        let is_wanted = is_named || is_folder || (is_manifest && (path.is_file() || !path.exists()));
        if !is_wanted || !self.seen.insert(fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())) {
            return Ok(());
        }
        if !is_folder {
            self.files.push(path.to_owned());
            return Ok(());
        }
        let names: io::Result<Vec<_>> =
            fs::read_dir(path).and_then(|all| all.map(|it| Ok(it?.file_name())).collect());
        let mut names = names.map_err(|error| unreadable(path, &error))?;
        names.retain(|name| !name.as_encoded_bytes().starts_with(b".") && name != "node_modules");
        names.sort();
        names.into_iter().try_for_each(|name| self.add(&path.join(name), false))
    }
}
