//! The statuses of all watched objects, as data and as text.

use serde::Serialize;
use ts_rs::TS;

use super::rollout::FAILED;
use super::rules::{Kind, Status, Verdict};
use super::watched::Subject;

const LINE_WIDTH: usize = 80;

/// How one object is.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "ResourceStatus")]
pub struct Entry {
    #[serde(flatten)]
    pub subject: Subject,
    #[serde(flatten)]
    pub verdict: Verdict,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "lowercase")]
enum Overall {
    Healthy,
    Progressing,
    Down,
    Error,
}

/// How the watched objects are.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(rename = "StatusReport")]
pub struct Report {
    /// `error` if any is; else `down` if any is not found; else `progressing` if any is.
    #[ts(inline)]
    value: Overall,
    /// By namespace, then by kind, then as they were given.
    resources: Vec<Entry>,
    /// The same for a terminal, in ANSI colours.
    message: String,
}

impl Report {
    /// `resources` are sorted by namespace.
    pub(super) fn new(resources: Vec<Entry>) -> Self {
        let worst = [
            (Status::Error, Overall::Error),
            (Status::NotFound, Overall::Down),
            (Status::Progressing, Overall::Progressing),
        ];
        let worst =
            worst.into_iter().find(|(status, _)| resources.iter().any(|it| it.verdict.status == *status));
        Self {
            value: worst.map_or(Overall::Healthy, |(_, value)| value),
            message: text_of(&resources),
            resources,
        }
    }

    pub(super) fn is_ready(&self) -> bool {
        self.resources.iter().all(Entry::is_ready)
    }

    /// The first object whose controller has given up on its rollout.
    pub(super) fn failed(&self) -> Option<String> {
        self.resources.iter().find(|it| it.verdict.outdated == Some(FAILED)).map(Entry::complaint)
    }

    /// What is not ready, on one line.
    pub(super) fn unready(&self) -> String {
        self.resources.iter().filter(|it| !it.is_ready()).map(Entry::complaint).collect::<Vec<_>>().join("; ")
    }

    /// The report with only the kinds that its declaration has.
    pub(super) fn without_daemon_sets(mut self) -> Self {
        self.resources.retain(|it| it.subject.kind != Kind::DaemonSet);
        Self::new(self.resources)
    }
}

impl Entry {
    fn is_ready(&self) -> bool {
        let Verdict { status, outdated, .. } = self.verdict;
        let is_rolled_out = self.subject.kind.is_workload() && status != Status::NotFound;
        outdated.is_none() && (status == Status::Ok || is_rolled_out)
    }

    fn complaint(&self) -> String {
        let reason = match self.verdict.outdated {
            None => self.state(),
            Some(reason) if self.verdict.status == Status::Ok => reason.to_owned(),
            Some(reason) => format!("{reason} ({})", self.state()),
        };
        format!("{} in {}: {reason}", self.label(), self.subject.namespace)
    }

    fn label(&self) -> String {
        format!("{} \"{}\"", self.subject.kind.in_words(), self.subject.name)
    }

    /// Whoever may write an object's status wrote its message, so that must not steer a terminal.
    fn state(&self) -> String {
        match self.verdict.message.as_deref().filter(|message| !message.is_empty()) {
            Some(message) => message.replace(char::is_control, " "),
            None => crate::json::to_value(self.verdict.status).as_str().unwrap_or_default().to_owned(),
        }
    }

    fn line(&self) -> String {
        let (label, state) = (self.label(), self.state());
        let gap = LINE_WIDTH.saturating_sub(label.len() + state.chars().count()).max(3);
        let colour = match self.verdict.status {
            Status::Ok => 32,
            Status::Progressing => 34,
            Status::Error | Status::NotFound => 31,
        };
        format!("{label}{:gap$}\x1b[{colour}m{state}\x1b[0m", "")
    }
}

fn text_of(resources: &[Entry]) -> String {
    let groups: Vec<_> = resources.chunk_by(|a, b| a.subject.namespace == b.subject.namespace).collect();
    let blocks = groups.iter().map(|group| {
        let heading =
            (groups.len() > 1).then(|| format!("\x1b[1mnamespace \"{}\"\x1b[0m", group[0].subject.namespace));
        heading.into_iter().chain(group.iter().map(Entry::line)).collect::<Vec<_>>().join("\n")
    });
    blocks.collect::<Vec<_>>().join("\n\n")
}
