use std::path::Path;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::server::Server;
use super::*;
use crate::Result;
use crate::json::{merged, to_value};

fn summary(text: &str) -> Result<Value> {
    current_context(json!({ "kubeconfig": text }), &Environment::default()).map(to_value)
}

/// A small kubeconfig, with the parts that `case` gives in place of the usual ones.
fn text_of(case: &Value) -> String {
    let part = |name: &str, usual: &'static str| case[name].as_str().unwrap_or(usual);
    let list = |kind: &str, name: &str, usual| {
        let more = part(&format!("{kind}s"), "");
        format!("{kind}s: [{{name: {name}, {kind}: {{{}}}}}{more}]\n", part(kind, usual))
    };
    let composed = [
        list("cluster", "a", "server: \"https://a.example.com\""),
        list("context", "c", "cluster: a, user: u"),
        list("user", "u", "token: t"),
        format!("current-context: {}\n{}", part("current", "c"), part("top", "")),
    ];
    case["text"].as_str().map_or_else(|| composed.concat(), str::to_owned)
}

/// Each line is a case, with what kubectl 1.34 made of it in `config view --minify --raw`: `"refused"`, or
/// how its answer differs from the usual one. `ours` marks the differences that `docs/clusters.md` lists.
#[test]
fn gives_kubectls_answers() {
    let usual = json!({
        "context": "c", "cluster": "a", "server": "https://a.example.com", "namespace": null, "ca": null,
    });
    for line in include_str!("kubectl-answers.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let answer = case.get("ours").unwrap_or(&case["kubectl"]);
        let expected = answer.is_object().then(|| merged(usual.clone(), answer.clone()));
        assert_eq!(summary(&text_of(&case)).ok(), expected, "{line}");
    }
}

#[test]
fn servers_have_one_normal_form() {
    for (server, normalized) in [
        ("https://k8s.example.com", "https://k8s.example.com:443"),
        ("HTTPS://K8S.example.com:443/", "https://k8s.example.com:443"),
        ("https://k8s.example.com:", "https://k8s.example.com:443"),
        ("https://me:p@ss@k8s.example.com/Edge/?a=b#c", "https://k8s.example.com:443/Edge"),
        ("http://192.0.2.1", "http://192.0.2.1:80"),
        ("k8s.example.com", "http://k8s.example.com:80"),
        ("k8s.example.com:8080", "http://k8s.example.com:8080"),
        ("https://[2001:DB8:0::1]", "https://[2001:db8::1]:443"),
        ("https://[fe80::1%25eth0]:6443", "https://[fe80::1]:6443"),
    ] {
        assert_eq!(Server::parse(server).unwrap().normalized, normalized);
    }
    for server in ["", "https://", "ftp://a", "https://a:0", "https://a:65536", "https://2001:db8::1", " a"] {
        assert!(Server::parse(server).is_err(), "{server}");
    }
}

#[cfg(unix)]
#[test]
fn a_command_keeps_a_separator() {
    for (folder, command, expected) in [
        ("/app", "./login", "./login"),
        ("/app/kube", "bin/../bin/login", "./kube/bin/login"),
        ("/etc/kube", "../../../login", "../login"),
    ] {
        let program = paths::resolve(Path::new(folder), command);
        assert_eq!(paths::command_from(Path::new("/app"), &program), expected);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_pipe_that_never_ends_is_given_up() {
    use std::os::fd::AsRawFd;
    let (reader, _writer) = std::io::pipe().unwrap();
    let path = format!("/dev/fd/{}", reader.as_raw_fd());
    let error = read::bytes(Path::new(&path), std::time::Duration::from_millis(20)).unwrap_err();
    assert_eq!(read::failure(Path::new(&path), &error).code(), ErrorCode::LimitExceeded);
}

const WITH_SECRETS: &str = "\
clusters:
- name: a
  cluster:
    server: https://me:SECRET@a.example.com
    proxy-url: socks5://me:SECRET@proxy.example.com
current-context: c
contexts:
- name: c
  context:
    cluster: a
    user: u
users:
- name: u
  user:
    token: SECRET
    client-key-data: SECRETAA
    auth-provider: {config: {SECRET: \"SECRET\"}}
";

proptest! {
    #![proptest_config(crate::property::seeded())]

    #[test]
    fn no_error_holds_a_credential(
        edits in prop::collection::vec((0..WITH_SECRETS.len(), 0..4_usize, "[-:,&*!|>'\"#\\[\\]{} \t\n1]{0,2}"), 1..5),
    ) {
        let mut text = WITH_SECRETS.to_owned();
        for (start, length, insertion) in edits {
            text.replace_range(start.min(text.len())..(start + length).min(text.len()), &insertion);
        }
        let entity = cluster(json!({ "kubeconfig": text }), &Environment::default());
        for error in [entity.err(), scope(&text, "reader", "SECRET", &Extras::default()).err()].into_iter().flatten() {
            prop_assert!(!error.to_string().contains("SECRET"), "{error}");
        }
    }

    #[test]
    fn a_scoped_kubeconfig_is_readable_and_scopes_to_itself(name in "[ -~é]{1,12}", user in "[ -~é]{1,12}") {
        let admin = json!({ "clusters": [{ "name": name, "cluster": { "server": "https://a.example.com" } }] });
        let scoped = scope(&admin.to_string(), &user, "token", &Extras::default()).unwrap();
        prop_assert_eq!(&summary(&scoped).unwrap()["cluster"], &name);
        prop_assert_eq!(scope(&scoped, &user, "token", &Extras::default()).unwrap(), scoped);
    }

    #[test]
    fn no_server_panics(server in "(https://)?(%25|é|[a1:/@?#\\[\\]. ]){0,12}") {
        let _ = Server::parse(&server);
    }
}
