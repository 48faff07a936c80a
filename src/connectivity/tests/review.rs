//! What a review says of two sets of manifests.

use serde_json::{Value, json};

use super::manifests::*;
use super::stacks::{findings, read, review};
use crate::connectivity::{Comparison, Verdict};
use crate::json::{merged, to_value};

fn with_db_rule(rule: Value) -> Value {
    json!([tiers(8080), policy_for("shop/db", json!({ "ingress": [rule] }))])
}

fn everywhere() -> Value {
    with_db_rule(json!({ "from": [{ "namespaceSelector": {} }], "ports": [{ "port": 5432 }] }))
}

fn stateful(place: &str, more: Value) -> Value {
    let spec = json!({ "template": template("db", 5432), "volumeClaimTemplates": [{ "metadata": { "name": "data" } }] });
    json!([
        deny_all("shop"),
        allow_dns("shop"),
        object("apps/v1", "StatefulSet", place, json!({ "spec": merged(spec, more) }))
    ])
}

#[test]
fn no_change_has_no_finding() {
    let report = review(&tiers(8080), &tiers(8080), json!({ "failOn": "low" }));
    assert_eq!(
        (report.text.lines().next(), report.verdict),
        (Some("### Kubernetes review: no findings"), Verdict::Yes)
    );
}

#[test]
fn the_worst_comes_first() {
    let claim = object("v1", "PersistentVolumeClaim", "shop/data", json!({}));
    assert_eq!(
        review(&json!([tiers(9090), claim]), &everywhere(), json!({})).text,
        "### Kubernetes review: 2 high and 2 medium\n\n\
         **High**\n\n\
         - deletes the claim `shop/data`\n\
         - opens `shop/db:5432` to every namespace\n\n\
         **Medium**\n\n\
         - opens `shop/api:8080` to `shop/web`\n\
         - cuts `shop/web` off from `shop/api:9090`\n"
    );
}

#[test]
fn addresses_are_named_by_what_they_hold() {
    let opened = |block| {
        findings(
            &tiers(8080),
            &with_db_rule(json!({ "from": [{ "ipBlock": block }], "ports": [{ "port": 5432 }] })),
        )
    };
    assert_eq!(opened(json!({ "cidr": "192.0.2.0/24" }))[0], "medium: opens shop/db:5432 to 192.0.2.0/24");
    assert_eq!(
        opened(json!({ "cidr": "0.0.0.0/0", "except": ["10.0.0.0/8"] }))[0],
        "high: opens shop/db:5432 to the internet"
    );
}

#[test]
fn many_changes_share_a_few_sentences() {
    let open = Value::from_iter((0..40).map(|it| deployment(&format!("shop/app{it:02}"))));
    let closed = json!([open, deny_all("shop"), allow_dns("shop")]);
    let some = "shop/app00, shop/app01, shop/app02, shop/app03 and 36 more";
    assert_eq!(
        findings(&open, &closed)[0],
        format!("medium: cuts {some} off from one another on every port")
    );
    // The last of them is any other pod of the namespace.
    let all = some.replace("36", "37");
    assert_eq!(
        findings(&closed, &open)[0],
        format!("high: opens {all} to the internet and every namespace on every port")
    );
    assert!(review(&closed, &open, json!({})).text.lines().count() < 20);
}

#[test]
fn a_deleted_workload_is_said_once() {
    let before = json!([deployment("shop/web"), deployment("shop/old")]);
    assert_eq!(findings(&before, &deployment("shop/web")), ["medium: deletes the Deployment shop/old"]);
}

#[test]
fn a_stateful_set_ranks_by_what_becomes_of_its_claims() {
    let retention = |when: &str, replicas| json!({ "replicas": replicas, "persistentVolumeClaimRetentionPolicy": { when: "Delete" } });
    for (before, (name, after), expected) in [
        (
            json!({}),
            ("shop/postgres", json!({})),
            "high: deletes the StatefulSet shop/db, which abandons its claims data-db-*",
        ),
        (
            retention("whenDeleted", 1),
            ("shop/postgres", json!({})),
            "high: deletes the StatefulSet shop/db, with its claims data-db-*",
        ),
        (
            json!({ "serviceName": "a" }),
            ("shop/db", json!({ "serviceName": "b" })),
            "medium: needs to replace the StatefulSet shop/db for a change of spec.serviceName",
        ),
        (
            json!({}),
            ("shop/db", json!({ "volumeClaimTemplates": null })),
            "high: needs to replace the StatefulSet shop/db for a change of spec.volumeClaimTemplates, which abandons its claims data-db-*",
        ),
        (
            retention("whenScaled", 3),
            ("shop/db", retention("whenScaled", 1)),
            "high: scales the StatefulSet shop/db from 3 to 1, which deletes some of its claims data-db-*",
        ),
    ] {
        assert_eq!(findings(&stateful("shop/db", before), &stateful(name, after))[0], expected);
    }
}

