//! Live calls to an API server. Each function returns a promise, and never throws.

use std::sync::Arc;

use futures_util::{FutureExt, TryFutureExt};
use napi_derive::napi;
use serde_json::Value;
use tokio::sync::{Mutex, watch};
use ts_rs::TS;

use crate::Result;
use crate::bindings::environment::{caller, connect, environment};
use crate::bindings::{Answer, Arg, Json, Promise, abortable, promise};
use crate::cluster::{
    self, Abortable, AccessQuestion, Connection, DiscoverClusterOptions, Discovered, Forward, ForwardRequest,
    ForwardTarget, IssueKubeconfigOptions, Issued, LONG_TIMEOUT, LiveCallOptions, PortForwardOptions,
    Purpose, Report, TokenOrder, WaitUntilReadyOptions, WatchStatusOptions, Watched, WatchedObject,
};
use crate::entity::LiveCluster;
use crate::error::Locate;
use crate::exact::Exact;
use crate::json::Fields;
use crate::network::{Address, InternalIpsPolicy};

fn watched(cluster: &Value, entities: Arg<Vec<WatchedObject>>, purpose: Purpose) -> Result<Watched> {
    Watched::read(&entities.read_as::<Vec<Value>>()?, cluster["id"].as_str(), purpose).at("entities")
}

functions!(
    /// Lists the nodes with the kubeconfig's current context. For each it gives the first `ExternalIP`, then
    /// the first `InternalIP` if the policy admits it. Repeats stay.
    fn detect_external_ips(
        kubeconfig: String,
        internal_ips_policy: InternalIpsPolicy,
        options: Option<LiveCallOptions>,
    ) -> Promise<'_, Json<Vec<Exact<Address>>>> {
        abortable(options, || {
            let (text, timeout) = (kubeconfig.read()?, options.options()?.timeout_seconds);
            let connection = Connection::new(&text, caller(options.env(), timeout)?);
            let detecting = cluster::detect_external_ips(connection, internal_ips_policy.read()?);
            Ok(detecting.map_ok(|ips| Json(ips.into_iter().map(Exact).collect())))
        })
    }

    /// `clusterFromKubeconfig`, with the id, the external IPs and the policy backend that the cluster reports.
    fn discover_cluster(options: Option<DiscoverClusterOptions>) -> Promise<'_, Json<Discovered>> {
        abortable(options, || {
            let mut given = options.unnamed().read_as::<Option<Fields>>()?.unwrap_or_default();
            let caller = caller(options.env(), given.take_all::<LiveCallOptions>()?.timeout_seconds)?;
            Ok(cluster::discover_cluster(given, environment(options.env())?, caller).map_ok(Json))
        })
    }

    /// A kubeconfig for a ServiceAccount, whose token expires.
    fn issue_kubeconfig(request: IssueKubeconfigOptions) -> Promise<'_, Json<Issued>> {
        abortable(request, || {
            let options: IssueKubeconfigOptions = Arg::new(request.raw(), "").options()?;
            let connection = connect(request.env(), &options.cluster, options.timeout_seconds)?;
            Ok(TokenOrder::new(options)?.issue(connection).map_ok(Json))
        })
    }

    /// Whether the cluster's user may do something, by an access review.
    fn can_i(
        cluster: LiveCluster,
        question: AccessQuestion,
        options: Option<LiveCallOptions>,
    ) -> Promise<'_, bool> {
        abortable(options, || {
            let connection = connect(options.env(), &cluster.read_as()?, options.options()?.timeout_seconds)?;
            Ok(AccessQuestion::read(question.read_as()?).at("question")?.ask(connection))
        })
    }

    /// Resolves once every workload is rolled out, as `kubectl rollout status` decides it, and all else is `ok`.
    fn wait_until_ready(
        cluster: LiveCluster,
        entities: Vec<WatchedObject>,
        options: Option<WaitUntilReadyOptions>,
    ) -> Promise<'_, Json<Report>> {
        abortable(options, || {
            let patience = options.options()?.timeout_seconds.map_or(LONG_TIMEOUT, |it| it.0);
            let cluster = cluster.read_as()?;
            let connection = connect(options.env(), &cluster, None)?;
            let watched = watched(&cluster, entities, Purpose::Wait)?;
            Ok(cluster::wait_until_ready(connection, watched, patience).map_ok(Json))
        })
    }

    /// Listens on loopback, once the Service has a ready pod. The signal aborts only this start.
    fn port_forward(
        cluster: LiveCluster,
        target: ForwardTarget,
        options: Option<PortForwardOptions>,
    ) -> Promise<'_, PortListener> {
        abortable(options, || {
            let (cluster, given) = (cluster.read_as()?, options.options()?);
            let connection = connect(options.env(), &cluster, given.timeout_seconds)?;
            let request = ForwardRequest::read(target.read_as()?, cluster["id"].as_str(), given.local_port)?;
            Ok(Forward::start(connection, request).map_ok(PortListener))
        })
    }
);

