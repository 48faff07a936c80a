//! The text that a provider gets. It must work by itself, as the provider knows no file that it came from.
//!
//! A change of this text can replace the provider, so it is the user's own wherever that works.

use std::path::{self, Path};
use std::ptr;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::document::{Entry, Kind, given};
use super::schema::has_bytes;
use super::selection::Selection;
use super::{fault_in, invalid, paths, read};
use crate::Result;
use crate::error::Locate;

const TOKEN_FILE: &str = "tokenFile";

/// A kubeconfig whose current context is the selected one, and which needs no file beside it.
pub fn text(selection: &Selection<'_>, working_directory: &Path) -> Result<String> {
    let document = selection.context.document;
    let stands_alone = document.current_context() == Some(selection.context.name())
        && selection.entries().all(|entry| ptr::eq(entry.document, document) && !has_relative_path(entry));
    if stands_alone {
        return Ok(document.text.clone());
    }
    let detach = |entry: Entry<'_>| {
        detached(entry, working_directory).map_err(|error| fault_in(&entry.label(), &error))
    };
    let config = json!({
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [detach(selection.cluster)?],
        "users": Vec::from_iter(selection.user.map(detach).transpose()?),
        "contexts": [selection.context.item],
        "current-context": selection.context.name(),
    });
    Ok(config.to_string())
}

/// The fields that name a file and have a twin ending in `-data`.
fn certificate_fields(kind: Kind) -> &'static [&'static str] {
    match kind {
        Kind::Context => &[],
        Kind::Cluster => &["certificate-authority"],
        Kind::User => &["client-certificate", "client-key"],
    }
}

fn is_relative(path: &str) -> bool {
    Path::new(path).is_relative()
}

fn relative_token_file(entry: Entry<'_>) -> Option<&str> {
    entry.text(TOKEN_FILE).filter(|path| matches!(entry.kind, Kind::User) && is_relative(path))
}

/// A command without a separator is not a path: it is looked for in PATH.
fn relative_command(entry: Entry<'_>) -> Option<&str> {
    given(&entry.body()["exec"]["command"]).filter(|command| {
        matches!(entry.kind, Kind::User) && command.contains(path::is_separator) && is_relative(command)
    })
}

fn has_relative_path(entry: Entry<'_>) -> bool {
    certificate_fields(entry.kind).iter().filter_map(|field| entry.text(field)).any(is_relative)
        || relative_token_file(entry).is_some()
        || relative_command(entry).is_some()
}

/// The entry's item, with nothing left that depends on where its document is.
fn detached(entry: Entry<'_>, working_directory: &Path) -> Result<Value> {
    let mut item = entry.item.clone();
    let Some(body) = item[entry.kind.key()].as_object_mut() else { return Ok(item) };
    for field in certificate_fields(entry.kind) {
        let Some(path) = entry.text(field) else { continue };
        let twin = format!("{field}-data");
        if !has_bytes(&entry.body()[&twin]) {
            body.insert(twin, STANDARD.encode(content(entry, path).at(field)?).into());
        }
        body.shift_remove(*field);
    }
    if let Some(path) = relative_token_file(entry) {
        // kubectl prefers the file, and falls back on `token` while it cannot read one there.
        match token_in(entry, path) {
            Ok(token) => drop(body.insert("token".to_owned(), token.into())),
            Err(_) if entry.text("token").is_some() => {}
            Err(error) => return Err(error.at(TOKEN_FILE)),
        }
        body.shift_remove(TOKEN_FILE);
    }
    if let Some(command) = relative_command(entry) {
        let program = paths::resolve(&entry.document.folder, command);
        body["exec"]["command"] = paths::command_from(working_directory, &program).into();
    }
    Ok(item)
}

fn content(entry: Entry<'_>, path: &str) -> Result<Vec<u8>> {
    if paths::is_content(path) {
        return Err(invalid("expected a file's path; the content itself belongs in token or a -data field"));
    }
    // An error shows the path as it was written: a long one is cut short, and would lose the file's name.
    let bytes = read::bytes(&paths::resolve(&entry.document.folder, path), read::PATIENCE)
        .map_err(|error| read::failure(Path::new(path), &error))?;
    // Empty data would count as absent, and the client would quietly do without it.
    if bytes.trim_ascii().is_empty() { Err(invalid("the file is empty; write it again")) } else { Ok(bytes) }
}

fn token_in(entry: Entry<'_>, path: &str) -> Result<String> {
    let token = String::from_utf8(content(entry, path)?);
    Ok(token.map_err(|_| invalid("the file is not text; save it as UTF-8"))?.trim().to_owned())
}
