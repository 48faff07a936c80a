//! Where a cluster's DNS is, and what its domain is.

use serde_json::{Value, json};

use super::manifests::*;
use super::stacks::read;
use crate::connectivity::warning::Code;
use crate::connectivity::{Analysis, AnalyzeClusterOptions};
use crate::harness::assert_says;
use crate::json::from_value;

fn lacks_dns(analysis: &Analysis) -> bool {
    analysis.warnings().iter().any(|it| it.code == Code::NoDns)
}

#[test]
fn an_option_wins_over_the_cluster_and_that_over_the_config_file() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "dns: { namespace: file }\nclusterDomain: File.\n").unwrap();
    let settings = |name: &str| json!({ "dns": { "namespace": name }, "clusterDomain": name });
    let told = |mut options: Value, cluster| -> crate::Result<_> {
        options["config"] = json!(file.path());
        let inventory = from_value::<AnalyzeClusterOptions>(options)?.inventory(&cluster)?;
        Ok([inventory.cluster_domain().to_owned(), inventory.dns.unwrap().namespace])
    };
    assert_eq!(told(settings("option"), settings("cluster")).unwrap(), ["option"; 2]);
    assert_eq!(told(json!({}), settings("cluster")).unwrap(), ["cluster"; 2]);
    assert_eq!(told(json!({}), json!({ "kubeconfig": "" })).unwrap(), ["file"; 2]);
    assert_says(told(json!({}), json!({ "dns": "kind" })).unwrap_err(), "cluster.dns: expected");
}

#[test]
fn the_pods_of_dns_are_found_though_no_policy_reads_their_label() {
    let labels =
        json!({ "metadata": { "labels": { "dns.operator.openshift.io/daemonset-dns": "default" } } });
    let server = deployment_with("openshift-dns/dns-default", 1, labels);
    let analysis = read(&server, "after", json!({ "dns": "openshift" })).unwrap();
    let servers = analysis.model.dns.members().map(|it| &*analysis.model.peer_of(it).name);
    assert_eq!(Vec::from_iter(servers), ["dns-default"]);
}

#[test]
fn a_pod_must_reach_the_cache_that_is_its_nameserver() {
    let cached = json!({ "dns": { "addresses": ["10.96.0.10"] } });
    let with = |rules| read(&json!([deployment("shop/web"), rules]), "after", cached.clone()).unwrap();
    assert!(lacks_dns(&with(allow_dns("shop"))));
    assert!(lacks_dns(&with(policy("shop/out", json!({ "egress": [{ "to": [block("172.16.0.0/12")] }] })))));
    assert!(!lacks_dns(&with(policy("shop/out", json!({ "egress": [{ "to": [block("10.96.0.0/16")] }] })))));
}
