//! One kubeconfig that kubectl can load, and its named entries.

use std::path::PathBuf;

use serde_json::Value;

use super::{fault_in, quote_name, schema};
use crate::json::items;
use crate::{Result, yaml};

/// One file, or the text that was passed. It has no `Debug`, since it holds credentials.
pub struct Document {
    /// What errors call it.
    pub label: String,
    /// What its relative paths start from.
    pub folder: PathBuf,
    /// As it was given.
    pub text: String,
    config: Value,
}

/// The three kinds of entry.
#[derive(Clone, Copy)]
pub enum Kind {
    /// Pairs a cluster with a user.
    Context,
    /// A server, and how to trust it.
    Cluster,
    /// Credentials.
    User,
}

/// An item of `contexts`, `clusters` or `users`.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    /// Where it is defined.
    pub document: &'a Document,
    /// Which list it is in.
    pub kind: Kind,
    /// The whole item, with its name.
    pub item: &'a Value,
}

/// The string `value`, unless it is empty, which to kubectl is the same as absent.
pub fn given(value: &Value) -> Option<&str> {
    value.as_str().filter(|text| !text.is_empty())
}

impl Kind {
    /// The key of an entry's body, which is also the word for it.
    pub fn key(self) -> &'static str {
        match self {
            Self::Context => "context",
            Self::Cluster => "cluster",
            Self::User => "user",
        }
    }

    /// The entries of this kind in `config`.
    pub fn items(self, config: &Value) -> &[Value] {
        items(&config[format!("{}s", self.key())])
    }
}

impl Document {
    /// Reads and checks `text`.
    pub fn parse(label: String, folder: PathBuf, text: String) -> Result<Self> {
        let config = yaml::read(&text).and_then(|config| schema::check(&config).map(|()| config));
        Ok(Self { config: config.map_err(|error| fault_in(&label, &error))?, label, folder, text })
    }

    /// Its own `current-context`.
    pub fn current_context(&self) -> Option<&str> {
        given(&self.config["current-context"])
    }

    /// Its entries of one kind.
    pub fn entries(&self, kind: Kind) -> impl Iterator<Item = Entry<'_>> {
        kind.items(&self.config).iter().map(move |item| Entry { document: self, kind, item })
    }
}

impl<'a> Entry<'a> {
    /// Its name, which may be empty.
    pub fn name(self) -> &'a str {
        self.item["name"].as_str().unwrap_or_default()
    }

    /// Its fields.
    pub fn body(self) -> &'a Value {
        &self.item[self.kind.key()]
    }

    /// The string field `key`, if it is set.
    pub fn text(self, key: &str) -> Option<&'a str> {
        given(&self.body()[key])
    }

    /// What errors call it.
    pub fn label(self) -> String {
        format!("{}: {} {}", self.document.label, self.kind.key(), quote_name(self.name()))
    }
}
