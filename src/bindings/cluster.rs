//! Live calls to an API server. Each returns a promise, and never throws.

use napi::Env;
use napi::bindgen_prelude::Object;
use napi_derive::napi;

use super::bridge::Arg;
use super::runtime::promise;
use crate::Result;
use crate::cluster::{self, Connection, InternalIpsPolicy};
use crate::error::Locate;

fn connection_of(kubeconfig: Arg, options: Arg) -> Result<Connection> {
    Connection::new(kubeconfig.read("kubeconfig")?, options.read("options")?).at("options")
}

/// Lists the nodes with the kubeconfig's current context. For each it gives the first `ExternalIP`, then
/// the first `InternalIP` if the policy admits it. Repeats stay.
#[napi(
    catch_unwind,
    ts_args_type = "kubeconfig: string, internalIpsPolicy: InternalIpsPolicy, options?: LiveCallOptions",
    ts_return_type = "Promise<Address[]>"
)]
pub fn detect_external_ips<'env>(
    env: &'env Env,
    kubeconfig: Arg,
    internal_ips_policy: Arg,
    options: Arg,
) -> napi::Result<Object<'env>> {
    promise(env, || {
        let connection = connection_of(kubeconfig, options)?;
        let policy = internal_ips_policy.parse("internalIpsPolicy", InternalIpsPolicy::read)?;
        Ok(cluster::detect_external_ips(connection, policy))
    })
}

/// Whether the cluster has the DaemonSet `kube-system/cilium`. It rejects if the server does not say.
#[napi(
    catch_unwind,
    ts_args_type = "kubeconfig: string, options?: LiveCallOptions",
    ts_return_type = "Promise<boolean>"
)]
pub fn detect_cilium<'env>(env: &'env Env, kubeconfig: Arg, options: Arg) -> napi::Result<Object<'env>> {
    promise(env, || Ok(cluster::detect_cilium(connection_of(kubeconfig, options)?)))
}
