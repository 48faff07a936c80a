//! What each kind's status means.

use kube::core::{ApiResource, GroupVersionKind};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::rollout::{Rollout, UNSEEN};
use crate::json::{items, member};
use crate::kinds;
use crate::manifest::api_group;

/// How one object is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Ok,
    Progressing,
    Error,
    NotFound,
}

/// A status, with its reason.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(optional_fields)]
pub struct Verdict {
    /// `ok` says that it serves, not that its latest spec does: see `outdated`.
    ///
    /// @remarks
    /// These are the rules of Highstate's monitor. Whatever they do not name is `error`, or `not-found`.
    ///
    /// - A Deployment is `progressing` during a rollout, and otherwise `ok` if it is available.
    /// - A StatefulSet is `ok` if all its pods are ready or it is scaled to zero, and `progressing` if some are not.
    /// - A Service is `progressing` while it is a LoadBalancer without an address, and otherwise `ok`.
    /// - A PersistentVolumeClaim is `ok` when Bound, and `progressing` while Pending.
    /// - A Gateway is `ok` once accepted and programmed, and `progressing` while it has a status and is not refused.
    /// - A Certificate is `ok` once Ready, and `progressing` while it has a status and `Ready` is not `False`.
    #[ts(inline)]
    pub status: Status,
    /// The reason, where there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// Why the latest spec is not what runs, though `status` may be `ok`: a rollout that is yet to begin,
    /// to end, or has failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outdated: Option<&'static str>,
}

impl Verdict {
    pub const NOT_FOUND: Self = Self { status: Status::NotFound, message: None, outdated: None };
}

/// The kinds that have rules, in the order of a report.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, TS)]
pub enum Kind {
    Deployment,
    StatefulSet,
    /// Only a wait follows it, and no report lists it: programs may switch over the kinds of a report.
    #[ts(skip)]
    DaemonSet,
    Service,
    PersistentVolumeClaim,
    Gateway,
    Certificate,
}

const KINDS: [Kind; 7] = [
    Kind::Deployment,
    Kind::StatefulSet,
    Kind::DaemonSet,
    Kind::Service,
    Kind::PersistentVolumeClaim,
    Kind::Gateway,
    Kind::Certificate,
];

type Judged<'a> = (Status, Option<&'a str>);

impl Kind {
    pub fn find(api_version: &str, kind: &str) -> Option<Self> {
        let is_it =
            |row: &kinds::Kind| (api_group(row.api_version), row.name) == (api_group(api_version), kind);
        KINDS.into_iter().find(|it| is_it(kinds::Kind::of(it)))
    }

    pub fn resource(self) -> ApiResource {
        let row = kinds::Kind::of(self);
        ApiResource::from_gvk(&GroupVersionKind::gvk(api_group(row.api_version), "v1", row.name))
    }

    pub fn in_words(self) -> String {
        kinds::Kind::of(self).slug.replace('-', " ")
    }

    /// Judges an object by its `spec` and `status`, which are members of `body`.
    pub fn judge(self, body: &Value, generation: Option<i64>) -> Verdict {
        let status = &body["status"];
        let replicas;
        let (judged, message) = match self {
            Self::Service => service(body),
            Self::PersistentVolumeClaim => claim(status),
            _ if status.is_null() => NO_STATUS,
            Self::Deployment => deployment(status),
            Self::StatefulSet | Self::DaemonSet => {
                let (ready, all, is_stopped) = self.pods(body);
                replicas = format!("{ready}/{all} replicas ready");
                match ready {
                    _ if ready == all && (ready > 0 || is_stopped) => (Status::Ok, Some(&*replicas)),
                    _ if ready < all => (Status::Progressing, Some(&*replicas)),
                    _ => (Status::Error, Some("not ready")),
                }
            }
            Self::Gateway => gateway(status),
            Self::Certificate => certificate(status),
        };
        // The old pods stay available while the new ones fail, so the monitor's rules call that well.
        let rollout = Rollout::new(body, generation);
        let outdated = match self {
            Self::Deployment => rollout.of_deployment(),
            Self::StatefulSet => rollout.of_stateful_set(),
            Self::DaemonSet => rollout.of_daemon_set(),
            _ => is_unseen(status, generation).then_some(UNSEEN),
        };
        Verdict { status: judged, message: message.map(str::to_owned), outdated }
    }

