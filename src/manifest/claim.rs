//! The `spec` of a PersistentVolumeClaim.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::{COMMON_ARGUMENTS, ClaimArguments, SpecRequest};
use crate::Result;
use crate::json::{Object, from_value, null_as_default, object_at};
use crate::update::is_ignored;

const ONCE: &str = "ReadWriteOnce";

/// The arguments, with a size and access modes unless it is a patch. The modes are those of `@highstate/k8s`,
/// which puts `ReadWriteOnce` before the given ones.
pub fn claim_spec(SpecRequest { mut args, patch, .. }: SpecRequest<ClaimArguments>) -> Result<Object> {
    args.discard(&COMMON_ARGUMENTS);
    let size = args.take::<String>("size")?.or_else(|| (!patch).then(|| "100Mi".to_owned()));
    let mut modes: Vec<String> = args.peek("accessModes")?.unwrap_or_default();
    let mut spec = args.0.rest();

    if let Some(size) = size {
        let requests = object_at(&mut spec, &["resources", "requests"])?;
        if requests.get("storage").is_none_or(Value::is_null) {
            requests.insert("storage".to_owned(), size.into());
        }
    }
    if !patch && !modes.iter().any(|mode| mode == "ReadWriteOncePod") {
        modes.insert(0, ONCE.to_owned());
        spec.insert("accessModes".to_owned(), modes.into());
    }
    Ok(spec)
}

/// A claim's arguments, and what it meets in the cluster.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ClaimRequest {
    claim: SpecRequest<ClaimArguments>,
    /// False under mocks, where there is no state that could keep a claim's modes.
    is_deployed: bool,
    /// The whole object, if it was found.
    #[serde(default)]
    #[ts(as = "Option<Object>")]
    live: Value,
    /// Whether the cluster lacks it for certain: it was read, and nothing may give the claim another name.
    #[serde(default)]
    is_absent: bool,
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>")]
    ignore_changes: Vec<String>,
}

/// What to send for a claim.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct ClaimPlan {
    spec: Object,
    /// Whether the modes in the state must win. It may have the claim under a name that we cannot know.
    keeps_modes: bool,
    warnings: Vec<String>,
}

/// [`claim_spec`], in which a new claim has just the modes that were asked for and a live one keeps its own.
///
/// A claim binds only to a volume with all of its modes. They cannot change in place, not even in their order.
pub fn plan_claim(
    ClaimRequest { claim, is_deployed, live, is_absent, ignore_changes }: ClaimRequest,
) -> Result<ClaimPlan> {
    let (patch, given) = (claim.patch, claim.args.peek::<Vec<String>>("accessModes")?.unwrap_or_default());
    let mut plan = ClaimPlan { spec: claim_spec(claim)?, keeps_modes: false, warnings: Vec::new() };
    if patch {
        return Ok(plan);
    }
    let original = modes_in(&plan.spec["accessModes"]);
    let asked = if given.is_empty() { original.clone() } else { given.iter().cloned().collect() };
    let is_widened = asked != original;
    if !is_deployed {
        plan.warnings.extend(is_widened.then(|| {
            format!(
                "accessModes: with no cluster to look at, {ONCE} is added, as a claim of an earlier version has \
                 it; pulumi up gives a new claim only the modes that you asked for"
            )
        }));
        return Ok(plan);
    }

    let running = modes_in(&live["spec"]["accessModes"]);
    if running == asked || running == original {
        plan.spec["accessModes"] = live["spec"]["accessModes"].clone();
        plan.warnings.extend((running != asked && live["status"]["phase"] == "Pending").then(|| {
            format!(
                "accessModes: it was created with {ONCE} too, and is not bound; if its volume lacks that mode, \
                 delete the claim and run pulumi up --refresh"
            )
        }));
    } else {
        if is_widened {
            plan.spec["accessModes"] = json!(given);
        }
        // Ignored modes would also pass to the claim that replaces one of another name, so they are the last resort.
        let may_keep_name =
            ignore_changes.iter().any(|path| path.starts_with("metadata") || path.starts_with('*'));
        plan.keeps_modes = is_widened && running.is_empty() && (!is_absent || may_keep_name);
        if !running.is_empty() && !is_ignored(&ignore_changes, "accessModes") {
            let fault =
                "accessModes cannot change in place, so the claim is replaced, and its volume may be deleted";
            plan.warnings.push(fault.to_owned());
        }
    }
    Ok(plan)
}

fn modes_in(list: &Value) -> BTreeSet<String> {
    from_value(list.clone()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::harness::{answer, assert_says};
    use crate::json::merged;

    const MANY: &str = "ReadWriteMany";

    fn plan(asked: &[&str], live: &[&str], more: Value) -> Value {
        let live = (!live.is_empty()).then(|| json!({ "spec": { "accessModes": live } }));
        let request =
            json!({ "claim": { "args": { "accessModes": asked } }, "isDeployed": true, "live": live });
        answer(plan_claim, merged(request, more))
    }

    fn sent(asked: &[&str], live: &[&str]) -> Value {
        let plan = plan(asked, live, json!({}));
        assert_eq!(plan["warnings"], json!([]));
        json!([plan["spec"]["accessModes"], plan["keepsModes"]])
    }

    #[test]
    fn a_claim_that_is_not_found_gets_what_was_asked_unless_the_state_has_it() {
        assert_eq!(sent(&[MANY], &[]), json!([[MANY], true]));
        assert_eq!(plan(&[MANY], &[], json!({ "isAbsent": true }))["keepsModes"], false);
        let ignoring = json!({ "isAbsent": true, "ignoreChanges": ["metadata.name"] });
        assert_eq!(plan(&[MANY], &[], ignoring)["keepsModes"], true);
        assert_eq!(sent(&[], &[]), json!([[ONCE], false]));
        assert_eq!(sent(&[ONCE], &[]), json!([[ONCE, ONCE], false]));
    }

    #[test]
    fn a_live_claim_keeps_its_list_while_that_means_the_same() {
        let cases: [(&[&str], &[&str]); 5] = [
            (&[MANY], &[ONCE, MANY]),
            (&[MANY], &[MANY]),
            (&[MANY, ONCE], &[ONCE, MANY]),
            (&[], &[ONCE, ONCE]),
            (&[ONCE], &[ONCE]),
        ];
        for (asked, live) in cases {
            assert_eq!(sent(asked, live), json!([live, false]));
        }
    }

    #[test]
    fn other_modes_replace_it_after_a_warning() {
        let changed = plan(&[MANY], &[ONCE], json!({}));
        assert_eq!(json!([changed["spec"]["accessModes"], changed["keepsModes"]]), json!([[MANY], false]));
        assert_says(&changed["warnings"], "the claim is replaced");
        assert_eq!(
            plan(&[MANY], &[ONCE], json!({ "ignoreChanges": ["spec.accessModes"] }))["warnings"],
            json!([])
        );
    }

    #[test]
    fn an_added_mode_is_told_of_where_it_may_matter() {
        let pending = plan(&[MANY], &[ONCE, MANY], json!({ "live": { "status": { "phase": "Pending" } } }));
        assert_says(&pending["warnings"], "is not bound");
        let mocked = plan(&[MANY], &[], json!({ "isDeployed": false }));
        assert_eq!(mocked["spec"]["accessModes"], json!([ONCE, MANY]));
        assert_says(&mocked["warnings"], "ReadWriteOnce is added");
    }
}
