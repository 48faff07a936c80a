//! `coredns`: a cluster's DNS server, as the arguments of our own components.

use std::net::IpAddr;

use serde::Deserialize;
use serde_json::{Value, json};

use super::arguments::{take_args, take_scheduling};
use crate::entity::Cluster;
use crate::error::Locate;
use crate::json::{Fields, Object, merged, without_nulls};
use crate::names::is_dns_subdomain;
use crate::network::{Endpoint, require_best_endpoint};
use crate::{Error, Result};

const KNOWN: [&str; 5] = ["mode", "clusterDomain", "clusterIP", "useExternalKubeApi", "scheduling"];
const CONFIG_FOLDER: &str = "/etc/coredns";

#[derive(Clone, Copy, Default, Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Mode {
    /// Two replicas for the whole cluster.
    #[default]
    Cluster,
    /// One on each node, which answers that node's pods.
    Node,
}

/// The ConfigMap's data, the scope's rules, and the workload without the members that name those two.
pub fn coredns_plan(mut request: Fields) -> Result<Value> {
    take_args(&mut request, &KNOWN, |args| {
        let mode = args.take("mode")?.unwrap_or_default();
        let domain = args.take_with("clusterDomain", domain_of)?;
        let ip = args.take_with("clusterIP", ip_of)?;
        let watch = |group: &str, resources: &[&str]| json!({ "apiGroups": [group], "resources": resources, "verbs": ["list", "watch"] });
        Ok(json!({
            "data": { "Corefile": corefile(domain.as_deref().unwrap_or("cluster.local")) },
            "rules": [
                watch("", &["endpoints", "services", "pods", "namespaces"]),
                watch("discovery.k8s.io", &["endpointslices"]),
            ],
            "workload": workload(mode, ip.as_deref().unwrap_or("10.43.0.10")),
            // `allowKubeDns` finds the pods by this label.
            "podLabels": { "k8s-app": "kube-dns" },
            "pod": pod(mode, take_scheduling(args)?),
            "container": container(),
            "mount": { "mountPath": CONFIG_FOLDER, "readOnly": true },
            "useExternalKubeApi": args.flag("useExternalKubeApi")?,
        }))
    })
}

/// The variables that lead a pod to the API server without the `kubernetes` Service.
pub fn kube_api_environment(cluster: &Cluster) -> Result<Value> {
    let environment = || {
        let best = require_best_endpoint(&Vec::from_iter(&cluster.api_endpoints), None)?;
        let endpoint = Endpoint::read(&cluster.api_endpoints[best])?;
        Ok(json!({
            "KUBERNETES_SERVICE_HOST": endpoint.host.to_string(),
            "KUBERNETES_SERVICE_PORT": endpoint.require_transport()?.port.to_string(),
        }))
    };
    environment().at("apiEndpoints")
}

/// The domain goes into the Corefile unquoted, so it may hold nothing but a name.
fn domain_of(value: Value) -> Result<String> {
    let is_domain =
        |text: &&str| is_dns_subdomain(&text.strip_suffix('.').unwrap_or(text).to_ascii_lowercase());
    let domain = value.as_str().filter(is_domain).map(str::to_owned);
    domain.ok_or_else(|| Error::expected("a domain name, such as cluster.local"))
}

fn ip_of(value: Value) -> Result<String> {
    let ip = value.as_str().and_then(|text| text.parse::<IpAddr>().ok()).map(|ip| ip.to_string());
    ip.ok_or_else(|| Error::expected("an IP address in the cluster's service range, such as 10.43.0.10"))
}

/// The bytes of `@highstate/k8s`, white space included: the provider replaces a ConfigMap whose data differs.
fn corefile(domain: &str) -> String {
    format!(
        ".:53 {{
    errors
    health
    ready
    kubernetes {domain} in-addr.arpa ip6.arpa {{
      pods insecure
      fallthrough in-addr.arpa ip6.arpa
      ttl 30
    }}
    prometheus :9153
    cache 30
    loop
    reload
    loadbalance
    forward . /etc/resolv.conf
}}"
    )
}

