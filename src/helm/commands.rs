//! Command lines for a POSIX shell. They are stored in stacks, where a change runs the command again.

use std::collections::BTreeMap;
use ts_rs::TS;

use serde::Deserialize;
use serde_json::Value;

use crate::error::Locate;
use crate::json::{Object, from_value, list_of, null_as_default};
use crate::{Error, Result, shell};

/// Moves the kubeconfig from a variable to a file that only the user can read, until the shell exits.
const WITH_KUBECONFIG: &str = include_str!("with-kubeconfig.sh");

/// What `helm template` is run on.
#[derive(Debug, Deserialize, TS)]
#[ts(rename = "HelmTemplateRequest", optional_fields)]
pub struct TemplateRequest {
    /// The path of the chart's archive.
    archive: String,
    namespace: Option<String>,
    /// Each becomes a `--set`.
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<BTreeMap<String, String>>")]
    values: Object,
}

/// The line that renders a chart. The shell interprets nothing in a value, but Helm's `--set` does.
pub fn template_command(TemplateRequest { archive, namespace, values }: TemplateRequest) -> Result<String> {
    if archive.starts_with('-') {
        return Err(Error::expected("an absolute path").at("archive"));
    }
    let mut line = format!("helm template {}", word(&archive).at("archive")?);
    line += &namespace_flag("--namespace", namespace)?;
    for (key, value) in values.into_iter().filter(|(_, value)| !value.is_null()) {
        let text = match value {
            Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
            other => from_value(other),
        };
        let value = text.and_then(|text| double_quoted(&text)).at(&key).at("values")?;
        line += &format!(" --set {}={value}", word(&key).at("values")?);
    }
    Ok(line)
}

/// A workload whose pod runs the command.
#[derive(Debug, Deserialize, TS)]
struct Target {
    kind: String,
    name: String,
}

/// One command of a KubeCommand.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(rename = "KubectlCommandRequest", optional_fields)]
pub struct KubectlRequest {
    /// Shell syntax. An array is joined by spaces, without quoting.
    #[serde(default)]
    #[ts(type = "string | string[]")]
    command: Value,
    namespace: Option<String>,
    /// Runs the command in a pod of this workload.
    #[ts(inline)]
    workload: Option<Target>,
    /// Begins with lines that move the variable `HIGHSTATE_KUBECONFIG` to a temporary file for `kubectl`.
    #[serde(default)]
    #[ts(as = "Option<_>")]
    writes_kubeconfig: bool,
}

/// The line that runs `kubectl`. The command is shell syntax by contract, so it alone is not quoted.
pub fn kubectl_command(request: KubectlRequest) -> Result<String> {
    let command = match request.command {
        Value::String(text) => text,
        list @ Value::Array(_) => list_of(list, |item| match item {
            Value::Number(number) => Ok(number.to_string()),
            other => from_value::<String>(other),
        })?
        .join(" "),
        _ => String::new(),
    };
    if command.trim().is_empty() {
        return Err(Error::expected("a command, as a string or an array of strings"));
    }

    let mut line = format!("kubectl{}", namespace_flag("-n", request.namespace)?);
    if let Some(Target { kind, name }) = request.workload {
        line += &format!(" exec -i {} --", word(&format!("{}/{name}", kind.to_lowercase())).at("workload")?);
    }
    let preparation = if request.writes_kubeconfig { WITH_KUBECONFIG } else { "" };
    Ok(format!("{preparation}{line} {}", without_nul(&command)?))
}

fn namespace_flag(flag: &str, namespace: Option<String>) -> Result<String> {
    match namespace.filter(|name| !name.is_empty()) {
        Some(name) => Ok(format!(" {flag} {}", word(&name).at("namespace")?)),
        None => Ok(String::new()),
    }
}

/// Quotes only where it must, so that the usual line reads as a person would type it.
fn word(text: &str) -> Result<String> {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "_./:@%+,=-".contains(it);
    let is_bare = !text.is_empty() && without_nul(text)?.chars().all(is_plain);
    Ok(if is_bare { text.to_owned() } else { shell::quote(text) })
}

fn double_quoted(text: &str) -> Result<String> {
    let escape = |text: String, special: char| text.replace(special, &format!("\\{special}"));
    Ok(format!("\"{}\"", ['\\', '"', '$', '`'].into_iter().fold(without_nul(text)?.to_owned(), escape)))
}

fn without_nul(text: &str) -> Result<&str> {
    if text.contains('\0') { Err(Error::expected("text without a NUL character")) } else { Ok(text) }
}
