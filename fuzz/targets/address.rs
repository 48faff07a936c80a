//! Addresses and subnets, as text and as entities.

#![no_main]

use std::net::IpAddr;

use highstate_k8s_native::json::to_value;
use highstate_k8s_native::network::{Address, Subnet};
use highstate_k8s_native_fuzz::{argument, mutate};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_target!(|text: &str| {
    if let Ok(ip) = text.parse::<IpAddr>() {
        assert_eq!(text.parse::<Address>().unwrap().value().parse(), Ok(ip));
    }
    let input = argument(text);
    for address in [Address::read(&input), Address::from_members(&input)].into_iter().flatten() {
        assert_eq!(address.to_string().parse::<Address>().unwrap(), address);
        assert_eq!(Address::read(&to_value(address)).unwrap(), address);
        assert!(address.subnet().contains(address) && address.as_subnet().contains(address));
    }
    if let Ok(subnet) = Subnet::read(&input) {
        assert!(subnet.to_string().parse::<Address>().unwrap().is_base_of_subnet());
        assert_eq!(Subnet::read(&subnet.to_string().into()).unwrap(), subnet);
        assert_eq!(Subnet::read(&to_value(subnet)).unwrap(), subnet);
    }
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed, include_str!("../dictionaries/address.dict"))
});
