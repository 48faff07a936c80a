//! A route as an Ingress. What an Ingress cannot say is refused.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::Labels;
use super::arguments::{Arguments, PlainHttp, Tls};
use crate::Result;
use crate::error::{Locate, quote};
use crate::json::without_nulls;
use crate::route::invalid;
use crate::route::spec::BackendRef;

/// An Ingress has no field for what becomes of plain HTTP. These are the controllers' own annotations, by the
/// usual name of their class.
const PLAIN_HTTP: [(&str, PlainHttp, &str, &str); 4] = [
    ("nginx", PlainHttp::Redirect, "nginx.ingress.kubernetes.io/ssl-redirect", "true"),
    ("cilium", PlainHttp::Redirect, "ingress.cilium.io/force-https", "enabled"),
    ("contour", PlainHttp::Redirect, "ingress.kubernetes.io/force-ssl-redirect", "true"),
    ("traefik", PlainHttp::Closed, "traefik.ingress.kubernetes.io/router.tls", "true"),
];

/// What every Ingress of a shared gateway has.
#[derive(Debug, Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Controller {
    pub class_name: String,
    pub annotations: Labels,
}

impl Controller {
    pub fn of(args: &Arguments) -> Result<Self> {
        let of_gateways = [
            ("httpPort", args.http_port.is_some()),
            ("httpsPort", args.https_port.is_some()),
            ("addresses", args.addresses.is_some()),
            ("infrastructure", args.infrastructure.is_some()),
        ];
        if let Some((key, _)) = of_gateways.into_iter().find(|(_, is_given)| *is_given) {
            return Err(invalid("an Ingress cannot say this; set it on the ingress controller").at(key));
        }
        let is_plain = matches!(args.tls, Tls::Plain);
        if !is_plain && !args.route_namespaces.is_empty() {
            let message =
                "an Ingress cannot use the certificate of another namespace; make a SharedGateway in each";
            return Err(invalid(message).at("routeNamespaces"));
        }
        let mut annotations = args.annotations.clone();
        if !is_plain && args.http != PlainHttp::Controller {
            let (key, value) = plain_http_annotation(&args.class_name, args.http).at("http")?;
            if annotations.insert(key.to_owned(), value.to_owned()).is_some_and(|given| given != value) {
                return Err(
                    invalid(format!("{key} contradicts http; set http to controller")).at("annotations")
                );
            }
        }
        Ok(Self { class_name: args.class_name.clone(), annotations })
    }

    /// Each rule is its key, its paths and its backends.
    pub fn spec<'a>(
        &self,
        namespace: &str,
        hosts: &[String],
        secret: Option<&str>,
        rules: impl Iterator<Item = (&'a str, &'a [String], &'a [BackendRef])>,
    ) -> Result<Value> {
        let mut paths = Vec::new();
        for (key, prefixes, backends) in rules {
            let BackendRef { name, port, .. } = only_backend(backends, namespace).at(key).at("rules")?;
            let backend = json!({ "service": { "name": name, "port": { "number": port } } });
            paths.extend(
                prefixes.iter().map(|it| json!({ "path": it, "pathType": "Prefix", "backend": backend })),
            );
        }
        let rule = |host: Option<&String>| without_nulls(json!({ "host": host, "http": { "paths": paths } }));
        let rules =
            if hosts.is_empty() { vec![rule(None)] } else { hosts.iter().map(Some).map(rule).collect() };
        Ok(without_nulls(json!({
            "ingressClassName": self.class_name,
            "tls": secret.map(|secret| json!([{ "hosts": hosts, "secretName": secret }])),
            "rules": rules,
        })))
    }
}

fn plain_http_annotation(class_name: &str, wanted: PlainHttp) -> Result<(&'static str, &'static str)> {
    let own_way = "set http to controller, and give the annotations of your controller";
    match PLAIN_HTTP.into_iter().find(|(class, ..)| *class == class_name) {
        Some((_, way, key, value)) if way == wanted => Ok((key, value)),
        Some((class, PlainHttp::Closed, ..)) => Err(invalid(format!(
            "an Ingress of {class} cannot redirect HTTP; set http to closed, or {own_way}"
        ))),
        Some((class, ..)) => {
            Err(invalid(format!("an Ingress of {class} cannot close the HTTP port; leave http out")))
        }
        None => Err(invalid(format!(
            "an Ingress cannot say what becomes of plain HTTP, and no annotation is known for the class {}; {own_way}",
            quote(class_name)
        ))),
    }
}

fn only_backend<'a>(backends: &'a [BackendRef], namespace: &str) -> Result<&'a BackendRef> {
    let [backend] = backends else {
        return Err(invalid("an Ingress takes exactly one backend for a path; use a gatewayClassName"));
    };
    if let Some(other) = backend.namespace.as_ref().filter(|it| *it != namespace) {
        let message =
            format!("an Ingress cannot lead to another namespace; put the route in {}", quote(other));
        return Err(invalid(message));
    }
    if backend.weight.is_some() {
        return Err(invalid("an Ingress has no weights; leave it out").at("weight"));
    }
    Ok(backend)
}
