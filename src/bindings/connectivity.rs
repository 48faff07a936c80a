//! Who can reach whom.

use napi::Env;
use napi::bindgen_prelude::{Either, Object, Unknown};
use napi_derive::napi;
use serde_json::Value;

use super::bridge::{Arg, Json};
use super::cluster::Options;
use super::runtime::abortable;
use crate::blocking::unblock;
use crate::cluster::snapshot;
use crate::connectivity::{
    Analysis, Change, Connection, Inventory, Peer, Reach, Warning, is_unmodelled_policy,
};
use crate::error::Locate;
use crate::json::{Fields, each};
use crate::{Error, Result};

/// Who can reach whom under a set of manifests. Each read of a property makes a new list.
#[napi]
pub struct Connectivity(Analysis);

#[napi]
impl Connectivity {
    /// Whether `from` may open a connection to `to`, on `port` or else on any, with the reason. A peer is
    /// `name`, `namespace/name`, `namespace/name[Kind]`, an address or a subnet. An unknown name throws.
    #[napi(
        catch_unwind,
        ts_args_type = "from: string, to: string, port?: PortQuestion",
        ts_return_type = "Reach"
    )]
    pub fn can_reach(&self, from: Arg, to: Arg, port: Arg) -> Result<Json<Reach<'_>>> {
        let asked: Value = port.old_read("port")?;
        // JSON makes `null` of a NaN, and that would ask about any port.
        if asked.is_null() && port.given().is_some() {
            return Err(Error::expected("a port").at("port"));
        }
        self.0.can_reach(&from.old_read::<String>("from")?, &to.old_read::<String>("to")?, &asked).map(Json)
    }

    /// The workloads, and the ranges of addresses that the policies tell apart.
    #[napi(getter, catch_unwind, ts_return_type = "ConnectivityPeer[]")]
    pub fn peers(&self) -> Json<Vec<&Peer>> {
        Json(self.0.peers())
    }

    /// Each ordered pair of peers with an open port, sorted by their ids.
    #[napi(getter, catch_unwind, ts_return_type = "AllowedConnection[]")]
    pub fn connections(&self) -> Result<Json<Vec<Connection<'_>>>> {
        self.0.connections().map(Json)
    }

    /// What is likely a mistake, and what the analysis leaves out.
    #[napi(getter, catch_unwind, ts_return_type = "ConnectivityWarning[]")]
    pub fn warnings(&self) -> Json<&[Warning]> {
        Json(self.0.warnings())
    }

    /// Those of the warnings that put every answer in doubt: `not-modelled`, `ignored-field` and `duplicate`.
    #[napi(getter, catch_unwind, ts_return_type = "ConnectivityWarning[]")]
    pub fn caveats(&self) -> Json<&[Warning]> {
        Json(self.0.caveats())
    }

    /// The connections that differ under the manifests of `after`.
    #[napi(catch_unwind, ts_args_type = "after: Connectivity", ts_return_type = "ConnectionChange[]")]
    pub fn diff(&self, after: Either<&Connectivity, Unknown>) -> Result<Json<Vec<Change>>> {
        self.0.diff(analysis_in(after)?).map(Json)
    }

    /// The warnings that bear on `diff`: the caveats of either side, and whatever else is new in `after`.
    #[napi(catch_unwind, ts_args_type = "after: Connectivity", ts_return_type = "ConnectivityWarning[]")]
    pub fn diff_warnings(&self, after: Either<&Connectivity, Unknown>) -> Result<Json<Vec<Warning>>> {
        Ok(Json(self.0.diff_warnings(analysis_in(after)?).into_iter().cloned().collect()))
    }

    /// The connections as text. The default is a table.
    #[napi(catch_unwind, ts_args_type = "format?: ConnectivityFormat")]
    pub fn format(&self, format: Arg) -> Result<String> {
        self.0.format(format.old_read::<Option<_>>("format")?.unwrap_or_default())
    }

    /// `diff`, as text. The default is a table.
    #[napi(catch_unwind, ts_args_type = "after: Connectivity, format?: \"table\" | \"txt\" | \"json\"")]
    pub fn format_diff(&self, after: Either<&Connectivity, Unknown>, format: Arg) -> Result<String> {
        self.0.format_diff(analysis_in(after)?, format.old_read::<Option<_>>("format")?.unwrap_or_default())
    }
}

fn analysis_in<'a>(after: Either<&'a Connectivity, Unknown>) -> Result<&'a Analysis> {
    match after {
        Either::A(connectivity) => Ok(&connectivity.0),
        Either::B(_) => {
            Err(Error::expected("an analysis, such as the connectivity of what render gives").at("after"))
        }
    }
}

fn inventory_for(options: Arg) -> Result<Inventory> {
    let mut options = options.old_read::<Option<Fields>>("options")?.unwrap_or_default();
    options.refuse_unknown(&["namespace", "missing"]).at("options")?;
    let mut inventory = Inventory::new(options.take::<String>("namespace").at("options")?.as_deref());
    options
        .list("missing", crate::json::from_value)
        .at("options")?
        .into_iter()
        .for_each(|what| inventory.add_gap(what));
    Ok(inventory)
}

/// Analyses Kubernetes objects, or the text of YAML or JSON manifests.
#[napi(catch_unwind, ts_args_type = "manifests: readonly object[] | string, options?: AnalyzeOptions")]
pub fn analyze_connectivity(manifests: Arg, options: Arg) -> Result<Connectivity> {
    let mut inventory = inventory_for(options)?;
    let add = |inventory: &mut Inventory| match manifests.elements() {
        // One at a time, so that only one is ever held as JSON.
        Some(elements) => each(elements, |element| inventory.add_strictly(element?.request()?)).map(drop),
        None => match manifests.request()? {
            Value::String(text) => {
                inventory.add_text(&text)?;
                inventory.refuse_empty("this takes the text of manifests, and analyzeFiles takes paths")
            }
            _ => Err(Error::expected("an array of Kubernetes objects, or the text of manifests")),
        },
    };
    add(&mut inventory).at("manifests")?;
    Analysis::new(inventory).map(Connectivity)
}

/// Analyses files, the `.yaml`, `.yml` and `.json` files in and under folders, and for `-` the standard input.
#[napi(catch_unwind, ts_args_type = "paths: readonly string[], options?: AnalyzeOptions")]
pub fn analyze_files(paths: Arg, options: Arg) -> Result<Connectivity> {
    let mut inventory = inventory_for(options)?;
    inventory.add_paths(&paths.old_read::<Vec<String>>("paths")?)?;
    Analysis::new(inventory).map(Connectivity)
}

/// Analyses a live cluster. Its user needs `list` on namespaces, pods, workloads and policies everywhere.
#[napi(
    catch_unwind,
    ts_args_type = "cluster: LiveCluster, options?: LiveCallOptions",
    ts_return_type = "Promise<Connectivity>"
)]
pub fn analyze_cluster<'env>(env: &'env Env, cluster: Arg, options: Arg<'env>) -> napi::Result<Object<'env>> {
    abortable(env, options, || {
        let connection =
            Options::read(options, "options", Some(&[]))?.connect(*env, &cluster.old_read("cluster")?)?;
        Ok(async move {
            let found = snapshot(connection, is_unmodelled_policy).await?;
            let analysing = move || {
                let mut inventory = Inventory::new(None);
                found.objects.into_iter().try_for_each(|object| inventory.add(object))?;
                found.gaps.into_iter().for_each(|gap| inventory.add_gap(gap));
                Analysis::new(inventory).map(Connectivity)
            };
            unblock(analysing).await
        })
    })
}
