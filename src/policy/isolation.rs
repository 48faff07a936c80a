//! Whether a policy isolates some pods. A route asks, since a policy that allows something also isolates.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;
use ts_rs::TS;

use super::peer::Selector;
use crate::Result;
use crate::json::Reference;

/// A policy's `selector`, and one direction of the traffic of pods in its namespace.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct IsolationRequest {
    #[serde(default)]
    #[ts(type = "unknown", optional)]
    selector: Option<Value>,
    labels: BTreeMap<String, String>,
    is_ingress: bool,
}

/// The arguments that make the policy isolate the pods, if one of them is set and not empty.
///
/// A selector with expressions is not counted on, since the pods may have further labels.
pub fn isolating_arguments(request: IsolationRequest) -> Result<&'static [&'static str]> {
    let IsolationRequest { selector, labels, is_ingress } = request;
    // A connection's policy stands for its workload by a reference.
    let selector = selector.map(|mut it| if Reference::is(&it) { it["podSelector"].take() } else { it });
    let selector =
        selector.map(Selector::read).transpose()?.map(|it| it.to_label_selector()).unwrap_or_default();
    let selects_all = selector.match_expressions.is_none_or(|it| it.is_empty())
        && selector.match_labels.iter().flatten().all(|(key, value)| labels.get(key) == Some(value));
    Ok(match (selects_all, is_ingress) {
        (false, _) => &[],
        (true, true) => &["isolateIngress", "ingressRule", "ingressRules"],
        (true, false) => {
            &["isolateEgress", "egressRule", "egressRules", "allowKubeDns", "allowKubeApiServer"]
        }
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::harness::answer;

    #[test]
    fn only_a_selector_that_surely_takes_the_pods_isolates_them() {
        let first = |selector: Value, is_ingress: bool| {
            let request =
                json!({ "selector": selector, "labels": { "app": "web" }, "isIngress": is_ingress });
            answer(isolating_arguments, request)[0].clone()
        };
        let web = json!({ "matchLabels": { "app": "web" } });
        let reference = json!({ "$ref": "Deployment", "podSelector": web });
        for selector in [Value::Null, json!({}), json!({ "app": "web" }), web, reference] {
            assert_eq!(
                [first(selector.clone(), true), first(selector, false)],
                ["isolateIngress", "isolateEgress"]
            );
        }
        let expression = json!({ "matchExpressions": [{ "key": "tier", "operator": "DoesNotExist" }] });
        for selector in [json!({ "app": "api" }), json!({ "app": "web", "tier": "a" }), expression] {
            assert!(first(selector, true).is_null());
        }
    }
}
