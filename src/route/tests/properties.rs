use proptest::prelude::*;
use serde_json::{Value, json};

use super::targets;
use crate::harness::outcome;
use crate::json::items;
use crate::names::is_dns_label;
use crate::route::backend::service_name;
use crate::route::plan_access_point_route;

#[test]
fn the_names_of_backend_services_are_pinned() {
    assert_eq!(service_name("ssh.example.com-0"), "hs-backend-ssh-example-com-0");
    let whole = format!("hs-backend-{}-0", "a".repeat(60));
    let digest = crate::names::sha256_hex(&whole);
    assert_eq!(service_name(&format!("{}.0", "a".repeat(60))), format!("{}-{}", &whole[..54], &digest[..8]));
}

proptest! {
    #![proptest_config(crate::property::seeded())]

    #[test]
    fn a_backend_service_has_a_valid_name(name in "[-._a-cA-Cé0-2 ]{0,90}") {
        let service = service_name(&format!("{name}-0"));
        prop_assert!(is_dns_label(&service));
    }

    #[test]
    fn a_route_with_rules_publishes_only_the_paths_that_it_names(
        own in prop::collection::vec("/[a-c]{1,3}", 0..3),
        by_rule in prop::collection::vec(prop::collection::vec("/[a-c]{1,3}", 1..3), 1..4),
    ) {
        let rules: crate::json::Object =
            by_rule.iter().enumerate().map(|(index, paths)| (format!("r{index}"), json!({
                "paths": paths,
            }))).collect();
        let mut args = json!({ "type": "http", "paths": own, "rules": rules });
        let plan = targets(args.clone(), json!({}));
        for target in items(&plan["targets"]) {
            let holder = match target["rule"].as_str() {
                Some(key) => &mut args["rules"][key],
                None => &mut args,
            };
            holder["backend"] = json!({ "endpoints": ["192.0.2.1:80"] });
        }
        let plan = outcome(plan_access_point_route, json!({
            "args": args,
            "accessPoint": { "gateway": {} },
        }))?;
        let rules: Vec<&Value> = plan["route"]["rules"].as_object().unwrap().values().collect();
        let published: Vec<_> = rules.iter().flat_map(|rule| items(&rule["paths"])).filter_map(Value::as_str).collect();
        prop_assert_eq!(published, own.iter().chain(by_rule.iter().flatten()).collect::<Vec<_>>());
        prop_assert!(rules.iter().all(|rule| items(&rule["backends"]).len() == 1));
    }
}
