//! Addresses, endpoints and selection.

use napi_derive::napi;
use serde_json::Value;

use super::bridge::{Arg, Json, Reply};
use crate::Result;
use crate::error::Locate;
use crate::network::{self, Address, Endpoint, Entry, Lazy, Port, Protocol, ServiceMetadata, Subnet};

fn endpoint_of(endpoint: Arg) -> Result<Endpoint> {
    endpoint.parse("endpoint", Endpoint::read)
}

fn candidates(endpoints: Arg) -> Result<Vec<Arg>> {
    Lazy::items(endpoints).ok_or_else(|| crate::Error::expected("an array").at("endpoints"))
}

fn level_of(min_level: Arg) -> Result<f64> {
    Ok(min_level.read::<Option<f64>>("minLevel")?.unwrap_or(3.0))
}

/// Parses `IP` or `IP/prefix`. An address entity comes back as the same object.
#[napi(catch_unwind, ts_args_type = "address: InputAddress", ts_return_type = "Exact<Address>")]
pub fn parse_address(address: Arg) -> Result<Reply<Address>> {
    let input = address.read("address")?;
    let parsed = Address::read(&input).at("address")?;
    Ok(if input.is_object() { address.same() } else { Reply::New(Json(parsed)) })
}

/// Parses a subnet, clearing host bits. An address entity stands for that one host.
/// A subnet entity comes back as the same object.
#[napi(catch_unwind, ts_args_type = "subnet: InputSubnet", ts_return_type = "Exact<Subnet>")]
pub fn parse_subnet(subnet: Arg) -> Result<Reply<Subnet>> {
    let input = subnet.read("subnet")?;
    let parsed = Subnet::read(&input).at("subnet")?;
    Ok(if Subnet::is_complete(&input) { subnet.same() } else { Reply::New(Json(parsed)) })
}

/// The address with its prefix, host bits included: `10.1.2.3/20`.
#[napi(catch_unwind, ts_args_type = "address: Address")]
pub fn address_to_cidr(address: Arg) -> Result<String> {
    Ok(address.parse("address", Address::from_members)?.to_string())
}

/// The subnet as text: `10.1.0.0/20`.
#[napi(catch_unwind, ts_args_type = "subnet: Subnet")]
pub fn subnet_to_string(subnet: Arg) -> Result<String> {
    Ok(subnet.parse("subnet", Subnet::read)?.to_string())
}

/// Whether the address is in the subnet. An IPv4 address is in no IPv6 subnet, nor the reverse.
#[napi(catch_unwind, ts_args_type = "address: Address, subnet: Subnet")]
pub fn does_address_belong_to_subnet(address: Arg, subnet: Arg) -> Result<bool> {
    let address = address.parse("address", Address::from_members)?;
    Ok(subnet.parse("subnet", Subnet::read)?.contains(address))
}

/// Whether the address is private, loopback, link-local or shared (`100.64.0.0/10`).
#[napi(catch_unwind, ts_args_type = "address: Address")]
pub fn is_private_address(address: Arg) -> Result<bool> {
    Ok(address.parse("address", Address::from_members)?.is_private())
}

/// One address for each CIDR: the last such object, in the place of the first.
#[napi(catch_unwind, ts_args_type = "addresses: Address[]", ts_return_type = "Exact<Address>[]")]
pub fn merge_addresses(addresses: Arg) -> Result<Vec<Reply<Address>>> {
    addresses.items(network::merge_addresses(&addresses.read::<Vec<_>>("addresses")?).at("addresses")?)
}

/// Parses `host`, `host:port`, a URL, an address or a hand-written endpoint, and refuses a result below
/// `minLevel`. A complete endpoint comes back as the same object.
#[napi(
    catch_unwind,
    ts_generic_types = "L extends EndpointLevel = 3",
    ts_args_type = "endpoint: InputEndpoint, minLevel?: L",
    ts_return_type = "Exact<EndpointByMinLevel<L>>"
)]
pub fn parse_endpoint<'call>(endpoint: Arg<'call>, min_level: Arg) -> Result<Reply<'call, Endpoint>> {
    let input = endpoint.read("endpoint")?;
    let parsed = Endpoint::read(&input).at("endpoint")?.at_least(level_of(min_level)?)?;
    Ok(if network::is_complete(&input) { endpoint.same() } else { Reply::New(Json(parsed)) })
}

