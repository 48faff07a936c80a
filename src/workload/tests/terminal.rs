use serde_json::{Value, json};

use crate::Result;
use crate::harness::{answer, assert_says, keys, outcome};
use crate::json::merged;
use crate::workload::{terminal_meta, workload_terminal};

fn terminal(action: Value, more: Value) -> Result<Value> {
    let workload = json!({
        "kind": "StatefulSet",
        "name": "db",
        "namespace": "app",
        "container": "pg",
        "labels": { "b": "2", "a": "1" },
    });
    let meta = answer(terminal_meta, workload.clone());
    let request = json!({
        "image": "kubectl", "kubeconfig": "text", "meta": meta,
        "workload": merged(workload, more), "action": action,
    });
    outcome(workload_terminal, request)
}

fn script(terminal: &Value) -> &str {
    terminal["spec"]["files"]["/welcome.sh"]["content"]["value"].as_str().unwrap()
}

#[test]
fn a_shell_is_one_quoted_word_in_a_pod_with_all_the_labels() {
    let terminal = terminal(json!({ "shell": { "shell": "$SHELL -l" } }), json!({})).unwrap();
    assert_eq!(terminal["meta"]["description"], "The shell inside the stateful set.");
    assert_says(script(&terminal), "selector='a=1,b=2'\n");
    assert!(script(&terminal).ends_with(" -- '$SHELL -l'\n"));
}

#[test]
fn logs_have_a_name_and_a_title_of_their_own() {
    let terminal = terminal(json!({ "logs": {} }), json!({})).unwrap();
    assert_eq!([&terminal["name"], &terminal["meta"]["globalTitle"]], ["db.logs", "StatefulSet | db | Logs"]);
    assert!(
        script(&terminal).ends_with("exec kubectl logs -f -n \"$namespace\" \"$pod\" -c \"$container\"\n")
    );
}

#[test]
fn a_command_leaves_the_choice_of_the_pod_to_kubectl_but_for_a_cron_job() {
    let action = json!({ "command": { "name": "sql", "command": ["psql"], "env": { "A": "1" } } });
    let direct = terminal(action.clone(), json!({})).unwrap();
    assert_eq!(
        direct["spec"]["command"],
        json!(["exec", "kubectl", "exec", "-it", "-n", "app", "statefulset/db", "-c", "pg", "--", "psql"])
    );
    assert_eq!(keys(&direct["spec"]["env"]), ["KUBECONFIG", "A"]);
    assert!(script(&terminal(action, json!({ "kind": "CronJob" })).unwrap()).ends_with(" -- 'psql'\n"));
}

#[test]
fn a_terminal_needs_a_container() {
    assert_says(terminal(json!({ "logs": {} }), json!({ "container": null })).unwrap_err(), "no container");
}
