//! Endpoints, as text, as hand-written objects and as entities.

#![no_main]

use highstate_k8s_native::json::to_value;
use highstate_k8s_native::network::{Endpoint, best_endpoint, is_complete, merge_endpoints};
use highstate_k8s_native_fuzz::{SECRET, argument, assert_discreet, mutate};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};

fuzz_target!(|text: &str| {
    if !text.contains(SECRET) {
        assert_discreet(&format!("https://user:{SECRET}{text}@host").parse::<Endpoint>());
    }
    let input = argument(text);
    let Ok(endpoint) = Endpoint::read(&input) else { return };
    let entity = to_value(&endpoint);
    assert!(is_complete(&entity));
    assert_eq!(Endpoint::read(&entity).unwrap(), endpoint);

    if input.is_string() {
        let printed = endpoint.to_string();
        assert_eq!(printed.parse::<Endpoint>().unwrap().to_string(), printed);
    }
    let both = [entity, input];
    assert_eq!(merge_endpoints(&both).unwrap().len(), 1);
    assert!(best_endpoint(&both.each_ref(), None).unwrap().is_some());
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed, include_str!("../dictionaries/endpoint.dict"))
});
