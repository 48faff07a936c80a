//! Peer fields that came out undefined or empty, in the cases where that widens a rule.
//!
//! Stacks hold such rules as `@highstate/k8s` wrote them, so its fields only draw a warning.

use serde_json::Value;

use super::invalid;
use super::peer::Peers;
use crate::Result;

/// The peer fields of one rule that are there, and hold nothing.
pub struct Blanks(Vec<String>);

impl Blanks {
    /// Those among `keys`.
    pub fn of(rule: &Value, keys: &[String]) -> Self {
        let is_blank = |it: &Value| it.is_null() || it.as_array().is_some_and(Vec::is_empty);
        Self(keys.iter().filter(|key| rule.get(key).is_some_and(is_blank)).cloned().collect())
    }

    /// A warning, if the rule allows what it would not with a value in one of these.
    pub fn widening(&self, peers: &Peers, is_for_anyone: bool) -> Result<Option<String>> {
        let named = |part: &str| self.0.iter().find(|key| key.contains(part));
        if is_for_anyone {
            let problem = |key| format!("{key} is undefined, which leaves the rule's ports open to anyone");
            return match named("Workload") {
                Some(key) => Err(invalid(format!("{}; give a workload, or [] for nobody", problem(key)))),
                None => Ok(self.0.first().map(|key| format!("{}; write [] for nobody", problem(key)))),
            };
        }
        let has_namespaces = !(peers.namespaces.is_empty() && peers.namespace_selectors.is_empty());
        let (key, effect) = match (has_namespaces, !peers.selectors.is_empty()) {
            (false, true) => (named("Namespace"), "the pod selectors match in the policy's own namespace"),
            (true, false) => (
                self.0.iter().find(|key| key.contains("Selector") && !key.contains("Namespace")),
                "the rule allows every pod of its namespaces",
            ),
            _ => return Ok(None),
        };
        Ok(key.map(|key| format!("{key} holds nothing, so {effect}; leave it out if that is meant")))
    }
}
