//! Downloads a chart with `helm` itself, which knows the user's credentials, plugins and proxies.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Stdio};

use super::chart::Chart;
use crate::Result;

/// Runs `helm pull` into `destination`, with no shell and with just the variables of `environment`.
pub fn pull(chart: &Chart, destination: &Path, environment: &BTreeMap<String, String>) -> Result<()> {
    let Chart { repo, name, version, .. } = chart;
    let is_oci = repo.starts_with("oci://");
    let reference = if is_oci { format!("{}/{name}", repo.trim_end_matches('/')) } else { name.clone() };

    let mut helm = Command::new("helm");
    helm.args(["pull", &reference, "--version", version, "--destination"]).arg(destination);
    if !is_oci {
        helm.args(["--repo", repo]);
    }
    let output = helm.env_clear().envs(environment).stdin(Stdio::null()).output().map_err(|error| {
        chart.failure(&match error.kind() {
            ErrorKind::NotFound => "it is not in the cache, and helm is not on PATH; install Helm".to_owned(),
            kind => format!("cannot run helm: {kind}"),
        })
    })?;
    if output.status.success() {
        return Ok(());
    }
    let said = without_credentials(&String::from_utf8_lossy(&output.stderr));
    Err(chart.failure(&format!("helm pull failed ({}): {said}", output.status)))
}

/// Helm's reason is what the user needs, but it quotes URLs, whose user and query may be credentials.
fn without_credentials(message: &str) -> String {
    let clean = |word: &str| match word.split_once("://") {
        Some((scheme, rest)) => {
            let address = rest.rsplit('@').next().and_then(|it| it.split('?').next());
            format!("{scheme}://{}", address.unwrap_or_default())
        }
        None => word.to_owned(),
    };
    message.split_whitespace().map(clean).collect::<Vec<_>>().join(" ")
}
