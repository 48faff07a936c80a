//! The terminals that Highstate offers for a workload: a shell in a pod, its logs, or any command.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use crate::access::Terminal;
use crate::json::{Object, null_as_default};
use crate::{ErrorCode, Result, shell};

/// Sets `pod` to one of those that `$selector` finds in `$namespace`.
const PICK_POD: &str = include_str!("pick-pod.sh");

/// A workload, and what to do in it.
#[derive(Deserialize)]
pub struct TerminalRequest {
    image: String,
    kubeconfig: String,
    workload: Target,
    /// That of its shell terminal.
    meta: Object,
    action: Action,
}

#[derive(Deserialize)]
struct Target {
    kind: String,
    name: String,
    namespace: String,
    #[serde(default, deserialize_with = "null_as_default")]
    labels: BTreeMap<String, String>,
    container: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Action {
    Shell { shell: Option<String> },
    Logs {},
    Command(Box<Command>),
}

#[derive(Deserialize)]
struct Command {
    name: String,
    meta: Option<Object>,
    command: Vec<String>,
    env: Option<Object>,
    files: Option<Object>,
}

/// How a workload's shell terminal is shown.
pub fn terminal_meta(kind: &str, name: &str) -> Value {
    let mut words = String::new();
    for letter in kind.chars() {
        if letter.is_uppercase() && !words.is_empty() {
            words.push(' ');
        }
        words.extend(letter.to_lowercase());
    }
    json!({
        "title": kind,
        "globalTitle": format!("{kind} | {name}"),
        "description": format!("The shell inside the {words}."),
        "icon": "devicon:kubernetes",
    })
}

impl Target {
    fn container(&self) -> Result<&str> {
        self.container
            .as_deref()
            .ok_or_else(|| ErrorCode::InvalidArgument.error("has no container for a terminal"))
    }

    /// A script that picks a pod, and then becomes `kubectl <verb> ... -- <command>`.
    fn script(&self, verb: &str, command: &[String]) -> Result<String> {
        let labels: Vec<_> = self.labels.iter().map(|(key, value)| format!("{key}={value}")).collect();
        let [namespace, selector, container] =
            [&self.namespace, &labels.join(","), self.container()?].map(shell::quote);
        let words: String = command.iter().map(|word| format!(" {}", shell::quote(word))).collect();
        let separator = if command.is_empty() { "" } else { " --" };
        Ok(format!(
            "#!/usr/bin/env bash\n\
             # shellcheck disable=SC1003,SC1112,SC2016,SC2088\n\
             set -euo pipefail\n\n\
             namespace={namespace}\nselector={selector}\ncontainer={container}\n\n\
             {PICK_POD}\n\
             exec kubectl {verb} -n \"$namespace\" \"$pod\" -c \"$container\"{separator}{words}\n"
        ))
    }

    /// kubectl picks the pod itself, for every kind that it can.
    fn exec(&self, command: Vec<String>) -> Result<Vec<String>> {
        let target = format!("{}/{}", self.kind.to_lowercase(), self.name);
        let start =
            ["exec", "kubectl", "exec", "-it", "-n", &self.namespace, &target, "-c", self.container()?, "--"];
        Ok(start.map(str::to_owned).into_iter().chain(command).collect())
    }
}

/// The terminal for one action.
pub fn workload_terminal(
    TerminalRequest { image, kubeconfig, workload, mut meta, action }: TerminalRequest,
) -> Result<Value> {
    let Target { kind, name: object, .. } = &workload;
    let mut terminal = Terminal::new(image, &kubeconfig);
    let name = match action {
        Action::Shell { shell } => {
            let shell = shell.filter(|shell| !shell.is_empty()).unwrap_or_else(|| "bash".to_owned());
            terminal.run_script(&workload.script("exec -it", &[shell])?);
            object.clone()
        }
        Action::Logs {} => {
            terminal.run_script(&workload.script("logs -f", &[])?);
            let texts = [
                ("title", format!("{kind} Logs")),
                ("globalTitle", format!("{kind} | {object} | Logs")),
                ("description", format!("The logs of {}.", kind.to_lowercase())),
                ("icon", "devicon:kubernetes".to_owned()),
            ];
            meta = texts.into_iter().map(|(key, text)| (key.to_owned(), text.into())).collect();
            format!("{object}.logs")
        }
        Action::Command(given) => {
            let Command { name, meta: own, command, env, files } = *given;
            if kind == "CronJob" {
                terminal.run_script(&workload.script("exec -it", &command)?);
            } else {
                terminal.command = workload.exec(command)?;
            }
            meta.extend(own.into_iter().flatten());
            terminal.env.extend(env.into_iter().flatten());
            terminal.files.extend(files.into_iter().flatten());
            name
        }
    };
    Ok(json!({ "name": name, "meta": meta, "spec": terminal }))
}
