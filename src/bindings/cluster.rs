//! Live calls to an API server. Each function returns a promise, and never throws.

use std::sync::Arc;
use std::time::Duration;

use napi::Env;
use napi::bindgen_prelude::Object;
use napi_derive::napi;
use serde_json::Value;
use tokio::sync::{Mutex, watch};

use super::bridge::{Arg, Json};
use super::environment::{environment, variables};
use super::runtime::{abortable, promise};
use crate::Result;
use crate::cluster::{
    self, AccessQuestion, Caller, Connection, DEFAULT_TIMEOUT, Forward, ForwardRequest, LONG_TIMEOUT,
    TokenOrder, Watched, take_seconds,
};
use crate::entity::kubeconfig_text;
use crate::error::Locate;
use crate::json::Fields;
use crate::network::InternalIpsPolicy;

/// A call's options, less those that all calls share.
pub(super) struct Options {
    own: Fields,
    timeout: Option<Duration>,
}

impl Options {
    /// Without `own_keys`, the rule checks its own.
    pub fn read(options: Arg, name: &'static str, own_keys: Option<&[&str]>) -> Result<Self> {
        let mut own = options.old_read::<Option<Fields>>(name)?.unwrap_or_default();
        if let Some(keys) = own_keys {
            own.refuse_unknown(&[keys, &["timeoutSeconds", "signal"]].concat()).at(name)?;
        }
        own.discard(&["signal"]);
        Ok(Self { timeout: take_seconds(&mut own, "timeoutSeconds").at(name)?, own })
    }

    fn caller(&self, env: Env) -> Result<Caller> {
        Ok(Caller { timeout: self.timeout.unwrap_or(DEFAULT_TIMEOUT), variables: variables(env)? })
    }

    pub fn connect(&self, env: Env, cluster: &Value) -> Result<Connection> {
        if !cluster.is_object() {
            return Err(crate::Error::expected("a cluster, or { kubeconfig }").at("cluster"));
        }
        Ok(Connection::new(&kubeconfig_text(cluster).at("cluster")?, self.caller(env)?))
    }
}

/// Lists the nodes with the kubeconfig's current context. For each it gives the first `ExternalIP`, then
/// the first `InternalIP` if the policy admits it. Repeats stay.
#[napi(
    catch_unwind,
    ts_args_type = "kubeconfig: string, internalIpsPolicy: InternalIpsPolicy, options?: LiveCallOptions",
    ts_return_type = "Promise<Exact<Address>[]>"
)]
pub fn detect_external_ips<'env>(
    env: &'env Env,
    kubeconfig: Arg,
    internal_ips_policy: Arg,
    options: Arg<'env>,
) -> napi::Result<Object<'env>> {
    abortable(env, options, || {
        let kubeconfig: String = kubeconfig.old_read("kubeconfig")?;
        let connection =
            Connection::new(&kubeconfig, Options::read(options, "options", Some(&[]))?.caller(*env)?);
        let policy = internal_ips_policy.old_parse("internalIpsPolicy", InternalIpsPolicy::read)?;
        Ok(async move { cluster::detect_external_ips(connection, policy).await.map(Json) })
    })
}

/// `clusterFromKubeconfig`, with the id, the external IPs and the policy backend that the cluster reports.
#[napi(
    catch_unwind,
    ts_args_type = "options?: DiscoverClusterOptions",
    ts_return_type = "Promise<{ cluster: Exact<Cluster>; warnings: string[] }>"
)]
pub fn discover_cluster<'env>(env: &'env Env, options: Arg<'env>) -> napi::Result<Object<'env>> {
    abortable(env, options, || {
        let (options, environment) = (Options::read(options, "", None)?, environment(*env)?);
        let caller = options.caller(*env)?;
        Ok(async move { cluster::discover_cluster(options.own, environment, caller).await.map(Json) })
    })
}

/// A kubeconfig for a ServiceAccount, whose token expires.
#[napi(
    catch_unwind,
    ts_args_type = "request: IssueKubeconfigOptions",
    ts_return_type = "Promise<IssuedKubeconfig>"
)]
pub fn issue_kubeconfig<'env>(env: &'env Env, request: Arg<'env>) -> napi::Result<Object<'env>> {
    abortable(env, request, || {
        let mut options = Options::read(request, "", Some(&[&TokenOrder::KEYS[..], &["cluster"]].concat()))?;
        let cluster = options.own.require("cluster")?;
        let (connection, order) = (options.connect(*env, &cluster)?, TokenOrder::take(&mut options.own)?);
        Ok(async move { order.issue(connection).await.map(Json) })
    })
}

/// Whether the cluster's user may do something, by an access review.
#[napi(
    catch_unwind,
    ts_args_type = "cluster: LiveCluster, question: AccessQuestion, options?: LiveCallOptions",
    ts_return_type = "Promise<boolean>"
)]
pub fn can_i<'env>(
    env: &'env Env,
    cluster: Arg,
    question: Arg,
    options: Arg<'env>,
) -> napi::Result<Object<'env>> {
    abortable(env, options, || {
        let connection =
            Options::read(options, "options", Some(&[]))?.connect(*env, &cluster.old_read("cluster")?)?;
        Ok(AccessQuestion::read(question.old_read("question")?).at("question")?.ask(connection))
    })
}

