//! Choosing a context across documents. As in kubectl, the first to define a name gives the whole entry.

use indexmap::IndexSet;

use super::document::{Document, Entry, Kind};
use super::server::Server;
use super::{fault_in, invalid, quote_name};
use crate::Result;

/// A context, and what it points to.
pub struct Selection<'a> {
    /// The context.
    pub context: Entry<'a>,
    /// Its cluster.
    pub cluster: Entry<'a>,
    /// Its user, if it names one.
    pub user: Option<Entry<'a>>,
    /// The cluster's server.
    pub server: Server,
}

impl<'a> Selection<'a> {
    /// Selects the context called `wanted`, or the current one.
    pub fn new(documents: &'a [Document], wanted: Option<&str>) -> Result<Self> {
        let Some(name) = wanted.or_else(|| documents.iter().find_map(Document::current_context)) else {
            let (label, choices) = (label_of(documents), choices(documents, Kind::Context));
            if documents.iter().all(|document| document.text.trim().is_empty()) {
                return Err(invalid(format!("{label}: is empty; check the command that wrote it")));
            }
            return Err(invalid(format!("{label}: no current-context is set; {choices}")));
        };
        let context = find(documents, Kind::Context, name, &label_of(documents))?;
        let linked = |kind: Kind| {
            context.text(kind.key()).map(|name| find(documents, kind, name, &context.label())).transpose()
        };
        let cluster = linked(Kind::Cluster)?
            .ok_or_else(|| invalid(format!("{}: has no cluster; set one", context.label())))?;
        let user = linked(Kind::User)?;
        let server = Server::parse(cluster.text("server").unwrap_or_default())
            .map_err(|error| fault_in(&cluster.label(), &error.at("server")))?;
        Ok(Self { context, cluster, user, server })
    }

    /// The context, the cluster and the user.
    pub fn entries(&self) -> impl Iterator<Item = Entry<'a>> {
        [self.context, self.cluster].into_iter().chain(self.user)
    }
}

fn entries(documents: &[Document], kind: Kind) -> impl Iterator<Item = Entry<'_>> {
    documents.iter().flat_map(move |document| document.entries(kind))
}

fn find<'a>(documents: &'a [Document], kind: Kind, name: &str, referrer: &str) -> Result<Entry<'a>> {
    entries(documents, kind).find(|entry| entry.name() == name).ok_or_else(|| {
        let (word, name, choices) = (kind.key(), quote_name(name), choices(documents, kind));
        invalid(format!("{referrer}: there is no {word} named {name}; {choices}"))
    })
}

fn label_of(documents: &[Document]) -> String {
    documents.iter().map(|document| document.label.as_str()).collect::<Vec<_>>().join(", ")
}

/// The advice that follows a name which is missing.
fn choices(documents: &[Document], kind: Kind) -> String {
    const MOST_SHOWN: usize = 10;
    let names: IndexSet<_> =
        entries(documents, kind).map(Entry::name).filter(|name| !name.is_empty()).collect();
    if names.is_empty() {
        return format!("add a {}, since there is none", kind.key());
    }
    let shown: Vec<_> = names.iter().take(MOST_SHOWN).map(|name| quote_name(name)).collect();
    let more = if names.len() > MOST_SHOWN { ", ..." } else { "" };
    let verb = if matches!(kind, Kind::Context) { "set the option context to" } else { "use" };
    format!("{verb} one of {}{more}", shown.join(", "))
}
