//! The config file: what a repository says once about every analysis of it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::Inventory;
use super::doubt::Enforcer;
use super::input::Origin;
use super::options::read_pod_cidrs;
use super::silence::Silence;
use crate::entity::read_domain;
use crate::error::Locate;
use crate::json::{Fields, each};
use crate::policy::Dns;
use crate::{Error, ErrorCode, Result, yaml};

const MAX_BYTES: usize = 1 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Config {
    silence: Option<Vec<Silence>>,
    exclude: Option<Vec<String>>,
    enforcer: Option<Enforcer>,
    pod_cidrs: Option<Vec<String>>,
    dns: Option<Value>,
    cluster_domain: Option<String>,
}

impl Inventory {
    /// Takes the options `silence` and `config`. What other options have set already wins over the file.
    pub(super) fn configure(&mut self, silence: Option<Vec<Silence>>, config: Option<&str>) -> Result<()> {
        each(silence.unwrap_or_default(), |it| self.silences.add(it, Origin::default()))
            .at("options.silence")?;
        let Some(path) = config else { return Ok(()) };
        let file = Origin { file: Some(path.escape_debug().to_string().into()), ..Origin::default() };
        let bytes = read(Path::new(path)).map_err(|error| file.locate(error))?;
        yaml::decode(&bytes)
            .and_then(|text| self.add_config(&text, &file))
            .map_err(|error| file.locate(error))
    }

    fn add_config(&mut self, text: &str, file: &Origin) -> Result<()> {
        let mut only = Value::Null;
        yaml::read_each(text, &mut |document, line| match (&only, document) {
            (_, Value::Null) => Ok(()),
            (Value::Null, document) => {
                only = document;
                Ok(())
            }
            _ => Err(Error::expected(&format!("one document, and another starts at line {line}"))),
        })?;
        let fields = if only.is_null() { Fields::default() } else { Fields::new(only)? };
        let Config { silence, exclude, enforcer, pod_cidrs, dns, cluster_domain } = fields.read_strictly()?;

        self.exclude(&exclude.unwrap_or_default()).at("exclude")?;
        self.enforcer = self.enforcer.or(enforcer);
        self.pod_cidrs = self.pod_cidrs.take().or(read_pod_cidrs(pod_cidrs).at("podCidrs")?);
        self.dns = self.dns.take().or(dns.map(Dns::read).transpose().at("dns")?);
        let domain = cluster_domain.as_deref().map(read_domain).transpose().at("clusterDomain")?;
        self.domain = self.domain.take().or(domain);
        // The parser tells no line inside a document, so each entry is found by its key.
        let mut lines = text.lines().zip(1..).filter(|(line, _)| {
            line.split('#').next().is_some_and(|it| it.contains("object:") || it.contains("\"object\""))
        });
        let add = |it| {
            let line = lines.next().map_or(0, |it| it.1);
            self.silences.add(it, Origin { line, ..file.clone() })
        };
        each(silence.unwrap_or_default(), add).map(drop).at("silence")
    }
}

fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path).and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)).map_err(
        |error| {
            ErrorCode::InvalidArgument
                .error(format!("cannot be read: {}; check the path of the config file", error.kind()))
        },
    )?;
    if bytes.len() > MAX_BYTES {
        return Err(ErrorCode::LimitExceeded.error("larger than 1 MiB; silence by annotations instead"));
    }
    Ok(bytes)
}
