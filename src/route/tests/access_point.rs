use serde_json::{Value, json};

use super::{access_point, cluster, gateway_data};
use crate::Result;
use crate::harness::{answer, assert_says, keys, outcome, refusal};
use crate::json::merged;
use crate::route::{GatewaySettings, access_point_entity, older_gateway, plan_access_point_route};

/// An HTTP route, with `more` merged over the access point.
fn plan(args: Value, more: Value) -> Result<Value> {
    let request = json!({
        "args": merged(json!({ "type": "http" }), args),
        "accessPoint": merged(access_point(), more),
    });
    outcome(plan_access_point_route, request)
}

fn older(more: Value) -> Result<Value> {
    let issuers = json!([{ "zones": ["example.com"], "clusterIssuerName": "public" }]);
    let request = json!({
        "args": { "fqdn": "*.example.com" }, "accessPoint": { "gateway": {}, "tlsIssuers": issuers },
        "data": gateway_data(), "cluster": cluster(),
    });
    outcome(older_gateway, merged(request, more))
}

#[test]
fn an_entity_names_this_package_as_both_implementations() {
    assert_eq!(
        access_point()["tlsIssuers"][0]["implRef"],
        json!({
            "package": "@highstate/k8s",
            "data": { "cluster": cluster(), "clusterIssuerName": "public" },
        })
    );
    assert_eq!(
        answer(GatewaySettings::read, gateway_data()),
        json!({ "className": "edge", "httpPort": 80, "httpsPort": 443, "hasController": false })
    );
}

#[test]
fn an_issuer_and_its_zones_come_together() {
    for (more, message) in [
        (json!({ "issuer": "public" }), "zones: is required"),
        (json!({ "zones": ["example.com"] }), "issuer: is required"),
        (json!({ "isuer": "public" }), "did you mean issuer?"),
    ] {
        let args = merged(json!({ "cluster": cluster(), "gatewayClassName": "edge" }), more);
        assert_says(refusal(access_point_entity, args), message);
    }
}

#[test]
fn data_that_lacks_a_member_is_refused_by_its_name() {
    for key in ["cluster", "namespace", "className"] {
        let error = refusal(GatewaySettings::read, merged(gateway_data(), json!({ key: null })));
        assert_says(error, &format!("gateway.implRef.data.{key}: is required"));
    }
}

#[test]
fn the_issuer_is_the_first_whose_zones_cover_every_name() {
    let issuer = |names| {
        let wider = json!({ "tlsIssuers": [{ "zones": ["example.org", "example.com"] }] });
        plan(json!({ "fqdns": names }), wider).unwrap()["issuer"].take()
    };
    assert_eq!(issuer(["example.com", "a.b.example.com"]), 0);
    assert_eq!(issuer(["example.com", "example.org"]), 1);
}

#[test]
fn a_zone_matches_whole_labels() {
    let error = plan(json!({ "fqdn": "myexample.com" }), json!({})).unwrap_err();
    assert_says(error, r#"no TLS issuer of the access point covers "myexample.com""#);
}

#[test]
fn only_a_named_http_route_that_is_not_plain_gets_a_certificate() {
    let has_issuer = |args| {
        let args = merged(json!({ "fqdn": "example.com" }), args);
        plan(args, json!({})).unwrap()["issuer"].is_number()
    };
    assert!(has_issuer(json!({ "plain": false, "insecure": true })));
    for args in [
        json!({ "plain": true }),
        json!({ "insecure": true }),
        json!({ "type": "tls" }),
        json!({ "fqdn": null }),
    ] {
        assert!(!has_issuer(args.clone()), "{args}");
    }
}

#[test]
fn the_own_rule_comes_first_and_lists_of_rules_are_joined() {
    let rules =
        json!({ "b": [{ "path": "/1" }, { "paths": ["/2"] }], "empty": {}, "default": { "backend": {} } });
    let rules = plan(json!({ "path": "/own", "rules": rules }), json!({})).unwrap()["route"]["rules"].take();
    assert_eq!(keys(&rules), ["default", "b"]);
    assert_eq!(rules["default"], json!({ "type": "http", "paths": ["/own", "/"], "backends": [{}] }));
    assert_eq!(rules["b"]["paths"], json!(["/1", "/2"]));
}

#[test]
fn client_authentication_is_that_of_the_gateway_unless_the_route_has_its_own() {
    let gateway =
        json!({ "gateway": { "clientAuth": { "ca": ["theirs"], "dnsNames": ["a"], "future": 1 } } });
    let auth = |args| plan(args, gateway.clone()).unwrap()["route"]["clientAuth"].take();
    assert_eq!(auth(json!({})), json!({ "ca": ["theirs"], "dnsNames": ["a"] }));
    assert_eq!(auth(json!({ "clientAuth": { "ca": ["own"] } })), json!({ "ca": ["own"], "dnsNames": [] }));
}

#[test]
fn a_misspelling_that_would_publish_more_is_refused() {
    let misspelt = json!({ "clientAuth": { "ca": ["x"], "dnsName": ["a"] } });
    for (args, message) in [
        (json!({ "rules": { "hook": { "pth": "/hook" } } }), "rules.hook: unknown key"),
        (json!({ "hostname": "a.example.com" }), r#"unknown key "hostname""#),
        (json!({ "clientAut": {} }), "did you mean clientAuth?"),
        (misspelt.clone(), "did you mean dnsNames?"),
    ] {
        assert_says(plan(args, json!({})).unwrap_err(), message);
    }
    assert_says(
        plan(json!({}), json!({ "gateway": misspelt })).unwrap_err(),
        "accessPoint.gateway.clientAuth: ",
    );
}

#[test]
fn a_name_that_would_get_no_dns_record_is_refused() {
    let providers = json!({ "dnsProviders": [{}] });
    assert!(plan(json!({}), providers.clone()).is_ok());
    assert_says(plan(json!({ "fqdn": "example.com" }), providers).unwrap_err(), "accessPoint.dnsProviders: ");
}

#[test]
fn the_older_gateway_asks_cert_manager_for_a_certificate_of_each_name() {
    assert_eq!(
        older(json!({})).unwrap()["gateway"],
        json!({
            "metadata": { "annotations": { "cert-manager.io/cluster-issuer": "public" } },
            "gatewayClassName": "edge",
            "listeners": [{
                "name": "https-wildcard.example.com",
                "port": 443,
                "protocol": "HTTPS",
                "hostname": "*.example.com",
                "tls": { "mode": "Terminate", "certificateRefs": [{ "name": "wildcard.example.com" }] },
            }],
        })
    );
}

#[test]
fn the_older_gateway_refuses_what_it_would_leave_undone() {
    for (more, message) in [
        (json!({ "accessPoint": { "tlsIssuers": null } }), "no TLS issuer"),
        (json!({ "accessPoint": { "dnsProviders": [{}] } }), "no DNS records"),
        (
            json!({ "accessPoint": { "gateway": { "clientAuth": { "ca": ["pem"] } } } }),
            "no client authentication",
        ),
        (json!({ "args": { "fqdn": null } }), "fqdn: is required"),
        (json!({ "cluster": { "id": "c2" } }), "but the gateway is in the cluster"),
    ] {
        assert_says(older(more).unwrap_err(), message);
    }
}

#[test]
fn an_access_point_without_issuers_serves_a_name_without_a_certificate() {
    let args = json!({ "fqdn": "example.org", "rules": { "absent": null } });
    assert_eq!(plan(args, json!({ "tlsIssuers": null })).unwrap()["issuer"], Value::Null);
}