#[test]
fn a_change_that_depends_says_on_what() {
    let private = with_db_rule(json!({ "from": [block("10.0.0.0/16")], "ports": [{ "port": 5432 }] }));
    assert_eq!(
        findings(&tiers(8080), &private)[0],
        "high: may open shop/db:5432 to every namespace; it depends on whether the CNI lets an ipBlock match pods"
    );
    assert_eq!(review(&tiers(8080), &private, json!({ "failOn": "high" })).verdict, Verdict::InDoubt);
}

#[test]
fn the_gate_goes_by_severity_and_by_caveats() {
    let verdict = |after: &Value, request| review(&tiers(8080), after, request).verdict;
    let at = |least| json!({ "failOn": least });
    let unmodelled =
        json!([tiers(8080), object("security.istio.io/v1", "AuthorizationPolicy", "shop/mesh", json!({}))]);
    assert_eq!(verdict(&everywhere(), json!({})), Verdict::Yes);
    assert_eq!(verdict(&everywhere(), at("high")), Verdict::No);
    assert_eq!(
        [verdict(&tiers(9090), at("high")), verdict(&tiers(9090), at("medium"))],
        [Verdict::Yes, Verdict::No]
    );
    assert_eq!(verdict(&unmodelled, at("high")), Verdict::InDoubt);
    assert_eq!(verdict(&unmodelled, json!({ "failOn": "high", "ignore": ["not-modelled"] })), Verdict::Yes);
}

fn service(name: &str, kind: &str) -> Value {
    let spec = json!({ "type": kind, "selector": { "app": name }, "ports": [{ "port": 8080 }] });
    object("v1", "Service", &format!("shop/{name}"), json!({ "spec": spec }))
}

#[test]
fn a_service_that_is_published_is_reported_though_no_connection_changes() {
    let [inside, outside] =
        ["ClusterIP", "LoadBalancer"].map(|it| json!([deployment("shop/db"), service("db", it)]));
    assert_eq!(findings(&inside, &outside), ["high: publishes the Service shop/db through a LoadBalancer"]);
    assert_eq!(
        findings(&outside, &inside),
        ["medium: no longer publishes the Service shop/db through a LoadBalancer"]
    );
}

#[test]
fn an_ingress_that_is_cut_off_ranks_high() {
    let backend = json!({ "defaultBackend": { "service": { "name": "web", "port": { "number": 8080 } } } });
    let ingress = object("networking.k8s.io/v1", "Ingress", "shop/site", json!({ "spec": backend }));
    let site = json!([tiers(8080), service("web", "ClusterIP"), ingress]);
    let open = policy_for("shop/web.in", json!({ "ingress": [{ "ports": [{ "port": 8080 }] }] }));
    assert_eq!(
        findings(&json!([site, open]), &site)[0],
        "high: cuts the Ingress shop/site off from shop/web"
    );
}

#[test]
fn other_dialects_are_reviewed_too() {
    let with = |paths: &[&str]| {
        let http = Value::from_iter(paths.iter().map(|path| json!({ "method": "GET", "path": path })));
        let ports = json!([{ "ports": [{ "port": "5432", "protocol": "TCP" }], "rules": { "http": http } }]);
        let rule = json!({ "fromEndpoints": [{ "matchLabels": { "app": "web" } }], "toPorts": ports });
        let spec = json!({ "endpointSelector": { "matchLabels": { "app": "db" } }, "ingress": [rule] });
        let policy = object("cilium.io/v2", "CiliumNetworkPolicy", "shop/db", json!({ "spec": spec }));
        json!([deployment("shop/web"), deployment("shop/db"), policy])
    };
    let found = findings(&with(&["/health"]), &with(&["/admin"]));
    let expected =
        "medium: may change the traffic allowed from shop/web to shop/db:5432; it depends on the request (";
    assert!(found[0].starts_with(expected) && found[0].contains("now"), "{found:?}");
    let mut unlimited = with(&[]);
    unlimited[2]["spec"]["ingress"][0]["toPorts"][0]["rules"].take();
    let limited = with(&["/health"]);
    assert_eq!(
        findings(&limited, &unlimited),
        ["medium: lifts the limit on requests from shop/web to shop/db:5432"]
    );
    assert_eq!(review(&limited, &unlimited, json!({ "failOn": "medium" })).verdict, Verdict::No);

    for (before, after, start) in [
        (
            &limited,
            &unlimited,
            "now allows every request on TCP 5432; the old version allows TCP 5432 depending",
        ),
        (&unlimited, &limited, "no longer allows every request on TCP 5432; now allows TCP 5432 depending"),
    ] {
        let comparison = compare(before, after);
        assert!(comparison.exposures[0].condition.as_ref().unwrap().starts_with(start), "{comparison:?}");
        assert_eq!(to_value(comparison.summary()), json!({ "isSame": false, "warnings": [], "caveats": [] }));
    }
}

