//! `gateway-api`: which release of the Gateway API to install.

use serde::Deserialize;
use ts_rs::TS;

use super::arguments::{UnitRequest, with_args};
use crate::{Error, Result};

const RELEASES: &str = "https://github.com/kubernetes-sigs/gateway-api/releases/download";
const STABLE_VERSION: &str = "1.6.0";

#[derive(Clone, Copy, Default, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
enum Channel {
    #[default]
    Stable,
    Experimental,
}

/// The arguments of the unit `gateway-api`.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct GatewayApiArgs {
    /// The default is `stable`.
    #[ts(inline)]
    channel: Option<Channel>,
    /// A release, without the `v`. The default is `1.6.0`, for the stable channel only.
    version: Option<String>,
}

/// The URL of the release's manifest.
pub fn gateway_api_url(request: UnitRequest<GatewayApiArgs>) -> Result<String> {
    with_args(request.args, |args| {
        let channel = args.channel.unwrap_or_default();
        let version = match (args.version, channel) {
            (Some(version), _) if is_semver(&version) => Ok(version),
            (Some(_), _) => Err("a version such as 1.6.0, without the v"),
            (None, Channel::Stable) => Ok(STABLE_VERSION.to_owned()),
            (None, Channel::Experimental) => {
                Err("one such as 1.6.0; the experimental channel has no default")
            }
        };
        let version = version.map_err(|what| Error::expected(what).at("version"))?;
        let file = match channel {
            Channel::Stable => "standard",
            Channel::Experimental => "experimental",
        };
        Ok(format!("{RELEASES}/v{version}/{file}-install.yaml"))
    })
}

/// This also keeps out whatever would lead the URL somewhere else.
fn is_semver(text: &str) -> bool {
    let are_made_of = |parts: &str, is_allowed: fn(u8) -> bool| {
        parts.split('.').all(|part| !part.is_empty() && part.bytes().all(is_allowed))
    };
    let (rest, build) = text.split_once('+').unwrap_or((text, "0"));
    let (core, pre_release) = rest.split_once('-').unwrap_or((rest, "0"));
    core.split('.').count() == 3
        && are_made_of(core, |c| c.is_ascii_digit())
        && [pre_release, build].iter().all(|it| are_made_of(it, |c| c.is_ascii_alphanumeric() || c == b'-'))
}
