use serde_json::{Value, json};

use super::{SERVER, kubeconfig};
use crate::access::kubeconfig::{Extras, scope};
use crate::access::{BindingsRequest, Scope, management_terminal, scoped_cluster};
use crate::harness::{answer, assert_says, column, outcome};
use crate::json::merged;
use crate::{ErrorCode, Result};

fn account(request: Value) -> Result<Value> {
    outcome(|it: Scope| it.account(), request)
}

fn bindings(more: Value) -> Result<Value> {
    outcome(|it: BindingsRequest| it.bindings(), merged(json!({ "name": "ci", "namespace": "app" }), more))
}

fn scoped(text: &str) -> Result<String> {
    scope(text, "reader", "new", &Extras::default())
}

fn cluster_in(scoped: &str) -> Value {
    serde_json::from_str::<Value>(scoped).unwrap()["clusters"][0].take()
}

#[test]
fn an_account_its_role_and_its_token_share_a_valid_name() {
    let objects = account(json!({ "name": "My_App", "namespace": "app" })).unwrap();
    assert_eq!(objects["account"], json!({ "name": "my-app", "namespace": "app" }));
    assert_eq!([&objects["role"]["name"], &objects["token"]["name"]], ["hs.app.my-app", "my-app-token"]);
    assert_eq!(objects["token"]["annotations"], json!({ "kubernetes.io/service-account.name": "my-app" }));
    assert_says(account(json!({ "name": "__", "namespace": "app" })).unwrap_err(), "a letter or a digit");
}

#[test]
fn a_renamed_scope_keeps_its_objects_and_takes_the_new_pulumi_name() {
    let binding = bindings(json!({ "account": "old" })).unwrap()[0].take();
    assert_eq!([&binding["resourceName"], &binding["metadata"]["name"]], ["ci", "app:old:hs.app.old"]);
}

#[test]
fn a_binding_elsewhere_is_for_the_account_at_home() {
    assert_eq!(
        bindings(json!({ "allowOriginNamespace": false, "extraNamespaces": ["one"] })).unwrap(),
        json!([{
            "resourceName": "ci",
            "metadata": { "name": "one:ci:hs.app.ci", "namespace": "one" },
            "roleRef": {
                "apiGroup": "rbac.authorization.k8s.io",
                "kind": "ClusterRole",
                "name": "hs.app.ci",
            },
            "subjects": [{ "kind": "ServiceAccount", "name": "ci", "namespace": "app" }],
        }])
    );
}

#[test]
fn there_is_one_binding_for_each_namespace_or_one_for_the_cluster() {
    let extra = json!({ "extraNamespaces": ["one", "app", "one"] });
    assert_eq!(column(&bindings(extra.clone()).unwrap(), "/resourceName"), json!(["ci", "ci.one"]));
    let wide = bindings(merged(extra, json!({ "clusterWide": true }))).unwrap();
    assert_eq!(column(&wide, "/metadata"), json!([{ "name": "app:ci:hs.app.ci" }]));
}

#[test]
fn what_could_make_a_binding_cluster_wide_by_mistake_is_refused() {
    for (more, message) in [
        (json!({ "extraNamespaces": [""] }), "extraNamespaces[0]: is empty"),
        (json!({ "namespace": "" }), "namespace: is empty"),
        (json!({ "clusterWide": "false" }), "clusterWide: expected a boolean"),
    ] {
        assert_says(bindings(more).unwrap_err(), message);
    }
}

#[test]
fn the_bytes_of_a_scoped_kubeconfig_are_pinned() {
    let cluster = json!({
        "server": format!("{SERVER}/"), "proxy-url": "socks5://192.0.2.1:1080", "tls-server-name": "café",
        "insecure-skip-tls-verify": "true", "certificate-authority": "gone.crt",
        "certificate-authority-data": "Y2E/+w==", "disable-compression": true,
    });
    let expected = concat!(
        r#"{"apiVersion":"v1","kind":"Config","clusters":[{"name":"prod","cluster":{"#,
        r#""server":"https://k8s.example.com:6443","certificate-authority-data":"Y2E/+w==","#,
        r#""certificate-authority":"gone.crt","insecure-skip-tls-verify":false,"tls-server-name":"café","#,
        r#""proxy-url":"socks5://192.0.2.1:1080"}}],"users":[{"name":"reader","user":{"token":"new"}}],"#,
        r#""contexts":[{"name":"prod","context":{"name":"prod","cluster":"prod","user":"reader"}}],"#,
        r#""preferences":{},"current-context":"prod"}"#,
    );
    assert_eq!(scoped(&kubeconfig(cluster)).unwrap(), expected);
}