/// Parses a list, skipping `null` and `undefined`, and keeps the first of any duplicates.
#[napi(
    catch_unwind,
    ts_generic_types = "L extends EndpointLevel = 3",
    ts_args_type = "endpoints: (InputEndpoint | null | undefined)[] | null | undefined, minLevel?: L",
    ts_return_type = "Exact<EndpointByMinLevel<L>>[]"
)]
pub fn parse_endpoints<'call>(endpoints: Arg<'call>, min_level: Arg) -> Result<Vec<Reply<'call, Endpoint>>> {
    let inputs = endpoints.read::<Option<Vec<_>>>("endpoints")?.unwrap_or_default();
    endpoints.items(network::parse_endpoints(&inputs, level_of(min_level)?).at("endpoints")?)
}

/// The host alone, with no brackets and no prefix.
#[napi(catch_unwind, js_name = "l3EndpointToString", ts_args_type = "endpoint: L3Endpoint")]
pub fn l3_endpoint_to_string(endpoint: Arg) -> Result<String> {
    Ok(endpoint_of(endpoint)?.host.to_string())
}

/// `host:port`, with brackets around IPv6.
#[napi(catch_unwind, js_name = "l4EndpointToString", ts_args_type = "endpoint: L4Endpoint")]
pub fn l4_endpoint_to_string(endpoint: Arg) -> Result<String> {
    endpoint_of(endpoint)?.to_l4_string()
}

/// `protocol://host:port`.
#[napi(catch_unwind, js_name = "l4EndpointToFullString", ts_args_type = "endpoint: L4Endpoint")]
pub fn l4_endpoint_to_full_string(endpoint: Arg) -> Result<String> {
    endpoint_of(endpoint)?.to_full_l4_string()
}

/// The URL, always with its port.
#[napi(catch_unwind, js_name = "l7EndpointToString", ts_args_type = "endpoint: L7Endpoint")]
pub fn l7_endpoint_to_string(endpoint: Arg) -> Result<String> {
    endpoint_of(endpoint)?.to_l7_string()
}

/// The host, `host:port` or the URL, by the endpoint's level.
#[napi(catch_unwind, ts_args_type = "endpoint: L3Endpoint")]
pub fn endpoint_to_string(endpoint: Arg) -> Result<String> {
    Ok(endpoint_of(endpoint)?.to_string())
}

/// The endpoint's one host as `/32` or `/128`. A host name is refused.
#[napi(catch_unwind, js_name = "l3EndpointToCidr", ts_args_type = "endpoint: L3Endpoint")]
pub fn l3_endpoint_to_cidr(endpoint: Arg) -> Result<String> {
    Ok(endpoint_of(endpoint)?.to_cidr()?.to_string())
}

/// Reads `tcp` or `udp`, in any case.
#[napi(
    catch_unwind,
    js_name = "parseL4Protocol",
    ts_args_type = "input: string",
    ts_return_type = "L4Protocol"
)]
pub fn parse_l4_protocol(input: Arg) -> Result<Json<Protocol>> {
    input.read::<String>("input")?.parse().map(Json)
}

/// The endpoint's host on another port, at level 4. The protocol defaults to TCP.
#[napi(
    catch_unwind,
    js_name = "l3EndpointToL4",
    ts_args_type = "endpoint: InputEndpoint, port: number, protocol?: L4Protocol",
    ts_return_type = "Exact<L4Endpoint>"
)]
pub fn l3_endpoint_to_l4(endpoint: Arg, port: Arg, protocol: Arg) -> Result<Json<Endpoint>> {
    let protocol = protocol.read::<Option<_>>("protocol")?.unwrap_or_default();
    Ok(Json(endpoint_of(endpoint)?.on_port(port.parse("port", Port::read)?, protocol)))
}