fn compare(before: &Value, after: &Value) -> Comparison {
    let [before, after] = [before, after].map(|it| read(it, "after", json!({})).unwrap());
    before.compare(&after).unwrap()
}

#[test]
fn a_change_that_is_not_evaluated_is_named_and_never_shown() {
    type Write = fn(&str) -> Value;
    let policies: [(&str, &str, Write, bool); 4] = [
        (
            "cilium.io/v2",
            "CiliumNetworkPolicy",
            |it| {
                let rules = json!({ "http": [{ "headers": [format!("X-Token: {it}")] }] });
                json!({ "endpointSelector": {}, "ingress": [{ "toPorts": [{ "ports": [{ "port": "80" }], "rules": rules }] }] })
            },
            false,
        ),
        (
            "projectcalico.org/v3",
            "NetworkPolicy",
            |it| {
                let http = json!({ "headers": [{ "header": "x-token", "operator": "In", "values": [it] }] });
                json!({ "ingress": [{ "action": "Allow", "protocol": "TCP", "http": http }] })
            },
            false,
        ),
        (
            "cilium.io/v2",
            "CiliumClusterwideNetworkPolicy",
            |it| json!({ "nodeSelector": {}, "ingress": [{ "fromCIDR": [format!("{it}/32")] }] }),
            true,
        ),
        (
            "projectcalico.org/v3",
            "GlobalNetworkPolicy",
            |it| {
                let rule = json!({ "action": "Allow", "source": { "nets": [format!("{it}/32")] } });
                json!({ "selector": "has(host)", "preDNAT": true, "applyOnForward": true, "ingress": [rule] })
            },
            true,
        ),
    ];
    for (version, kind, write, is_for_hosts) in policies {
        let with = |place, value| {
            json!([deployment("shop/db"), object(version, kind, place, json!({ "spec": write(value) }))])
        };
        let before = with("shop/p", "192.0.2.1");
        for place in ["shop/p", "shop/renamed"] {
            let comparison = compare(&before, &with(place, "192.0.2.2"));
            let summary = to_value(comparison.summary());
            assert!(
                summary["caveats"][0].is_object() && !summary.to_string().contains("192.0.2"),
                "{kind}: {summary}"
            );
            assert!(comparison.gaps[0].message.ends_with("which the analysis does not evaluate"), "{kind}");
            assert!(compare(&before, &with(place, "192.0.2.1")).gaps.is_empty(), "{kind}");
        }
        assert_eq!(compare(&before, &deployment("shop/db")).gaps.len(), usize::from(is_for_hosts), "{kind}");
        assert_eq!(
            review(&before, &with("shop/p", "192.0.2.2"), json!({ "failOn": "high" })).verdict,
            Verdict::InDoubt
        );
    }
}

#[test]
fn a_rule_that_a_pod_of_any_new_namespace_can_meet_ranks_high() {
    let all_but = json!({ "matchExpressions": [{ "key": "team", "operator": "NotIn", "values": ["a"] }] });
    for (peer, severity) in [
        (json!({ "namespaceSelector": all_but }), "high"),
        (merged(app("job"), json!({ "namespaceSelector": {} })), "high"),
        (json!({ "namespaceSelector": { "matchLabels": { "team": "a" } } }), "medium"),
    ] {
        let found =
            findings(&tiers(8080), &with_db_rule(json!({ "from": [peer], "ports": [{ "port": 5432 }] })));
        assert!(found[0].starts_with(&format!("{severity}: opens shop/db:5432 to ")), "{found:?}");
    }
}

