//! Command lines for a POSIX shell. They are stored in stacks, where a change runs the command again.

use std::collections::BTreeMap;
use ts_rs::TS;

use serde::Deserialize;
use serde_json::Value;

use crate::error::Locate;
use crate::json::{Object, from_value, list_of, null_as_default};
use crate::{Error, Result, shell};

/// Goes to the home folder, and moves the kubeconfig from a variable to a file that only the user can read, until the shell exits.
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
    let mut line = format!("helm template {}", checked_archive(&archive).and_then(word).at("archive")?);
    line += &namespace_flag("--namespace", namespace)?;
    for (key, value) in settings(values)? {
        line += &format!(" --set {}={}", word(&key)?, double_quoted(&value));
    }
    Ok(line)
}

/// The same as a program and its arguments, for a system without a POSIX shell. The archive comes last.
pub fn template_words(
    TemplateRequest { archive, namespace, values }: TemplateRequest,
) -> Result<Vec<String>> {
    let mut words = vec!["helm".to_owned(), "template".to_owned()];
    if let Some(name) = namespace.filter(|name| !name.is_empty()) {
        words.push(format!("--namespace={}", without_nul(&name).at("namespace")?));
    }
    words.extend(settings(values)?.into_iter().map(|(key, value)| format!("--set={key}={value}")));
    words.push(checked_archive(&archive).at("archive")?.to_owned());
    Ok(words)
}

fn checked_archive(path: &str) -> Result<&str> {
    if path.starts_with('-') { Err(Error::expected("an absolute path")) } else { without_nul(path) }
}

/// The key and the text of each value that is set.
fn settings(values: Object) -> Result<Vec<(String, String)>> {
    let setting = |(key, value): (String, Value)| {
        let text = match value {
            Value::Number(_) | Value::Bool(_) => value.to_string(),
            other => from_value(other).at(&key)?,
        };
        without_nul(&text).at(&key)?;
        without_nul(&key)?;
        Ok((key, text))
    };
    values.into_iter().filter(|(_, value)| !value.is_null()).map(setting).collect::<Result<_>>().at("values")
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
    /// Begins with lines that go to the home folder, and move `HIGHSTATE_KUBECONFIG` to a temporary file.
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

fn double_quoted(text: &str) -> String {
    let escape = |text: String, special: char| text.replace(special, &format!("\\{special}"));
    format!("\"{}\"", ['\\', '"', '$', '`'].into_iter().fold(text.to_owned(), escape))
}

fn without_nul(text: &str) -> Result<&str> {
    if text.contains('\0') { Err(Error::expected("text without a NUL character")) } else { Ok(text) }
}
