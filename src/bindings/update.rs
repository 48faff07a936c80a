//! What an update keeps, and the reads that it decides by.

use napi::Env;
use napi::bindgen_prelude::Object;
use napi_derive::napi;
use serde_json::Value;

use super::bridge::{Arg, Json};
use super::cluster::Options;
use super::runtime::promise;
use crate::Result;
use crate::cluster::Reader;
use crate::update::{self, FirstName, KeptName, WorkloadUpdate};

/// The key of a cluster's `metadata` that gives the uid of `kube-system`, in the place of a read.
#[napi]
pub const CLUSTER_UID: &str = update::CLUSTER_UID;

/// Refuses a change after which the provider could delete objects from the cluster that keeps them.
#[napi(
    catch_unwind,
    ts_args_type = "change: { name: string; before: OtherFields; now: OtherFields; isReachable: boolean }"
)]
pub fn check_cluster_change(change: Arg) -> Result<()> {
    update::check_cluster_change(change.request()?)
}

/// The name that an object has from before its resource was renamed.
#[napi(catch_unwind, ts_args_type = "request: KeptNameRequest", ts_return_type = "KeptName")]
pub fn kept_name(request: Arg) -> Result<Json<KeptName>> {
    Ok(Json(update::kept_name(request.request()?)))
}

/// The Pulumi name that a workload's labels and containers follow.
#[napi(
    catch_unwind,
    ts_args_type = "request: { kind: WorkloadKind; name: string; formerNames: string[]; live?: OtherFields }",
    ts_return_type = "{ name: string; marks: ObjectMarks }"
)]
pub fn workload_first_name(request: Arg) -> Result<Json<FirstName>> {
    Ok(Json(update::first_name(request.request()?)))
}

/// A workload's spec, fitted to the object that it updates.
#[napi(catch_unwind, ts_args_type = "request: WorkloadUpdateRequest", ts_return_type = "WorkloadUpdate")]
pub fn workload_update(request: Arg) -> Result<Json<WorkloadUpdate>> {
    update::workload_update(request.request()?).map(Json)
}

/// Whether the `data` of a bundle's ConfigMap has an entrypoint that another package wrote.
#[napi(catch_unwind, ts_args_type = "data: Record<string, string>")]
pub fn has_foreign_entrypoint(data: Arg) -> Result<bool> {
    Ok(crate::script::has_foreign_entrypoint(&data.old_read("data")?))
}

/// Reads a cluster's objects, with one sign-in for all of them.
#[napi]
pub struct ObjectReader {
    reader: Reader,
    address: Option<String>,
}

#[napi]
impl ObjectReader {
    /// It does not connect.
    #[napi(
        constructor,
        catch_unwind,
        ts_args_type = "cluster: LiveCluster, options?: Omit<LiveCallOptions, \"signal\">"
    )]
    pub fn new(env: &Env, cluster: Arg, options: Arg) -> Result<Self> {
        let cluster: Value = cluster.old_read("cluster")?;
        let connection = Options::read(options, "options", Some(&[]))?.connect(*env, &cluster)?;
        Ok(Self { address: connection.address(), reader: Reader::new(connection) })
    }

    /// A digest of the server's URL and authority, unless the kubeconfig cannot be read.
    #[napi(getter, catch_unwind)]
    pub fn address(&self) -> Option<String> {
        self.address.clone()
    }

    /// An object. Of a Secret it gives only the metadata.
    #[napi(
        catch_unwind,
        ts_args_type = "at: ObjectCollection, name: string",
        ts_return_type = "Promise<Sighting<{ metadata: ObjectMetadata } & OtherFields>>"
    )]
    pub fn get<'env>(&self, env: &'env Env, at: Arg, name: Arg) -> napi::Result<Object<'env>> {
        promise(env, || {
            let reading = self.reader.clone().get(at.old_read("at")?, name.old_read("name")?);
            Ok(async move { reading.await.map(Json) })
        })
    }

    /// The metadata of the objects that have kept their names through a rename.
    #[napi(
        catch_unwind,
        ts_args_type = "at: ObjectCollection",
        ts_return_type = "Promise<Sighting<ObjectMetadata[]>>"
    )]
    pub fn renamed<'env>(&self, env: &'env Env, at: Arg) -> napi::Result<Object<'env>> {
        promise(env, || {
            let reading = self.reader.clone().renamed(at.old_read("at")?);
            Ok(async move { reading.await.map(Json) })
        })
    }
}
