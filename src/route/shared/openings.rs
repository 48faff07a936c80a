//! The network policies that let a gateway's pods through.
//!
//! A policy that allows something also isolates the pods that it selects. A backend's policy is always made,
//! with a warning if nothing else isolates its pods. The gateway's own pods carry other routes' traffic too,
//! so they get a policy only if they are isolated already.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::{Labels, Shared};
use crate::error::quote;
use crate::json::Object;
use crate::names::safe_subdomain;
use crate::network::Port;
use crate::route::backend::Destination;

/// How cert-manager labels the pod that answers an HTTP-01 challenge, and where that listens.
const SOLVER_LABEL: &str = "acme.cert-manager.io/http01-solver";
const SOLVER_PORT: u16 = 8089;

/// The pods of a namespace that have some labels.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Deserialize, Serialize, TS)]
#[ts(rename = "LabelledPods")]
pub(super) struct Pods {
    pub namespace: String,
    #[ts(type = "Record<string, string>")]
    pub labels: Labels,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct GatewayPods {
    pub pods: Pods,
    /// Whether the program says that something outside it isolates them.
    pub is_isolated: bool,
}

/// A way into or out of some pods.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub(super) struct Opening {
    /// That of its policy.
    name: String,
    pods: Pods,
    #[ts(type = r#""ingress" | "egress""#)]
    direction: &'static str,
    /// The rules of a `NetworkPolicy`. With none there is only the warning.
    #[ts(as = "Vec<Object>")]
    rules: Vec<Value>,
    /// Whether the policy and the warning are only for pods that the program isolates. If not, the policy is
    /// for any, and the warning for the others.
    only_if_isolated: bool,
    warning: Option<String>,
}

impl Opening {
    fn new(name: &str, pods: &Pods, direction: &'static str, rules: Vec<Value>) -> Self {
        let name = safe_subdomain(name);
        Self { name, pods: pods.clone(), direction, rules, only_if_isolated: false, warning: None }
    }
}

impl GatewayPods {
    fn own(&self, name: &str, direction: &'static str, rules: Vec<Value>) -> Opening {
        Opening { only_if_isolated: !self.is_isolated, ..Opening::new(name, &self.pods, direction, rules) }
    }

    /// The policy of the pods that these call, and the rule for the way out.
    fn calling(&self, name: &str, called: &Pods, ports: &[Value]) -> (Opening, Value) {
        let selector = |pods: &Pods| json!({ "matchLabels": pods.labels });
        let from = &self.pods;
        let way_in =
            json!({ "fromNamespace": from.namespace, "fromSelector": selector(from), "toPorts": ports });
        let way_out =
            json!({ "toNamespace": called.namespace, "toSelector": selector(called), "toPorts": ports });
        (Opening::new(name, called, "ingress", vec![way_in]), way_out)
    }
}

fn tcp(port: impl Serialize) -> Value {
    json!({ "port": port, "protocol": "TCP" })
}

impl Shared {
    /// From clients to the gateway's pods, and from those to cert-manager's.
    pub(super) fn own_openings(&self, public_ports: Option<&[Port]>, http01: bool) -> Vec<Opening> {
        let Some(gateway) = &self.pods else { return Vec::new() };
        let name = |role: &str| format!("gateway.{}.{}.{role}", self.namespace, self.name);
        let mut openings = Vec::new();
        match public_ports {
            Some([]) => {}
            Some(ports) => {
                let rule = json!({ "fromAll": true, "toPorts": ports.iter().map(tcp).collect::<Vec<_>>() });
                openings.push(gateway.own(&name("clients"), "ingress", vec![rule]));
            }
            // To let anyone in unasked would undo a policy that admits only some clients.
            None => openings.push(Opening {
                only_if_isolated: true,
                warning: Some(
                    "pods.publicPorts: a policy isolates the gateway's pods, so clients cannot reach them; \
                     list the ports that they listen on, or give [] if a policy of yours lets clients in"
                        .to_owned(),
                ),
                ..gateway.own(&name("clients"), "ingress", Vec::new())
            }),
        }
        if http01 {
            let labels = Labels::from([(SOLVER_LABEL.to_owned(), "true".to_owned())]);
            let solver = Pods { namespace: self.namespace.clone(), labels };
            let (way_in, way_out) = gateway.calling(&name("solver"), &solver, &[tcp(SOLVER_PORT)]);
            openings.extend([way_in, gateway.own(&name("to-solver"), "egress", vec![way_out])]);
        }
        openings
    }

    /// From the gateway's pods to the backends of the route `name` in `namespace`.
    pub(super) fn route_openings(&self, namespace: &str, name: &str, to: &[Destination]) -> Vec<Opening> {
        let Some(gateway) = &self.pods else { return Vec::new() };
        let (mut services, mut ways_out) = (IndexMap::<_, Vec<Value>>::new(), Vec::new());
        for destination in to {
            let (list, item) = match destination {
                Destination::Service(service) => {
                    let labels = service.selector.clone().unwrap_or_default();
                    let pods = Pods { namespace: service.namespace.clone(), labels };
                    (services.entry((&service.name, pods)).or_default(), tcp(&service.target_port))
                }
                Destination::Address(ip, port) => {
                    (&mut ways_out, json!({ "toCidr": ip, "toPort": tcp(port) }))
                }
            };
            if !list.contains(&item) {
                list.push(item);
            }
        }
        let stem = format!("route.{namespace}.{name}");
        let mut openings = Vec::new();
        // A Service with an empty selector selects no pod, where a policy would select them all.
        let selecting = services.iter().filter(|((_, pods), _)| !pods.labels.is_empty());
        for (index, ((service, pods), ports)) in selecting.enumerate() {
            let name = if index == 0 { format!("{stem}.ingress") } else { format!("{stem}.ingress-{index}") };
            let (way_in, way_out) = gateway.calling(&name, pods, ports);
            let warning = format!(
                "its policy isolates the pods of the Service {}, which nothing else in this program does, so \
                 their other clients are cut off; allow those, or confirm with networkPolicy: {{ isolateIngress: true }}",
                quote(service)
            );
            openings.push(Opening { warning: Some(warning), ..way_in });
            ways_out.push(way_out);
        }
        if !ways_out.is_empty() {
            openings.push(gateway.own(&format!("{stem}.egress"), "egress", ways_out));
        }
        openings
    }
}
