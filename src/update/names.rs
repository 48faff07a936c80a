//! Names that outlast a rename in Pulumi.
//!
//! An object's default name, and a workload's labels, follow the Pulumi name, and Kubernetes can change
//! neither. An alias tells of a rename only while the program has it, so the object records it too.

use std::collections::BTreeMap;
use ts_rs::TS;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::quote;
use crate::json::Object;
use crate::manifest::ObjectMetadata;
use crate::names::{default_name, safe_label, safe_label_value, sha256_hex};
use crate::workload::{NAME_LABEL, WorkloadKind};
use crate::{ErrorCode, Result};

/// On an object that has kept its name: a digest of its present Pulumi name.
pub const RENAMED_LABEL: &str = "highstate.io/renamed-to";
/// Beside that label: the project and stack that renamed it.
const RENAMED_BY: &str = "highstate.io/renamed-by";
/// On a renamed workload: the Pulumi name that its labels and containers follow.
const FIRST_NAME: &str = "highstate.io/first-name";

/// Labels and annotations to add to an object.
#[derive(Debug, Default, Deserialize, Serialize, TS)]
#[serde(default)]
#[ts(rename = "ObjectMarks")]
pub struct Marks {
    /// For `metadata.labels`.
    #[ts(as = "BTreeMap<String, String>")]
    pub labels: Object,
    /// For `metadata.annotations`.
    #[ts(as = "BTreeMap<String, String>")]
    pub annotations: Object,
}

/// An object whose program gives it no name.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct KeptNameRequest {
    /// Its kind, which decides whether a Pulumi name has to be repaired.
    #[serde(default)]
    kind: String,
    /// The Pulumi name.
    name: String,
    /// Those that its aliases give.
    former_names: Vec<String>,
    /// `project/stack`.
    stack: String,
    /// That of the last update, if the stack has been renamed since.
    #[ts(optional)]
    former_stack: Option<String>,
    /// What `ObjectReader.renamed` found beside it.
    #[ts(as = "Vec<ObjectMetadata>")]
    renamed: Vec<Value>,
}

/// The name that an object has from before a rename, if it records one.
#[derive(Debug, Serialize, TS)]
#[ts(optional_fields)]
pub struct KeptName {
    /// Absent if no object records one.
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<String>,
    /// Those that follow from its Pulumi name and then from each former one.
    defaults: Vec<String>,
    marks: Marks,
}

fn digest(name: &str) -> String {
    sha256_hex(name).split_off(32)
}

/// Finds the object that was renamed to this Pulumi name, or to a former one.
pub fn kept_name(request: KeptNameRequest) -> Result<KeptName> {
    let KeptNameRequest { kind, name, former_names, stack, former_stack, renamed } = request;
    let (digests, defaults): (Vec<_>, Vec<_>) =
        [&name].into_iter().chain(&former_names).map(|it| (digest(it), default_name(&kind, it))).unzip();
    let namesakes =
        digests.iter().flat_map(|digest| renamed.iter().filter(|it| it["labels"][RENAMED_LABEL] == *digest));
    let (own, foreign): (Vec<_>, Vec<_>) = namesakes.partition(|it| {
        [&stack].into_iter().chain(&former_stack).any(|own| it["annotations"][RENAMED_BY] == **own)
    });
    let name_of = |metadata: &&Value| metadata["name"].as_str().map(str::to_owned);
    let kept = own.first().and_then(name_of);

    let mut marks = Marks::default();
    if kept.is_some() || !former_names.is_empty() {
        marks.labels.insert(RENAMED_LABEL.into(), digest(&name).into());
        marks.annotations.insert(RENAMED_BY.into(), stack.into());
    } else if let Some(other) = foreign.first().and_then(name_of) {
        // It may be this stack's, under an earlier name. Taking it and replacing it would both be guesses.
        let (other, name, stack) = (quote(&other), quote(&defaults[0]), quote(&stack));
        return Err(ErrorCode::InvalidArgument.error(format!(
            "a stack of another name gave this Pulumi name to the object {other}; if that is this stack's object, \
             set its annotation {RENAMED_BY} to {stack}, and otherwise set name: {name}"
        )));
    } else if renamed.iter().any(|it| it["name"] == defaults[0]) {
        return Err(ErrorCode::InvalidArgument.error(format!(
            "a resource that was renamed still has the object {}; set another name, or if this is that resource, \
             give it an alias",
            quote(&defaults[0])
        )));
    }
    Ok(KeptName { name: kept, defaults, marks })
}

/// A workload, and its object if it has one.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct FirstNameRequest {
    kind: WorkloadKind,
    name: String,
    former_names: Vec<String>,
    #[serde(default)]
    #[ts(as = "Option<Object>")]
    live: Value,
}

