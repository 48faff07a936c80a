//! Exec plugins, such as `aws eks get-token`.
//!
//! kube would run one three times for each client, and cannot end one that hangs.

use std::io::{self, IsTerminal, Read};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use k8s_openapi::jiff::Timestamp;
use kube::config::{AuthInfo, ExecConfig, ExecInteractiveMode};
use serde::Deserialize;
use serde_json::json;

use super::config::read_as_go;
use super::failure::invalid_kubeconfig;
use super::variables::{Variables, lookup};
use crate::blocking::unblock;
use crate::{Error, Result, json, yaml};

const MAX_OUTPUT_BYTES: u64 = 1 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Credential {
    token: Option<String>,
    client_certificate_data: Option<String>,
    client_key_data: Option<String>,
    expiration_timestamp: Option<Timestamp>,
}

/// Gives `user` the credentials that the plugin prints, and says when they expire.
pub async fn fill_in(
    user: &mut AuthInfo,
    plugin: &ExecConfig,
    variables: &Variables,
) -> Result<Option<Timestamp>> {
    if plugin.interactive_mode == Some(ExecInteractiveMode::Always) && !io::stdin().is_terminal() {
        return Err(invalid_kubeconfig(
            "the user's exec plugin has interactiveMode Always, and standard input is no terminal; \
             sign in first, and set it to IfAvailable",
        ));
    }
    let credential = read_credential(&run(plugin, variables).await?)
        .ok_or_else(|| fault("printed no valid ExecCredential"))?;
    user.token = credential.token.map(Into::into);
    if let (Some(certificate), Some(key)) = (credential.client_certificate_data, credential.client_key_data) {
        user.client_certificate_data = Some(STANDARD.encode(certificate));
        user.client_key_data = Some(STANDARD.encode(key).into());
    }
    Ok(credential.expiration_timestamp)
}

fn read_credential(output: &[u8]) -> Option<Credential> {
    let mut status = yaml::read(&yaml::decode(output).ok()?).ok()?.get("status")?.clone();
    read_as_go(&mut status);
    let credential: Credential = json::from_value(status).ok()?;
    let has_key = credential.client_key_data.is_some();
    let is_whole = has_key == credential.client_certificate_data.is_some();
    (is_whole && (has_key || credential.token.is_some())).then_some(credential)
}

fn fault(what: &str) -> Error {
    invalid_kubeconfig(format!("the user's exec plugin {what}; run its command yourself to see why"))
}

/// A plugin that ends with the call, whether that times out or is aborted.
struct Running(Option<Child>);

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            let _ = child.kill();
            tokio::task::spawn_blocking(move || child.wait());
        }
    }
}

/// tokio's own processes would install a handler of SIGCHLD, which is Node's.
async fn run(plugin: &ExecConfig, variables: &Variables) -> Result<Vec<u8>> {
    let cannot_start = || {
        invalid_kubeconfig(
            "the user's exec plugin cannot be started; check that its command is installed and on PATH",
        )
    };
    let mut running = Running(None);
    let child = running
        .0
        .insert(command(plugin, variables).ok_or_else(cannot_start)?.spawn().map_err(|_| cannot_start())?);
    let stdout = child.stdout.take().ok_or_else(cannot_start)?;
    let mut output = Vec::new();
    let output =
        unblock(move || stdout.take(MAX_OUTPUT_BYTES).read_to_end(&mut output).map(|_| output)).await;
    loop {
        match child.try_wait() {
            Ok(None) => tokio::time::sleep(Duration::from_millis(5)).await,
            Ok(Some(status)) if !status.success() => return Err(fault(&format!("failed ({status})"))),
            _ => return output.map_err(|_| fault("could not be read")),
        }
    }
}

fn command(plugin: &ExecConfig, variables: &Variables) -> Option<Command> {
    let may_talk = plugin.interactive_mode != Some(ExecInteractiveMode::Never);
    let is_interactive = may_talk && io::stdin().is_terminal();
    let spec =
        json::without_nulls_anywhere(json!({ "interactive": is_interactive, "cluster": plugin.cluster }));
    let info = json!({ "apiVersion": plugin.api_version, "kind": "ExecCredential", "spec": spec });

    let own = plugin.env.iter().flatten();
    let own: Variables =
        own.filter_map(|it| Some((it.get("name")?.clone(), it.get("value")?.clone()))).collect();
    // On Windows a plugin is often a batch file, which `Command` does not find without its ending.
    let find = |variables| which::which_in(plugin.command.as_ref()?, lookup(variables, "PATH"), ".").ok();
    // kubectl looks only in the caller's PATH.
    let mut command = Command::new(find(variables).or_else(|| find(&own))?);
    command
        .env_clear()
        .envs(variables)
        .envs(&own)
        .args(plugin.args.iter().flatten())
        .env("KUBERNETES_EXEC_INFO", info.to_string())
        .stdin(if is_interactive { Stdio::inherit() } else { Stdio::null() })
        .stdout(Stdio::piped())
        // A device login prints its link there.
        .stderr(if may_talk { Stdio::inherit() } else { Stdio::null() });
    Some(command)
}
