use proptest::prelude::*;
use serde_json::json;

use super::*;
use crate::harness::{answer, assert_says, refusal};

#[test]
fn a_label_has_at_most_63_characters_and_no_dot() {
    for name in ["a", "0", "web-1", "a--b", &"a".repeat(63)] {
        assert!(is_dns_label(name), "{name}");
    }
    for name in ["", "-a", "a-", "a.b", "Web", "a_b", "é", &"a".repeat(64)] {
        assert!(!is_dns_label(name), "{name}");
    }
}

#[test]
fn a_subdomain_limits_its_whole_length_and_not_that_of_a_part() {
    for name in ["a.b-c.d", &"a".repeat(253)] {
        assert!(is_dns_subdomain(name), "{name}");
    }
    for name in ["", "a.", ".a", "a..b", "a-.b", "*.a", &"a".repeat(254)] {
        assert!(!is_dns_subdomain(name), "{name}");
    }
}

#[test]
fn a_port_name_has_a_letter_and_no_double_dash() {
    for name in ["http", "9p-files", &"a".repeat(15)] {
        assert!(is_port_name(name), "{name}");
    }
    for name in ["", "80", "8-0", "a--b", "-a", "HTTP", &"a".repeat(16)] {
        assert!(!is_port_name(name), "{name}");
    }
}

#[test]
fn repairs_are_pinned() {
    assert_eq!(safe_label("example.com"), "example-com-a379a6f6");
    assert_eq!(safe_subdomain("A__b.-.c"), format!("a-b.c-{}", &sha256_hex("A__b.-.c")[..8]));
    assert_eq!(slug("-myApp__1."), "myapp-1");
}

#[test]
fn names_that_a_repair_would_make_equal_stay_apart() {
    let long = "a".repeat(300);
    for (one, other) in [("a_b", "a b"), ("Web", "WEB"), (&format!("{long}1"), &format!("{long}2"))] {
        assert_ne!(safe_label(one), safe_label(other));
        assert_ne!(safe_subdomain(one), safe_subdomain(other));
    }
}

#[test]
fn an_object_name_cannot_lead_a_url_elsewhere() {
    assert_eq!(answer(object_name, json!("web.v1")), "web.v1");
    for name in [json!("../secrets"), json!("a?watch=1"), json!(""), json!(7)] {
        assert_says(refusal(object_name, name), "expected a Kubernetes name");
    }
}

proptest! {
    #![proptest_config(crate::property::seeded())]

    #[test]
    fn every_repair_is_valid(text in "[-._a-cA-Cİé0-2 /]{0,300}") {
        prop_assert!(is_dns_label(&safe_label(&text)));
        prop_assert!(is_dns_subdomain(&safe_subdomain(&text)));
    }

    #[test]
    fn a_valid_name_is_never_repaired(name in "[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?") {
        prop_assert_eq!([safe_label(&name), safe_subdomain(&name), slug(&name)], [name.as_str(); 3]);
    }
}