/// The reports on some objects. It starts with the first `next`, and keeps the process alive only during one.
#[napi]
#[derive(TS)]
#[ts(type = "class")]
pub struct StatusWatch {
    reports: Arc<Mutex<Option<cluster::StatusWatch>>>,
    is_closed: watch::Sender<bool>,
}

class!(
    impl StatusWatch {
        #[constructor]
        /// Checks the arguments, and throws if they are wrong. It does not connect, and only `next` takes a signal.
        fn new(cluster: LiveCluster, entities: Vec<WatchedObject>, options: Option<WatchStatusOptions>) -> Self {
            let (cluster, given) = (cluster.read_as()?, options.options()?);
            let connection = connect(options.env(), &cluster, given.timeout_seconds)?;
            let outage = given.outage_seconds.map_or(LONG_TIMEOUT, |it| it.0);
            let watched = watched(&cluster, entities, Purpose::Reports)?;
            let reports = cluster::StatusWatch::new(connection, watched, outage);
            Ok(Self { reports: Arc::new(Mutex::new(Some(reports))), is_closed: watch::Sender::new(false) })
        }

        /// The first report, or the next that differs from the one before. It is `null` once the watch is closed.
        fn next(&self, options: Option<Abortable>) -> Promise<'_, Json<Option<Report>>> {
            // The clone of the sender keeps this call going if JavaScript drops the watch meanwhile.
            let (reports, is_closed) = (Arc::clone(&self.reports), self.is_closed.clone());
            let next = async move {
                let mut reports = reports.lock().await;
                let Some(reports) = reports.as_mut() else { return Ok(Json(None)) };
                let mut closing = is_closed.subscribe();
                tokio::select! {
                    biased;
                    _ = closing.wait_for(|is_closed| *is_closed) => Ok(Json(None)),
                    report = reports.next() => report.map(Some).map(Json),
                }
            };
            abortable(options, || Ok(next))
        }

        /// Stops watching.
        fn close(&self) -> Promise<'_, ()> {
            self.is_closed.send_replace(true);
            promise(|| Ok(Arc::clone(&self.reports).lock_owned().map(|mut reports| { *reports = None; Ok(()) })))
        }
    }
);

/// A listening port-forward. It does not keep the process alive, and stops if it is garbage-collected.
#[napi]
#[derive(TS)]
#[ts(type = "class")]
pub struct PortListener(Forward);

class!(
    impl PortListener {
        /// The port on loopback.
        #[napi(getter)]
        fn port(&self) -> u16 {
            Ok(self.0.port())
        }

        /// Why the latest connection that failed did so.
        #[napi(getter)]
        fn last_error(&self) -> Option<String> {
            Ok(self.0.last_error().map(|error| error.to_string()))
        }

        /// Ends every connection, and resolves once the port is free.
        fn close(&self) -> Promise<'_, ()> {
            promise(|| Ok(self.0.close().map(Ok)))
        }
    }
);
