//! Previews and exported stacks as input.

use serde_json::{Value, json};

use super::manifests::*;
use super::stacks::*;
use super::{lines, reach, try_analysis};
use crate::json::{UNKNOWN, merged, to_value};

fn refusal(document: Value) -> String {
    try_analysis(document).err().unwrap().to_string()
}

fn claim(place: &str) -> Value {
    object("v1", "PersistentVolumeClaim", place, json!({ "spec": { "storageClassName": "fast" } }))
}

fn db_policy(rule: Value) -> Value {
    policy_for("shop/db", json!({ "ingress": [rule] }))
}

/// `yes`, `no`, or `depends` for an answer with a caveat.
fn answer(objects: &[Value], from: &str, to: &str, port: u16) -> &'static str {
    let reach = reach(preview(objects.iter().cloned().map(create)), from, to, json!(port));
    assert!(!reach.to_string().contains("\\u0000"), "{reach}");
    match (reach["caveats"] == json!([]), reach["allowed"] == true) {
        (false, _) => "depends",
        (_, true) => "yes",
        _ => "no",
    }
}

#[test]
fn a_preview_has_two_sides_and_an_export_one() {
    let [old, new] =
        [5432, 6432].map(|port| db_policy(json!({ "from": [app("web")], "ports": [{ "port": port }] })));
    let fixed = [deployment("shop/web"), deployment("shop/db"), deny_all("shop")];
    let out = policy_for("shop/web", json!({ "egress": [{ "to": [app("db")] }] }));
    let all = fixed.into_iter().chain([out]);
    let plan = preview(all.clone().map(same).chain([change("update", old.clone(), new)]));
    let ports =
        |side| to_value(read(&plan, side, json!({})).unwrap().connections().unwrap())[0]["ports"].clone();
    assert_eq!(["before", "after"].map(ports), ["TCP 5432", "TCP 6432"]);

    let resources = Vec::from_iter(all.chain([old]).map(|it| state(&it)));
    let export = json!({ "version": 3, "deployment": { "manifest": {}, "resources": resources } });
    assert_eq!(lines(export), ["shop/web[Deployment] => shop/db[Deployment] : TCP 5432"]);
}

