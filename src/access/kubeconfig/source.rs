//! Where a kubeconfig comes from: the options, then `KUBECONFIG`, then `~/.kube/config`.

use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};

use indexmap::IndexSet;
use serde::Deserialize;
use ts_rs::TS;

use super::document::Document;
use super::{fault_in, invalid, paths, read};
use crate::error::{Locate, quote};
use crate::{Error, ErrorCode, Result, yaml};

const HOME_FILE: &str = ".kube/config";
const FIX: &str = "pass the option path or kubeconfig";

/// What the search for a kubeconfig reads of the program's surroundings.
#[derive(Clone, Default)]
pub struct Environment {
    /// `KUBECONFIG`: a list of files.
    pub kubeconfig: Option<String>,
    /// `HOME`.
    pub home: Option<String>,
    /// `HOMEDRIVE` and `HOMEPATH`, joined.
    pub home_on_drive: Option<String>,
    /// `USERPROFILE`.
    pub user_profile: Option<String>,
    /// The absolute path of the working directory.
    pub working_directory: PathBuf,
}

/// Which kubeconfig to read. With neither `path` nor `kubeconfig`: `KUBECONFIG`, then `~/.kube/config`.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct KubeconfigSource {
    /// A file. It may start with `~/`.
    path: Option<String>,
    /// The text itself, YAML or JSON, in place of `path`.
    kubeconfig: Option<String>,
    /// The context to use. The default is `current-context`.
    context: Option<String>,
}

/// Which kubeconfig, and which context of it.
pub struct Source {
    origin: Origin,
    /// The context asked for in place of the current one.
    pub context: Option<String>,
}

enum Origin {
    Path(String),
    Text(String),
    Machine,
}

/// Refuses an empty option, which is most likely an unset variable, and so never means the default.
pub fn filled(option: Option<String>, key: &str) -> Result<Option<String>> {
    match option {
        Some(text) if text.is_empty() => Err(Error::expected("a string that is not empty").at(key)),
        text => Ok(text),
    }
}

impl Source {
    /// Checks the options.
    pub fn new(KubeconfigSource { path, kubeconfig, context }: KubeconfigSource) -> Result<Self> {
        let origin = match (filled(path, "path")?, filled(kubeconfig, "kubeconfig")?) {
            (Some(_), Some(_)) => {
                return Err(ErrorCode::InvalidArgument.error("pass either path or kubeconfig, not both"));
            }
            (Some(path), None) if paths::is_content(&path) => {
                return Err(
                    Error::expected("a file's path; pass a kubeconfig's text as kubeconfig").at("path")
                );
            }
            (Some(path), None) => Origin::Path(path),
            (None, Some(text)) => Origin::Text(text),
            (None, None) => Origin::Machine,
        };
        Ok(Self { origin, context: filled(context, "context")? })
    }

    /// Reads the documents, of which there is at least one.
    pub fn load(&self, environment: &Environment) -> Result<Vec<Document>> {
        match &self.origin {
            Origin::Text(text) => {
                let folder = environment.working_directory.clone();
                Ok(vec![Document::parse("kubeconfig".to_owned(), folder, text.clone())?])
            }
            Origin::Path(path) => {
                let path = environment.expand_home(path).at("path")?;
                let missing = || read::failure(&path, &io::Error::from(ErrorKind::NotFound));
                Ok(vec![environment.open(&path)?.ok_or_else(|| fault_in("kubeconfig", &missing()))?])
            }
            Origin::Machine => match environment.kubeconfig.as_deref() {
                None | Some("") => environment.open_home_file().map(|document| vec![document]),
                Some(list) => environment.open_listed(list),
            },
        }
    }
}

impl Environment {
    /// In kubectl's order. Only on Windows does it look further than `HOME`.
    fn homes(&self, is_windows: bool) -> impl Iterator<Item = &Path> {
        let all = [&self.home, &self.home_on_drive, &self.user_profile];
        let homes = all.into_iter().take(if is_windows { all.len() } else { 1 }).flatten();
        homes.filter(|home| !home.is_empty()).map(Path::new)
    }

    fn expand_home(&self, path: &str) -> Result<PathBuf> {
        let Some(rest) = path.strip_prefix('~').filter(|rest| rest.starts_with(path::is_separator)) else {
            return Ok(path.into());
        };
        let home = self
            .homes(cfg!(windows))
            .next()
            .ok_or_else(|| invalid("HOME is not set; write the path without ~"))?;
        Ok(home.join(rest.trim_start_matches(path::is_separator)))
    }

    /// `None` if there is no such file.
    fn open(&self, path: &Path) -> Result<Option<Document>> {
        let bytes = match read::bytes(&self.working_directory.join(path), read::PATIENCE) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            Err(error) => return Err(fault_in("kubeconfig", &read::failure(path, &error))),
        };
        let label = format!("kubeconfig {}", quote(&path.to_string_lossy()));
        let text = yaml::decode(&bytes).map_err(|error| fault_in(&label, &error))?.into_owned();
        let folder = paths::resolve(&self.working_directory, path.join(".."));
        Document::parse(label, folder, text).map(Some)
    }

    fn open_listed(&self, list: &str) -> Result<Vec<Document>> {
        if paths::is_content(list) {
            return Err(invalid(
                "KUBECONFIG must list files; pass a kubeconfig's text as the option kubeconfig",
            ));
        }
        let files: IndexSet<_> = std::env::split_paths(list).filter(|path| path != Path::new("")).collect();
        let documents =
            files.iter().filter_map(|path| self.open(path).transpose()).collect::<Result<Vec<_>>>()?;
        if documents.is_empty() {
            let list = quote(list);
            return Err(invalid(format!(
                "KUBECONFIG names no file that exists: {list}; correct it, or {FIX}"
            )));
        }
        Ok(documents)
    }

    fn open_home_file(&self) -> Result<Document> {
        self.homes(cfg!(windows))
            .find_map(|home| self.open(&home.join(HOME_FILE)).transpose())
            .unwrap_or_else(|| {
                Err(invalid(format!(
                    "no kubeconfig: KUBECONFIG is not set and there is no ~/{HOME_FILE}; {FIX}"
                )))
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_has_three_places_for_a_home_and_other_systems_one() {
        let [home, home_on_drive, user_profile] = ["", "H:/me", "C:/Users/me"].map(|it| Some(it.to_owned()));
        let environment = Environment { home, home_on_drive, user_profile, ..Environment::default() };
        assert_eq!(Vec::from_iter(environment.homes(true)), ["H:/me", "C:/Users/me"].map(Path::new));
        assert_eq!(environment.homes(false).count(), 0);
    }
}
