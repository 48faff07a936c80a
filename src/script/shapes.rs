//! What TypeScript is told of a script environment, whose layers are merged as JSON.

#![expect(dead_code, reason = "only declared")]

use std::collections::BTreeMap;

use ts_rs::TS;

use crate::json::{Object, Slot};
use crate::network::InputEndpoint;

/// A `DistributionEnvironment` as plain data.
#[derive(TS)]
#[ts(optional_fields, rename_all = "camelCase")]
pub struct DistributionArguments {
    image: Option<String>,
    pre_install_packages: Option<Vec<String>>,
    pre_install_scripts: Option<BTreeMap<String, String>>,
    packages: Option<Vec<String>>,
    allowed_endpoints: Option<Vec<InputEndpoint>>,
}

/// A `ScriptEnvironment` as plain data.
#[derive(TS)]
#[ts(optional_fields, rename_all = "camelCase")]
pub struct ScriptEnvironmentArguments {
    alpine: Option<DistributionArguments>,
    ubuntu: Option<DistributionArguments>,
    setup_scripts: Option<BTreeMap<String, String>>,
    cleanup_scripts: Option<BTreeMap<String, String>>,
    /// A slot stands for a function.
    #[ts(inline)]
    files: Option<BTreeMap<String, FileArgument>>,
    volumes: Option<Vec<Object>>,
    volume_mounts: Option<Vec<Object>>,
    environment: Option<Object>,
    allowed_endpoints: Option<Vec<InputEndpoint>>,
}

#[derive(TS)]
#[ts(untagged)]
enum FileArgument {
    Text(String),
    Function(Slot),
}

/// A script environment with every field at its default.
#[derive(TS)]
#[ts(type = r#"Record<ScriptDistribution, Required<DistributionArguments>>
    & Record<"setupScripts" | "cleanupScripts" | "files" | "environment", Record<string, never>>
    & Record<"volumes" | "volumeMounts" | "allowedEndpoints", never[]>"#)]
pub struct ScriptEnvironmentDefaults;