#[test]
fn a_part_of_a_stack_is_refused() {
    let whole = preview([same(deployment("shop/web"))]);
    let with = |more| refusal(merged(whole.clone(), more));
    assert!(with(json!({ "changeSummary": { "same": 4 } })).contains("leaves out 3 of the resources"));
    assert!(with(json!({ "changeSummary": null })).contains("did not finish"));
    assert!(with(json!({ "steps": [{ "op": "merge", "urn": "u" }] })).contains(r#"the step "merge""#));
    assert!(with(json!({ "steps": [{ "op": "update", "urn": "u" }] })).contains("without its state"));
    let failure = json!({ "diagnostics": [{ "severity": "error", "message": "hunter2" }] });
    for error in [with(failure.clone()), refusal(failure)] {
        assert!(error.contains("this preview failed") && !error.contains("hunter2"), "{error}");
    }
    let warning = json!({ "severity": "warning", "message": "Input properties have unknown values. Preview is incomplete." });
    assert_eq!(try_analysis(merged(whole, json!({ "diagnostics": [warning] }))).unwrap().caveats().len(), 1);
}

#[test]
fn a_hidden_peer_doubts_only_what_its_rule_could_allow() {
    for hidden in [UNKNOWN, SECRET] {
        let rule = json!({ "from": [block(hidden), app("api")], "ports": [{ "port": 5432 }] });
        let objects =
            [deployment("shop/web"), deployment("shop/api"), deployment("shop/db"), db_policy(rule)];
        let questions =
            [("192.0.2.1", "db", 5432), ("192.0.2.1", "db", 22), ("api", "db", 5432), ("db", "web", 80)];
        assert_eq!(questions.map(|it| answer(&objects, it.0, it.1, it.2)), ["depends", "no", "yes", "yes"]);
    }
}

#[test]
fn a_hidden_spec_doubts_its_namespace() {
    let objects = [deployment("shop/db"), deployment("blog/web"), policy("shop/all", json!(SECRET))];
    assert_eq!(["db", "web"].map(|to| answer(&objects, "192.0.2.1", to, 80)), ["depends", "yes"]);
}

#[test]
fn hidden_parts_of_a_workload_doubt_only_the_rules_that_read_them() {
    let ask = |web: Value, db: Value, port: Value| {
        let rule = json!({ "from": [app("web")], "ports": [{ "port": port }] });
        let objects =
            [merged(deployment("shop/web"), web), merged(deployment("shop/db"), db), db_policy(rule)];
        [8080, 22].map(|port| answer(&objects, "web", "db", port))
    };
    let template = |template| json!({ "spec": { "template": template } });
    let containers = template(json!({ "spec": { "containers": SECRET } }));
    assert_eq!(ask(json!({}), containers.clone(), json!(8080)), ["yes", "no"]);
    assert_eq!(ask(json!({}), containers, json!("http")), ["depends", "depends"]);
    let unrelated =
        template(json!({ "metadata": { "labels": { "build": UNKNOWN }, "annotations": SECRET } }));
    assert_eq!(ask(unrelated, json!({}), json!(8080)), ["yes", "no"]);
    for web in [
        template(json!({ "metadata": { "labels": { "app": UNKNOWN } } })),
        template(json!({ "metadata": { "labels": UNKNOWN } })),
        json!({ "metadata": { "namespace": UNKNOWN } }),
        json!({ "spec": SECRET }),
    ] {
        assert_eq!(ask(web.clone(), json!({}), json!(8080))[0], "depends", "{web}");
    }
}

#[test]
fn a_hidden_pod_spec_doubts_only_the_connections_of_its_own_pods() {
    let web = merged(deployment("shop/web"), json!({ "spec": SECRET }));
    let others = ["shop/api", "shop/db", "blog/site"].map(deployment);
    let closed = policy("blog/closed", json!({}));
    let rule = |port| db_policy(json!({ "from": [app("api")], "ports": [{ "port": port }] }));
    let objects = [&others[..], &[web.clone(), closed, rule(1)]].concat();
    // On the host's network it would reach every pod of its node.
    let questions =
        [("api", "db", 1), ("api", "db", 2), ("web", "db", 2), ("web", "site", 1), ("api", "web", 1)];
    assert_eq!(
        questions.map(|it| answer(&objects, it.0, it.1, it.2)),
        ["yes", "no", "depends", "depends", "depends"]
    );

    let with = |steps: [Value; 2]| planned(others.clone().map(same).into_iter().chain(steps));
    let found = with([same(web.clone()), change("update", rule(1), rule(2))]);
    assert!(found.contains(&"medium: opens shop/db:2 to shop/api".to_owned()), "{found:#?}");
    assert!(!found.concat().contains("hidden-spec"), "{found:#?}");
    let found = with([change("update", web.clone(), web), same(rule(1))]);
    assert!(
        matches!(&found[..], [only] if only.ends_with("take any secret variable from a Secret")),
        "{found:#?}"
    );
}

#[test]
fn a_secret_is_not_read_even_if_the_export_shows_it() {
    let secret = json!({ "4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", "plaintext": "\"hunter2\"" });
    let named = merged(state(&claim("shop/data")), json!({ "inputs": { "metadata": { "name": secret } } }));
    let resources = [
        named,
        state(&deployment("shop/db")),
        state(&db_policy(json!({ "from": [{ "ipBlock": { "cidr": secret } }] }))),
    ];
    let export =
        |resources| json!({ "version": 3, "deployment": { "manifest": {}, "resources": resources } });
    let found = findings(&export(&resources[..]), &export(&resources[1..])).join("\n");
    assert!(found.contains("deletes the claim shop/(data)") && !found.contains("hunter2"), "{found}");
}

#[test]
fn a_change_to_a_secret_rule_is_not_reviewed_and_says_so() {
    let secret = policy_for("shop/db", json!({ "ingress": SECRET }));
    assert_eq!(planned([same(deployment("shop/db")), same(secret.clone())]), [""; 0]);
    assert_eq!(
        planned([same(deployment("shop/db")), change("update", secret.clone(), secret)]),
        ["caveat: NetworkPolicy shop/db has a value that is secret or not known yet"]
    );
}

#[test]
fn a_secret_variable_draws_no_caveat_unless_a_rule_names_a_port() {
    let db = deployment_with("shop/db", 5432, json!({ "spec": { "containers": SECRET } }));
    let with = |port| {
        planned([
            change("update", db.clone(), db.clone()),
            same(db_policy(json!({ "ports": [{ "port": port }] }))),
        ])
    };
    assert_eq!([with(json!(5432)).len(), with(json!("sql")).len()], [0, 1]);
}

#[test]
fn steps_decide_what_is_lost() {
    let data = claim("shop/data");
    let retained = merged(state(&data), json!({ "retainOnDelete": true }));
    let leaves = step("delete", retained, Value::Null);
    let replacement = json!({ "detailedDiff": { "spec.storageClassName": { "kind": "update-replace" } } });
    assert_eq!(planned([delete(data.clone())]), ["high: deletes the claim shop/data"]);
    assert_eq!(
        planned([leaves.clone()]),
        ["low: leaves the claim shop/data in the cluster, and stops managing it"]
    );
    assert_eq!(
        planned([leaves, delete(namespace("shop", json!({})))]),
        ["high: deletes the namespace shop, with everything in it", "high: deletes the claim shop/data"]
    );
    assert_eq!(
        planned([
            merged(change("replace", data.clone(), data.clone()), replacement),
            step("delete-replaced", state(&data), Value::Null)
        ]),
        ["high: replaces the claim shop/data for a change of spec.storageClassName"]
    );
    assert_eq!(
        planned([
            step("create", Value::Null, merged(state(&data), json!({ "urn": "urn:pulumi:other" }))),
            delete(data.clone())
        ]),
        ["high: deletes the claim shop/data, since its URN changes and it has no alias"]
    );
    let external = json!({ "external": true, "inputs": null, "outputs": data });
    assert_eq!(planned([step("discard", merged(state(&data), external), Value::Null)]), [""; 0]);
}

#[test]
fn a_creation_that_a_target_skips_does_not_count() {
    let skipped = merged(state(&deny_all("shop")), json!({ "id": null }));
    let plan = preview([same(deployment("shop/db")), step("same", skipped.clone(), skipped)]);
    assert_eq!(reach(plan, "192.0.2.1", "db", json!(80))["allowed"], true);
}

#[test]
fn an_auto_named_replacement_is_the_same_peer_and_leaves_its_claims() {
    let set = |name: &str| {
        let spec = json!({ "template": template("db", 5432), "volumeClaimTemplates": [{ "metadata": { "name": "data" } }] });
        let metadata = json!({ "annotations": { "pulumi.com/autonamed": "true" } });
        object("apps/v1", "StatefulSet", name, json!({ "metadata": metadata, "spec": spec }))
    };
    assert_eq!(
        planned([change("replace", set("shop/db-1a2b3c4d"), set("shop/db-5e6f7a8b"))]),
        ["high: replaces the StatefulSet shop/db-1a2b3c4d, which abandons its claims data-db-1a2b3c4d-*"]
    );
}

#[test]
fn a_patch_adds_to_its_target_and_deletes_nothing() {
    let patch = |object: Value| {
        let plain = state(&object);
        let token = format!("{}Patch", plain["type"].as_str().unwrap());
        merged(plain, json!({ "urn": format!("urn:pulumi:{token}"), "type": token }))
    };
    let labels = json!({ "spec": { "template": { "metadata": { "labels": { "app": "api" } } } } });
    let relabel = patch(object("apps/v1", "Deployment", "shop/web", labels));
    let fixed =
        [deployment("shop/web"), deployment("shop/db"), db_policy(json!({ "from": [app("api")] }))].map(same);
    let found = planned(fixed.into_iter().chain([step("create", Value::Null, relabel)]));
    assert_eq!(found, ["medium: opens shop/db to shop/web on every port"]);
    assert_eq!(
        planned([step("delete", patch(namespace("kube-system", json!({ "a": "b" }))), Value::Null)]),
        [""; 0]
    );
}

#[test]
fn providers_give_the_namespace_and_may_lead_to_several_clusters() {
    let stack = |contexts: [&str; 2]| {
        let steps = ["east", "west"].into_iter().zip(contexts).flat_map(|(name, context)| {
            let urn = format!("urn:pulumi:test::shop::pulumi:providers:kubernetes::{name}");
            let inputs = json!({ "context": context, "namespace": name });
            let provider = json!({ "urn": urn, "type": "pulumi:providers:kubernetes", "custom": true, "inputs": inputs });
            let placed = json!({ "provider": format!("{urn}::id"), "inputs": { "metadata": { "namespace": null } } });
            [provider, merged(state(&deployment(&format!("x/{name}"))), placed)]
        });
        preview(steps.map(|state| step("create", Value::Null, state)))
    };
    let caveats = |contexts| read(&stack(contexts), "after", json!({})).unwrap().caveats().len();
    assert_eq!([["a", "a"], ["a", "b"], [SECRET, SECRET]].map(caveats), [0, 1, 1]);
    let with = |name| read(&stack(["a", "b"]), "after", json!({ "providers": [name] }));
    let west = with("west").unwrap();
    let workloads = west.peers().into_iter().filter(|it| it.namespace.is_some()).map(|it| &*it.id);
    assert_eq!((Vec::from_iter(workloads), west.caveats().len()), (vec!["west/west[Deployment]"], 0));
    assert!(with("north").err().unwrap().to_string().contains("the stack has: east, west"));
}

#[test]
fn a_helm_release_doubts_the_namespaces_of_its_policies() {
    let release = |objects: Value| {
        json!({
            "urn": "urn:pulumi:test::shop::kubernetes:helm.sh/v3:Release::cache", "type": "kubernetes:helm.sh/v3:Release",
            "custom": true, "id": "shop/cache", "inputs": { "name": "cache", "namespace": "shop" },
            "outputs": { "resourceNames": objects },
        })
    };
    let plain = release(json!({ "PersistentVolumeClaim/v1": ["shop/cache"] }));
    let guarded = release(json!({ "NetworkPolicy.networking.k8s.io/networking.k8s.io/v1": ["cache"] }));
    let is_sure = |release: &Value, to| {
        let steps = [
            same(deployment("shop/db")),
            same(deployment("blog/web")),
            step("same", release.clone(), release.clone()),
        ];
        reach(preview(steps), "192.0.2.1", to, json!(80))["caveats"] == json!([])
    };
    assert_eq!(
        [is_sure(&plain, "db"), is_sure(&guarded, "db"), is_sure(&guarded, "web")],
        [true, false, true]
    );
    assert_eq!(
        planned([same(deployment("shop/db")), step("update", plain.clone(), plain.clone())]),
        ["caveat: the Helm release shop/cache may have network policies, which only Helm knows"]
    );
    assert_eq!(
        planned([step("delete", plain, Value::Null)]),
        ["high: deletes the Helm release shop/cache, with its PersistentVolumeClaim shop/cache"]
    );
}
