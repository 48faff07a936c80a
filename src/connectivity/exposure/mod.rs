//! What the manifests are open to beyond themselves: other pods, host names, nodes and the API server.
//!
//! Each selector has a stand-in: a pod with just the labels that it asks for. Stand-ins are nodes of a second
//! model, the stage, and are paired only with what their own rule is about, so they cost by the number of rules.
//! Where a pod must fit several selectors at once, a search finds it.

mod anyone;
mod excused;
mod facts;
mod formula;
mod listing;
mod only;
mod outcome;
mod port_names;
mod search;
mod stage;
mod term;
mod unknown_pod;
mod untold;

use std::collections::BTreeSet;

use serde::Serialize;
use ts_rs::TS;

pub use self::anyone::{ANYONE, INTERNET, anyone, internet, is_meant};
pub use self::facts::{Fact, Facts};
pub use self::formula::GaveUp;
pub use self::only::Proof;
pub use self::outcome::{known_doubts, stand_in_doubts};
pub use self::search::{MAX_STEPS, Quest, Search, Wanted};
pub use self::stage::{End, Stage, oriented};
pub use self::term::Term;
use super::Analysis;
use super::addresses::Span;
use super::doubt::Doubt;
use super::world::Peer;
use crate::Result;

/// A policy for pods that the manifests lack has rows for no more workloads of one rule. Its stand-ins tell the rest.
pub const MAX_NAMED_WORKLOADS: usize = 100;

/// What one end of a row is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Party {
    Workload,
    Addresses(Span),
    /// Any pod in any namespace.
    AnyPod,
    /// Some pods of every namespace, but for those that a selector excepts.
    PodsEverywhere,
    /// Some other pods that are not in the manifests.
    Pods,
    Host,
    Nodes,
    ApiServer,
}

/// A connection with an end that is not in the manifests.
///
/// @remarks
/// Such an end comes from a rule's selector, from a direction that no policy isolates, from a policy that selects no
/// workload, or from a rule that names hosts, nodes or the API server.
///
/// A row has the ports that both ends allow to a pod with exactly those labels. A pod with more labels may get fewer,
/// if another policy selects it. A row is left out if a broader outsider has the same ports, or if its pods count as
/// a workload that has a connection by the same rule. A policy that selects no workload gets rows for at most 100
/// workloads of one rule; past that, its outsiders' rows stand for them. If the search reaches its bound, a row has
/// what the workload's own end allows, with `dependsOn: ["missing-input"]`.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Exposure {
    /// The id of one of `peers` or of `outsiders`.
    pub(super) from: String,
    /// The id of one of `peers` or of `outsiders`.
    pub(super) to: String,
    /// Such as `TCP 8080`. A port of an outsider may be a name, as in `TCP http`.
    pub(super) ports: String,
    /// If these ports may or may not be open: on what that depends.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Doubt>>", inline, optional)]
    pub(super) depends_on: Vec<Doubt>,
}

/// Every exposure, and the peers that only they have.
#[derive(Debug, Default)]
pub struct Exposures {
    /// In the order of their ids.
    pub outsiders: Vec<Peer>,
    /// In the order of their ends' ids.
    pub rows: Vec<Exposure>,
}

impl Analysis {
    /// The connections with an end that is not in the manifests.
    pub fn exposures(&self) -> Result<&Exposures> {
        self.exposures.get_or_init(|| listing::list(&self.model)).as_ref().map_err(Clone::clone)
    }

    pub(super) fn stage(&self) -> Result<&Stage> {
        self.stage
            .get_or_init(|| Stage::full(&[&self.model.inventory], BTreeSet::new()))
            .as_ref()
            .map_err(Clone::clone)
    }
}
