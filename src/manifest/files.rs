//! The data of a ConfigMap or a Secret, from files.
//!
//! The result follows from the files' names and bytes alone, so it is the same on every machine. An error names
//! the argument and never quotes a given path, in whose place a program may have put the file's secret content.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::size::{MOST_DATA, data_size};
use crate::error::{Locate, quote};
use crate::json::{Object, Shaped, from_value, list_of, null_as_default};
use crate::names::is_data_key;
use crate::{Error, ErrorCode, Result};

const MOST_ENTRIES: usize = 10_000;
/// Windows leaves these in the folders that it shows.
const SYSTEM_FILES: [&str; 2] = ["thumbs.db", "desktop.ini"];

type Values = Shaped<std::collections::BTreeMap<String, String>, Object>;

/// The arguments of a ConfigMap or a Secret that make its data.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields, rename = "FileDataRequest")]
pub struct DataRequest {
    /// A Secret holds every file in base64.
    is_secret: bool,
    /// A ConfigMap's `data`, or a Secret's `stringData`.
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<Object>")]
    text: Object,
    /// A ConfigMap's `binaryData`, or a Secret's `data`.
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<Object>")]
    encoded: Object,
    #[ts(type = "string[] | Record<string, string>", optional)]
    files: Option<Value>,
    folder: Option<PathBuf>,
}

/// The given values, then those of the files. A part without a key is absent.
#[derive(Debug, Serialize, TS)]
#[ts(optional_fields)]
pub struct DataWithFiles {
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<Values>,
    #[serde(skip_serializing_if = "Option::is_none")]
    encoded: Option<Values>,
    warnings: Vec<String>,
}

/// Reads `files` and `folder`, and adds them to the given values.
pub fn data_with_files(request: DataRequest) -> Result<DataWithFiles> {
    let DataRequest { is_secret, mut text, mut encoded, files, folder } = request;
    for values in [&mut text, &mut encoded] {
        values.retain(|_, value| !value.is_null());
    }
    let size = data_size(&text.clone().into(), &encoded.clone().into());
    let mut data = Data { is_secret, text, encoded, size, warnings: Vec::new() };
    files.map(|files| data.add_files(files)).transpose().at("files")?;
    folder.map(|folder| data.add_folder(&folder)).transpose().at("folder")?;

    let given = |values: Object| (!values.is_empty()).then(|| values.into());
    Ok(DataWithFiles { text: given(data.text), encoded: given(data.encoded), warnings: data.warnings })
}

struct Data {
    is_secret: bool,
    text: Object,
    encoded: Object,
    size: u64,
    warnings: Vec<String>,
}

fn invalid(message: impl Into<String>) -> Error {
    ErrorCode::InvalidArgument.error(message)
}

fn unreadable(error: io::Error) -> Error {
    invalid(match error.kind() {
        io::ErrorKind::NotFound => {
            "does not exist; give a path, which if it is relative starts from the program's working directory"
                .to_owned()
        }
        kind => format!("cannot be read: {kind}"),
    })
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

impl Data {
    fn add_files(&mut self, files: Value) -> Result<()> {
        match files {
            Value::Array(_) => list_of(files, |path| {
                let path: PathBuf = from_value(path)?;
                self.add(name_of(&path), &path)
            })
            .map(drop),
            Value::Object(paths) => {
                paths.into_iter().filter(|(_, path)| !path.is_null()).try_for_each(|(key, path)| {
                    // A key in the wrong form may be a path or a value, given the other way round.
                    if !is_data_key(&key) {
                        return Err(refused_key());
                    }
                    let at = format!("[{}]", quote(&key));
                    from_value::<PathBuf>(path).and_then(|path| self.add(key, &path)).at(&at)
                })
            }
            _ => Err(Error::expected("an array of paths, or an object of paths by key")),
        }
    }

    fn add_folder(&mut self, folder: &Path) -> Result<()> {
        let folder = fs::canonicalize(folder).map_err(unreadable)?;
        let listing = fs::read_dir(&folder).map_err(unreadable)?.take(MOST_ENTRIES + 1);
        let mut paths: Vec<_> =
            listing.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>().map_err(unreadable)?;
        if paths.len() > MOST_ENTRIES {
            return Err(ErrorCode::LimitExceeded.error(format!("has more than {MOST_ENTRIES} entries")));
        }
        paths.sort();
        let mut is_empty = true;
        for path in paths {
            let name = name_of(&path);
            if name.starts_with('.') || SYSTEM_FILES.contains(&name.to_lowercase().as_str()) {
                continue;
            }
            let at = format!("[{}]", quote(&name));
            let target = fs::canonicalize(&path).map_err(unreadable).at(&at)?;
            if target.is_dir() {
                self.warnings.push(format!(
                    "folder{at}: is left out, since a key cannot have a slash; list what you need in files instead"
                ));
            } else if target.starts_with(&folder) {
                self.add(name, &target).at(&at)?;
                is_empty = false;
            } else {
                return Err(
                    invalid("is a link that leads out of the folder; list it in files instead").at(&at)
                );
            }
        }
        if is_empty {
            return Err(invalid(
                "has no files; those in its subfolders or whose names start with a dot do not count",
            ));
        }
        Ok(())
    }

    fn add(&mut self, key: String, path: &Path) -> Result<()> {
        // Opening a pipe would wait for its writer.
        if !fs::metadata(path).map_err(unreadable)?.is_file() {
            return Err(invalid(
                "is not a regular file; give a folder as folder, and leave out pipes and devices",
            ));
        }
        if !is_data_key(&key) {
            return Err(refused_key());
        }
        if self.text.contains_key(&key) || self.encoded.contains_key(&key) {
            let fault =
                format!("the key {} is given twice; choose another with files: {{ key: path }}", quote(&key));
            return Err(invalid(fault));
        }
        let mut bytes = Vec::new();
        let most = MOST_DATA.saturating_sub(self.size) + 1;
        File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)).map_err(unreadable)?;
        self.size += bytes.len() as u64;
        if self.size > MOST_DATA {
            let fault =
                "brings the data to more than the 1 MiB that an API server takes; split it, or use a volume";
            return Err(ErrorCode::LimitExceeded.error(fault));
        }
        match str::from_utf8(&bytes) {
            Ok(text) if !self.is_secret && !text.contains('\0') => self.text.insert(key, text.into()),
            _ => self.encoded.insert(key, BASE64_STANDARD.encode(&bytes).into()),
        };
        Ok(())
    }
}

fn refused_key() -> Error {
    invalid(
        "a key takes only letters, digits, dashes, dots and underscores; choose one with files: { key: path }",
    )
}

#[cfg(test)]
mod tests;
