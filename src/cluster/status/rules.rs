//! What each kind's status means.

use kube::core::{ApiResource, GroupVersionKind};
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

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
    Service,
    PersistentVolumeClaim,
    Gateway,
    Certificate,
}

const KINDS: [Kind; 6] = [
    Kind::Deployment,
    Kind::StatefulSet,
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
            Self::StatefulSet => {
                let [ready, all] = ["readyReplicas", "replicas"].map(|key| status[key].as_i64().unwrap_or(0));
                replicas = format!("{ready}/{all} replicas ready");
                match ready {
                    1.. if ready == all => (Status::Ok, Some(&*replicas)),
                    _ if ready < all => (Status::Progressing, Some(&*replicas)),
                    _ => (Status::Error, Some("not ready")),
                }
            }
            Self::Gateway => gateway(status),
            Self::Certificate => certificate(status),
        };
        let reporters = [status].into_iter().chain(items(&status["conditions"]));
        let observed = reporters.filter_map(|it| it["observedGeneration"].as_i64()).max();
        let is_unseen = observed.zip(generation).is_some_and(|(observed, latest)| observed < latest);
        let outdated = is_unseen
            .then_some("its controller has not seen the latest spec")
            .or_else(|| self.unfinished_rollout(body))
            .or_else(|| self.missing_replicas(body).filter(|_| judged == Status::Ok));
        Verdict { status: judged, message: message.map(str::to_owned), outdated }
    }

    /// The old pods stay available while the new ones fail, so the monitor's rules call that well.
    fn unfinished_rollout(self, body: &Value) -> Option<&'static str> {
        let (status, strategy) = (&body["status"], &body["spec"]["updateStrategy"]);
        let updates_all = strategy["type"] != "OnDelete"
            && strategy["rollingUpdate"]["partition"].as_i64().unwrap_or(0) == 0;
        let revisions = member(status, "currentRevision").zip(member(status, "updateRevision"));
        match self {
            Self::Deployment if condition(status, "Progressing")["status"] == "False" => {
                Some("its rollout has failed")
            }
            Self::StatefulSet if updates_all && revisions.is_some_and(|(current, next)| current != next) => {
                Some("its rollout has not finished")
            }
            _ => None,
        }
    }

    /// Conditions stay as they were through a change of scale, and a StatefulSet counts only the pods made so far.
    fn missing_replicas(self, body: &Value) -> Option<&'static str> {
        let wanted = body["spec"]["replicas"].as_i64()?;
        let count = |key| body["status"][key].as_i64().unwrap_or(0);
        let strategy = &body["spec"]["updateStrategy"];
        let (to_update, up) = match self {
            Self::Deployment => (wanted, count("availableReplicas")),
            Self::StatefulSet if strategy["type"] == "OnDelete" => (0, count("readyReplicas")),
            Self::StatefulSet => {
                let held_back = strategy["rollingUpdate"]["partition"].as_i64().unwrap_or(0);
                (wanted.saturating_sub(held_back), count("readyReplicas"))
            }
            _ => return None,
        };
        if count("replicas") != wanted || up < wanted {
            Some("it does not have the replicas that it asks for")
        } else {
            (count("updatedReplicas") < to_update).then_some("its rollout has not finished")
        }
    }

    /// Whether objects of a kind of this name take time to get ready, in whatever group and case.
    pub fn takes_time(kind: &str) -> bool {
        KINDS
            .iter()
            .map(|it| kinds::Kind::of(it).name)
            .chain(["DaemonSet", "Job", "Pod", "ReplicaSet"])
            .any(|name| name.eq_ignore_ascii_case(kind))
    }
}

const NO_STATUS: Judged<'static> = (Status::Error, Some("no status"));

fn condition<'a>(status: &'a Value, kind: &str) -> &'a Value {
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
