//! A terminal with a cluster's kubeconfig in place, and the one that Highstate offers for managing it.

use serde_json::Value;
use std::collections::BTreeMap;
use ts_rs::TS;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::entity::text_file;
use crate::exact::Exact;
use crate::json::{Object, to_value};

const KUBECONFIG_PATH: &str = "/kubeconfig";
const SCRIPT_PATH: &str = "/welcome.sh";

const MANAGEMENT: &str = r#"#!/usr/bin/env bash
kubectl cluster-info
echo
echo "kubectl, helm and k9s are set up for this cluster."
exec bash -i
"#;

/// A terminal that Highstate can open.
#[derive(Serialize, TS)]
pub struct UnitTerminal {
    pub(crate) name: String,
    #[ts(as = "TerminalMeta")]
    pub(crate) meta: Value,
    pub(crate) spec: Terminal,
}

/// How a terminal is shown.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct TerminalMeta {
    title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    global_title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    icon: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    icon_color: Option<String>,
}

impl TerminalMeta {
    /// One with the icon of Kubernetes.
    pub(crate) fn new(title: String, global_title: Option<String>, description: String) -> Self {
        let icon = Some("devicon:kubernetes".to_owned());
        Self { title, global_title, description: Some(description), icon, icon_color: None }
    }
}

/// The `spec` of a terminal.
#[derive(Serialize, TS)]
#[ts(rename = "TerminalSpec", optional_fields)]
pub struct Terminal {
    image: String,
    /// What it runs.
    pub command: Vec<String>,
    /// Where it runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    cwd: Option<String>,
    /// Its variables.
    #[ts(as = "Option<BTreeMap<String, String>>")]
    pub env: Object,
    /// Its files, by path.
    #[ts(optional, type = r#"Record<string, Omit<FileEntity, "$meta"> & { $meta?: LooseMeta }>"#)]
    pub files: Object,
}

impl Terminal {
    /// One in which kubectl works, with no command yet.
    pub fn new(image: String, kubeconfig: &str) -> Self {
        let env = Object::from_iter([("KUBECONFIG".to_owned(), KUBECONFIG_PATH.into())]);
        let mut terminal = Self { image, command: Vec::new(), cwd: None, env, files: Object::new() };
        terminal.add_file(KUBECONFIG_PATH, kubeconfig, true);
        terminal
    }

    /// Makes it run a bash script.
    pub fn run_script(&mut self, script: &str) {
        self.add_file(SCRIPT_PATH, script, false);
        self.command = vec!["bash".to_owned(), SCRIPT_PATH.to_owned()];
    }

    fn add_file(&mut self, path: &str, text: &str, is_secret: bool) {
        self.files
            .insert(path.to_owned(), to_value(text_file(path.trim_start_matches('/'), text, is_secret)));
    }
}

/// What a terminal runs in, and with which credentials.
#[derive(Deserialize, TS)]
#[ts(rename = "ManagementTerminalRequest")]
pub struct TerminalRequest {
    image: String,
    kubeconfig: String,
}

/// A shell for managing the cluster.
pub fn management_terminal(
    TerminalRequest { image, kubeconfig }: TerminalRequest,
) -> Result<Exact<UnitTerminal>> {
    let mut spec = Terminal::new(image, &kubeconfig);
    spec.run_script(MANAGEMENT);
    let meta = TerminalMeta::new(
        "Cluster Management".into(),
        None,
        "Manage the cluster using kubectl and helm".into(),
    );
    Ok(Exact(UnitTerminal { name: "management".to_owned(), meta: to_value(meta), spec }))
}
