//! The property that matters: a manifest lets through exactly what its arguments ask for.
//!
//! [`asked`] states what arguments mean and [`enforced`] what a manifest does. Neither calls the code under test.

mod asked;
mod enforced;
mod world;

use proptest::prelude::*;
use serde_json::json;

use super::policy_spec;
use crate::json::from_value;

proptest! {
    #![proptest_config(crate::property::seeded())]

    #[test]
    fn a_manifest_allows_exactly_what_was_asked(policy in asked::policy()) {
        for backend in ["native", "cilium"] {
            let request = json!({
                "backend": backend,
                "args": policy.arguments(),
                "hardening": policy.inherited(),
                "cluster": { "id": world::CLUSTER, "apiEndpoints": [format!("{}:6443", world::API_SERVER)] },
            });
            let spec = policy_spec(from_value(request).unwrap()).unwrap().spec;
            let is_native = backend == "native";
            let enforced = if is_native { enforced::native } else { enforced::cilium };
            for flow in world::flows() {
                prop_assert_eq!(enforced(&spec, flow), policy.allows(flow, is_native), "{:?} {}", flow, spec);
            }
        }
    }
}