/// The Pulumi name that a workload's labels and containers follow.
#[derive(Debug, Serialize, TS)]
pub struct FirstName {
    name: String,
    marks: Marks,
}

/// The name that the object records, else the former name that its pods show, else the present one.
pub fn first_name(FirstNameRequest { kind, name, former_names, live }: FirstNameRequest) -> FirstName {
    let template = kind.template_in(&live["spec"]);
    let names = || [&name].into_iter().chain(&former_names);
    let labelled = names().find(|it| template["metadata"]["labels"][NAME_LABEL] == safe_label_value(it));
    // A program may have set that label itself.
    let shown = labelled.or(names().find(|it| template["spec"]["containers"][0]["name"] == safe_label(it)));
    let recorded = live["metadata"]["annotations"][FIRST_NAME].as_str();
    let first = recorded.unwrap_or(shown.unwrap_or(&name)).to_owned();

    let mut marks = Marks::default();
    if first != name {
        marks.annotations.insert(FIRST_NAME.into(), first.clone().into());
    }
    FirstName { name: first, marks }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::harness::{answer, assert_says, refusal};
    use crate::json::from_value;

    fn kept(name: &str, former: &[&str], stack: &str, renamed: &[Value]) -> KeptName {
        let request = json!({ "name": name, "formerNames": former, "stack": stack, "renamed": renamed });
        kept_name(from_value(request).unwrap()).unwrap()
    }

    fn marked(name: &str, KeptName { marks, .. }: KeptName) -> [Value; 1] {
        [json!({ "name": name, "labels": marks.labels, "annotations": marks.annotations })]
    }

    #[test]
    fn an_object_that_was_never_renamed_gets_no_mark() {
        let KeptName { name, marks, .. } = kept("data", &[], "app/prod", &[]);
        assert!(name.is_none() && marks.labels.is_empty());
    }

    #[test]
    fn the_name_outlasts_the_alias_and_a_second_rename() {
        let once = marked("data", kept("uploads", &["data"], "app/prod", &[]));
        assert_eq!(kept("uploads", &[], "app/prod", &once).name.unwrap(), "data");
        assert_eq!(kept("other", &[], "app/prod", &once).name, None);

        let twice = marked("data", kept("files", &["uploads"], "app/prod", &once));
        assert_eq!(kept("files", &[], "app/prod", &twice).name.unwrap(), "data");
    }

    #[test]
    fn the_object_of_another_stack_is_neither_taken_nor_replaced_unless_that_stack_is_this_one() {
        let theirs = marked("data", kept("uploads", &["data"], "app/staging", &[]));
        let mut request =
            json!({ "name": "uploads", "formerNames": [], "stack": "app/prod", "renamed": theirs });
        assert_says(
            refusal(kept_name, request.clone()),
            r#"set its annotation highstate.io/renamed-by to "app/prod""#,
        );

        request["formerStack"] = "app/staging".into();
        let ours = answer(kept_name, request);
        assert_eq!([&ours["name"], &ours["marks"]["annotations"][RENAMED_BY]], ["data", "app/prod"]);
    }

    #[test]
    fn a_new_resource_cannot_take_the_name_that_a_renamed_one_kept() {
        let renamed = marked("data", kept("uploads", &["data"], "app/prod", &[]));
        let request = json!({ "name": "data", "formerNames": [], "stack": "app/prod", "renamed": renamed });
        assert_says(refusal(kept_name, request), "still has the object");
        assert_eq!(kept("data", &["uploads"], "app/prod", &renamed).name.unwrap(), "data");
    }

    fn first(former: &[&str], annotations: &Value, label: &str, container: &str) -> FirstName {
        let pod = json!({ "containers": [{ "name": container }] });
        let template = json!({ "metadata": { "labels": { NAME_LABEL: label } }, "spec": pod });
        let live = json!({ "metadata": { "annotations": annotations }, "spec": { "template": template } });
        let request = json!({ "kind": "Deployment", "name": "shop", "formerNames": former, "live": live });
        first_name(from_value(request).unwrap())
    }

    #[test]
    fn labels_follow_the_name_that_the_pods_have() {
        let none = Value::Null;
        assert_eq!(first(&["web"], &none, "web", "app").name, "web");
        assert_eq!(first(&["web"], &none, "chosen", "web").name, "web");
        assert_eq!(first(&["web"], &none, "shop", "shop").name, "shop");
        assert!(first(&[], &none, "web", "web").marks.annotations.is_empty());

        let recorded = first(&["web"], &none, "web", "web").marks.annotations.into();
        assert_eq!(first(&[], &recorded, "web", "web").name, "web");
    }
}
