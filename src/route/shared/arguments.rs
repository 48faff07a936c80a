//! The arguments of a shared gateway, read strictly.

use indexmap::IndexSet;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Labels;
use super::openings::{GatewayPods, Pods};
use crate::error::{Locate, quote};
use crate::json::{Fields, Object, from_value};
use crate::names::{is_dns_label, is_route_host, object_name};
use crate::network::Port;
use crate::route::invalid;
use crate::{Error, ErrorCode, Result};

const KEYS: [&str; 18] = [
    "name",
    "namespace",
    "gatewayClassName",
    "ingressClassName",
    "fqdn",
    "fqdns",
    "issuer",
    "secretName",
    "plain",
    "http",
    "http01",
    "httpPort",
    "httpsPort",
    "routeNamespaces",
    "pods",
    "annotations",
    "addresses",
    "infrastructure",
];

/// The label that the Gateway API asks a controller to put on the pods that it makes for a Gateway.
const GATEWAY_LABEL: &str = "gateway.networking.k8s.io/gateway-name";

/// Where the certificate comes from.
pub(super) enum Tls {
    /// An `issuerRef` of cert-manager.
    Issuer(Value),
    Secret(String),
    Plain,
}

/// What becomes of plain HTTP where there is a certificate.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum PlainHttp {
    #[default]
    Redirect,
    Closed,
    Controller,
}

pub(super) struct Arguments {
    pub class_name: String,
    pub is_ingress: bool,
    pub fqdns: Vec<String>,
    pub tls: Tls,
    pub http: PlainHttp,
    pub http01: bool,
    pub http_port: Option<Port>,
    pub https_port: Option<Port>,
    pub route_namespaces: Vec<String>,
    pub pods: Option<GatewayPods>,
    pub public_ports: Option<Vec<Port>>,
    pub annotations: Labels,
    pub addresses: Option<Vec<Object>>,
    pub infrastructure: Option<Object>,
}

/// The gateway's own place.
pub(super) struct Home<'a> {
    pub name: &'a str,
    pub namespace: &'a str,
    pub cluster_id: &'a str,
}

impl Arguments {
    pub fn read(mut args: Fields, home: &Home) -> Result<Self> {
        args.refuse_unknown(&KEYS)?;
        let classes = (
            args.take_with("gatewayClassName", object_name)?,
            args.take_with("ingressClassName", object_name)?,
        );
        let (class_name, is_ingress) = match classes {
            (Some(name), None) => (name, false),
            (None, Some(name)) => (name, true),
            _ => return Err(invalid("give exactly one of gatewayClassName and ingressClassName")),
        };
        let has_empty_names = args.get("fqdns") == Some(&json!([]));
        let fqdns = distinct(args.pair("fqdn", host_name)?);
        let tls = take_tls(&mut args)?;
        let is_plain = matches!(tls, Tls::Plain);
        if fqdns.is_empty() && (has_empty_names || !is_plain) {
            return Err(invalid("is required; list the host names that the routes may use").at("fqdns"));
        }
        if let Some(key) = ["http", "httpsPort"].into_iter().find(|key| is_plain && args.has(key)) {
            return Err(invalid("means nothing with plain: true; leave it out").at(key));
        }
        let mut route_namespaces = distinct(args.list("routeNamespaces", |it| home.namespace_name(it))?);
        route_namespaces.retain(|name| name != home.namespace);
        route_namespaces.sort();
        let (pods, public_ports) = args.take_with("pods", |it| read_pods(it, home, is_ingress))?.unzip();
        let read = Self {
            class_name,
            is_ingress,
            fqdns,
            tls,
            http: args.take("http")?.unwrap_or_default(),
            http01: args.flag("http01")?,
            http_port: args.take_with("httpPort", |port| Port::read(&port))?,
            https_port: args.take_with("httpsPort", |port| Port::read(&port))?,
            route_namespaces,
            pods,
            public_ports: public_ports.flatten(),
            annotations: args.take("annotations")?.unwrap_or_default(),
            addresses: args.take("addresses")?,
            infrastructure: args.take("infrastructure")?,
        };
        read.check_challenge().at("http01")?;
        Ok(read)
    }

