//! Where a chart that is not rendered may install.
//!
//! A chart can install anything anywhere, and a caveat that said so would stand on every answer about a cluster that
//! has one. So the doubt goes as far as the chart's name and its values point.

use std::collections::BTreeSet;

use serde_json::Value;

use super::variables::is_variable;
use super::{Inventory, Key, printable};
use crate::connectivity::peers::{Peers, UNKNOWN};
use crate::json::{items, member};
use crate::names::is_dns_label;
use crate::yaml;

/// How the cluster-wide kinds of policy begin, in lower case.
const WIDE_KINDS: [&str; 4] =
    ["clusterwidenetworkpolic", "globalnetworkpolic", "adminnetworkpolic", "clusternetworkpolic"];
/// In the name of a chart that is there to install policies.
const POLICY_CHARTS: [&str; 3] = ["networkpolic", "network-polic", "netpol"];
/// Of YAML in a text in YAML. What is deeper is read line by line.
const MAX_NESTING: usize = 3;

/// The namespaces that a chart's settings point to.
#[derive(Default)]
pub struct Footprint {
    pub namespaces: BTreeSet<String>,
    pub is_everywhere: bool,
}

impl Footprint {
    pub fn of(chart: &Value, values: &Value) -> Self {
        let name = chart.as_str().unwrap_or_default().to_ascii_lowercase();
        let mut found =
            Self { is_everywhere: POLICY_CHARTS.iter().any(|it| name.contains(it)), ..Self::default() };
        found.read("", values, 0);
        found
    }

    fn read(&mut self, key: &str, value: &Value, nesting: usize) {
        let key = key.to_ascii_lowercase();
        let last = key.rsplit(['.', '/']).next().unwrap_or_default();
        let gives_namespace = ["namespace", "namespaces", "namespaceoverride", "namespacename"]
            .iter()
            .any(|it| last.ends_with(it));
        // Charts list the kinds that they can make, each with a switch.
        let is_off = matches!(value, Value::Null | Value::Bool(false))
            || ["enabled", "create"].iter().any(|it| value[it] == false);
        self.is_everywhere |= !is_off && names_wide_kind(&key);
        match value {
            Value::Array(items) => items.iter().for_each(|it| self.read(&key, it, nesting)),
            Value::Object(members) => {
                // A parameter of Argo CD, or a JSON patch.
                let parameter = value["path"].as_str().or(value["name"].as_str());
                let is_secret =
                    |field: &str| value["kind"] == "Secret" && matches!(field, "data" | "stringData");
                for (inner, it) in members.iter().filter(|it| !is_secret(it.0)) {
                    if last.ends_with("namespaces") && it.is_object() {
                        self.add(inner);
                    }
                    let meant: &str = match &**inner {
                        "name" if gives_namespace => &key,
                        "value" => parameter.unwrap_or(inner),
                        _ => inner,
                    };
                    self.read(meant, it, nesting);
                }
            }
            Value::String(text) if gives_namespace && is_variable(text) => self.add(text),
            Value::String(text) if gives_namespace => {
                text.split([',', ' ', '\n']).for_each(|it| self.add(it))
            }
            Value::String(text) if text.contains(": ") || text.contains(":\n") => {
                self.read_text(text, nesting)
            }
            // Those of a Role.
            Value::String(_) if last == "resources" => {}
            Value::String(text) => self.is_everywhere |= names_wide_kind(&text.to_ascii_lowercase()),
            _ => {}
        }
    }

    /// Values, a patch or a template of an object.
    fn read_text(&mut self, text: &str, nesting: usize) {
        let mut visit = |document, _| {
            self.read("", &document, nesting + 1);
            Ok(())
        };
        if nesting < MAX_NESTING && !text.contains("{{") && yaml::read_each(text, &mut visit).is_ok() {
            return;
        }
        let mut key = "";
        for line in text.lines().map(|it| it.split('#').next().unwrap_or_default().trim()) {
            let value;
            (key, value) = match (line.split_once(':'), line.strip_prefix("- ")) {
                (Some((own, rest)), _) => (own, rest.split(':').next().unwrap_or_default()),
                (None, Some(item)) => (key, item),
                (None, None) => continue,
            };
            let value = value.replace(['"', '\'', '[', ']'], "");
            self.read(key.trim_matches([' ', '-', '"', '\'']), &value.trim().into(), nesting);
        }
    }

