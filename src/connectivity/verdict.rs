//! Whether an answer is a proof. The matchers and the command line both go by this.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// The analyser's answer to a question of yes or no.
#[derive(Debug, Deserialize, TS)]
#[ts(optional_fields)]
#[ts(rename = "ConnectivityClaim")]
pub struct Claim {
    /// Whether it holds for every pair that was asked about.
    holds: bool,
    /// Whether it holds for some of them only.
    partial: Option<bool>,
    /// The codes of the warnings that put it in doubt.
    caveats: Vec<String>,
    /// The codes that the user has said do not matter.
    ignored: Option<Vec<String>>,
}

/// What an answer shows. Only the first two are proofs.
#[derive(Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
#[ts(rename = "ClaimVerdict")]
pub enum Verdict {
    /// It holds for every pair.
    Yes,
    /// It holds for none.
    No,
    /// It holds for some.
    InPart,
    /// The input may not be what the cluster enforces.
    InDoubt,
}

impl Claim {
    /// Doubt outweighs whatever the answer says.
    pub fn verdict(self) -> Verdict {
        let ignored = self.ignored.unwrap_or_default();
        match (self.caveats.iter().any(|code| !ignored.contains(code)), self.partial, self.holds) {
            (true, ..) => Verdict::InDoubt,
            (_, Some(true), _) => Verdict::InPart,
            (.., true) => Verdict::Yes,
            (.., false) => Verdict::No,
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::json::from_value;

    #[test]
    fn only_a_whole_answer_without_a_caveat_that_counts_is_a_proof() {
        for (claim, verdict) in [
            (json!({ "holds": true, "caveats": [] }), Verdict::Yes),
            (json!({ "holds": false, "partial": false, "caveats": [] }), Verdict::No),
            (json!({ "holds": false, "partial": true, "caveats": [] }), Verdict::InPart),
            (json!({ "holds": false, "caveats": ["duplicate"] }), Verdict::InDoubt),
            (json!({ "holds": true, "caveats": ["duplicate"], "ignored": ["duplicate"] }), Verdict::Yes),
            (
                json!({ "holds": true, "caveats": ["duplicate", "not-modelled"], "ignored": ["duplicate"] }),
                Verdict::InDoubt,
            ),
        ] {
            assert_eq!(from_value::<Claim>(claim).unwrap().verdict(), verdict);
        }
    }
}
