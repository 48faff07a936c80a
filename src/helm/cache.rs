//! The directory of chart archives, which several programs may use at once.
//!
//! A file gets its name by a rename, and only once its digest is right. So no one sees half a file.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::Value;
use sha2::{Digest, Sha256};
use ts_rs::TS;

use super::chart::Chart;
use super::pull::pull;
use crate::error::Locate;
use crate::{Error, Result};

/// A chart, and the surroundings of the program that wants it.
#[derive(Debug, Deserialize, TS)]
#[ts(rename = "ChartArchiveRequest")]
pub struct ArchiveRequest {
    #[serde(default)]
    #[ts(as = "Chart")]
    chart: Value,
    /// The cache is in `.cache/highstate` here, unless `environment` has `HIGHSTATE_CACHE_DIR`.
    home: PathBuf,
    /// All the variables that `helm` gets, with the `PATH` that finds it.
    #[ts(type = "Record<string, string | undefined>")]
    environment: BTreeMap<String, String>,
}

/// The absolute path of the chart's archive, which is downloaded unless it is cached. This blocks.
pub fn cached_archive(ArchiveRequest { chart, home, environment }: ArchiveRequest) -> Result<PathBuf> {
    let chart = Chart::read(chart).at("chart")?;
    let given = environment.get("HIGHSTATE_CACHE_DIR").filter(|directory| !directory.is_empty());
    let directory = given.map_or_else(|| home.join(".cache").join("highstate"), PathBuf::from).join("charts");
    let cache = Cache { directory: normalized(directory), chart };
    let file = cache.directory.join(cache.chart.file_name());

    let turn = turn_for(&file);
    let _turn = turn.lock();
    match digest_of(&file) {
        Ok(digest) if digest == cache.chart.sha256 => {}
        Ok(digest) => return Err(cache.evict(&file, &digest)),
        Err(error) if error.kind() == ErrorKind::NotFound => cache.download(&file, &environment)?,
        Err(error) => return Err(cache.unusable(&error)),
    }
    Ok(file)
}

/// Calls for one file take turns, so the later ones find what the first downloaded.
fn turn_for(file: &Path) -> Arc<Mutex<()>> {
    static TURNS: Mutex<BTreeMap<PathBuf, Arc<Mutex<()>>>> = Mutex::new(BTreeMap::new());
    let mut turns = TURNS.lock();
    turns.retain(|_, turn| Arc::strong_count(turn) > 1);
    Arc::clone(turns.entry(file.to_owned()).or_default())
}

fn digest_of(file: &Path) -> io::Result<String> {
    let mut hasher = Sha256::new();
    io::copy(&mut File::open(file)?, &mut hasher)?;
    Ok(format!("{:x}", hasher.finalize()))
}

struct Cache {
    directory: PathBuf,
    chart: Chart,
}

impl Cache {
    fn download(&self, file: &Path, environment: &BTreeMap<String, String>) -> Result<()> {
        let unusable = |error| self.unusable(&error);
        self.chart.check_repo().at("chart")?;
        let private = self.private_directory().map_err(unusable)?;
        pull(&self.chart, private.path(), environment)?;

        // Helm names the file after its URL, which need not be the chart's name and version.
        let entries: io::Result<Vec<_>> = fs::read_dir(private.path()).and_then(Iterator::collect);
        let [entry] = &entries.map_err(unusable)?[..] else {
            return Err(self.chart.failure("helm pull did not write exactly one file"));
        };
        let downloaded = entry.path();
        let digest = digest_of(&downloaded).map_err(unusable)?;
        if digest != self.chart.sha256 {
            return Err(self.mismatch("the download", &digest, "Check the version and the digest"));
        }
        File::options().append(true).open(&downloaded).and_then(|it| it.sync_all()).map_err(unusable)?;
        fs::rename(downloaded, file).map_err(unusable)
    }

    /// It is inside the cache, since a rename cannot cross file systems. Dropping it removes it.
    fn private_directory(&self) -> io::Result<tempfile::TempDir> {
        fs::create_dir_all(&self.directory)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        builder.prefix(".download-").tempdir_in(&self.directory)
    }

    fn evict(&self, file: &Path, digest: &str) -> Error {
        let advice = match fs::remove_file(file) {
            Err(error) if error.kind() != ErrorKind::NotFound => format!("Remove {}", file.display()),
            _ => "It has been removed, so the next run downloads it".to_owned(),
        };
        self.mismatch("the cached archive", digest, &advice)
    }

    fn mismatch(&self, what: &str, digest: &str, advice: &str) -> Error {
        let expected = &self.chart.sha256;
        self.chart
            .failure(&format!("the SHA256 of {what} is {digest}, and chart.sha256 is {expected}. {advice}"))
    }

    fn unusable(&self, error: &io::Error) -> Error {
        let (directory, kind) = (self.directory.display(), error.kind());
        self.chart.failure(&format!(
            "cannot use the cache {directory} ({kind}); set HIGHSTATE_CACHE_DIR to another"
        ))
    }
}

/// Absolute and without `..`, as Node resolves a path: it is an input of the chart's resource.
fn normalized(directory: PathBuf) -> PathBuf {
    crate::paths::resolve(Path::new(""), path::absolute(&directory).unwrap_or(directory))
}