    fn check_challenge(&self) -> Result<()> {
        let faults = [
            (!matches!(self.tls, Tls::Issuer(_)), "needs an issuer"),
            (self.http == PlainHttp::Closed, "needs the HTTP port; leave http out"),
            (self.fqdns.iter().any(|it| it.starts_with('*')), "cannot prove a wildcard name; use DNS-01"),
        ];
        let fault = faults.into_iter().find(|(applies, _)| self.http01 && *applies);
        fault.map_or(Ok(()), |(_, message)| Err(invalid(message)))
    }
}

impl Home<'_> {
    /// Reads a name, or the `{ name, clusterId }` that stands for a Namespace.
    fn namespace_name(&self, value: Value) -> Result<String> {
        if value.get("clusterId").is_some_and(|id| id != self.cluster_id) {
            return Err(ErrorCode::ClusterMismatch.error("is in another cluster than the gateway"));
        }
        let name = value.get("name").unwrap_or(&value).as_str().filter(|name| is_dns_label(name));
        name.map(str::to_owned).ok_or_else(|| Error::expected("a Namespace, or the name of one"))
    }
}

fn distinct(names: Vec<String>) -> Vec<String> {
    names.into_iter().collect::<IndexSet<_>>().into_iter().collect()
}

pub(super) fn host_name(value: Value) -> Result<String> {
    let name: String = from_value(value)?;
    let is_address = name.parse::<std::net::IpAddr>().is_ok();
    if is_address || !is_route_host(&name) {
        let example = "such as shop.example.com or *.example.com";
        return Err(invalid(format!("{} is not a host name in lower case, {example}", quote(&name))));
    }
    Ok(name)
}

fn take_tls(args: &mut Fields) -> Result<Tls> {
    let issuer = args.take_with("issuer", |value| {
        let mut issuer = Fields::new(if value.is_object() { value } else { json!({ "name": value }) })?;
        issuer.refuse_unknown(&["name", "kind", "group"])?;
        let name = issuer.require_with("name", object_name)?;
        let kind = issuer.take::<String>("kind")?.unwrap_or_else(|| "ClusterIssuer".to_owned());
        let group = issuer.take::<String>("group")?.unwrap_or_else(|| "cert-manager.io".to_owned());
        Ok(json!({ "name": name, "kind": kind, "group": group }))
    })?;
    match (issuer, args.take_with("secretName", object_name)?, args.flag("plain")?) {
        (Some(issuer), None, false) => Ok(Tls::Issuer(issuer)),
        (None, Some(secret), false) => Ok(Tls::Secret(secret)),
        (None, None, true) => Ok(Tls::Plain),
        _ => Err(invalid("give exactly one of issuer, secretName and plain: true")),
    }
}

fn read_pods(value: Value, home: &Home, is_ingress: bool) -> Result<(GatewayPods, Option<Vec<Port>>)> {
    let mut given = Fields::new(value)?;
    given.refuse_unknown(&["namespace", "selector", "isolated", "publicPorts"])?;
    let namespace = given.take_with("namespace", |it| home.namespace_name(it))?;
    let namespace = namespace.unwrap_or_else(|| home.namespace.to_owned());
    let labels = match given.take::<Labels>("selector")? {
        Some(labels) if !labels.is_empty() => labels,
        None if !is_ingress && namespace == home.namespace => {
            Labels::from([(GATEWAY_LABEL.to_owned(), home.name.to_owned())])
        }
        _ => return Err(invalid("is required; give the labels of the gateway's pods").at("selector")),
    };
    let has_ports = given.has("publicPorts");
    let public_ports = given.list("publicPorts", |port| Port::read(&port))?;
    let pods = GatewayPods { pods: Pods { namespace, labels }, is_isolated: given.flag("isolated")? };
    Ok((pods, has_ports.then_some(public_ports)))
}
