//! The names in a pod template that Kubernetes would refuse. Ours are valid, so these are the program's own.

use serde_json::Value;

use super::{CONTAINER_LISTS, WorkloadKind};
use crate::error::quote;
use crate::json::items;
use crate::manifest::label_warnings;
use crate::names::{DNS_LABEL, is_dns_label, is_port_name};

const PORT_NAME: &str =
    "up to 15 lower-case letters, digits and single inner dashes, with a letter among them";

/// A warning for each such name in a workload's `spec`.
pub fn name_warnings(kind: WorkloadKind, spec: &Value) -> Vec<String> {
    let template = kind.template_in(spec);
    let labels = template["metadata"].as_object().into_iter().flat_map(label_warnings);
    let mut warnings: Vec<_> = labels.map(|warning| format!("template.metadata.{warning}")).collect();
    let mut check = |what: &str, named: &Value, is_valid: fn(&str) -> bool, rule: &str| {
        if let Some(name) = named["name"].as_str().filter(|name| !name.is_empty() && !is_valid(name)) {
            warnings.push(format!("Kubernetes refuses the {what} name {}; use {rule}", quote(name)));
        }
    };
    for container in CONTAINER_LISTS.into_iter().flat_map(|key| items(&template["spec"][key])) {
        check("container", container, is_dns_label, DNS_LABEL);
        for port in items(&container["ports"]) {
            check("port", port, is_port_name, PORT_NAME);
        }
    }
    // A claim template's name becomes a volume's.
    let claims = items(&spec["volumeClaimTemplates"]).iter().map(|claim| &claim["metadata"]);
    for volume in items(&template["spec"]["volumes"]).iter().chain(claims) {
        check("volume", volume, is_dns_label, DNS_LABEL);
    }
    warnings
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::harness::{answer, assert_says};
    use crate::json::items;
    use crate::workload::{NAME_LABEL, plan_workload};

    #[test]
    fn what_follows_the_pulumi_name_is_repaired() {
        let mount = json!({ "volume": { "$ref": "Secret", "name": "a.b" }, "mountPath": "/a" });
        let args = json!({ "containers": [{ "volumeMount": mount }, {}], "initContainer": {} });
        let plan =
            |name: &str| answer(plan_workload, json!({ "kind": "Deployment", "name": name, "args": args }));
        for name in ["w".repeat(64).as_str(), "my app", "_web"] {
            assert_eq!(plan(name)["warnings"], json!([]));
        }
        assert_eq!(plan("web_App.1")["spec"]["selector"]["matchLabels"][NAME_LABEL], "web_App.1");
    }

    #[test]
    fn what_the_program_gives_is_warned_of() {
        let args = json!({
            "template": { "metadata": { "labels": { "tier": "made up", "empty": "" }, "annotations": { "A.b/c": "d e", "a b": "" } } },
            "container": { "name": "webApp", "port": { "name": "prometheus-metrics", "containerPort": 80 }, "volume": { "name": "a.b" } },
            "volumeClaimTemplates": [{ "metadata": { "name": "Data" } }],
        });
        let plan = answer(plan_workload, json!({ "kind": "StatefulSet", "name": "web", "args": args }));
        let subjects =
            [r#"value of "tier""#, r#"key "a b""#, "container name", "port name", "volume name", "Data"];
        assert_eq!(items(&plan["warnings"]).len(), subjects.len());
        for (warning, subject) in items(&plan["warnings"]).iter().zip(subjects) {
            assert_says(warning.as_str().unwrap(), subject);
        }
        assert!(!plan["warnings"].to_string().contains("made up"));
    }
}