fn workload(mode: Mode, cluster_ip: &str) -> Value {
    json!({
        "defaultType": if mode == Mode::Node { "DaemonSet" } else { "Deployment" },
        "metadata": { "labels": { "k8s-app": "kube-dns", "kubernetes.io/name": "CoreDNS" } },
        "strategy": { "type": "RollingUpdate", "rollingUpdate": { "maxUnavailable": 1 } },
        "deployment": { "replicas": 2, "revisionHistoryLimit": 0 },
        "service": without_nulls(json!({
            "name": "kube-dns",
            "metadata": {
                "labels": { "kubernetes.io/cluster-service": "true", "kubernetes.io/name": "CoreDNS" },
                "annotations": { "prometheus.io/port": "9153", "prometheus.io/scrape": "true" },
            },
            "clusterIP": cluster_ip,
            "internalTrafficPolicy": (mode == Mode::Node).then_some("Local"),
        })),
    })
}

fn pod(mode: Mode, mut scheduling: Object) -> Value {
    let mut tolerations = vec![
        json!({ "key": "CriticalAddonsOnly", "operator": "Exists" }),
        json!({ "key": "node-role.kubernetes.io/control-plane", "operator": "Exists", "effect": "NoSchedule" }),
    ];
    let spread = |key: &str, otherwise: &str| {
        json!({
            "maxSkew": 1,
            "topologyKey": key,
            "whenUnsatisfiable": otherwise,
            "labelSelector": { "matchLabels": { "app.kubernetes.io/name": "coredns" } },
        })
    };
    let mut constraints = Vec::new();
    match mode {
        Mode::Node => tolerations.push(json!({ "operator": "Exists" })),
        Mode::Cluster => constraints.extend([
            spread("kubernetes.io/hostname", "DoNotSchedule"),
            spread("topology.kubernetes.io/zone", "ScheduleAnyway"),
        ]),
    }
    scheduling.entry("nodeSelector").or_insert(json!({ "kubernetes.io/os": "linux" }));
    scheduling.entry("tolerations").or_insert(tolerations.into());
    let own = json!({
        "automountServiceAccountToken": true,
        "dnsPolicy": "Default",
        "priorityClassName": "system-cluster-critical",
        "topologySpreadConstraints": constraints,
    });
    merged(own, scheduling)
}

fn container() -> Value {
    let probe = |path: &str, port: u16, delay: u8, period: u8| {
        json!({
            "httpGet": { "path": path, "port": port, "scheme": "HTTP" },
            "initialDelaySeconds": delay,
            "periodSeconds": period,
            "timeoutSeconds": 1,
            "successThreshold": 1,
            "failureThreshold": 3,
        })
    };
    json!({
        "name": "coredns",
        "image": "rancher/mirrored-coredns-coredns:1.14.6",
        "imagePullPolicy": "IfNotPresent",
        "args": ["-conf", format!("{CONFIG_FOLDER}/Corefile")],
        "ports": [
            { "name": "dns", "containerPort": 53, "protocol": "UDP" },
            { "name": "dns-tcp", "containerPort": 53, "protocol": "TCP" },
            { "name": "metrics", "containerPort": 9153, "protocol": "TCP" },
        ],
        "resources": { "limits": { "memory": "170Mi" }, "requests": { "cpu": "100m", "memory": "70Mi" } },
        "securityContext": {
            "allowPrivilegeEscalation": false,
            "readOnlyRootFilesystem": true,
            "capabilities": { "add": ["NET_BIND_SERVICE"], "drop": ["all"] },
        },
        "livenessProbe": probe("/health", 8080, 60, 10),
        "readinessProbe": probe("/ready", 8181, 0, 2),
    })
}
