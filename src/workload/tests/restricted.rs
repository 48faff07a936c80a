use serde_json::{Value, json};

use super::spec;
use crate::Result;
use crate::harness::assert_says;

fn restricted(args: Value) -> Result<Value> {
    spec(args, json!({ "hardening": true })).map(|mut spec| spec["template"]["spec"].take())
}

fn with_pod(pod: Value) -> Value {
    json!({ "container": {}, "template": { "spec": pod } })
}

#[test]
fn what_the_profile_needs_is_filled_in_for_every_container() {
    let dropping = json!({ "securityContext": { "capabilities": { "drop": ["ALL"] } } });
    let pod = restricted(json!({ "container": {}, "initContainer": dropping })).unwrap();
    assert_eq!(
        pod["securityContext"],
        json!({ "runAsNonRoot": true, "seccompProfile": { "type": "RuntimeDefault" } })
    );
    for list in ["containers", "initContainers"] {
        assert_eq!(
            pod[list][0]["securityContext"],
            json!({ "allowPrivilegeEscalation": false, "capabilities": { "drop": ["ALL"] } })
        );
    }
}

#[test]
fn a_patch_restricts_its_own_containers_and_not_the_pod() {
    let spec = spec(json!({ "container": {}, "hardening": true }), json!({ "patch": true })).unwrap();
    let pod = &spec["template"]["spec"];
    assert_eq!(pod.get("securityContext"), None);
    assert_eq!(pod["containers"][0]["securityContext"]["runAsNonRoot"], true);
}

#[test]
fn a_windows_pod_gets_none_of_the_settings_of_linux() {
    let pod = restricted(with_pod(json!({ "os": { "name": "windows" } }))).unwrap();
    assert_eq!(pod["securityContext"], json!({ "runAsNonRoot": true }));
    assert_eq!(pod["containers"][0]["securityContext"], json!({}));
}

#[test]
fn what_the_profile_allows_is_kept() {
    let local = json!({ "type": "Localhost", "localhostProfile": "a.json" });
    let context = json!({
        "runAsUser": 1,
        "seccompProfile": local,
        "sysctls": [{ "name": "net.ipv4.tcp_syncookies" }],
    });
    let mut args = with_pod(
        json!({ "hostNetwork": false, "securityContext": context, "volumes": [{ "emptyDir": {} }] }),
    );
    args["container"]["securityContext"] = json!({ "capabilities": { "add": ["NET_BIND_SERVICE"] } });
    assert_eq!(restricted(args).unwrap()["securityContext"]["seccompProfile"], local);
}

#[test]
fn what_the_profile_forbids_a_container_is_refused_by_name() {
    let context = |context| json!({ "securityContext": context });
    for (container, message) in [
        (context(json!({ "privileged": true })), "privileged containers"),
        (context(json!({ "allowPrivilegeEscalation": true })), "privilege escalation"),
        (context(json!({ "procMount": "Unmasked" })), "an unmasked /proc"),
        (context(json!({ "runAsUser": 0 })), "running as root"),
        (context(json!({ "seccompProfile": { "type": "Unconfined" } })), "without seccomp"),
        (context(json!({ "seLinuxOptions": { "type": "spc_t" } })), "this SELinux type"),
        (json!({ "enableTun": true }), "which enableTun adds too"),
        (json!({ "port": { "containerPort": 80, "hostPort": 80 } }), "host ports"),
        (json!({ "lifecycle": { "preStop": { "httpGet": { "host": "a" } } } }), "another host"),
    ] {
        let error = restricted(json!({ "initContainer": container })).unwrap_err();
        assert_says(&error, r#"container "init-web": "#);
        assert_says(&error, message);
    }
}

#[test]
fn what_the_profile_forbids_a_pod_is_refused() {
    let apparmor = json!({ "container.apparmor.security.beta.kubernetes.io/web": "unconfined" });
    for (args, message) in [
        (with_pod(json!({ "hostPID": true })), "template.spec.hostPID"),
        (with_pod(json!({ "securityContext": { "runAsNonRoot": false } })), "running as root"),
        (
            with_pod(json!({ "securityContext": { "sysctls": [{ "name": "kernel.msgmax" }] } })),
            "sysctls[0].name",
        ),
        (with_pod(json!({ "volumes": [{ "name": "a", "nfs": {} }] })), r#"volumes of the type "nfs""#),
        (json!({ "template": { "metadata": { "annotations": apparmor } } }), "the AppArmor profile"),
    ] {
        assert_says(restricted(args).unwrap_err(), message);
    }
}

#[test]
fn a_workload_may_opt_out_of_the_hardening_of_its_namespace() {
    let pod =
        restricted(json!({ "container": { "enableTun": true }, "hardening": { "restrictedPods": false } }));
    assert_eq!(pod.unwrap().get("securityContext"), None);
}
