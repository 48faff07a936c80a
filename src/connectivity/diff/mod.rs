//! What changes between two sets of manifests.
//!
//! Only the rules and the workloads that differ are followed, so a small change costs little in any cluster.

mod causes;
mod edits;
mod known;
mod outsiders;
mod rows;

use std::collections::BTreeSet;

use serde::Serialize;
use ts_rs::TS;

pub use self::causes::Cause;
use self::causes::Causes;
use self::edits::Edits;
use self::outsiders::Outsiders;
use self::rows::Rows;
use super::doubt::Doubt;
use super::exposure::{End, Party, Stage};
use super::policy::Direction;
use super::ranges::Ranges;
use super::warning::Code;
use super::{Analysis, Warning};
use crate::Result;

/// A pair of peers whose open ports differ.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "ConnectionChange")]
pub struct Change {
    #[ts(type = r#""added" | "removed" | "changed""#)]
    pub(super) change: &'static str,
    pub(super) from: String,
    pub(super) to: String,
    /// The ports, or `""` for none.
    pub(super) before: String,
    /// The ports, or `""` for none.
    pub(super) after: String,
    /// Only among `exposures`: the change depends on these, and the ports are those that may be open.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[ts(as = "Option<Vec<Doubt>>", inline, optional)]
    pub(super) depends_on: Vec<Doubt>,
    /// Beside `dependsOn`: how the rules' conditions, such as the requests that they allow, have changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(optional)]
    pub(super) condition: Option<String>,
    /// What `from` and `to` are.
    #[serde(skip)]
    pub(super) parties: [Party; 2],
    /// `before` and `after` as numbers, without the ports that are only named.
    #[serde(skip)]
    pub(super) ports: [Ranges; 2],
    /// If a limit on requests comes or goes: for each side, the ports on which it alone allows every request.
    #[serde(skip)]
    pub(super) unlimited: Option<Box<[Ranges; 2]>>,
    /// Only in a review: why ports open, and why they close.
    #[serde(skip)]
    pub(super) causes: Option<Box<[Option<Cause>; 2]>>,
}

impl Change {
    /// Whether something differs in every reading.
    fn is_certain(&self) -> bool {
        self.depends_on.is_empty() || self.unlimited.is_some()
    }
}

/// All that differs between two sets of manifests.
///
/// @remarks
/// Each changed rule is tried with a pod that has exactly the labels that the rule asks for. If that shows nothing,
/// the comparison searches for a pod with other labels, in another namespace or with other port names, and reports
/// the first that it finds. So `exposures` holds samples, and not every pod that is affected. A limit on requests that
/// comes or goes counts as a certain change.
///
/// - The search stops after 50 million steps, about a second, or at 200 changes between allow, deny and pass in the
///   rules of one pod. `gaps` then has a `not-modelled` warning.
/// - `gaps` also names a changed host policy, which is not evaluated, and a policy in which the value of an HTTP
///   header changed, which may be a secret.
/// - Between two pods that are both outside the manifests, only those that one policy selects and names are tried.
/// - Nodes are one peer, so a change to a Node's own labels shows no row.
/// - More than 6 million changes are refused.
#[derive(Debug, Default, Serialize, TS)]
#[ts(rename = "ConnectivityComparison")]
pub struct Comparison {
    /// Between workloads and addresses, in the analysis's own reading. It is what `diff` gives.
    pub connections: Vec<Change>,
    /// With an end that is not in the manifests, or only in another reading.
    pub exposures: Vec<Change>,
    /// Why there may be more: the search for pods reached its bound, or something that is not evaluated has changed.
    pub gaps: Vec<Warning>,
}

/// What the command line's exit code needs of a comparison.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct DiffSummary {
    is_same: bool,
    warnings: Vec<Warning>,
    /// The warnings that put the result in doubt.
    caveats: Vec<Warning>,
}

impl Comparison {
    /// Those between workloads and addresses first.
    pub fn changes(&self) -> impl Iterator<Item = &Change> + Clone {
        self.connections.iter().chain(&self.exposures)
    }

