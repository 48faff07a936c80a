use serde_json::{Value, json};

use super::{endpoint, entity};
use crate::ErrorCode;
use crate::harness::assert_says;
use crate::json::{merged, to_value};
use crate::network::{Endpoint, Port, Protocol, check_metadata_keys, is_complete};

fn parsed(text: &str) -> Value {
    to_value(endpoint(text))
}

fn refusal(text: &str) -> crate::Error {
    text.parse::<Endpoint>().unwrap_err()
}

#[test]
fn the_level_and_the_identity_follow_from_the_text() {
    for (text, level, identity) in [
        ("db", 3, "db"),
        ("fd00::1", 3, "fd00::1"),
        ("db:5432", 4, "tcp://db:5432"),
        ("udp://[FD00::1]:53/ignored", 4, "udp://[fd00::1]:53"),
        (" HTTPS://db/a?b ", 7, "tcp:https://db:443/a?b"),
        ("dns://10.0.0.1", 7, "udp:dns://10.0.0.1:53"),
    ] {
        let entity = parsed(text);
        assert_eq!(entity["level"], level);
        assert_eq!(entity["$meta"]["type"], format!("network.l{level}-endpoint.v1"));
        assert_eq!(entity["$meta"]["identity"], identity);
    }
}

#[test]
fn a_scheme_has_its_own_default_port_or_443() {
    for (scheme, port) in [
        ("http", 80),
        ("ws", 80),
        ("dhcp", 67),
        ("ftp", 21),
        ("ssh", 22),
        ("mysql", 3306),
        ("postgres", 5432),
        ("postgresql", 5432),
        ("redis", 6379),
        ("mongodb", 27017),
        ("git+ssh", 443),
        ("s3", 443),
    ] {
        assert_eq!(parsed(&format!("{scheme}://host"))["port"], port, "{scheme}");
    }
}

#[test]
fn a_path_loses_one_slash_and_is_not_decoded() {
    let paths =
        ["https://a/", "https://a//b%20c", "https://a:8443?page=2"].map(|it| parsed(it)["path"].take());
    assert_eq!(json!(paths), json!([null, "/b%20c", "?page=2"]));
}

#[test]
fn a_host_name_is_kept_as_written_and_has_no_scope() {
    for name in ["DB.example.com.", "*.example.com", "_sip._udp", "1.2.3.4x"] {
        let entity = parsed(name);
        assert_eq!((&entity["hostname"], &entity["metadata"]), (&json!(name), &json!({})));
    }
}

#[test]
fn an_address_has_a_scope() {
    assert_eq!(parsed("10.0.0.1:80")["metadata"], json!({ "iana.scope": "private" }));
    assert_eq!(parsed("203.0.113.1")["metadata"], json!({ "iana.scope": "global" }));
}

#[test]
fn two_colons_make_an_address_and_not_a_port() {
    let entity = parsed("2001:db8::1:80");
    assert_eq!((&entity["type"], entity.get("port")), (&json!("ipv6"), None));
}

#[test]
fn a_prefix_is_kept_in_the_subnet_alone() {
    let host = endpoint("10.1.2.3/24:443");
    assert_eq!(to_value(&host)["subnet"]["prefixLength"], 24);
    assert_eq!([host.to_string(), host.to_cidr().unwrap().to_string()], ["10.1.2.3:443", "10.1.2.3/32"]);
}

#[test]
fn a_mistyped_address_never_becomes_a_host_name() {
    for text in ["999.1.1.1", "10.0.0.0/33", "10.0.0", "1::2::3", "my db", "[::1", "[::1]80", ""] {
        assert_eq!(refusal(text).code(), ErrorCode::InvalidEndpoint, "{text}");
    }
}

#[test]
fn a_bad_or_missing_port_is_refused_as_such() {
    for text in ["db:0", "db:65536", "db:000080", "db:+80", "db:abc", "db:", "db:80/path", "tcp://db"] {
        assert_says(refusal(text), "port");
    }
}

#[test]
fn a_url_with_credentials_is_refused_without_them() {
    let message = refusal("postgres://app:hun/ter2@db/app").to_string();
    assert!(message.contains("credentials") && !message.contains("hun") && !message.contains("ter2"));
}

#[test]
fn each_form_ignores_what_is_above_its_level() {
    let url = endpoint("https://[fd00::1]/a?b");
    assert_eq!(
        [url.to_l4_string(), url.to_full_l4_string(), url.to_l7_string()].map(Result::unwrap),
        ["[fd00::1]:443", "tcp://[fd00::1]:443", "https://[fd00::1]:443/a?b"]
    );
}

