use serde_json::{Value, json};

use super::*;
use crate::harness::{answer, assert_says, column, keys, outcome, refusal};
use crate::json::merged;
use crate::{ErrorCode, Result};

fn alpine(environments: Value, more: Value) -> Value {
    merged(json!({ "distribution": "alpine", "environments": environments }), more)
}

fn data(environments: Value) -> Value {
    answer(bundle_data, alpine(environments, json!({})))
}

/// The files that the entrypoint passes to one of its functions, in order.
fn called<'a>(data: &'a Value, function: &str) -> Vec<&'a str> {
    let lines = data["entrypoint.sh"].as_str().unwrap().lines();
    lines
        .filter_map(|line| line.strip_prefix(function)?.strip_prefix(" '/scripts/")?.strip_suffix('\''))
        .collect()
}

fn with_manifest(text: Option<&str>) -> Result<Value> {
    let more = json!({ "programs": { "a": "text" }, "packageJson": text });
    outcome(bundle_data, alpine(json!([{ "files": { "a": { "$slot": 0 } } }]), more))
}

fn field(name: &str, bundle: Value, options: Value) -> Result<Value> {
    outcome(container_field, json!({ "field": name, "bundle": bundle, "options": options }))
}

#[test]
fn an_empty_bundle_has_only_its_entrypoint_and_the_defaults_add_no_file() {
    assert_eq!(keys(&data(json!([]))), ["entrypoint.sh"]);
    let defaults = answer(empty_environment, json!({ "alpine": "a", "ubuntu": "u" }));
    assert_eq!(data(json!([defaults])), data(json!([])));
    assert_eq!(answer(bundle_image, json!({ "distribution": "ubuntu", "environment": defaults })), "u");
}

#[test]
fn packages_and_scripts_run_in_four_stages_before_main_and_cleanup_after() {
    let data = data(json!([{
        "cleanupScripts": { "z": "" },
        "setupScripts": { "b": "" },
        "alpine": { "packages": ["jq"], "preInstallScripts": { "a": "" }, "preInstallPackages": ["curl"] },
    }]));
    assert_eq!(
        called(&data, "set_up"),
        ["pre-install-packages.sh", "pre-install-a", "install-packages.sh", "setup-b"]
    );
    assert_eq!(called(&data, "clean_up"), ["cleanup-z"]);
}

#[test]
fn each_word_of_a_package_reaches_the_package_manager_literally() {
    let layers =
        json!([{ "alpine": { "packages": ["nodejs>=20  jq"] } }, { "ubuntu": { "packages": ["$x"] } }]);
    assert_says(&data(layers.clone())["install-packages.sh"], "apk add --no-cache 'nodejs>=20' 'jq'");
    let ubuntu = answer(bundle_data, alpine(layers, json!({ "distribution": "ubuntu" })));
    assert_says(&ubuntu["install-packages.sh"], "apt-get install -y '$x'");
}

#[test]
fn a_replaced_script_keeps_its_place_and_whole_numbers_come_first_as_in_javascript() {
    let data = data(json!([
        { "setupScripts": { "z": "1", "10": "", "a": "", "gone": "" } },
        { "setupScripts": { "02": "", "2": "", "z": "2", "gone": null } },
    ]));
    assert_eq!(called(&data, "set_up"), ["setup-2", "setup-10", "setup-z", "setup-a", "setup-02"]);
    assert_eq!(data["setup-z"], "2");
}

#[test]
fn a_variable_is_replaced_whole_and_in_place_and_null_removes_it() {
    let first = json!({ "A": { "secret": { "$slot": 0 }, "key": "a" }, "B": "kept", "C": "gone" });
    let second = json!({ "D": 0, "C": null, "A": { "configMap": { "$slot": 1 }, "key": "b" } });
    let layers = json!([{ "environment": first }, null, { "environment": second }]);
    let variables = answer(bundle_variables, alpine(layers, json!({})));
    assert_eq!((keys(&variables), &variables["A"]), (vec!["A", "B", "D"], &second["A"]));
}

#[test]
fn null_clears_what_was_given_and_not_the_defaults() {
    let layers = json!([{ "alpine": { "image": "own", "allowedEndpoints": ["a:1"] } }, { "alpine": null }]);
    let request = alpine(layers, json!({ "defaultImage": "pinned" }));
    assert_eq!(answer(bundle_image, request.clone()), "pinned");
    assert_eq!(column(&answer(bundle_endpoints, request), "/port"), json!([443, 80]));
}

#[test]
fn the_mirrors_stand_between_the_endpoints_of_the_environment_and_of_its_distribution() {
    let layer =
        json!({ "alpine": { "allowedEndpoints": ["b:2"] }, "ubuntu": 7, "allowedEndpoints": ["a:1", "a:1"] });
    assert_eq!(
        column(&answer(bundle_endpoints, alpine(json!([layer]), json!({}))), "/hostname"),
        json!(["a", "a", "dl-cdn.alpinelinux.org", "dl-cdn.alpinelinux.org", "b"])
    );
}

#[test]
fn the_files_are_mounted_last_and_may_be_run() {
    let layers = json!([{ "volumes": [{ "$slot": 0 }], "volumeMounts": [{ "name": "a" }] }]);
    let request = alpine(layers, json!({ "configMapName": "example.com", "configMap": { "$slot": 1 } }));
    assert_eq!(
        answer(bundle_volumes, request.clone()),
        json!([
            { "$slot": 0 },
            { "name": "example-com-a379a6f6", "configMap": { "name": "example.com", "defaultMode": 0o550 } },
        ])
    );
    assert_eq!(
        answer(bundle_mounts, request),
        json!([{ "name": "a" }, { "volume": { "$slot": 1 }, "mountPath": "/scripts" }])
    );
}

