//! The `restricted` Pod Security profile, as of Kubernetes 1.34.
//!
//! What the profile needs is filled in. What it forbids is refused, since overriding it would give the
//! program pods that it did not ask for.

use serde_json::{Value, json};

use super::CONTAINER_LISTS;

use crate::error::{Locate, quote};
use crate::json::{Object, each, fill_in, items, list_at, object_at};
use crate::{Error, ErrorCode, Result};

const PROFILES: [&str; 2] = ["RuntimeDefault", "Localhost"];
const SELINUX_TYPES: [&str; 5] =
    ["", "container_t", "container_init_t", "container_kvm_t", "container_engine_t"];
const VOLUME_KEYS: [&str; 10] = [
    "name",
    "configMap",
    "csi",
    "downwardAPI",
    "emptyDir",
    "ephemeral",
    "image",
    "persistentVolumeClaim",
    "projected",
    "secret",
];
const SYSCTLS: [&str; 12] = [
    "kernel.shm_rmid_forced",
    "net.ipv4.ip_local_port_range",
    "net.ipv4.ip_local_reserved_ports",
    "net.ipv4.ip_unprivileged_port_start",
    "net.ipv4.ping_group_range",
    "net.ipv4.tcp_fin_timeout",
    "net.ipv4.tcp_keepalive_intvl",
    "net.ipv4.tcp_keepalive_probes",
    "net.ipv4.tcp_keepalive_time",
    "net.ipv4.tcp_rmem",
    "net.ipv4.tcp_syncookies",
    "net.ipv4.tcp_wmem",
];
const HANDLERS: [&str; 5] =
    ["livenessProbe", "readinessProbe", "startupProbe", "lifecycle.postStart", "lifecycle.preStop"];
const APPARMOR_ANNOTATION: &str = "container.apparmor.security.beta.kubernetes.io/";

/// Makes a pod template meet the profile. A patch changes only the containers that it sends.
pub fn restrict(template: &mut Object, is_patch: bool) -> Result<()> {
    check(&Value::Object(template.clone()))?;
    let pod = object_at(template, &["spec"])?;
    // The API server refuses Linux's settings in a Windows pod, and the profile does not ask for them there.
    let is_linux = pod.get("os").is_none_or(|os| os["name"] != "windows");
    let mut shared = Object::from_iter([("runAsNonRoot".to_owned(), true.into())]);
    if is_linux {
        shared.insert("seccompProfile".to_owned(), json!({ "type": "RuntimeDefault" }));
    }
    if !is_patch {
        fill_in(object_at(pod, &["securityContext"])?, std::mem::take(&mut shared));
    }
    for key in CONTAINER_LISTS {
        let containers = pod.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten();
        each(containers.filter_map(Value::as_object_mut), |container| {
            let context = object_at(container, &["securityContext"])?;
            fill_in(context, shared.clone());
            if is_linux { drop_privileges(context).at("securityContext") } else { Ok(()) }
        })
        .at(key)?;
    }
    Ok(())
}

fn drop_privileges(context: &mut Object) -> Result<()> {
    context.insert("allowPrivilegeEscalation".to_owned(), false.into());
    let dropped = list_at(object_at(context, &["capabilities"])?, "drop").at("capabilities")?;
    if !dropped.iter().any(|capability| capability == "ALL") {
        dropped.push("ALL".into());
    }
    Ok(())
}

fn forbidden(what: &str) -> Error {
    ErrorCode::InvalidArgument.error(format!(
        "the restricted Pod Security profile forbids {what}; \
         remove it, or give the workload hardening: {{ restrictedPods: false }}"
    ))
}

/// Refuses the value at a dotted `path`, unless it is absent or `allowed`.
fn only<T>(holder: &Value, path: &str, allowed: &[T], what: &str) -> Result<()>
where
    Value: PartialEq<T>,
{
    let value = path.split('.').fold(holder, |value, key| &value[key]);
    if value.is_null() || allowed.iter().any(|it| value == it) {
        return Ok(());
    }
    Err(forbidden(what).at(path))
}

