//! What the deprecated `useAccessPoint` makes: a Gateway that asks cert-manager for its own certificates.

use indexmap::IndexSet;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::access_point::AccessPoint;
use super::gateway::HostNames;
use super::invalid;
use super::settings::GatewaySettings;
use crate::Result;
use crate::entity::ClusterRef;
use crate::error::Locate;
use crate::json::Object;
use crate::network::{Endpoint, ServiceMetadata};

/// The names that `useAccessPoint` serves, and where.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct OlderGatewayRequest {
    args: HostNames,
    access_point: AccessPoint,
    /// The gateway's `implRef.data`.
    #[ts(as = "Object")]
    data: Value,
    /// That of the namespace.
    cluster: ClusterRef,
}

/// The arguments of its Gateway, and the host and the Service of the gateway's first endpoint.
#[derive(Debug, Serialize, TS)]
#[ts(optional_fields)]
pub struct OlderGatewayPlan {
    #[ts(as = "Object")]
    gateway: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    host: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    service: Option<ServiceMetadata>,
}

/// The arguments of the Gateway. With endpoints, also the `host` of the first, and its `service` if it has one here.
pub fn older_gateway(
    OlderGatewayRequest { args, access_point, data, cluster }: OlderGatewayRequest,
) -> Result<OlderGatewayPlan> {
    let settings = GatewaySettings::read(data)?;
    settings.check_cluster("the namespace", &cluster)?;
    if !access_point.dns_providers.is_empty() {
        return Err(
            invalid("no DNS records are made here; use a workload's route").at("accessPoint.dnsProviders")
        );
    }
    if access_point.gateway.client_auth.is_some() {
        let message = "no client authentication is set up here; use a workload's route";
        return Err(invalid(message).at("accessPoint.gateway.clientAuth"));
    }
    let names = Vec::from_iter(IndexSet::<String>::from_iter(args.into_list()?));
    if names.is_empty() {
        return Err(invalid("is required; give fqdn or fqdns").at("fqdn"));
    }
    let issuer = access_point.tls_issuers[access_point.issuer_for(&names)?].cluster_issuer_name.as_ref();
    let issuer = issuer.ok_or_else(|| invalid("is required").at("issuer.implRef.data.clusterIssuerName"))?;
    let listener = |hostname: &String| {
        let name = hostname.replace('*', "wildcard");
        json!({
            "name": format!("https-{name}"), "port": settings.https_port, "protocol": "HTTPS", "hostname": hostname,
            "tls": { "mode": "Terminate", "certificateRefs": [{ "name": name }] },
        })
    };
    let first = access_point.gateway.endpoints.first();
    let host = first.map(Endpoint::read).transpose().at("accessPoint.gateway.endpoints[0]")?;
    Ok(OlderGatewayPlan {
        gateway: json!({
            "metadata": { "annotations": { "cert-manager.io/cluster-issuer": issuer } },
            "gatewayClassName": settings.class_name,
            "listeners": names.iter().map(listener).collect::<Vec<_>>(),
        }),
        host: host.map(|endpoint| endpoint.host.to_string()),
        service: first.and_then(|endpoint| ServiceMetadata::in_cluster(endpoint, &cluster.id)),
    })
}
