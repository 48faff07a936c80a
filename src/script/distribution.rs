//! The two distributions, and the defaults of an environment.

use serde::Deserialize;
use serde_json::json;
use ts_rs::TS;

use super::ScriptEnvironmentDefaults;
use crate::Result;
use crate::json::Shaped;

/// What the image of a script bundle is based on. It decides how packages are installed.
#[derive(Clone, Copy, Debug, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(rename = "ScriptDistribution")]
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

/// The default image of each distribution.
#[derive(Deserialize, TS)]
pub struct DefaultImages {
    alpine: String,
    ubuntu: String,
}

/// The environment that holds every default, given the image of each distribution.
pub fn empty_environment(images: DefaultImages) -> Result<Shaped<ScriptEnvironmentDefaults>> {
    let defaults = |distribution: Distribution, image: String| {
        json!({
            "image": image,
            "preInstallPackages": [],
            "preInstallScripts": {},
            "packages": [],
            "allowedEndpoints": distribution.mirrors(),
        })
    };
    Ok(json!({
        "alpine": defaults(Distribution::Alpine, images.alpine),
        "ubuntu": defaults(Distribution::Ubuntu, images.ubuntu),
        "setupScripts": {},
        "cleanupScripts": {},
        "files": {},
        "volumes": [],
        "volumeMounts": [],
        "environment": {},
        "allowedEndpoints": [],
    })
    .into())
}
