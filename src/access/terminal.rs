//! The terminal that Highstate offers for managing a cluster.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::entity::text_file;

const WELCOME: &str = r#"#!/usr/bin/env bash
kubectl cluster-info
echo
echo "kubectl, helm and k9s are set up for this cluster."
exec bash -i
"#;

/// What a terminal runs in, and with which credentials.
#[derive(Deserialize)]
pub struct TerminalRequest {
    image: String,
    kubeconfig: String,
}

/// A shell with the cluster's kubeconfig in place.
pub fn management_terminal(TerminalRequest { image, kubeconfig }: TerminalRequest) -> Value {
    json!({
        "name": "management",
        "meta": {
            "title": "Cluster Management",
            "description": "Manage the cluster using kubectl and helm",
            "icon": "devicon:kubernetes",
        },
        "spec": {
            "image": image,
            "command": ["bash", "/welcome.sh"],
            "env": { "KUBECONFIG": "/kubeconfig" },
            "files": {
                "/kubeconfig": text_file("kubeconfig", &kubeconfig, true),
                "/welcome.sh": text_file("welcome.sh", WELCOME, false),
            },
        },
    })
}
