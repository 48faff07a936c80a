//! Which objects a watch is about.

use indexmap::IndexSet;
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use super::rules::Kind;
use crate::entity::EntityRef;
use crate::error::{Locate, quote};
use crate::json::{each, member};
use crate::names::object_name;
use crate::{Error, ErrorCode, Result};

/// An entity, or enough of a manifest to name an object. A `clusterId` must be the cluster's `id`.
#[derive(TS)]
#[ts(type = "{
    apiVersion: string; kind: string; metadata: { name: string; namespace?: string }; clusterId?: string
}")]
pub struct WatchedObject;

/// One object.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, TS)]
pub struct Subject {
    #[ts(inline)]
    pub kind: Kind,
    pub namespace: String,
    pub name: String,
}

/// The objects to report on, in the order of a report.
pub struct Watched {
    pub(super) subjects: Vec<Subject>,
}

/// What objects are followed for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Reports, which leave out DaemonSets.
    Reports,
    /// A wait, which refuses a kind that takes time and has no rule: left out, it would be ready at once.
    Wait,
}

impl Watched {
    /// Reads entities, or manifests. Those of a kind without a rule are left out.
    pub fn read(entities: &[Value], cluster_id: Option<&str>, purpose: Purpose) -> Result<Self> {
        let subjects = each(entities, |entity| {
            let (api_version, kind) = EntityRef::type_of(entity)
                .ok_or_else(|| Error::expected("an entity, with apiVersion and kind"))?;
            if let (Some(id), Some(_)) = (cluster_id, member(entity, "clusterId")) {
                EntityRef::check_cluster(entity, id)?;
            }
            let name = |key| object_name(entity["metadata"][key].clone()).at(key).at("metadata");
            let judged =
                Kind::find(api_version, kind).filter(|it| purpose == Purpose::Wait || *it != Kind::DaemonSet);
            if purpose == Purpose::Wait && judged.is_none() && Kind::takes_time(kind) {
                let object = format!("{kind} {} of {}", quote(&name("name")?), quote(api_version));
                let problem = format!("no rule says when the {object} is ready; leave it out");
                return Err(ErrorCode::InvalidArgument.error(problem));
            }
            let subject = |kind| Ok(Subject { kind, namespace: name("namespace")?, name: name("name")? });
            judged.map(subject).transpose()
        })?;
        let mut subjects = Vec::from_iter(subjects.into_iter().flatten().collect::<IndexSet<_>>());
        subjects.sort_by(|a, b| (&a.namespace, a.kind).cmp(&(&b.namespace, b.kind)));
        Ok(Self { subjects })
    }
}