fn named(result: Result<()>, kind: &str, entry: &Value) -> Result<()> {
    result.map_err(|error| error.about(kind, entry["name"].as_str().unwrap_or_default()))
}

fn check(template: &Value) -> Result<()> {
    let pod = &template["spec"];
    for container in CONTAINER_LISTS.into_iter().flat_map(|key| items(&pod[key])) {
        named(check_container(container), "container", container)?;
    }
    for volume in items(&pod["volumes"]) {
        named(check_volume(volume), "volume", volume)?;
    }
    check_pod(pod).at("template.spec")?;

    let annotations = template["metadata"]["annotations"].as_object().into_iter().flatten();
    for (key, profile) in annotations.filter(|(key, _)| key.starts_with(APPARMOR_ANNOTATION)) {
        let profile = profile.as_str().unwrap_or_default();
        if !(matches!(profile, "" | "runtime/default") || profile.starts_with("localhost/")) {
            let what = format!("the AppArmor profile in {}", quote(key));
            return Err(forbidden(&what).at("template.metadata.annotations"));
        }
    }
    Ok(())
}

fn check_pod(pod: &Value) -> Result<()> {
    for key in ["hostNetwork", "hostPID", "hostIPC"] {
        only(pod, key, &[false], "the host's namespaces")?;
    }
    let context = &pod["securityContext"];
    each(items(&context["sysctls"]), |sysctl| only(sysctl, "name", &SYSCTLS, "this sysctl"))
        .at("securityContext.sysctls")?;
    check_context(context).at("securityContext")
}

fn check_volume(volume: &Value) -> Result<()> {
    let mut members = volume.as_object().into_iter().flatten();
    match members.find(|(key, value)| !value.is_null() && !VOLUME_KEYS.contains(&key.as_str())) {
        Some((key, _)) => Err(forbidden(&format!("volumes of the type {}", quote(key)))),
        None => Ok(()),
    }
}

fn check_container(container: &Value) -> Result<()> {
    only(container, "securityContext.privileged", &[false], "privileged containers")?;
    only(container, "securityContext.allowPrivilegeEscalation", &[false], "privilege escalation")?;
    only(container, "securityContext.procMount", &["Default"], "an unmasked /proc")?;
    let context = &container["securityContext"];
    if let Some(added) = items(&context["capabilities"]["add"]).iter().find(|it| *it != "NET_BIND_SERVICE") {
        let cause = if added == "NET_ADMIN" { ", which enableTun adds too" } else { "" };
        let what = format!("the capability {}{cause}", quote(added.as_str().unwrap_or_default()));
        return Err(forbidden(&what).at("securityContext.capabilities.add"));
    }
    each(items(&container["ports"]), |port| only(port, "hostPort", &[0], "host ports")).at("ports")?;
    for handler in HANDLERS {
        for action in ["httpGet", "tcpSocket"] {
            only(container, &format!("{handler}.{action}.host"), &[""], "probes and hooks of another host")?;
        }
    }
    check_context(context).at("securityContext")
}

/// What a pod's and a container's security contexts have in common.
fn check_context(context: &Value) -> Result<()> {
    if context["runAsUser"] == 0 {
        return Err(forbidden("running as root").at("runAsUser"));
    }
    only(context, "runAsNonRoot", &[true], "running as root")?;
    only(context, "seccompProfile.type", &PROFILES, "running without seccomp")?;
    only(context, "appArmorProfile.type", &PROFILES, "running without AppArmor")?;
    only(context, "seLinuxOptions.type", &SELINUX_TYPES, "this SELinux type")?;
    only(context, "seLinuxOptions.user", &[""], "an SELinux user")?;
    only(context, "seLinuxOptions.role", &[""], "an SELinux role")?;
    only(context, "windowsOptions.hostProcess", &[false], "host processes")
}
