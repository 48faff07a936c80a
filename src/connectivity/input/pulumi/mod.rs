//! A Pulumi stack as input: `pulumi preview --json` has it before and after a change, and
//! `pulumi stack export` as it is.
//!
//! A value that is secret, or not known yet, is never read. The answers that it bears on have a caveat.

mod clusters;
mod hidden;
mod release;
mod resource;
mod sides;
mod steps;

use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};

use serde::Deserialize;
use serde_json::Value;
use ts_rs::TS;

pub use self::hidden::HIDDEN_SPEC;
use self::resource::Resource;
use self::steps::Stack;
use super::{Inventory, Key, Origin};
use crate::Result;

/// The stack of a preview before the change, or after it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Before,
    #[default]
    After,
}

/// How stacks are read, and what that has found.
#[derive(Default)]
pub struct Stacks {
    pub side: Side,
    /// The names of the providers whose objects count. With none, all do.
    pub providers: Vec<String>,
    pub has_preview: bool,
    /// The objects whose names end in a random suffix. A question may leave it out.
    auto_named: BTreeSet<Key>,
    /// The workloads that hide the names of their ports. That matters only if a rule names a port.
    hidden_ports: Vec<Unread>,
}

/// Something that a stack does not show.
struct Unread {
    subject: String,
    message: String,
    origin: Origin,
    /// Whether it may differ on the other side of the change.
    may_change: bool,
    fix: Option<&'static str>,
}

/// Whether a document is the output of one of those two commands.
pub fn is_stack(document: &Value) -> bool {
    document.get("kind").is_none() && (steps::is_preview(document) || steps::is_export(document))
}

impl Inventory {
    pub(super) fn add_stack(&mut self, document: &Value) -> Result<()> {
        let stack = Stack::read(document)?;
        self.stacks.has_preview |= stack.is_preview;
        // A stack is empty before its first update.
        self.object_count += 1;
        for gap in &stack.gaps {
            self.add_gap((*gap).to_owned());
        }
        let mut sides = sides::of(&stack, &self.reading);
        let mixed = clusters::select(&mut sides, &self.stacks.providers)?;
        sides::reconcile(&mut sides);
        let [before, after] = sides;
        if let Some(names) = mixed {
            self.add_gap(format!(
                "which cluster each of the providers {names} leads to (name those of one with --provider)"
            ));
        }

        let document_origin = self.reading.clone();
        let resources = if self.stacks.side == Side::Before { before } else { after };
        let added = sides::patched(resources).into_iter().try_for_each(|it| self.add_resource(it));
        self.reading = document_origin;
        added
    }

    fn add_resource(&mut self, resource: Resource) -> Result<()> {
        let key = self.placed(resource.key());
        self.reading = Origin { object: Some(key.clone().into()), ..resource.origin.clone() };
        self.stacks.auto_named.extend(resource.is_auto_named().then(|| key.clone()));
        if let Some(ledger) = &mut self.ledger {
            ledger.fates.extend(resource.fate.clone().map(|fate| (key, fate)));
        }
        if resource.is_gone() {
            return Ok(());
        }
        if resource.is_release() {
            self.add_release(&resource);
            return Ok(());
        }
        // What the stack only reads or patches is not deleted when it leaves the stack.
        let ledger = self.ledger.take_if(|_| !resource.is_owned);
        let added = self.add_despite_hidden(resource);
        self.ledger = self.ledger.take().or(ledger);
        added
    }

    /// Each name that a program gave an auto-named workload, with the id of that workload.
    pub(in crate::connectivity) fn given_names(&self) -> impl Iterator<Item = (Key, String)> {
        self.stacks.auto_named.iter().filter(|it| self.sources.contains_key(it)).filter_map(|key| {
            Some((Key { name: key.name.rsplit_once('-')?.0.to_owned(), ..key.clone() }, key.to_string()))
        })
    }

    /// `problem` follows the object's kind and name.
    fn unread(&self, resource: &Resource, problem: &str) -> Unread {
        let key = self.placed(resource.key());
        let kind = if resource.is_release() { "the Helm release" } else { &key.kind };
        let (subject, origin) = (hidden::label_of(&key), self.reading.clone());
        Unread {
            message: format!("{kind} {subject} {problem}"),
            subject,
            origin,
            may_change: resource.may_change,
            fix: None,
        }
    }

    fn note_unread(&mut self, resource: &Resource, problem: &str) {
        self.note(self.unread(resource, problem));
    }

    fn note(&mut self, Unread { subject, message, origin, may_change, fix }: Unread) {
        self.reading = origin;
        let known = self.notices.len();
        // Two secrets look alike, so what may change is made equal to nothing.
        self.notice(&subject, message, may_change.then(|| RandomState::new().hash_one(())));
        if let Some((notice, fix)) = self.notices.get_mut(known).zip(fix) {
            notice.fix = Some(fix.to_owned());
        }
    }

    pub(super) fn note_hidden_ports(&mut self) {
        let hidden = std::mem::take(&mut self.stacks.hidden_ports);
        let mut rules = self.policies.iter().flat_map(|policy| policy.rules.iter().flatten());
        if !hidden.is_empty() && rules.any(|rule| !rule.ports.are_fixed()) {
            hidden.into_iter().for_each(|it| self.note(it));
        }
    }
}
