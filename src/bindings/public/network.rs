//! Addresses, endpoints and selection.

use napi::Either;
use serde_json::Value;

use crate::bindings::{Answer, Arg, Json, Reply};
use crate::error::Locate;
use crate::exact::Exact;
use crate::network::{
    self, Address, Endpoint, Entry, InputAddress, InputEndpoint, InputSubnet, L4Endpoint, L7Endpoint, Lazy,
    Port, Protocol, ServiceMetadata, Subnet,
};
use crate::{Error, Result};

fn candidates(endpoints: Arg) -> Result<Vec<Arg>> {
    Lazy::items(endpoints).ok_or_else(|| Error::expected("an array").at("endpoints"))
}

functions!(
    /// Parses `IP` or `IP/prefix`. An address entity comes back as the same object.
    fn parse_address(address: InputAddress) -> Reply<'_, Exact<Address>> {
        address.parse(|input| Ok(address.same_if(input.is_object(), Exact(Address::read(input)?))))
    }

    /// Parses a subnet, clearing host bits. An address entity stands for that one host.
    /// A subnet entity comes back as the same object.
    fn parse_subnet(subnet: InputSubnet) -> Reply<'_, Exact<Subnet>> {
        subnet.parse(|input| Ok(subnet.same_if(Subnet::is_complete(input), Exact(Subnet::read(input)?))))
    }

    /// The address with its prefix, host bits included: `10.1.2.3/20`.
    fn address_to_cidr(address: Address) -> String {
        Ok(address.parse(Address::from_members)?.to_string())
    }

    /// The subnet as text: `10.1.0.0/20`.
    fn subnet_to_string(subnet: Subnet) -> String {
        Ok(subnet.parse(Subnet::read)?.to_string())
    }

    /// Whether the address is in the subnet. An IPv4 address is in no IPv6 subnet, nor the reverse.
    fn does_address_belong_to_subnet(address: Address, subnet: Subnet) -> bool {
        let address = address.parse(Address::from_members)?;
        Ok(subnet.parse(Subnet::read)?.contains(address))
    }

    /// Whether the address is private, loopback, link-local or shared (`100.64.0.0/10`).
    fn is_private_address(address: Address) -> bool {
        Ok(address.parse(Address::from_members)?.is_private())
    }

    /// One address for each CIDR: the last such object, in the place of the first.
    #[ts = "(addresses: Address[]): Exact<Address>[]"]
    fn merge_addresses(addresses: Vec<Value>) -> Vec<Reply<'_, Address>> {
        addresses.items(network::merge_addresses(&addresses.read()?).at("addresses")?)
    }

    /// Parses `host`, `host:port`, a URL, an address or a hand-written endpoint, and refuses a result below
    /// `minLevel`. A complete endpoint comes back as the same object. As the callback of `map` it takes the
    /// index for `minLevel`, so use `parseEndpoints` for a list.
    ///
    /// @remarks
    /// The default protocol is TCP. A URL's default port is that of its scheme, or 443. A user or a password in
    /// a URL is refused. An IPv6 address with a port goes in brackets, as in `[2001:db8::1]:53`.
    #[ts = "(endpoint: InputEndpoint, index: number, list: readonly unknown[]): Exact<L3Endpoint>"]
    #[ts = "<L extends EndpointLevel = 3>(endpoint: InputEndpoint, minLevel?: L): ExactByMinLevel<L>"]
    fn parse_endpoint(endpoint: Value, min_level: Option<f64>) -> Reply<'_, Endpoint> {
        let input = endpoint.read()?;
        let parsed = Endpoint::read(&input).at("endpoint")?.at_least(min_level.read()?.unwrap_or(3.0))?;
        Ok(endpoint.same_if(network::is_complete(&input), parsed))
    }

    /// Parses a list, skipping `null` and `undefined`, and keeps the first of any duplicates.
    #[ts = "<L extends EndpointLevel = 3>(
        endpoints: (InputEndpoint | null | undefined)[] | null | undefined, minLevel?: L
    ): ExactByMinLevel<L>[]"]
    fn parse_endpoints(endpoints: Option<Vec<Value>>, min_level: Option<f64>) -> Vec<Reply<'_, Endpoint>> {
        let inputs = endpoints.read()?.unwrap_or_default();
        endpoints.items(network::parse_endpoints(&inputs, min_level.read()?.unwrap_or(3.0)).at("endpoints")?)
    }

    /// The host alone, with no brackets and no prefix.
    fn l3_endpoint_to_string(endpoint: Endpoint) -> String {
        Ok(endpoint.parse(Endpoint::read)?.host.to_string())
    }

    /// `host:port`, with brackets around IPv6.
    fn l4_endpoint_to_string(endpoint: L4Endpoint) -> String {
        endpoint.parse(Endpoint::read)?.to_l4_string()
    }

    /// `protocol://host:port`.
    fn l4_endpoint_to_full_string(endpoint: L4Endpoint) -> String {
        endpoint.parse(Endpoint::read)?.to_full_l4_string()
    }

    /// The URL, always with its port.
    fn l7_endpoint_to_string(endpoint: L7Endpoint) -> String {
        endpoint.parse(Endpoint::read)?.to_l7_string()
    }

    /// The host, `host:port` or the URL, by the endpoint's level.
    fn endpoint_to_string(endpoint: Endpoint) -> String {
        Ok(endpoint.parse(Endpoint::read)?.to_string())
    }

    /// The endpoint's one host as `/32` or `/128`. A host name is refused.
    fn l3_endpoint_to_cidr(endpoint: Endpoint) -> String {
        Ok(endpoint.parse(Endpoint::read)?.to_cidr()?.to_string())
    }

    /// Reads `tcp` or `udp`, in any case.
    fn parse_l4_protocol(input: String) -> Json<Protocol> {
        input.read()?.parse().map(Json)
    }

    /// The endpoint's host on another port, at level 4. The protocol defaults to TCP.
    fn l3_endpoint_to_l4(
        endpoint: InputEndpoint,
        port: Port,
        protocol: Option<Protocol>,
    ) -> Json<Exact<L4Endpoint>> {
        let protocol = protocol.read()?.unwrap_or_default();
        Ok(Json(Exact(L4Endpoint(
            endpoint.parse(Endpoint::read)?.on_port(port.parse(Port::read)?, protocol),
        ))))
    }

    /// The endpoint's host and port with an application protocol and a path, at level 7.
    fn l4_endpoint_to_l7(
        endpoint: InputEndpoint,
        app_protocol: String,
        path: Option<String>,
    ) -> Json<Exact<L7Endpoint>> {
        let path = path.read()?.unwrap_or_default();
        let url = endpoint.parse(Endpoint::read)?.with_application(app_protocol.read()?, &path)?;
        Ok(Json(Exact(L7Endpoint(url))))
    }

    /// The endpoint on the host of `base`, and on its port if both have one. It keeps its own `network` and
    /// `implRef`.
    #[ts = "<E extends L3Endpoint>(endpoint: E, base: L3Endpoint): E"]
    fn rebase_endpoint(endpoint: Endpoint, base: Endpoint) -> Json<Endpoint> {
        Ok(Json(endpoint.parse(Endpoint::read)?.rebased(base.parse(Endpoint::read)?)))
    }

    /// One endpoint for each host, port and protocol, with the metadata of its duplicates.
    /// An endpoint without duplicates comes back as the same object.
    #[ts = "<E extends L3Endpoint>(endpoints: E[]): E[]"]
    fn merge_endpoints(endpoints: Vec<Value>) -> Vec<Reply<'_, Value>> {
        endpoints.items(network::merge_endpoints(&endpoints.read()?).at("endpoints")?)
    }

    /// Whether the endpoint belongs to a Service, with a selector, of this cluster.
    #[ts = "(endpoint: L3Endpoint, cluster: Pick<Cluster, 'id'>): endpoint is ServiceEndpoint"]
    fn is_endpoint_from_cluster(endpoint: Value, cluster: Value) -> bool {
        Ok(ServiceMetadata::in_cluster(&endpoint.read()?, &network::cluster_id(cluster)?).is_some())
    }

    /// The endpoint that a client in `cluster` should use: one inside the cluster, else one on a network that
    /// the cluster shares, else a global one, else the first. It is the same object as in the list.
    ///
    /// @remarks
    /// Loopback, link-local and `100.64.0.0/10` addresses count as private. A public address wins over any
    /// host name, and the first endpoint may be one that is internal to another cluster.
    #[ts = "<E extends L3Endpoint>(endpoints: E[], cluster?: ClusterNodes): E | undefined"]
    fn get_best_endpoint(endpoints: Value, cluster: Value) -> Either<Reply<'_, Endpoint>, ()> {
        let best = network::best_endpoint(&candidates(endpoints)?, cluster.given())?;
        best.map_or(Ok(Either::B(())), |index| endpoints.item(Entry::Given(index)).map(Either::A))
    }

    /// `getBestEndpoint`, refusing an empty list.
    #[ts = "<E extends L3Endpoint>(endpoints: E[], cluster?: ClusterNodes): E"]
    fn require_best_endpoint(endpoints: Value, cluster: Value) -> Reply<'_, Endpoint> {
        endpoints
            .item(Entry::Given(network::require_best_endpoint(&candidates(endpoints)?, cluster.given())?))
    }
);
