use serde_json::{Value, json};

use crate::harness::{answer, assert_says, column, refusal};
use crate::unit::*;

fn coredns(args: Value) -> Value {
    answer(coredns_plan, json!({ "args": args }))
}

#[test]
fn only_the_stable_channel_of_the_gateway_api_has_a_default_version() {
    const RELEASES: &str = "https://github.com/kubernetes-sigs/gateway-api/releases/download";
    assert_eq!(answer(gateway_api_url, json!({})), format!("{RELEASES}/v1.6.0/standard-install.yaml"));
    let experimental =
        |version: Option<&str>| json!({ "args": { "channel": "experimental", "version": version } });
    assert_eq!(
        answer(gateway_api_url, experimental(Some("1.7.0-rc.1"))),
        format!("{RELEASES}/v1.7.0-rc.1/experimental-install.yaml")
    );
    assert_says(refusal(gateway_api_url, experimental(None)), "has no default");
}

#[test]
fn a_version_cannot_lead_the_url_elsewhere() {
    for version in ["v1.6.0", "1.6", "1.6.0?x", "1.6.0#", "1.6.0-", "1.6.0-..", "1.6.0-a/b", "1.6.0\n", ""] {
        assert_says(
            refusal(gateway_api_url, json!({ "args": { "version": version } })),
            "args.version: expected",
        );
    }
}

#[test]
fn the_scheduling_of_cert_manager_reaches_all_four_of_its_programs() {
    let scheduling = json!({ "nodeSelector": { "pool": "system" } });
    let chart =
        answer(cert_manager_chart, json!({ "args": { "scheduling": scheduling, "enableGatewayApi": true } }));
    for program in ["", "/webhook", "/cainjector", "/startupapicheck"] {
        assert_eq!(
            chart["values"].pointer(&format!("{program}/nodeSelector")),
            scheduling.get("nodeSelector")
        );
    }
    assert_eq!(
        [&chart["values"]["crds"]["enabled"], &chart["values"]["config"]["enableGatewayAPI"]],
        [true; 2]
    );
}

#[test]
fn scheduling_cannot_set_other_values_of_a_chart() {
    let request = json!({ "args": { "scheduling": { "image": {} } } });
    assert_says(refusal(cert_manager_chart, request), r#"args.scheduling: unknown key "image""#);
}

#[test]
fn the_bytes_of_the_corefile_are_pinned() {
    let expected = concat!(
        ".:53 {\n    errors\n    health\n    ready\n    kubernetes corp.local in-addr.arpa ip6.arpa {\n",
        "      pods insecure\n      fallthrough in-addr.arpa ip6.arpa\n      ttl 30\n    }\n",
        "    prometheus :9153\n    cache 30\n    loop\n    reload\n    loadbalance\n",
        "    forward . /etc/resolv.conf\n}",
    );
    assert_eq!(coredns(json!({ "clusterDomain": "corp.local" }))["data"]["Corefile"], expected);
}

#[test]
fn a_domain_cannot_add_to_the_corefile() {
    for domain in ["a {", "a\nlog", ""] {
        assert_says(
            refusal(coredns_plan, json!({ "args": { "clusterDomain": domain } })),
            "expected a domain name",
        );
    }
}

#[test]
fn coredns_spreads_over_the_cluster_or_answers_on_every_node() {
    let (cluster, node) = (coredns(json!({})), coredns(json!({ "mode": "node" })));
    assert_eq!(
        [&cluster["workload"]["defaultType"], &node["workload"]["defaultType"]],
        ["Deployment", "DaemonSet"]
    );
    assert_eq!(
        column(&cluster["pod"]["topologySpreadConstraints"], "/whenUnsatisfiable"),
        json!(["DoNotSchedule", "ScheduleAnyway"])
    );
    assert_eq!(node["workload"]["service"]["internalTrafficPolicy"], "Local");
    assert_eq!(node["pod"]["tolerations"][2], json!({ "operator": "Exists" }));
}

#[test]
fn given_tolerations_replace_those_of_coredns_and_leave_its_node_selector() {
    let pod = coredns(json!({ "scheduling": { "tolerations": [], "nodeSelector": null } }))["pod"].take();
    assert_eq!(
        (&pod["tolerations"], &pod["nodeSelector"]),
        (&json!([]), &json!({ "kubernetes.io/os": "linux" }))
    );
}

#[test]
fn an_ipv6_api_server_has_no_brackets_in_its_variable() {
    assert_eq!(
        answer(kube_api_environment, json!({ "apiEndpoints": ["[2001:db8::1]:6443"] })),
        json!({ "KUBERNETES_SERVICE_HOST": "2001:db8::1", "KUBERNETES_SERVICE_PORT": "6443" })
    );
}

#[test]
fn a_deployed_corefile_stays_unless_its_words_or_lines_differ() {
    let asked = ".:53 {\n  errors\n  ready\n}";
    let send = |deployed: Option<&str>| {
        answer(|it| Ok(crate::unit::corefile_to_send(it)), json!({ "asked": asked, "deployed": deployed }))
    };
    let indented = "\n.:53 {\n    errors\n    ready\n}\n";
    assert_eq!(send(Some(indented)), indented);
    for other in [None, Some(".:53 {\n  errors ready\n}"), Some(".:53 {\n  errors\n}")] {
        assert_eq!(send(other), asked);
    }
}