#[test]
fn scoping_follows_the_current_context_or_else_takes_the_first_cluster() {
    let lists = "clusters: [{ name: 7, cluster: { server: a } }, { name: b, cluster: { server: b } }]\n\
                 contexts: [{ name: second, context: { cluster: b } }]\n";
    let chosen =
        |current| cluster_in(&scoped(&format!("{lists}current-context: {current}")).unwrap())["name"].take();
    assert_eq!(["second", "gone"].map(chosen), ["b", "7"]);
}

#[test]
fn a_password_in_the_url_of_the_server_is_not_handed_on() {
    let at = |server| scoped(&kubeconfig(json!({ "server": server })));
    assert_eq!(
        cluster_in(&at("https://admin:hunter2@api:6443/").unwrap())["cluster"]["server"],
        "https://api:6443"
    );
    let message = at("https://admin:12/hunter2@api").unwrap_err().to_string();
    assert!(message.starts_with("kubeconfig: server") && !message.contains("hunter2"), "{message}");
}

#[test]
fn an_inlined_authority_leaves_a_private_key_behind() {
    let certificate = "-----BEGIN CERTIFICATE-----\nYQ==\n-----END CERTIFICATE-----\n";
    let bundle = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(
        &bundle,
        format!("-----BEGIN PRIVATE KEY-----\nYg==\n-----END PRIVATE KEY-----\n{certificate}"),
    )
    .unwrap();
    let admin = kubeconfig(json!({ "certificate-authority": bundle.path() }));
    let text = scope(&admin, "reader", "new", &Extras { inline_ca: true, ..Extras::default() }).unwrap();
    let cluster = cluster_in(&text)["cluster"].take();
    assert_eq!(crate::entity::secret_value(&cluster, "certificate-authority-data").unwrap(), certificate);
    assert_eq!(cluster.get("certificate-authority"), None);
}

#[test]
fn scoping_says_what_is_missing() {
    for (text, message) in [
        ("clusters: []", "has no cluster"),
        ("clusters: [null]", "has no name"),
        ("clusters: [name: a]", "has no server"),
    ] {
        let error = scoped(text).unwrap_err();
        assert_eq!(error.code(), ErrorCode::InvalidKubeconfig);
        assert_says(error, message);
    }
    let without_token = scope(&kubeconfig(json!({})), "reader", "", &Extras::default());
    assert_eq!(without_token.unwrap_err().code(), ErrorCode::MissingToken);
}

#[test]
fn a_scoped_cluster_is_the_same_cluster_on_another_connection() {
    let cluster =
        json!({ "id": "c1", "connectionId": "c1", "kubeconfig": kubeconfig(json!({})), "future": 1 });
    let request = json!({ "cluster": cluster, "account": { "name": "ci", "uid": "u1" }, "token": "scoped" });
    let scoped = answer(scoped_cluster, request);
    assert_eq!(json!([scoped["id"], scoped["connectionId"], scoped["future"]]), json!(["c1", "u1", 1]));
    assert_eq!(scoped["kubeconfig"]["$meta"]["identity"], "u1:kubeconfig");
    assert_says(
        crate::entity::kubeconfig_text(&scoped).unwrap(),
        r#"{"name":"ci","user":{"token":"scoped"}}"#,
    );
    assert!(!scoped.to_string().contains("hunter2"));
}

#[test]
fn a_terminal_has_the_kubeconfig_as_a_secret_file_and_not_in_its_script() {
    let terminal = answer(management_terminal, json!({ "image": "kubectl", "kubeconfig": "$(hunter2)" }));
    let files = &terminal["spec"]["files"];
    let content = &files[terminal["spec"]["env"]["KUBECONFIG"].as_str().unwrap()]["content"];
    assert_eq!([&content["type"], &content["value"]["value"]], ["embedded-secret", "$(hunter2)"]);
    assert!(!files["/welcome.sh"].to_string().contains("hunter2"));
}

#[test]
fn an_authority_without_a_certificate_is_refused_and_not_left_out() {
    let empty = tempfile::NamedTempFile::new().unwrap();
    let admin = kubeconfig(json!({ "certificate-authority": empty.path() }));
    let error = scope(&admin, "reader", "new", &Extras { inline_ca: true, ..Extras::default() }).unwrap_err();
    assert_says(error, "the file has no PEM certificate");
}
