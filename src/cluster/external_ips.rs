//! The addresses at which a cluster's nodes can be reached from outside.

use k8s_openapi::api::core::v1::Node;
use kube::api::ListParams;
use kube::{Api, ResourceExt};

use super::transport::{Connection, Session, list_all};
use crate::Result;
use crate::network::{Address, InternalIpsPolicy};

/// The addresses of every node, in the API server's order. Repeats stay.
pub async fn detect_external_ips(connection: Connection, policy: InternalIpsPolicy) -> Result<Vec<Address>> {
    external_ips(&connection.open().await?, policy).await
}

pub(super) async fn external_ips(session: &Session, policy: InternalIpsPolicy) -> Result<Vec<Address>> {
    let nodes = Api::all(session.client());
    let listing = list_all(&nodes, ListParams::default(), |node| Some(node_addresses(&node, policy)));
    let by_node = session.run("list nodes", listing).await?;
    Ok(by_node.into_iter().collect::<Result<Vec<_>>>()?.concat())
}

/// A node's first `ExternalIP`, then its first `InternalIP` if the policy admits it.
fn node_addresses(node: &Node, policy: InternalIpsPolicy) -> Result<Vec<Address>> {
    let external = first_address(node, "ExternalIP")?;
    let internal = match policy {
        InternalIpsPolicy::Always => first_address(node, "InternalIP")?,
        InternalIpsPolicy::Public => first_address(node, "InternalIP")?.filter(|it| !it.is_private()),
        InternalIpsPolicy::Never => None,
    };
    Ok(external.into_iter().chain(internal).collect())
}

fn first_address(node: &Node, kind: &str) -> Result<Option<Address>> {
    let mut listed = node.status.iter().flat_map(|status| &status.addresses).flatten();
    let parsed = listed.find(|it| it.type_ == kind).map(|it| it.address.parse::<Address>());
    parsed.transpose().map_err(|error| error.at(kind).about("Node", &node.name_any()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::InternalIpsPolicy::{Always, Never, Public};
    use super::*;

    fn node(addresses: &[(&str, &str)]) -> Node {
        let addresses: Vec<_> =
            addresses.iter().map(|(kind, address)| json!({ "type": kind, "address": address })).collect();
        let node = json!({ "metadata": { "name": "worker" }, "status": { "addresses": addresses } });
        serde_json::from_value(node).unwrap()
    }

    fn values(node: &Node, policy: InternalIpsPolicy) -> Vec<String> {
        node_addresses(node, policy).unwrap().into_iter().map(Address::value).collect()
    }

    #[test]
    fn takes_the_first_of_each_kind_and_the_external_one_first() {
        let node = node(&[
            ("Hostname", "worker"),
            ("InternalIP", "10.0.0.1"),
            ("InternalIP", "2001:db8::1"),
            ("ExternalIP", "203.0.113.1"),
            ("ExternalIP", "203.0.113.2"),
        ]);
        assert_eq!(values(&node, Always), ["203.0.113.1", "10.0.0.1"]);
        assert_eq!(values(&node, Public), ["203.0.113.1"]);
        assert_eq!(values(&node, Never), ["203.0.113.1"]);
    }

    #[test]
    fn keeps_a_public_internal_address_even_as_a_repeat() {
        let node = node(&[("ExternalIP", "203.0.113.1"), ("InternalIP", "203.0.113.1")]);
        assert_eq!(values(&node, Public), ["203.0.113.1", "203.0.113.1"]);
        assert_eq!(values(&node, Never), ["203.0.113.1"]);
    }

    #[test]
    fn a_node_without_status_has_no_address() {
        assert!(values(&Node::default(), Always).is_empty());
    }

    #[test]
    fn a_malformed_address_fails_only_if_the_policy_reads_it() {
        let node = node(&[("InternalIP", "pending")]);
        let message = node_addresses(&node, Public).unwrap_err().to_string();
        assert!(message.starts_with(r#"Node "worker": InternalIP: "pending" is not an IP address"#));
        assert!(values(&node, Never).is_empty());
    }
}