    /// How many pods of a set are ready, of how many, and whether it is meant to have none.
    fn pods(self, body: &Value) -> (i64, i64, bool) {
        let count = |key| body["status"][key].as_i64().unwrap_or(0);
        match self {
            Self::DaemonSet => (count("numberReady"), count("desiredNumberScheduled"), true),
            _ => (count("readyReplicas"), count("replicas"), body["spec"]["replicas"] == 0),
        }
    }

    /// Whether its rollout alone says when it is ready.
    pub fn is_workload(self) -> bool {
        matches!(self, Self::Deployment | Self::StatefulSet | Self::DaemonSet)
    }

    /// Whether objects of a kind of this name take time to get ready, in whatever group and case.
    pub fn takes_time(kind: &str) -> bool {
        KINDS
            .iter()
            .map(|it| kinds::Kind::of(it).name)
            .chain(["Job", "Pod", "ReplicaSet"])
            .any(|name| name.eq_ignore_ascii_case(kind))
    }
}

const NO_STATUS: Judged<'static> = (Status::Error, Some("no status"));

fn is_unseen(status: &Value, generation: Option<i64>) -> bool {
    let reporters = [status].into_iter().chain(items(&status["conditions"]));
    let observed = reporters.filter_map(|it| it["observedGeneration"].as_i64()).max();
    observed.zip(generation).is_some_and(|(observed, latest)| observed < latest)
}

pub(super) fn condition<'a>(status: &'a Value, kind: &str) -> &'a Value {
    items(&status["conditions"]).iter().find(|it| it["type"] == kind).unwrap_or(&Value::Null)
}

fn deployment(status: &Value) -> Judged<'_> {
    let (progressing, available) = (condition(status, "Progressing"), condition(status, "Available"));
    if member(status, "conditions").is_none() {
        NO_STATUS
    } else if progressing["status"] == "True" && progressing["reason"] != "NewReplicaSetAvailable" {
        (Status::Progressing, progressing["message"].as_str())
    } else {
        (
            if available["status"] == "True" { Status::Ok } else { Status::Error },
            available["message"].as_str(),
        )
    }
}

fn service(body: &Value) -> Judged<'_> {
    match member(body, "spec") {
        None => (Status::Error, None),
        Some(spec)
            if spec["type"] == "LoadBalancer"
                && items(&body["status"]["loadBalancer"]["ingress"]).is_empty() =>
        {
            (Status::Progressing, Some("waiting for a load balancer"))
        }
        Some(_) => (Status::Ok, None),
    }
}

fn claim(status: &Value) -> Judged<'_> {
    let phase = status["phase"].as_str();
    match phase {
        Some("Bound") => (Status::Ok, phase),
        Some("Pending") => (Status::Progressing, phase),
        _ => (Status::Error, phase),
    }
}

fn gateway(status: &Value) -> Judged<'_> {
    let accepted = condition(status, "Accepted");
    match accepted["status"].as_str() {
        Some("True") if condition(status, "Programmed")["status"] == "True" => (Status::Ok, None),
        Some("False") => (Status::Error, accepted["message"].as_str()),
        _ => (Status::Progressing, None),
    }
}

fn certificate(status: &Value) -> Judged<'_> {
    let ready = condition(status, "Ready");
    match ready["status"].as_str() {
        Some("True") => (Status::Ok, None),
        Some("False") => (Status::Error, ready["message"].as_str()),
        _ => (Status::Progressing, None),
    }
}
