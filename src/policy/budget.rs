//! What one policy may multiply out to. Backends write every pair of a pod selector and a namespace, and
//! a rule's ports once for each workload, so a short list of arguments could exhaust memory.

use serde::Serialize;

use super::peer::{NamespacePeer, Peers};
use crate::{ErrorCode, Result};

/// No API server would store that many.
const MAX_PAIRS: usize = 100_000;
/// Few pairs of long selectors are as large as many of short ones.
const MAX_COPIED_MEGABYTES: usize = 4;

/// What the rules of a policy have taken so far.
#[derive(Default)]
pub struct Budget {
    pairs: usize,
    copied_bytes: usize,
}

impl Budget {
    /// Counts the pairs of one rule.
    pub fn pair_up(&mut self, peers: &Peers) -> Result<()> {
        let (selectors, namespaces) =
            (peers.selectors.len(), peers.namespaces.len() + peers.namespace_selectors.len());
        self.pairs = self.pairs.saturating_add(selectors.saturating_mul(namespaces));
        if self.pairs > MAX_PAIRS {
            return Err(ErrorCode::LimitExceeded.error(format!(
                "the policy pairs pod selectors with namespaces more than {MAX_PAIRS} times; use labels that they share"
            )));
        }
        self.repeat(&peers.selectors, namespaces)?;
        self.repeat(&peers.namespace_selectors, selectors)?;
        self.repeat(peers.namespaces.iter().map(NamespacePeer::name), selectors)
    }

    /// Counts `items` as written `times` over. The first time is free, so most rules measure nothing.
    pub fn repeat(&mut self, items: impl IntoIterator<Item = impl Serialize>, times: usize) -> Result<()> {
        if times < 2 {
            return Ok(());
        }
        let bytes: usize =
            items.into_iter().map(|item| serde_json::to_vec(&item).map_or(0, |json| json.len())).sum();
        self.copied_bytes = self.copied_bytes.saturating_add(bytes.saturating_mul(times - 1));
        if self.copied_bytes > MAX_COPIED_MEGABYTES << 20 {
            return Err(ErrorCode::LimitExceeded.error(format!(
                "the policy repeats more than {MAX_COPIED_MEGABYTES} MiB of selectors and ports; use labels that its peers share"
            )));
        }
        Ok(())
    }
}
