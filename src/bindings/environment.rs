//! `process.env`, which is not the system's environment: a worker thread has its own.

use napi::Env;
use napi::bindgen_prelude::{JsObjectValue, Object};
use serde_json::Value;

use crate::access::kubeconfig::Environment;
use crate::cluster::{Caller, Connection, DEFAULT_TIMEOUT, Seconds, Variables};
use crate::entity::kubeconfig_text;
use crate::error::Locate;
use crate::{Error, Result};

fn read<T>(env: Env, take: impl FnOnce(Object<'_>) -> napi::Result<T>) -> Result<T> {
    let taking = || {
        let process: Object<'_> = env.get_global()?.get_named_property_unchecked("process")?;
        take(process.get_named_property_unchecked("env")?)
    };
    taking().map_err(|_| Error::expected("an object of strings").at("process.env"))
}

/// What the search for a kubeconfig reads.
pub fn environment(env: Env) -> Result<Environment> {
    read(env, |variables| {
        let drive: Option<String> = variables.get_named_property("HOMEDRIVE")?;
        let folder: Option<String> = variables.get_named_property("HOMEPATH")?;
        Ok(Environment {
            kubeconfig: variables.get_named_property("KUBECONFIG")?,
            home: variables.get_named_property("HOME")?,
            home_on_drive: drive.zip(folder).map(|(drive, folder)| drive + &folder),
            user_profile: variables.get_named_property("USERPROFILE")?,
            // Once the directory is deleted, absolute paths still work and relative ones name no file.
            working_directory: std::env::current_dir().unwrap_or_default(),
        })
    })
}

/// How long a live call may take, and the variables for its proxy and its exec plugin.
pub fn caller(env: Env, timeout: Option<Seconds>) -> Result<Caller> {
    Ok(Caller { timeout: timeout.map_or(DEFAULT_TIMEOUT, |it| it.0), variables: variables(env)? })
}

/// The connection to a cluster entity, or to `{ kubeconfig }`.
pub fn connect(env: Env, cluster: &Value, timeout: Option<Seconds>) -> Result<Connection> {
    if !cluster.is_object() {
        return Err(Error::expected("a cluster, or { kubeconfig }").at("cluster"));
    }
    Ok(Connection::new(&kubeconfig_text(cluster).at("cluster")?, caller(env, timeout)?))
}

/// Every variable. Tests replace `process.env` with plain objects, so what is no string is left out.
fn variables(env: Env) -> Result<Variables> {
    read(env, |variables| {
        let entry = |name: String| variables.get::<String>(&name).ok().flatten().map(|value| (name, value));
        Ok(Object::keys(&variables)?.into_iter().filter_map(entry).collect())
    })
}
