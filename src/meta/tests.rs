use proptest::prelude::*;
use serde_json::json;

use super::*;

#[test]
fn ids_are_those_that_highstate_derives() {
    for (kind, identity, id) in [
        ("network.v1", "lan", "uhgugvbd5avr5r47nu2c3fiu"),
        ("network.l4-endpoint.v1", "tcp://10.0.0.1:80", "bv3rcyewm3b1n9obza9b5ty0"),
        ("network.l3-endpoint.v1", "example.com", "jobzipilgqd9swn1epyf89bt"),
        ("k8s.service.v1", "üñí", "azjra7lbmmjr4qdqqz30ewvz"),
        // The digests of these two have fewer digits than most.
        ("k8s.cluster.v1", "", "ea0nj7432lydixy93lze6wrb"),
        ("network.v1", "n190", "dva97gdydoa5ut64yb30r8jh"),
    ] {
        assert_eq!(EntityMeta::titled(kind, identity, "any title").id(), id);
    }
}

#[test]
fn a_key_needs_both_a_type_and_an_identity() {
    let entity = json!({ "$meta": { "type": "network.v1", "identity": "lan" } });
    assert_eq!(EntityMeta::key_of(&entity), Some(("network.v1", "lan")));
    for meta in [json!(null), json!({ "type": "network.v1" }), json!({ "type": "a", "identity": 1 })] {
        assert_eq!(EntityMeta::key_of(&json!({ "$meta": meta })), None);
    }
}

proptest! {
    #![proptest_config(crate::property::seeded())]

    #[test]
    fn an_id_has_24_characters_and_starts_with_a_letter(identity in "\\PC{0,12}") {
        let id = EntityMeta::titled("network.v1", identity, "").id();
        prop_assert!(id.len() == 24 && id.starts_with(|it: char| it.is_ascii_lowercase()), "{}", id);
    }
}
