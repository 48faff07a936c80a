//! The two distributions, and the defaults of an environment.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::Result;
use crate::json::Fields;

/// What a bundle's image is based on.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Distribution {
    Alpine,
    Ubuntu,
}

impl Distribution {
    /// Its member in an environment.
    pub fn key(self) -> &'static str {
        match self {
            Self::Alpine => "alpine",
            Self::Ubuntu => "ubuntu",
        }
    }

    /// Where its packages come from.
    pub fn mirrors(self) -> &'static [&'static str] {
        match self {
            Self::Alpine => &["tcp://dl-cdn.alpinelinux.org:443", "tcp://dl-cdn.alpinelinux.org:80"],
            Self::Ubuntu => &[
                "tcp://archive.ubuntu.com:80",
                "tcp://archive.ubuntu.com:443",
                "tcp://security.ubuntu.com:80",
                "tcp://security.ubuntu.com:443",
            ],
        }
    }
}

/// The environment that holds every default, given the image of each distribution.
pub fn empty_environment(mut images: Fields) -> Result<Value> {
    let mut defaults = |distribution: Distribution| -> Result<Value> {
        Ok(json!({
            "image": images.require::<String>(distribution.key())?,
            "preInstallPackages": [],
            "preInstallScripts": {},
            "packages": [],
            "allowedEndpoints": distribution.mirrors(),
        }))
    };
    Ok(json!({
        "alpine": defaults(Distribution::Alpine)?,
        "ubuntu": defaults(Distribution::Ubuntu)?,
        "setupScripts": {},
        "cleanupScripts": {},
        "files": {},
        "volumes": [],
        "volumeMounts": [],
        "environment": {},
        "allowedEndpoints": [],
    }))
}
