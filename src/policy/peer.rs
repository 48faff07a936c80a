//! The kinds of peer that a rule can name.

use std::collections::BTreeMap;

use ipnet::IpNet;
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::invalid;
use super::range::Range;
use super::service::ServicePeer;
use crate::error::quote;
use crate::json::{Fields, Reference, from_value, list_of, member};
use crate::names::is_dns_label;
use crate::network::{Address, Host};
use crate::{Error, Result};

/// Peers, which are alternatives, except that `selectors` intersect with the two lists of namespaces.
#[derive(Clone, Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Peers {
    pub all: bool,
    pub cluster_pods: bool,
    pub cidrs: Vec<String>,
    /// Those with exceptions. Another package's backend has no field for them.
    #[serde(skip)]
    pub ranges: Vec<Range>,
    pub fqdns: Vec<String>,
    #[ts(as = "Vec<Reference>")]
    pub services: Vec<ServicePeer>,
    pub namespaces: Vec<NamespacePeer>,
    pub namespace_selectors: Vec<Selector>,
    pub selectors: Vec<Selector>,
}

impl Peers {
    /// Whether a pod selector or a namespace is named.
    pub fn selects_pods(&self) -> bool {
        !(self.selectors.is_empty() && self.namespaces.is_empty() && self.namespace_selectors.is_empty())
    }

    pub fn names_nobody(&self) -> bool {
        let names_hosts = !(self.cidrs.is_empty()
            && self.ranges.is_empty()
            && self.fqdns.is_empty()
            && self.services.is_empty());
        !(self.all || self.cluster_pods || names_hosts || self.selects_pods())
    }
}

/// A label selector, or labels that must all match.
///
/// Other backends get it in the form that it was given in.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(untagged)]
#[ts(rename = "PolicySelector")]
pub enum Selector {
    Labels(BTreeMap<String, String>),
    Full(#[ts(as = "crate::manifest::LabelSelector")] LabelSelector),
}

impl Selector {
    /// A label without a value is refused, as is a stray key: dropping either would select more pods.
    pub fn read(value: Value) -> Result<Self> {
        const KEYS: [&str; 2] = ["matchLabels", "matchExpressions"];
        if !KEYS.iter().any(|key| value.get(key).is_some()) {
            return from_value(value).map(Self::Labels);
        }
        let mut fields = Fields::new(value)?;
        fields.refuse_unknown(&KEYS)?;
        if !KEYS.iter().any(|key| fields.has(key)) {
            return Err(invalid("has neither labels nor expressions; to select every pod, write {}"));
        }
        Ok(Self::Full(LabelSelector {
            match_labels: fields.take("matchLabels")?,
            match_expressions: fields.take_with("matchExpressions", |list| list_of(list, read_expression))?,
        }))
    }

    pub fn label(key: &str, value: &str) -> LabelSelector {
        Self::Labels([(key.to_owned(), value.to_owned())].into()).to_label_selector()
    }

    pub fn to_label_selector(&self) -> LabelSelector {
        match self {
            Self::Labels(labels) => {
                LabelSelector { match_labels: Some(labels.clone()), match_expressions: None }
            }
            Self::Full(selector) => selector.clone(),
        }
    }
}

/// Refuses what an API server would, while the error can still name the argument.
fn read_expression(value: Value) -> Result<LabelSelectorRequirement> {
    let expression: LabelSelectorRequirement = from_value(value)?;
    let takes_values = match expression.operator.as_str() {
        "In" | "NotIn" => true,
        "Exists" | "DoesNotExist" => false,
        _ => return Err(Error::expected("In, NotIn, Exists or DoesNotExist").at("operator")),
    };
    if takes_values == expression.values.as_ref().is_none_or(Vec::is_empty) {
        return Err(Error::expected(if takes_values { "at least one" } else { "none" }).at("values"));
    }
    Ok(expression)
}

/// A namespace, by name or by resource.
#[derive(Clone, Debug, Serialize, TS)]
#[serde(untagged)]
pub enum NamespacePeer {
    Name(String),
    Resource(Reference),
}

impl NamespacePeer {
    pub fn read(value: Value) -> Result<Self> {
        match value {
            Value::String(name) => Ok(Self::Name(name)),
            _ => Reference::read(value, &["Namespace"]).map(Self::Resource),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Name(name) | Self::Resource(Reference { name, .. }) => name,
        }
    }
}

/// Reads the name of a namespace.
pub fn read_namespace_name(value: Value) -> Result<String> {
    let name = value.as_str().filter(|name| is_dns_label(name));
    name.map(str::to_owned).ok_or_else(|| Error::expected("the name of a namespace"))
}

/// The pods of a workload.
pub struct WorkloadPeer {
    pub namespace: String,
    /// Never empty.
    pub selector: Selector,
}

impl WorkloadPeer {
    /// One of another cluster is refused: its labels would select strangers in this one.
    pub fn read(value: Value, cluster_id: Option<&str>) -> Result<Self> {
        if !Reference::is(&value) || member(&value, "podSelector").is_none() {
            return Err(Error::expected("a workload, such as one from Deployment.create, get or wrap"));
        }
        let mut fields = Fields::new(value)?;
        let name: String = fields.require("name")?;
        let refuse = |fault: &str| Err(invalid(format!("the workload {} {fault}", quote(&name))));
        if fields.take::<String>("clusterId")?.as_deref() != cluster_id {
            return refuse("is in another cluster; allow its addresses");
        }
        let selector = fields.require_with("podSelector", Selector::read)?;
        if selector.to_label_selector().match_labels.is_none_or(|labels| labels.is_empty()) {
            return refuse("has no labels to select its pods by; add one");
        }
        Ok(Self { namespace: fields.require("namespace")?, selector })
    }
}

/// Reads `address/length`, which is kept as written unless only we could read it, or a bare address, which
/// gets the length of one host.
pub fn read_cidr(value: Value) -> Result<String> {
    let text: String = from_value(value)?;
    let address: Address = text.parse()?;
    Ok(if text.trim().parse::<IpNet>().is_ok() { text.trim().to_owned() } else { address.to_string() })
}

/// Reads a host name or pattern. For anything else the native backend would open the internet.
pub fn read_fqdn(value: Value) -> Result<String> {
    match from_value::<String>(value)?.parse()? {
        Host::Name(name) => Ok(name),
        Host::Ip(address) => {
            Err(invalid(format!("{} is an address; put it in toCidr", quote(&address.value()))))
        }
    }
}