fn watched(cluster: &Value, entities: Arg) -> Result<Watched> {
    Watched::read(&entities.old_read::<Vec<Value>>("entities")?, cluster["id"].as_str()).at("entities")
}

/// Resolves once every object is well, and runs its latest spec.
#[napi(
    catch_unwind,
    ts_args_type = "cluster: LiveCluster, entities: WatchedObject[], options?: WaitUntilReadyOptions",
    ts_return_type = "Promise<StatusReport>"
)]
pub fn wait_until_ready<'env>(
    env: &'env Env,
    cluster: Arg,
    entities: Arg,
    options: Arg<'env>,
) -> napi::Result<Object<'env>> {
    abortable(env, options, || {
        let (cluster, mut options) =
            (cluster.old_read("cluster")?, Options::read(options, "options", Some(&[]))?);
        let patience = options.timeout.take().unwrap_or(LONG_TIMEOUT);
        let waiting = cluster::wait_until_ready(
            options.connect(*env, &cluster)?,
            watched(&cluster, entities)?,
            patience,
        );
        Ok(async move { waiting.await.map(Json) })
    })
}

/// The reports on some objects. It starts with the first `next`, and keeps the process alive only during one.
#[napi]
pub struct StatusWatch {
    reports: Arc<Mutex<Option<cluster::StatusWatch>>>,
    is_closed: watch::Sender<bool>,
}

#[napi]
impl StatusWatch {
    /// Checks the arguments, and throws if they are wrong. It does not connect.
    #[napi(
        constructor,
        catch_unwind,
        ts_args_type = "cluster: LiveCluster, entities: WatchedObject[], options?: Omit<WatchStatusOptions, \"signal\">"
    )]
    pub fn new(env: &Env, cluster: Arg, entities: Arg, options: Arg) -> Result<Self> {
        let (cluster, mut options) =
            (cluster.old_read("cluster")?, Options::read(options, "options", Some(&["outageSeconds"]))?);
        let outage = take_seconds(&mut options.own, "outageSeconds").at("options")?.unwrap_or(LONG_TIMEOUT);
        let reports =
            cluster::StatusWatch::new(options.connect(*env, &cluster)?, watched(&cluster, entities)?, outage);
        Ok(Self { reports: Arc::new(Mutex::new(Some(reports))), is_closed: watch::Sender::new(false) })
    }

    /// The first report, or the next that differs from the one before. It is `null` once the watch is closed.
    #[napi(
        catch_unwind,
        ts_args_type = "options?: Pick<LiveCallOptions, \"signal\">",
        ts_return_type = "Promise<StatusReport | null>"
    )]
    pub fn next<'env>(&self, env: &'env Env, options: Arg<'env>) -> napi::Result<Object<'env>> {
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
        abortable(env, options, || Ok(next))
    }

    /// Stops watching.
    #[napi(catch_unwind, ts_return_type = "Promise<void>")]
    pub fn close<'env>(&self, env: &'env Env) -> napi::Result<Object<'env>> {
        self.is_closed.send_replace(true);
        let reports = Arc::clone(&self.reports);
        promise(env, || {
            Ok(async move {
                reports.lock().await.take();
                Ok(())
            })
        })
    }
}

/// A listening port-forward. It does not keep the process alive, and stops if it is garbage-collected.
#[napi]
pub struct PortListener {
    forward: Forward,
}

#[napi]
impl PortListener {
    /// The port on loopback.
    #[napi(getter, catch_unwind)]
    pub fn port(&self) -> u16 {
        self.forward.port()
    }

    /// Why the latest connection that failed did so.
    #[napi(getter, catch_unwind)]
    pub fn last_error(&self) -> Option<String> {
        self.forward.last_error().map(|error| error.to_string())
    }

    /// Ends every connection, and resolves once the port is free.
    #[napi(catch_unwind, ts_return_type = "Promise<void>")]
    pub fn close<'env>(&self, env: &'env Env) -> napi::Result<Object<'env>> {
        let closing = self.forward.close();
        promise(env, || {
            Ok(async move {
                closing.await;
                Ok(())
            })
        })
    }
}

/// Listens on loopback, once the Service has a ready pod. The signal aborts only this start.
#[napi(
    catch_unwind,
    ts_args_type = "cluster: LiveCluster, target: ForwardTarget, options?: PortForwardOptions",
    ts_return_type = "Promise<PortListener>"
)]
pub fn port_forward<'env>(
    env: &'env Env,
    cluster: Arg,
    target: Arg,
    options: Arg<'env>,
) -> napi::Result<Object<'env>> {
    abortable(env, options, || {
        let (cluster, mut options) =
            (cluster.old_read("cluster")?, Options::read(options, "options", Some(&["localPort"]))?);
        let connection = options.connect(*env, &cluster)?;
        let request =
            ForwardRequest::read(target.old_read("target")?, cluster["id"].as_str(), &mut options.own)?;
        Ok(async move { Forward::start(connection, request).await.map(|forward| PortListener { forward }) })
    })
}
