//! The property that matters: a manifest lets through exactly what its arguments ask for.
//!
//! [`asked`] says what arguments mean and [`enforced`] what a manifest does, without the code under test.

use proptest::prelude::*;

use super::{asked, enforced, world};
use crate::harness::answer;
use crate::policy::policy_spec;

proptest! {
    #![proptest_config(crate::property::seeded())]

    #[test]
    fn a_manifest_allows_exactly_what_was_asked(policy in asked::policy()) {
        for backend in ["native", "cilium"] {
            let spec = answer(policy_spec, policy.request(backend, &policy.arguments()))["spec"].take();
            let is_native = backend == "native";
            let enforced = if is_native { enforced::native } else { enforced::cilium };
            for flow in world::flows() {
                prop_assert_eq!(enforced(&spec, flow), policy.allows(flow, is_native), "{:?} {}", flow, spec);
            }
        }
    }
}
