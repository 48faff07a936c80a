use serde_json::json;

use crate::ErrorCode;
use crate::harness::assert_says;
use crate::json::to_value;
use crate::network::{Address, Subnet};

fn address(text: &str) -> Address {
    text.parse().unwrap()
}

#[test]
fn an_entity_has_its_host_and_the_network_that_it_was_written_with() {
    let subnet = |cidr: &str, base: &str, length: u8| {
        json!({
            "$meta": { "type": "network.subnet.v1", "identity": cidr, "title": cidr },
            "type": "ipv4", "baseAddress": base, "prefixLength": length,
        })
    };
    assert_eq!(
        to_value(address(" 10.1.2.3/20 ")),
        json!({
            "$meta": { "type": "network.address.v1", "identity": "10.1.2.3/20", "title": "10.1.2.3/20" },
            "type": "ipv4",
            "value": "10.1.2.3",
            "subnet": subnet("10.1.0.0/20", "10.1.0.0", 20),
            "asSubnet": subnet("10.1.2.3/32", "10.1.2.3", 32),
        })
    );
}

#[test]
fn leading_zeros_are_decimal() {
    assert_eq!(address("010.0.0.001/024").to_string(), "10.0.0.1/24");
}

#[test]
fn ipv6_has_one_canonical_text() {
    for (text, canonical) in [
        ("2001:0DB8:0:0:1:0:0:1", "2001:db8::1:0:0:1/128"),
        ("2001:db8:0:1:1:1:1:1", "2001:db8:0:1:1:1:1:1/128"),
        ("::ffff:10.0.0.1/112", "::ffff:a00:1/112"),
    ] {
        assert_eq!(address(text).to_string(), canonical);
    }
}

#[test]
fn text_that_is_nearly_an_address_is_refused_and_quoted() {
    let nearly =
        ["256.0.0.1", "1.2.3", "1.2.3.4.5", "+1.2.3.4", "10.0.0.0/33", "10.0.0.0/+8", "10.0.0.0/", "::/129"];
    for text in nearly.into_iter().chain(["1::2::3", "fd00::beefy", "fe80::1%eth0"]) {
        let error = text.parse::<Address>().unwrap_err();
        assert_eq!(error.code(), ErrorCode::InvalidAddress);
        assert_says(error, text);
    }
    assert_says(" ".parse::<Address>().unwrap_err(), "is empty");
}

#[test]
fn the_private_ranges_end_where_their_rfcs_say() {
    for (inside, outside) in [
        ("10.255.255.255", "11.0.0.0"),
        ("172.31.255.255", "172.32.0.0"),
        ("172.16.0.0", "172.15.255.255"),
        ("192.168.255.255", "192.169.0.0"),
        ("100.127.255.255", "100.128.0.0"),
        ("169.254.0.1", "169.255.0.0"),
        ("127.0.0.1", "0.0.0.0"),
        ("fdff::1", "fe00::1"),
        ("febf::1", "fec0::1"),
        ("::1", "::"),
        ("::ffff:10.0.0.1", "::ffff:203.0.113.1"),
    ] {
        assert!(address(inside).is_private() && !address(outside).is_private(), "{inside}, {outside}");
    }
}

#[test]
fn a_subnet_from_text_loses_its_host_bits_and_one_from_an_address_is_that_host() {
    assert_eq!(Subnet::read(&json!("10.1.2.3/8")).unwrap().to_string(), "10.0.0.0/8");
    assert_eq!(Subnet::read(&to_value(address("10.1.2.3/8"))).unwrap().to_string(), "10.1.2.3/32");
}

#[test]
fn membership_ignores_the_own_prefix_and_never_crosses_families() {
    let subnet = address("10.1.0.0/16").subnet();
    let inside = ["10.1.2.3/8", "10.2.0.0/8", "::ffff:10.1.2.3"].map(|it| subnet.contains(address(it)));
    assert_eq!(inside, [true, false, false]);
}

#[test]
fn an_object_that_is_no_whole_entity_is_not_an_address() {
    for key in ["$meta", "type", "subnet", "asSubnet"] {
        let mut entity = to_value(address("10.0.0.1"));
        entity[key].take();
        assert_says(Address::read(&entity).unwrap_err(), "an address entity from parseAddress");
    }
}