#[test]
fn a_form_above_the_level_is_refused_with_the_fix() {
    assert_says(endpoint("db").to_l4_string().unwrap_err(), "of level 3, and level 4 is needed; add a port");
    assert_says(endpoint("db:80").to_l7_string().unwrap_err(), "write it as a URL");
    assert_says(endpoint("db").to_cidr().unwrap_err(), "hostname");
}

#[test]
fn a_new_port_drops_the_application() {
    let moved = endpoint("https://db/a").on_port(Port::new(53).unwrap(), Protocol::Udp);
    assert_eq!(moved, endpoint("udp://db:53"));
}

#[test]
fn an_application_keeps_the_transport_and_always_has_a_path() {
    let with = |path| endpoint("udp://db:80").with_application("http".into(), path).unwrap();
    assert_eq!(to_value(with("/health"))["$meta"]["identity"], "udp:http://db:80/health");
    assert_eq!(to_value(with(""))["path"], "");
}

#[test]
fn rebasing_takes_the_port_only_if_both_have_one() {
    for (own, base, rebased) in [
        ("https://db/a", "proxy:8443", "https://proxy:8443/a"),
        ("udp://db:53", "proxy", "udp://proxy:53"),
        ("db", "proxy:8443", "proxy"),
        ("10.0.0.1:80", "203.0.113.1", "203.0.113.1:80"),
    ] {
        assert_eq!(endpoint(own).rebased(endpoint(base)), endpoint(rebased));
    }
}

#[test]
fn a_plain_object_gets_the_defaults_of_its_text() {
    let named = json!({ "level": 4, "type": "hostname", "hostname": " db ", "port": 80, "unknown": 1 });
    let address = json!({ "value": "10.0.0.1", "subnet": { "prefixLength": 8 } });
    assert_eq!(Endpoint::read(&named).unwrap(), endpoint("db:80"));
    assert_eq!(
        Endpoint::read(&json!({ "level": 3, "type": "ipv4", "address": address })).unwrap(),
        endpoint("10.0.0.1/8")
    );
}

#[test]
fn a_plain_object_keeps_its_scope_its_network_and_its_implementation() {
    let meta = json!({ "type": "network.v1", "identity": "lan" });
    let given = json!({
        "level": 3,
        "type": "ipv4",
        "address": { "value": "10.0.0.1" },
        "metadata": { "iana.scope": "global" },
        "network": { "$meta": meta }, "implRef": { "package": "vpn", "data": {} },
    });
    let rebuilt = to_value(Endpoint::read(&given).unwrap());
    assert_eq!((&rebuilt["metadata"], &rebuilt["implRef"]), (&given["metadata"], &given["implRef"]));
    assert_eq!(rebuilt["network"], json!({ "$meta": meta, "subnets": [] }));
}

#[test]
fn a_fault_in_a_plain_object_is_named_by_its_member() {
    for (fault, member) in [
        (json!({ "port": 0 }), "port: "),
        (json!({ "protocol": "TCP" }), "protocol: "),
        (json!({ "hostname": " " }), "hostname: "),
        (json!({ "type": "ipv5" }), "type: "),
        (json!({ "level": 7 }), "appProtocol: "),
        (json!({ "metadata": { "tier": 1 } }), "metadata: "),
        (json!({ "network": {} }), "network: "),
        (json!({ "implRef": { "package": "vpn" } }), "implRef: "),
    ] {
        let object = merged(json!({ "level": 4, "type": "hostname", "hostname": "db", "port": 80 }), fault);
        assert_says(Endpoint::read(&object).unwrap_err(), member);
    }
}

#[test]
fn a_complete_entity_may_have_unknown_members_and_none_of_another_level() {
    assert!(is_complete(&entity("db:80", json!({ "future": 1 }))));
    for change in
        [json!({ "path": "a" }), json!({ "level": 3 }), json!({ "$meta": null }), json!({ "metadata": null })]
    {
        assert!(!is_complete(&entity("db:80", change.clone())), "{change}");
    }
}

#[test]
fn a_metadata_key_is_two_lower_case_names() {
    let passes = |key: &str| check_metadata_keys([&key.to_owned()]).is_ok();
    assert_eq!(["team.tier", "k8s.service", "a.b.c-d"].map(passes), [true; 3]);
    assert_eq!(["tier", "a.tier", "team.t", "Team.tier", "team.1st", "team.a_b"].map(passes), [false; 6]);
}

#[test]
fn an_address_entity_is_an_endpoint_of_level_3() {
    assert_eq!(Endpoint::read(&parsed("10.1.2.3/24:80")["address"]).unwrap(), endpoint("10.1.2.3/24"));
}
