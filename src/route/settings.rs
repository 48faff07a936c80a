//! The `implRef.data` of a gateway that we implement.

use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::entity::{ClusterRef, EntityRef};
use crate::error::{Locate, quote};
use crate::json::Fields;
use crate::network::Port;
use crate::{ErrorCode, Result};

pub(super) const HTTP_PORT: Port = Port::new(80).unwrap();
pub(super) const HTTPS_PORT: Port = Port::new(443).unwrap();

/// A gateway's `implRef.data`, with its defaults.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct GatewaySettings {
    #[serde(skip)]
    pub(super) cluster: ClusterRef,
    pub(super) class_name: String,
    pub(super) http_port: Port,
    pub(super) https_port: Port,
    pub(super) has_controller: bool,
    #[serde(skip)]
    pub(super) safe_names: Option<bool>,
}

impl GatewaySettings {
    /// Reads the data, and names a member that it lacks.
    pub fn read(data: Value) -> Result<Self> {
        let read = |mut data: Fields| {
            let cluster = data.require("cluster")?;
            EntityRef::read(&data.require("namespace")?).at("namespace")?;
            Ok(Self {
                cluster,
                class_name: data.require("className")?,
                http_port: data.take_with("httpPort", |port| Port::read(&port))?.unwrap_or(HTTP_PORT),
                https_port: data.take_with("httpsPort", |port| Port::read(&port))?.unwrap_or(HTTPS_PORT),
                has_controller: data.has("controllerImplRef"),
                safe_names: data.take("safeNames")?,
            })
        };
        Fields::new(data).and_then(read).at("gateway.implRef.data")
    }

    /// Refuses `what`, unless it is in the gateway's cluster.
    pub(super) fn check_cluster(&self, what: &str, cluster: &ClusterRef) -> Result<()> {
        if cluster.id == self.cluster.id {
            return Ok(());
        }
        Err(ErrorCode::ClusterMismatch.error(format!(
            "{what} is in the cluster {}, but the gateway is in the cluster {}; use an access point of the first",
            quote(&cluster.name),
            quote(&self.cluster.name),
        )))
    }
}