    pub(super) fn summary(&self) -> DiffSummary {
        let (is_sure, mut warnings) = (self.changes().any(Change::is_certain), self.gaps.clone());
        let doubted = self.exposures.first().filter(|_| !is_sure);
        warnings.extend(doubted.and_then(|Change { from, to, depends_on, .. }| {
            let doubt = *depends_on.first()?;
            Some(Warning::disputed(doubt, to, format!("no change is certain: {}", doubt.message(from, to))))
        }));
        let caveats = if is_sure { Vec::new() } else { warnings.clone() };
        DiffSummary { is_same: self.changes().next().is_none(), warnings, caveats }
    }
}

impl DiffSummary {
    /// Adds what the two sides themselves warn of.
    pub(super) fn between(mut self, before: &Analysis, after: &Analysis) -> Self {
        let warnings = before.diff_warnings(after);
        let unread =
            warnings.iter().copied().filter(|it| matches!(it.code, Code::NotModelled | Code::IgnoredField));
        self.caveats.extend(before.caveats().iter().chain(after.caveats()).chain(unread).cloned());
        self.warnings.splice(..0, warnings.into_iter().cloned());
        self
    }
}

impl Analysis {
    /// What changes between workloads and addresses, from these manifests to those of `after`.
    pub fn diff(&self, after: &Self) -> Result<Vec<Change>> {
        let inventories = [&self.model.inventory, &after.model.inventory];
        let (stage, edits) = (Stage::new(&inventories, BTreeSet::new())?, Edits::between(inventories));
        let Known { sure, .. } = Known::of(&stage, &edits, &known::moved(&stage, &edits), None)?;
        Ok(sure.finish())
    }

    /// All that changes from these manifests to those of `after`.
    pub fn compare(&self, after: &Self) -> Result<Comparison> {
        self.compare_with(after, false)
    }

    /// The same. Finding the causes decides each changed pair once more.
    pub(super) fn compare_with(&self, after: &Self, finds_causes: bool) -> Result<Comparison> {
        let inventories = [&self.model.inventory, &after.model.inventory];
        let causes = finds_causes.then(|| Causes::new(inventories));
        let mut edits = Edits::between(inventories);
        let (reread, terms) = edits.reread(inventories);
        let stage = Stage::full(&inventories, terms.clone())?;
        let moved = known::moved(&stage, &edits);
        let Known { sure, doubted: mut rows, touched } = Known::of(&stage, &edits, &moved, causes.as_ref())?;
        edits.changed.extend(reread);
        let mut gaps = Outsiders::new(&stage, touched).compare(&edits, &moved, &terms, &mut rows)?;
        gaps.extend(inventories[0].unevaluated_changes(inventories[1]));
        Ok(Comparison { connections: sure.finish(), exposures: rows.finish(), gaps })
    }
}

/// The changes between workloads and addresses.
struct Known<'a> {
    sure: Rows<'a>,
    doubted: Rows<'a>,
    /// For each direction, the workloads that have a sure one in it.
    touched: [Ranges; 2],
}

impl<'a> Known<'a> {
    fn of(stage: &Stage, edits: &Edits, moved: &Ranges, causes: Option<&'a Causes>) -> Result<Self> {
        let mut known =
            Self { sure: Rows::new(causes), doubted: Rows::new(causes), touched: Default::default() };
        let mut touched = [BTreeSet::new(), BTreeSet::new()];
        for ends in known::candidates(stage, edits, moved)? {
            for fact in stage.facts(ends) {
                (if fact.is_doubted { &mut known.doubted } else { &mut known.sure })
                    .add(stage, ends, &fact)?;
                for (end, direction) in ends.into_iter().zip([Direction::Egress, Direction::Ingress]) {
                    if let (End::Node(node), false) = (end, fact.is_doubted) {
                        touched[direction as usize].insert(node);
                    }
                }
            }
        }
        let nodes_of = |node: u32| stage.world().peer_of(node).nodes[0].clone();
        known.touched = touched.map(|it| it.into_iter().map(nodes_of).collect());
        Ok(known)
    }
}
