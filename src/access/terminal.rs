//! A terminal with a cluster's kubeconfig in place, and the one that Highstate offers for managing it.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::entity::text_file;
use crate::json::{Object, to_value};

const KUBECONFIG_PATH: &str = "/kubeconfig";
const SCRIPT_PATH: &str = "/welcome.sh";

const MANAGEMENT: &str = r#"#!/usr/bin/env bash
kubectl cluster-info
echo
echo "kubectl, helm and k9s are set up for this cluster."
exec bash -i
"#;

/// The `spec` of a terminal.
#[derive(Serialize)]
pub struct Terminal {
    image: String,
    /// What it runs.
    pub command: Vec<String>,
    /// Its variables.
    pub env: Object,
    /// Its files, by path.
    pub files: Object,
}

impl Terminal {
    /// One in which kubectl works, with no command yet.
    pub fn new(image: String, kubeconfig: &str) -> Self {
        let env = Object::from_iter([("KUBECONFIG".to_owned(), KUBECONFIG_PATH.into())]);
        let mut terminal = Self { image, command: Vec::new(), env, files: Object::new() };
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
#[derive(Deserialize)]
pub struct TerminalRequest {
    image: String,
    kubeconfig: String,
}

/// A shell for managing the cluster.
pub fn management_terminal(TerminalRequest { image, kubeconfig }: TerminalRequest) -> Value {
    let mut spec = Terminal::new(image, &kubeconfig);
    spec.run_script(MANAGEMENT);
    json!({
        "name": "management",
        "meta": {
            "title": "Cluster Management",
            "description": "Manage the cluster using kubectl and helm",
            "icon": "devicon:kubernetes",
        },
        "spec": spec,
    })
}