#[test]
fn a_bad_or_repeated_file_is_refused_without_its_text() {
    const TEXT: &str = "hunter2";
    for (layer, message) in [
        (json!({ "files": { "": TEXT } }), r#"files: "" cannot name a file of a ConfigMap"#),
        (json!({ "files": { "a'b": TEXT } }), "use only letters, digits, -, . and _"),
        (json!({ "files": { "..data": TEXT } }), "does not start with two"),
        (json!({ "setupScripts": { "a".repeat(248): TEXT } }), "at most 253 characters"),
        (
            json!({ "files": { "entrypoint.sh": TEXT } }),
            r#"files: the file "entrypoint.sh" also comes from the bundle"#,
        ),
        (
            json!({ "files": { "setup-a": TEXT }, "setupScripts": { "a": TEXT } }),
            "also comes from setupScripts",
        ),
        (
            json!({
                "alpine": { "preInstallPackages": ["a"], "preInstallScripts": { "packages.sh": TEXT } },
            }),
            r#"alpine.preInstallScripts: the file "pre-install-packages.sh""#,
        ),
        (json!({ "files": { "a": [TEXT] } }), "environments[1].files.a: expected a string"),
        (json!({ "alpine": { "packages": TEXT } }), "environments[1].alpine.packages: expected an array"),
        (
            json!({ "alpine": { "packages": ["hunter2\0"] } }),
            "packages[0]: expected package names with no NUL",
        ),
        (json!({ "files": { "a": { "$slot": 0 } } }), "programs.a: expected the text of the function"),
    ] {
        let error = refusal(bundle_data, alpine(json!([{}, layer]), json!({})));
        assert_says(&error, message);
        assert!(error.code() == ErrorCode::InvalidArgument && !error.to_string().contains(TEXT), "{error}");
    }
}

#[test]
fn only_the_functions_that_no_later_file_replaces_count() {
    let layers = json!([
        { "files": { "a": { "$slot": 0 }, "b": { "$slot": 1 }, "c": "text" } },
        { "files": { "a": "text", "b": { "$slot": 2 }, "c": { "$slot": 3 } } },
    ]);
    assert_eq!(answer(bundle_programs, alpine(layers, json!({}))), json!({ "b": 2, "c": 3 }));
}

#[test]
fn a_function_brings_bun_a_place_for_its_modules_and_their_registry() {
    let more = json!({ "hasPrograms": true, "configMapName": "a", "configMap": {} });
    let request = alpine(json!([{ "alpine": { "image": "own" } }]), more);
    assert_says(answer(bundle_image, request.clone()), "oven/bun@sha256:");
    assert_eq!(answer(bundle_volumes, request.clone())[1], json!({ "name": "node-modules", "emptyDir": {} }));
    assert_eq!(answer(bundle_mounts, request.clone())[1]["mountPath"], "/scripts/node_modules");
    assert_eq!(answer(bundle_endpoints, request)[2]["hostname"], "registry.npmjs.org");
    assert_eq!(called(&with_manifest(None).unwrap(), "set_up"), ["setup-resolve-dependencies.sh"]);
}

#[test]
fn a_package_json_loses_what_only_deploys_and_keeps_the_rest_in_order() {
    let dependencies = json!({
        "z": "workspace:^1.2.0", "@highstate/k8s": "1", "highstate-k8s-native": "1",
        "k8s": "npm:highstate-k8s-native@1", "a": "workspace:~",
    });
    let given = json!({ "name": "app", "dependencies": dependencies, "private": true });
    let kept = json!({
        "name": "app",
        "dependencies": { "z": "^1.2.0", "a": "*" },
        "private": true,
        "devDependencies": {},
    });
    assert_eq!(
        with_manifest(Some(&format!("\u{feff}{given}"))).unwrap()["package.json"],
        format!("{kept:#}")
    );
}

#[test]
fn a_broken_package_json_is_refused_without_its_text() {
    assert_eq!(
        with_manifest(Some("{ hunter2")).unwrap_err().to_string(),
        "package.json: expected a JSON object in the one nearest to the working directory"
    );
}

#[test]
fn a_container_needs_main_unless_it_has_a_command() {
    let command = |options| field("command", json!({}), options);
    assert_eq!(
        command(json!({ "main": "a.sh --full" })).unwrap(),
        json!(["/scripts/entrypoint.sh", "/scripts/a.sh --full"])
    );
    assert_eq!(command(json!({ "command": [] })).unwrap(), json!([]));
    assert_eq!(command(json!({})).unwrap_err().to_string(), "main: is required");
}

#[test]
fn the_options_of_a_container_come_after_its_bundle() {
    let bundle =
        json!({ "image": "bundle", "volumes": [1], "environment": { "A": "1", "B": "1", "C": "1" } });
    let options = json!({ "image": "own", "volumes": [2], "environment": { "A": "2", "B": null } });
    let fields =
        ["image", "volumes", "environment"].map(|it| field(it, bundle.clone(), options.clone()).unwrap());
    assert_eq!(json!(fields), json!(["own", [1, 2], { "A": "2", "C": "1" }]));
}

#[test]
fn an_entrypoint_is_foreign_only_if_there_is_one_that_we_did_not_write() {
    let all = [json!({}), data(json!([])), json!({ "entrypoint.sh": "#!/bin/sh\n" })];
    assert_eq!(all.each_ref().map(has_foreign_entrypoint), [false, false, true]);
}
