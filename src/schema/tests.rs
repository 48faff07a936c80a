use serde_json::{Value, json};

use super::{MOST_STRAYS, unknown_fields};
use crate::harness::assert_says;
use crate::json::{Object, UNKNOWN};

fn pod(spec: Value) -> Value {
    json!({ "apiVersion": "v1", "kind": "Pod", "metadata": { "name": "web" }, "spec": spec })
}

#[test]
fn a_field_is_found_at_any_depth() {
    let probe = json!({ "httpGet": { "port": 80, "httpHeaders": [{ "name": "a" }, { "vaule": "b" }] } });
    let template = json!({ "spec": { "containers": [{ "name": "web", "livenessProbe": probe }] } });
    let spec = json!({ "jobTemplate": { "spec": { "template": template } }, "time_zone": "UTC" });
    assert_eq!(
        unknown_fields(&json!({ "apiVersion": "batch/v1", "kind": "CronJob", "spec": spec })),
        [
            "spec.jobTemplate.spec.template.spec.containers[0].livenessProbe.httpGet.httpHeaders[1]: \
             unknown field \"vaule\"; did you mean value?",
            "spec: unknown field \"time_zone\"; did you mean timeZone?",
        ]
    );
}

#[test]
fn a_field_like_no_other_names_the_version_that_lacks_it() {
    let found = unknown_fields(&pod(json!({ "quantumScheduling": { "secret": "made-up" } })));
    assert_eq!(found.len(), 1);
    assert_says(&found[0], "spec: unknown field \"quantumScheduling\"; Kubernetes 1.");
    assert!(!found[0].contains("made-up"));
}

#[test]
fn maps_nulls_unknowns_and_wrong_types_pass() {
    let resources = json!({ "limits": { "example.com/gpu": 1 } });
    let containers = json!([UNKNOWN, { "resources": resources, "ports": 7, "imag": null }]);
    let spec = json!({ "nodeSelector": { "any": "key" }, "affinity": UNKNOWN, "containers": containers });
    assert!(unknown_fields(&pod(spec)).is_empty());
    assert!(unknown_fields(&json!([7])).is_empty());
}

#[test]
fn each_version_has_its_own_fields() {
    let of = |version: &str| {
        let spec = json!({ "metrics": [] });
        unknown_fields(&json!({ "apiVersion": version, "kind": "HorizontalPodAutoscaler", "spec": spec }))
            .len()
    };
    assert_eq!([of("autoscaling/v1"), of("autoscaling/v2")], [1, 0]);
}

#[test]
fn only_the_metadata_of_a_custom_kind_is_checked() {
    let manifest =
        json!({ "apiVersion": "example.com/v1", "kind": "Service", "metadata": { "label": {} }, "spek": {} });
    assert_eq!(unknown_fields(&manifest), ["metadata: unknown field \"label\"; did you mean labels?"]);
}

#[test]
fn the_report_is_bounded() {
    let spec = Object::from_iter((0..10_000).map(|index| (format!("field{index}"), json!(1))));
    assert_eq!(unknown_fields(&pod(spec.into())).len(), MOST_STRAYS);
}
