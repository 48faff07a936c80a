//! Reading a file within bounds of size and time, whatever kind of file it is.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::invalid;
use crate::error::quote;
use crate::yaml::{MAX_BYTES, MAX_MEGABYTES};
use crate::{Error, ErrorCode};

/// How long a pipe may take: enough for its writer to ask for a passphrase.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// The content of the file at `path`.
pub fn bytes(path: &Path, patience: Duration) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if metadata.is_dir() {
        return Err(ErrorKind::IsADirectory.into());
    }
    if metadata.is_file() {
        return bounded(File::open(path)?);
    }
    // A pipe that nobody writes to blocks for ever, even on opening, so another thread takes that risk.
    let (sender, receiver) = mpsc::channel();
    let path = path.to_owned();
    thread::Builder::new().spawn(move || sender.send(stream(&path)))?;
    receiver.recv_timeout(patience).unwrap_or_else(|_| Err(ErrorKind::TimedOut.into()))
}

fn stream(path: &Path) -> io::Result<Vec<u8>> {
    match File::open(path) {
        Ok(file) => bounded(file),
        // Node gives its children a socket as their input, and Linux cannot open one by its path.
        Err(_) if path == Path::new("/dev/stdin") => bounded(io::stdin()),
        Err(error) => Err(error),
    }
}

fn bounded(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > MAX_BYTES { Err(ErrorKind::FileTooLarge.into()) } else { Ok(bytes) }
}

/// Why `path` could not be read, and what to do.
pub fn failure(path: &Path, error: &io::Error) -> Error {
    let start = format!("cannot read {}", quote(&path.to_string_lossy()));
    match error.kind() {
        ErrorKind::FileTooLarge => {
            ErrorCode::LimitExceeded.error(format!("{start}: it is larger than {MAX_MEGABYTES} MiB"))
        }
        ErrorKind::TimedOut => ErrorCode::LimitExceeded
            .error(format!("{start}: it did not end within {} seconds; close the pipe", PATIENCE.as_secs())),
        ErrorKind::NotFound => invalid(format!("{start}: there is no such file; correct the path")),
        ErrorKind::IsADirectory => invalid(format!("{start}: it is a directory; name a file in it")),
        kind => invalid(format!("{start}: {kind}; check the path and the file's permissions")),
    }
}
