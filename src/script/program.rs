//! What a bundle needs when one of its files is a JavaScript function, which Bun runs.

use serde_json::{Value, json};

use super::distribution::Distribution;
use super::path_of;
use crate::error::Locate;
use crate::json::{Object, object_at};
use crate::{Error, Result};

/// Where Bun gets packages.
pub const REGISTRY: &str = "tcp://registry.npmjs.org:443";

const MODULES_VOLUME: &str = "node-modules";
const THIS_PACKAGE: &str = env!("CARGO_PKG_NAME");

/// An image with Bun.
pub fn image(distribution: Distribution) -> &'static str {
    match distribution {
        Distribution::Alpine => {
            "oven/bun@sha256:6b14922b0885c3890cdb0b396090af1da486ba941df5ee94391eef64f7113c61"
        }
        Distribution::Ubuntu => {
            "oven/bun@sha256:66b431441dc4c36d7e8164bfc61e6348ec1d7ce2862fc3a29f5dc9856e8205e4"
        }
    }
}

/// A place for the packages, since a ConfigMap is read-only.
pub fn modules_volume() -> Value {
    json!({ "name": MODULES_VOLUME, "emptyDir": {} })
}

/// The mount of [`modules_volume`].
pub fn modules_mount() -> Value {
    json!({ "name": MODULES_VOLUME, "mountPath": path_of("node_modules") })
}

/// The program's `package.json`, without the dependencies that only serve to deploy it.
pub fn package_json(text: Option<&str>) -> Result<String> {
    let mut manifest: Object = serde_json::from_str(text.unwrap_or("{}").trim_start_matches('\u{feff}'))
        .map_err(|_| Error::expected("a JSON object in the one nearest to the working directory"))
        .at("package.json")?;
    for key in ["dependencies", "devDependencies"] {
        let dependencies = object_at(&mut manifest, &[key]).at("package.json")?;
        dependencies.retain(|name, version| !only_deploys(name, version));
        for version in dependencies.values_mut() {
            if let Some(range) = version.as_str().and_then(|it| it.strip_prefix("workspace:")) {
                *version = if matches!(range, "^" | "~") { "*" } else { range }.into();
            }
        }
    }
    Ok(format!("{:#}", Value::Object(manifest)))
}

/// This package may be installed under another name, as `"k8s": "npm:highstate-k8s-native@1"`.
fn only_deploys(name: &str, version: &Value) -> bool {
    let aliased = version.as_str().and_then(|it| it.strip_prefix("npm:")?.split('@').next());
    name.starts_with("@highstate/") || name == THIS_PACKAGE || aliased == Some(THIS_PACKAGE)
}