/// The endpoint's host and port with an application protocol and a path, at level 7.
#[napi(
    catch_unwind,
    js_name = "l4EndpointToL7",
    ts_args_type = "endpoint: InputEndpoint, appProtocol: string, path?: string",
    ts_return_type = "Exact<L7Endpoint>"
)]
pub fn l4_endpoint_to_l7(endpoint: Arg, app_protocol: Arg, path: Arg) -> Result<Json<Endpoint>> {
    let path = path.read::<Option<String>>("path")?.unwrap_or_default();
    endpoint_of(endpoint)?.with_application(app_protocol.read("appProtocol")?, &path).map(Json)
}

/// Refuses keys that the endpoint's metadata may not have.
#[napi(catch_unwind, ts_args_type = "endpoint: L3Endpoint, keys: string[]")]
pub fn check_endpoint_metadata(endpoint: Arg, keys: Arg) -> Result<()> {
    let endpoint = endpoint_of(endpoint)?;
    network::check_metadata_keys(&keys.read::<Vec<_>>("keys")?)
        .map_err(|error| error.about("endpoint", &endpoint.host.to_string()))
}

/// The endpoint on the host of `base`, and on its port if both have one.
#[napi(
    catch_unwind,
    ts_generic_types = "E extends L3Endpoint",
    ts_args_type = "endpoint: E, base: L3Endpoint",
    ts_return_type = "E"
)]
pub fn rebase_endpoint(endpoint: Arg, base: Arg) -> Result<Json<Endpoint>> {
    Ok(Json(endpoint_of(endpoint)?.rebased(base.parse("base", Endpoint::read)?)))
}

/// One endpoint for each host, port and protocol, with the metadata of its duplicates.
/// An endpoint without duplicates comes back as the same object.
#[napi(
    catch_unwind,
    ts_generic_types = "E extends L3Endpoint",
    ts_args_type = "endpoints: E[]",
    ts_return_type = "E[]"
)]
pub fn merge_endpoints(endpoints: Arg) -> Result<Vec<Reply<Value>>> {
    endpoints.items(network::merge_endpoints(&endpoints.read::<Vec<_>>("endpoints")?).at("endpoints")?)
}

/// Whether the endpoint belongs to a Service, with a selector, of this cluster.
#[napi(
    catch_unwind,
    ts_args_type = "endpoint: L3Endpoint, cluster: Pick<Cluster, 'id'>",
    ts_return_type = "endpoint is ServiceEndpoint"
)]
pub fn is_endpoint_from_cluster(endpoint: Arg, cluster: Arg) -> Result<bool> {
    Ok(ServiceMetadata::in_cluster(&endpoint.read("endpoint")?, &network::cluster_id(cluster)?).is_some())
}

/// The endpoint that a client in `cluster` should use: one inside the cluster, else one on a network that
/// the cluster shares, else a global one, else the first. It is the same object as in the list.
#[napi(
    catch_unwind,
    ts_generic_types = "E extends L3Endpoint",
    ts_args_type = "endpoints: E[], cluster?: ClusterNodes",
    ts_return_type = "E | undefined"
)]
pub fn get_best_endpoint<'call>(
    endpoints: Arg<'call>,
    cluster: Arg,
) -> Result<napi::Either<Reply<'call, ()>, ()>> {
    match network::best_endpoint(&candidates(endpoints)?, cluster.given())? {
        Some(index) => endpoints.item(Entry::Given(index)).map(napi::Either::A),
        None => Ok(napi::Either::B(())),
    }
}

/// `getBestEndpoint`, refusing an empty list.
#[napi(
    catch_unwind,
    ts_generic_types = "E extends L3Endpoint",
    ts_args_type = "endpoints: E[], cluster?: ClusterNodes",
    ts_return_type = "E"
)]
pub fn require_best_endpoint<'call>(endpoints: Arg<'call>, cluster: Arg) -> Result<Reply<'call, ()>> {
    let index = network::require_best_endpoint(&candidates(endpoints)?, cluster.given())?;
    endpoints.item(Entry::Given(index))
}
