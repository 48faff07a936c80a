//! `coredns`: a cluster's DNS server, as the arguments of our own components.

use std::collections::BTreeMap;
use std::net::IpAddr;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::arguments::{UnitRequest, UnitScheduling, scheduling_of, with_args};
use crate::access::RbacRule;
use crate::entity::Cluster;
use crate::error::Locate;
use crate::json::{Object, merged, parsed, without_nulls};
use crate::names::is_dns_subdomain;
use crate::network::{Endpoint, require_best_endpoint};
use crate::{Error, Result};

const CONFIG_FOLDER: &str = "/etc/coredns";

#[derive(Clone, Copy, Default, Deserialize, PartialEq, TS)]
#[serde(rename_all = "lowercase")]
enum Mode {
    /// Two replicas for the whole cluster.
    #[default]
    Cluster,
    /// One on each node, which answers that node's pods.
    Node,
}

/// The arguments of the unit `coredns`.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct CoreDnsArgs {
    /// Two replicas for the `cluster`, which is the default, or one on each `node`.
    #[ts(inline)]
    mode: Option<Mode>,
    /// The default is the cluster's `clusterDomain`, and else `cluster.local`.
    #[ts(as = "Option<String>")]
    cluster_domain: Option<Value>,
    /// The address that kubelets give pods as their resolver. The default is `10.43.0.10`.
    #[serde(rename = "clusterIP")]
    #[ts(as = "Option<String>")]
    cluster_ip: Option<Value>,
    /// Reaches the API server at the cluster's `apiEndpoints`, not by its Service. The default is `false`.
    use_external_kube_api: Option<bool>,
    /// Each member replaces its default.
    #[ts(as = "Option<UnitScheduling>")]
    scheduling: Option<Value>,
}

/// CoreDNS, in the pieces between which its ConfigMap and its account belong.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct CoreDnsPlan {
    /// Of the ConfigMap.
    data: Labels,
    /// Of the access scope.
    rules: Vec<RbacRule>,
    /// Arguments of `Workload.createOrPatchGeneric`.
    #[ts(type = "OtherFields & { defaultType: WorkloadKind }")]
    workload: Value,
    pod_labels: Labels,
    #[ts(as = "Object")]
    pod: Value,
    #[ts(as = "Object")]
    container: Value,
    /// Of the ConfigMap.
    #[ts(inline)]
    mount: Mount,
    use_external_kube_api: bool,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
struct Mount {
    mount_path: &'static str,
    read_only: bool,
}

type Labels = BTreeMap<&'static str, String>;

/// The ConfigMap's data, the scope's rules, and the workload without the members that name those two.
pub fn coredns_plan(request: UnitRequest<CoreDnsArgs>) -> Result<CoreDnsPlan> {
    with_args(request.args, |args| {
        let mode = args.mode.unwrap_or_default();
        let domain = parsed(args.cluster_domain, "clusterDomain", domain_of)?;
        let ip = parsed(args.cluster_ip, "clusterIP", ip_of)?;
        let watch = |group, plurals| RbacRule::new(group, plurals, None, &["list", "watch"]);
        Ok(CoreDnsPlan {
            data: [("Corefile", corefile(domain.as_deref().unwrap_or(crate::entity::DEFAULT_DOMAIN)))].into(),
            rules: vec![
                watch("", &["endpoints", "services", "pods", "namespaces"]),
                watch("discovery.k8s.io", &["endpointslices"]),
            ],
            workload: workload(mode, ip.as_deref().unwrap_or("10.43.0.10")),
            // `allowKubeDns` finds the pods by this label.
            pod_labels: [("k8s-app", "kube-dns".to_owned())].into(),
            pod: pod(mode, scheduling_of(args.scheduling)?),
            container: container(),
            mount: Mount { mount_path: CONFIG_FOLDER, read_only: true },
            use_external_kube_api: args.use_external_kube_api == Some(true),
        })
    })
}

/// The Corefile that is asked for, and the one in the cluster.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct Corefiles {
    asked: String,
    deployed: Option<String>,
}

/// The deployed one if only its white space differs, as that of 0.1.0 does. A new text would replace the ConfigMap.
pub fn corefile_to_send(Corefiles { asked, deployed }: Corefiles) -> String {
    fn words(text: &str) -> Vec<Vec<&str>> {
        text.lines().map(|line| Vec::from_iter(line.split_whitespace())).filter(|it| !it.is_empty()).collect()
    }
    deployed.filter(|it| words(it) == words(&asked)).unwrap_or(asked)
}

/// The variables that lead a pod to the API server without the `kubernetes` Service.
pub fn kube_api_environment(cluster: Cluster) -> Result<BTreeMap<&'static str, String>> {
    let environment = || {
        let best = require_best_endpoint(&Vec::from_iter(&cluster.api_endpoints), None)?;
        let endpoint = Endpoint::read(&cluster.api_endpoints[best])?;
        let (host, port) = (endpoint.host.to_string(), endpoint.require_transport()?.port.to_string());
        Ok([("KUBERNETES_SERVICE_HOST", host), ("KUBERNETES_SERVICE_PORT", port)].into())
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