    fn add(&mut self, name: &str) {
        if is_dns_label(name) {
            self.namespaces.insert(name.to_owned());
        }
        // Alerts fill in their labels, and pods their `$(NAME)`, long after the chart is installed.
        let is_template = name.contains("{{")
            && ![".Release.Namespace", "$labels", "Labels."].iter().any(|it| name.contains(it));
        self.is_everywhere |= name == UNKNOWN || name.contains("${") || is_template;
    }

    /// The pods that its policies could select.
    pub fn pods(&self) -> Peers {
        if self.is_everywhere {
            return Peers::Anyone;
        }
        Peers::Any(self.namespaces.iter().map(|it| Peers::in_namespace(it)).collect())
    }
}

fn names_wide_kind(text: &str) -> bool {
    WIDE_KINDS.iter().any(|it| text.contains(it))
}

impl Inventory {
    /// Whether the object is of a kind that has a controller install a chart.
    pub(super) fn add_chart(&mut self, group: &str, key: &Key, object: &Value) -> bool {
        let spec = &object["spec"];
        let given = |target: &'_ Value| target.as_str().filter(|it| !it.is_empty()).map(printable);
        let target = given(&spec["targetNamespace"]);
        let (charts, targets) = match (group, &*key.kind) {
            ("helm.toolkit.fluxcd.io", "HelmRelease") => {
                let chart = member(&spec["chart"]["spec"], "chart").unwrap_or(&spec["chartRef"]["name"]);
                (vec![chart], vec![target.or_else(|| Some(key.namespace.clone()))])
            }
            ("helm.cattle.io", "HelmChart" | "HelmChartConfig") => {
                // The manual of k3s gives `default` as the default, and its controller takes the object's own.
                let usual = [&*key.namespace, "default"].map(|it| Some(it.to_owned()));
                (vec![&spec["chart"]], if target.is_some() { vec![target] } else { usual.into() })
            }
            ("argoproj.io", kind @ ("Application" | "ApplicationSet")) => {
                let spec = if kind == "Application" { spec } else { &spec["template"]["spec"] };
                let sources = items(&spec["sources"]).iter().chain([&spec["source"]]);
                (sources.filter_map(chart_of).collect(), vec![given(&spec["destination"]["namespace"])])
            }
            _ => return false,
        };
        let Some((first, others)) = charts.split_first() else { return true };
        let mut footprint = Footprint::of(first, &without_sources(spec.clone()));
        footprint.is_everywhere |= others.iter().any(|it| Footprint::of(it, &Value::Null).is_everywhere)
            || targets.iter().any(|it| it.as_deref().is_none_or(is_variable));
        footprint.namespaces.extend(targets.into_iter().flatten());
        let place = match footprint.is_everywhere {
            true => "any namespace".to_owned(),
            false => {
                format!("the namespace {}", Vec::from_iter(footprint.namespaces.iter().cloned()).join(" or "))
            }
        };
        let why = format!("what its chart installs in {place}, which the analysis leaves out");
        self.doubt_pods(&key.kind, &format!("{}/{}", key.namespace, key.name), footprint.pods(), &why, spec);
        true
    }
}

/// The name of the chart of one of Argo CD's sources. One in Git or in a registry has no `chart`.
fn chart_of(source: &Value) -> Option<&Value> {
    let packed =
        member(source, "repoURL").filter(|it| it.as_str().is_some_and(|it| it.starts_with("oci://")));
    member(source, "chart").or(packed).or_else(|| source["helm"].is_object().then(|| &source["path"]))
}

/// These name namespaces from which the controller reads, and into which it installs nothing.
fn without_sources(mut spec: Value) -> Value {
    if let Some(members) = spec.as_object_mut() {
        members.retain(|key, _| !["chart", "chartRef", "dependsOn", "storageNamespace"].contains(&&**key));
    }
    spec
}
