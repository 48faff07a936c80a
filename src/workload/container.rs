//! A container: our conveniences turned into Kubernetes's fields.

use std::collections::HashSet;

use serde::Deserialize;
use serde_json::{Value, json};
use ts_rs::TS;

use super::ContainerArguments;
use super::environment::{take_env, take_env_from};
use super::probe::expand_probes;
use super::volume::{VolumeSource, Volumes};
use crate::entity::{Cluster, TunDevicePolicy};
use crate::error::Locate;
use crate::json::{Fields, Object, Shaped, distinct, list_at, null_as_default, object_at, text_or_slot};
use crate::manifest::PortEntry;
use crate::{Error, Result};

const TUN_VOLUME: &str = "tun-device";
const TUN_PATH: &str = "/dev/net/tun";

/// A container whose volumes are yet to be declared.
pub struct Container {
    name: Option<Value>,
    volumes: Vec<VolumeSource>,
    mounts: Vec<Mount>,
    mounts_tun_device: bool,
    raw: Object,
}

struct Mount {
    /// Absent for a mount by name, which declares nothing: the name may be a claim template's.
    source: Option<VolumeSource>,
    raw: Object,
}

impl Mount {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::new(value)?;
        let source = fields.take_with("volume", VolumeSource::read)?;
        if source.is_none() && !fields.has("name") && !fields.has("$slot") {
            return Err(Error::expected("a volume to mount, or the name of one"));
        }
        Ok(Self { source, raw: fields.rest() })
    }

    fn into_raw(self, volumes: &mut Volumes) -> Result<Value> {
        let Self { source, mut raw } = self;
        if let Some(source) = source {
            raw.insert("name".to_owned(), volumes.declare(source)?);
        }
        Ok(raw.into())
    }
}

/// A mount with the name of its `volume` in that one's place.
pub fn map_mount(mount: Value) -> Result<Value> {
    Mount::read(mount)?.into_raw(&mut Volumes::default())
}

/// One container, outside any pod.
#[derive(Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ContainerRequest {
    #[ts(as = "ContainerArguments")]
    container: Value,
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(as = "Option<_>")]
    cluster: Cluster,
    fallback_name: String,
}

/// The raw container.
pub fn map_container(
    ContainerRequest { container, cluster, fallback_name }: ContainerRequest,
) -> Result<Shaped<Object>> {
    let container = Container::read(container, &cluster).at("container")?;
    container.into_raw(fallback_name, &mut Volumes::default()).map(Shaped::from)
}

/// Takes the `port` pair.
pub fn take_ports(container: &mut Fields) -> Result<Vec<PortEntry>> {
    container.pair("port", |port| PortEntry::read(port, "containerPort"))
}

/// Of ports with one number and protocol, the first.
pub fn distinct_ports(ports: impl IntoIterator<Item = PortEntry>) -> Vec<PortEntry> {
    let mut seen = HashSet::new();
    ports.into_iter().filter(|port| seen.insert(port.default_name())).collect()
}

impl Container {
    pub fn read(value: Value, cluster: &Cluster) -> Result<Self> {
        let mut fields = Fields::new(value)?;
        // Misspelt, it would make no policy.
        fields.refuse_lookalikes(&["allowedEndpoints"], &[])?;
        fields.discard(&["allowedEndpoints", "bundle", "main"]);
        let name = fields.take_with("name", text_or_slot)?;
        let needs_tun = fields.flag("enableTun")?;
        let volumes = fields.pair("volume", VolumeSource::read)?;
        let mounts = fields.pair("volumeMount", Mount::read)?;
        let lists = [
            ("ports", distinct_ports(take_ports(&mut fields)?).into_iter().map(|port| port.given).collect()),
            ("env", take_env(&mut fields)?.into()),
            ("envFrom", take_env_from(&mut fields)?.into()),
        ];
        let mut raw = fields.rest();
        raw.extend(lists.map(|(key, list)| (key.to_owned(), list)));
        expand_probes(&mut raw)?;

        let mut container = Self { name, volumes, mounts, mounts_tun_device: false, raw };
        if needs_tun {
            container.enable_tun(cluster.quirks.tun_device_policy.as_ref())?;
        }
        Ok(container)
    }

    fn enable_tun(&mut self, policy: Option<&TunDevicePolicy>) -> Result<()> {
        let capabilities = list_at(object_at(&mut self.raw, &["securityContext", "capabilities"])?, "add")?;
        if !capabilities.iter().any(|capability| capability == "NET_ADMIN") {
            capabilities.push("NET_ADMIN".into());
        }
        match policy {
            Some(TunDevicePolicy::Plugin { resource_name, resource_value }) => {
                object_at(&mut self.raw, &["resources", "limits"])?
                    .insert(resource_name.clone(), resource_value.clone());
            }
            Some(TunDevicePolicy::Host) | None => self.mounts_tun_device = true,
        }
        Ok(())
    }

    /// The volumes of its `volume` pair, which are declared and not mounted.
    pub fn declare_volumes(&mut self, volumes: &mut Volumes) -> Result<()> {
        self.volumes.drain(..).try_for_each(|source| volumes.declare(source).map(drop))
    }

    /// The volume that it needs besides, to be declared after all others.
    pub fn tun_volume(&self) -> Option<Value> {
        self.mounts_tun_device.then(|| json!({ "name": TUN_VOLUME, "hostPath": { "path": TUN_PATH } }))
    }

    /// The raw container. The volumes of its mounts are declared on the way.
    pub fn into_raw(self, fallback_name: String, volumes: &mut Volumes) -> Result<Value> {
        let mut mounts: Vec<_> =
            self.mounts.into_iter().map(|mount| mount.into_raw(volumes)).collect::<Result<_>>()?;
        if self.mounts_tun_device {
            mounts.push(json!({ "name": TUN_VOLUME, "mountPath": TUN_PATH, "readOnly": false }));
        }
        let mut raw = Object::from_iter([("name".to_owned(), self.name.unwrap_or(fallback_name.into()))]);
        raw.extend(self.raw);
        raw.insert("volumeMounts".to_owned(), distinct(mounts).into());
        Ok(raw.into())
    }
}
