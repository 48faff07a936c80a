//! How far a chart that a controller installs puts answers in doubt.

use serde_json::{Value, json};

use super::manifests::*;
use super::stacks::{preview, step};
use super::{analysis, verdict_of};
use crate::json::merged;

/// The namespaces whose pods' connections are in doubt.
fn doubted(chart: Value) -> String {
    let homes = ["bank", "blog", "shop"];
    let analysis = analysis(json!([homes.map(|it| deployment(&format!("{it}/web"))), chart]));
    let is_doubted =
        |home: &&str| verdict_of(&analysis, "192.0.2.1", &format!("{home}/web"), 80) == "depends";
    Vec::from_iter(homes.into_iter().filter(is_doubted)).join(" ")
}

#[test]
fn a_chart_doubts_the_namespaces_that_its_settings_name() {
    let patch =
        |text: &str| json!({ "postRenderers": [{ "kustomize": { "patches": [{ "patch": text }] } }] });
    let values = |values| json!({ "values": values });
    let (own, two, all) = ("bank", "bank shop", "bank blog shop");
    for (spec, expected) in [
        (values(json!({ "namespaceOverride": "shop" })), two),
        (values(json!({ "namespace": { "create": true, "name": "shop" } })), two),
        (values(json!({ "namespaces": ["shop", { "name": "blog" }] })), all),
        (values(json!({ "namespaces": { "shop": {} } })), two),
        (values(json!({ "extraObjects": [deny_all("shop")] })), two),
        (values(json!({ "extra": "metadata:\n  name: {{ .Release.Name }}\n  namespace: shop" })), two),
        (patch("- { op: add, path: /metadata/namespace, value: shop }"), two),
        (values(json!({ "namespace": "${TENANT}" })), all),
        (values(json!({ "extraObjects": [{ "kind": "GlobalNetworkPolicy" }] })), all),
        (values(json!({ "ciliumClusterwideNetworkPolicy": { "enabled": true } })), all),
        (json!({ "chart": { "spec": { "chart": "network-policies" } } }), all),
        (values(json!({ "ciliumClusterwideNetworkPolicy": { "enabled": false } })), own),
        (values(json!({ "namespace": "{{ .Release.Namespace }}", "database": "shop" })), own),
        (values(json!({ "extra": "name: {{ .Release.Name }}\nnamespaces:\n  - shop" })), two),
        (values(json!({ "extra": "name: {{ .Release.Name }}\nnamespaces: [shop] # not blog" })), two),
        (values(json!({ "namespace": "{{ .Values.tenant }}" })), all),
        (values(json!({ "labels": { "namespace": "{{ $labels.namespace }}" } })), own),
        (values(json!({ "template": "Namespace: {{ .Labels.namespace }}" })), own),
        (values(json!({ "env": [{ "name": "POD_NAMESPACE", "value": "$(HOME)" }] })), own),
        (values(json!({ "rules": [{ "resources": ["globalnetworkpolicies"] }] })), own),
        (values(json!({ "globalNetworkPolicy": { "create": false } })), own),
        (values(json!({ "extra": { "kind": "Secret", "stringData": { "namespace": "shop" } } })), own),
        (json!({ "dependsOn": [{ "name": "db", "namespace": "shop" }] }), own),
    ] {
        let release = object("helm.toolkit.fluxcd.io/v2", "HelmRelease", "bank/it", json!({ "spec": spec }));
        assert_eq!(doubted(release), expected, "{spec}");
    }
}

#[test]
fn every_way_to_install_a_chart_counts() {
    let argo = |kind, spec| object("argoproj.io/v1alpha1", kind, "argocd/it", json!({ "spec": spec }));
    let into =
        |namespace: &str, source| json!({ "source": source, "destination": { "namespace": namespace } });
    let (chart, parameters) = (json!({ "chart": "a" }), json!([{ "name": "db.namespace", "value": "shop" }]));
    let k3s = json!({ "spec": { "valuesContent": "namespaces:\n- shop\n" } });
    let of_helm = json!({
        "urn": "urn:pulumi:test::shop::kubernetes:helm.sh/v3:Release::it", "type": "kubernetes:helm.sh/v3:Release",
        "custom": true, "inputs": { "name": "it", "namespace": "bank", "values": { "namespaceOverride": "shop" } },
    });
    for (object, expected) in [
        (
            argo("Application", into("bank", json!({ "path": "a", "helm": { "parameters": parameters } }))),
            "bank shop",
        ),
        (argo("Application", into("bank", json!({ "repoURL": "oci://example.com/a" }))), "bank"),
        (argo("Application", into("", chart.clone())), "bank blog shop"),
        (argo("Application", into("bank", json!({ "path": "apps" }))), ""),
        (
            argo("ApplicationSet", json!({ "template": { "spec": into("{{.name}}", chart) } })),
            "bank blog shop",
        ),
        (
            object(
                "helm.cattle.io/v1",
                "HelmChart",
                "x/it",
                merged(k3s.clone(), json!({ "spec": { "targetNamespace": "bank" } })),
            ),
            "bank shop",
        ),
        (object("helm.cattle.io/v1", "HelmChartConfig", "bank/it", k3s), "bank shop"),
        (preview([step("create", Value::Null, of_helm)]), "bank shop"),
    ] {
        assert_eq!(doubted(object.clone()), expected, "{object}");
    }
}
