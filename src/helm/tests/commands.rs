use serde_json::{Value, json};

use crate::harness::{answer, assert_says, refusal};
use crate::helm::{kubectl_command, template_command, template_words};

#[test]
fn the_line_of_helm_template_is_pinned() {
    let values = json!({ "image.tag": "1", "gone": null, "on": true, "list[0]": "$a \"b\"" });
    assert_eq!(
        answer(template_command, json!({ "archive": "/charts/a.tgz", "namespace": "app", "values": values })),
        concat!(
            "helm template /charts/a.tgz --namespace app",
            r#" --set image.tag="1" --set on="true" --set 'list[0]'="\$a \"b\"""#,
        )
    );
}

#[test]
fn without_a_shell_nothing_is_quoted() {
    let values = json!({ "gone": null, "on": true, "list[0]": "%a% \"b\"" });
    assert_eq!(
        answer(
            template_words,
            json!({ "archive": r"C:\my charts\a.tgz", "namespace": "app", "values": values })
        ),
        json!([
            "helm",
            "template",
            "--namespace=app",
            "--set=on=true",
            "--set=list[0]=%a% \"b\"",
            r"C:\my charts\a.tgz"
        ])
    );
}

#[test]
fn what_cannot_be_one_word_for_helm_is_refused() {
    for (request, message) in [
        (json!({ "archive": "--post-renderer=a" }), "archive: expected an absolute path"),
        (json!({ "archive": "/a", "values": { "a": {} } }), "values.a: expected a string"),
        (json!({ "archive": "/a", "values": { "a": "\0" } }), "values.a: expected text without a NUL"),
    ] {
        assert_says(refusal(template_words, request.clone()), message);
        assert_says(refusal(template_command, request), message);
    }
}

#[test]
fn kubectl_gets_its_names_quoted_and_its_command_as_shell_syntax() {
    assert_eq!(
        answer(kubectl_command, json!({ "command": "get pods", "namespace": "" })),
        "kubectl get pods"
    );
    let request = json!({
        "command": ["sleep", 5, "| cat"],
        "namespace": "$x y",
        "workload": { "kind": "StatefulSet", "name": "d;b" },
    });
    assert_eq!(
        answer(kubectl_command, request),
        "kubectl -n '$x y' exec -i 'statefulset/d;b' -- sleep 5 | cat"
    );
}

#[test]
fn an_empty_command_is_refused() {
    for command in [json!(" "), json!([]), Value::Null, json!(1)] {
        assert_says(refusal(kubectl_command, json!({ "command": command })), "expected a command");
    }
}
