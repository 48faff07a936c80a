//! The terminals that Highstate offers for a workload: a shell in a pod, its logs, or any command.

use std::collections::BTreeMap;

use serde::Deserialize;
use ts_rs::TS;

use crate::access::{Terminal, TerminalMeta, UnitTerminal};
use crate::exact::Exact;
use crate::json::{Object, from_value, null_as_default, to_value};
use crate::{ErrorCode, Result, shell};

/// Sets `pod` to one of those that `$selector` finds in `$namespace`.
const PICK_POD: &str = include_str!("pick-pod.sh");

/// A workload, and what to do in it.
#[derive(Deserialize, TS)]
#[ts(rename = "WorkloadTerminalRequest")]
pub struct TerminalRequest {
    image: String,
    kubeconfig: String,
    #[ts(inline)]
    workload: Target,
    /// That of its shell terminal.
    #[ts(as = "TerminalMeta")]
    meta: Object,
    action: Action,
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
struct Target {
    kind: String,
    name: String,
    namespace: String,
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>")]
    labels: BTreeMap<String, String>,
    #[ts(as = "String")]
    container: Option<String>,
}

/// What a workload's terminal does.
#[derive(Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "TerminalAction")]
enum Action {
    Shell {
        #[ts(optional)]
        shell: Option<String>,
    },
    #[ts(type = "Record<string, never>")]
    Logs {},
    Command(#[ts(inline)] Box<Command>),
}

#[derive(Deserialize, TS)]
#[ts(optional_fields)]
struct Command {
    name: String,
    meta: Option<Object>,
    command: Vec<String>,
    env: Option<Object>,
    files: Option<Object>,
}

/// A workload's kind and name.
#[derive(Deserialize, TS)]
pub struct NamedWorkload {
    kind: String,
    name: String,
}

/// How a workload's shell terminal is shown.
pub fn terminal_meta(NamedWorkload { kind, name }: NamedWorkload) -> Result<TerminalMeta> {
    let mut words = String::new();
    for letter in kind.chars() {
        if letter.is_uppercase() && !words.is_empty() {
            words.push(' ');
        }
        words.extend(letter.to_lowercase());
    }
    let global_title = format!("{kind} | {name}");
    Ok(TerminalMeta::new(kind, Some(global_title), format!("The shell inside the {words}.")))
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
) -> Result<Exact<UnitTerminal>> {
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
            let (title, global_title) = (format!("{kind} Logs"), format!("{kind} | {object} | Logs"));
            let description = format!("The logs of {}.", kind.to_lowercase());
            meta = from_value(to_value(TerminalMeta::new(title, Some(global_title), description)))?;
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
    Ok(Exact(UnitTerminal { name, meta: meta.into(), spec: terminal }))
}
