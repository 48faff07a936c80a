//! Properties of the parsers.

use std::net::{IpAddr, Ipv6Addr};

use proptest::prelude::*;

use crate::json::to_value;
use crate::network::*;

fn endpoint_like() -> impl Strategy<Value = String> {
    let scheme = "(|tcp://|udp://|https://|DNS://|s3\\+x://|://)";
    let host =
        "([a-c*_.-]{0,6}|[0-9]{1,3}(\\.[0-9]{1,3}){2,4}|\\[?[0-9a-f:]{2,12}\\]?|\\PC{0,3})(/[0-9]{1,3})?";
    (scheme, host, "(|:[0-9]{0,6})", "(|[/?#]\\PC{0,4}x)").prop_map(|(a, b, c, d)| format!("{a}{b}{c}{d}"))
}

proptest! {
    #![proptest_config(crate::property::seeded())]

    #[test]
    fn an_address_survives_its_text_and_its_entity(ip: IpAddr, length in 0..=32u8) {
        let address: Address = format!("{ip}/{length}").parse().unwrap();
        prop_assert_eq!(address.value().parse::<IpAddr>().unwrap(), ip);
        prop_assert_eq!(address.to_string().parse::<Address>().unwrap(), address);
        prop_assert_eq!(Address::read(&to_value(address)).unwrap(), address);
        prop_assert!(address.subnet().contains(address));
    }

    #[test]
    fn ipv6_text_is_always_hexadecimal(low: u32, mapped: bool) {
        let ip = Ipv6Addr::from(u128::from(low) | if mapped { 0xffff << 32 } else { 0 });
        prop_assert!(!ip.to_string().parse::<Address>().unwrap().value().contains('.'));
    }

    #[test]
    fn a_parsed_endpoint_is_complete_and_reads_back(text in endpoint_like()) {
        if let Ok(endpoint) = text.parse::<Endpoint>() {
            let entity = to_value(&endpoint);
            prop_assert!(is_complete(&entity));
            prop_assert_eq!(&Endpoint::read(&entity).unwrap(), &endpoint);
            prop_assert_eq!(endpoint.to_string().parse::<Endpoint>().unwrap().to_string(), endpoint.to_string());
        }
    }

    #[test]
    fn a_refusal_never_shows_a_password(before in "[/?#:\\[a-z]{0,3}", after in "[/?#:a-z]{0,3}") {
        if let Err(error) = format!("postgres://app:{before}hunter2{after}@db:5432/app").parse::<Endpoint>() {
            prop_assert!(!error.to_string().contains("hunter2"));
        }
    }
}
