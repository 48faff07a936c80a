//! Endpoints as TypeScript sees them: unions by level, which [`Endpoint`] reads and writes as one type.

#![expect(dead_code, reason = "only declared")]

use serde::Serialize;
use ts_rs::TS;

use super::address::Family;
use super::{Address, Endpoint, Subnet};
use crate::json::Object;
use crate::meta::{EntityMeta, ImplementationReference};

/// What endpoints of every level have.
#[derive(TS)]
#[ts(optional_fields, rename_all = "camelCase")]
pub struct EndpointBase {
    #[ts(rename = "$meta")]
    meta: EntityMeta,
    /// Free-form members under dotted keys, such as `iana.scope`.
    metadata: Object,
    /// The subnet that it is in.
    subnet: Option<Subnet>,
    /// The network that it belongs to.
    network: Option<Network>,
    /// How Highstate reaches it at run time.
    impl_ref: Option<ImplementationReference>,
    #[ts(flatten)]
    host: HostMembers,
}

#[derive(TS)]
#[ts(untagged)]
enum HostMembers {
    Name {
        #[ts(type = r#""hostname""#)]
        r#type: (),
        hostname: String,
        #[ts(optional, type = "undefined")]
        address: (),
    },
    Ip {
        r#type: Family,
        address: Address,
        #[ts(optional, type = "undefined")]
        hostname: (),
    },
}

/// A set of subnets whose hosts reach one another.
#[derive(TS)]
struct Network {
    #[ts(rename = "$meta")]
    meta: EntityMeta,
    subnets: Vec<Subnet>,
}

/// An endpoint with a port: of level 4 or 7.
#[derive(Serialize, TS)]
#[ts(type = "L7Endpoint | EndpointBase & {
    level: 4; port: number; protocol: L4Protocol; appProtocol?: undefined; path?: undefined
}")]
pub struct L4Endpoint(pub Endpoint);

/// An endpoint with an application protocol: a URL. Its `path` has the query, and no leading slash.
#[derive(Serialize, TS)]
#[ts(
    type = "EndpointBase & { level: 7; port: number; protocol: L4Protocol; appProtocol: string; path?: string }"
)]
pub struct L7Endpoint(pub Endpoint);

/// The endpoints of a level or above.
#[derive(TS)]
#[ts(bound = "L: TS", type = "L extends 7 ? L7Endpoint : L extends 4 ? L4Endpoint : L3Endpoint")]
pub struct EndpointByMinLevel<L>(L);

/// `Exact<EndpointByMinLevel<L>>`, in a form that is an `EndpointByMinLevel<L>` in generic code too.
#[derive(TS)]
#[ts(
    bound = "L: TS",
    type = "L extends 7 ? Exact<L7Endpoint> : L extends 4 ? Exact<L4Endpoint> : Exact<L3Endpoint>"
)]
pub struct ExactByMinLevel<L>(L);

/// 3 for a host, 4 with a port, 7 with an application protocol.
#[derive(TS)]
#[ts(type = "3 | 4 | 7")]
pub struct EndpointLevel;

/// An address, or its text.
#[derive(TS)]
#[ts(type = "Address | string")]
pub struct InputAddress;

/// A subnet, one address, or the text of either.
#[derive(TS)]
#[ts(type = "Subnet | Address | string")]
pub struct InputSubnet;

/// An endpoint, an address, or the text of either.
#[derive(TS)]
#[ts(type = "L3Endpoint | Address | string")]
pub struct InputEndpoint;

/// An endpoint with a port, or its text.
#[derive(TS)]
#[ts(type = "L4Endpoint | string")]
pub struct InputL4Endpoint;

/// An endpoint with an application protocol, or its URL.
#[derive(TS)]
#[ts(type = "L7Endpoint | string")]
pub struct InputL7Endpoint;

/// An endpoint of a Kubernetes Service.
#[derive(TS)]
#[ts(type = r#"L4Endpoint & { metadata: { "k8s.service": EndpointServiceMetadata } }"#)]
pub struct ServiceEndpoint;