#[test]
fn a_service_that_leads_elsewhere_or_lets_more_in_is_reported() {
    let workloads = ["shop/web", "shop/db"].map(deployment);
    let with = |kind, fields: Value| {
        let mut web = service("web", kind);
        web["spec"].as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        json!([workloads, web])
    };
    let ranges = |all: &[&str]| json!({ "loadBalancerSourceRanges": all });
    let (inside, outside, same) = ("ClusterIP", "LoadBalancer", || json!({}));
    let cut = "medium: cuts the Service shop/web off from shop/web";
    let wider = "high: opens the load balancer of the Service shop/web to more addresses";
    for (kind, before, after, expected) in [
        (inside, same(), json!({ "selector": { "app": "wbe" } }), vec![cut]),
        (
            inside,
            same(),
            json!({ "selector": { "app": "db" } }),
            vec![cut, "medium: leads the Service shop/web to shop/db"],
        ),
        (
            outside,
            same(),
            json!({ "selector": { "app": "db" } }),
            vec!["high: leads the published Service shop/web to shop/db", cut],
        ),
        (
            inside,
            same(),
            json!({ "ports": [{ "port": 80 }] }),
            vec!["medium: removes TCP 8080 from the Service shop/web"],
        ),
        (inside, same(), json!({ "ports": [{ "port": 8080, "targetPort": "http" }] }), vec![]),
        (
            inside,
            same(),
            json!({ "ports": [{ "port": 8080, "targetPort": 81 }] }),
            vec!["medium: leads port 8080 of the Service shop/web to TCP 81, and no longer to TCP 8080"],
        ),
        (
            outside,
            same(),
            json!({ "ports": [{ "port": 8080 }, { "port": 9229 }] }),
            vec!["high: publishes TCP 9229 of the Service shop/web too"],
        ),
        (
            inside,
            same(),
            json!({ "externalIPs": ["192.0.2.1"] }),
            vec!["high: publishes the Service shop/web through externalIPs"],
        ),
        (outside, ranges(&["10.0.0.0/16"]), same(), vec![wider]),
        (outside, ranges(&["10.0.0.0/16"]), ranges(&["10.0.0.0/8"]), vec![wider]),
        (outside, ranges(&["10.0.0.0/8"]), ranges(&["10.0.0.0/16"]), vec![]),
        (outside, ranges(&["0.0.0.0/0"]), same(), vec![]),
    ] {
        assert_eq!(findings(&with(kind, before), &with(kind, after)), expected);
    }
    assert_eq!(
        findings(&with(inside, same()), &json!(workloads)),
        ["medium: deletes the Service shop/web, which leads to shop/web"]
    );
    assert_eq!(findings(&with(inside, same()), &workloads[1]), ["medium: deletes the Deployment shop/web"]);
}

#[test]
fn a_new_host_port_ranks_high() {
    let ports = json!([{ "containerPort": 8080, "hostPort": 80 }]);
    let published =
        deployment_with("shop/db", 8080, json!({ "spec": { "containers": [{ "ports": ports }] } }));
    assert_eq!(
        findings(&deployment("shop/db"), &published),
        ["high: publishes the Deployment shop/db on its nodes, through hostPort 80"]
    );
    assert_eq!(findings(&published, &published), [""; 0]);
}

#[test]
fn a_renamed_workload_that_loses_its_protection_ranks_high() {
    let is_high = |before, after| {
        let all = findings(&before, &after);
        assert!(all.iter().any(|it| it.contains("opens the new")), "{all:?}");
        all.iter().any(|it| it.starts_with("high: opens the new"))
    };
    let open_on = |place: &str, port: u16| {
        json!([deployment(place), policy_for(place, json!({ "ingress": [{ "ports": [{ "port": port }] }] }))])
    };
    let closed = || json!([deployment("shop/db"), policy_for("shop/db", json!({}))]);
    assert!(is_high(closed(), deployment("shop/database")));
    assert!(is_high(closed(), deployment("data/db")));
    assert!(is_high(open_on("shop/web", 8080), open_on("shop/site", 9090)));

    assert!(!is_high(open_on("shop/web", 8080), open_on("shop/site", 8080)));
    assert!(!is_high(deployment("shop/db"), deployment("shop/database")));
    assert!(!is_high(closed(), deployment("blog/web")));
    assert!(!is_high(closed(), json!([closed(), deployment("shop/web")])));
}
