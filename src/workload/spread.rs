//! Spreading a workload's pods over nodes and zones.

use serde::Deserialize;
use serde_json::{Value, json};

use super::WorkloadKind;
use crate::error::Locate;
use crate::json::{Fields, Object, items, list_at, object_at};
use crate::{Error, Result};

const NODE: &str = "kubernetes.io/hostname";
const ZONE: &str = "topology.kubernetes.io/zone";
const CONSTRAINTS: &str = "topologySpreadConstraints";

#[derive(Clone, Copy, PartialEq)]
enum Strength {
    Off,
    Preferred,
    Required,
}

impl Strength {
    fn read(value: &Value) -> Result<Self> {
        match (value, value.as_str()) {
            (Value::Bool(false), _) => Ok(Self::Off),
            (Value::Null | Value::Bool(true), _) | (_, Some("preferred")) => Ok(Self::Preferred),
            (_, Some("required")) => Ok(Self::Required),
            _ => Err(Error::expected(r#""preferred", "required" or false"#)),
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Arguments {
    nodes: Value,
    zones: Value,
}

/// A workload's `spread`.
pub struct Spread {
    nodes: Strength,
    zones: Strength,
}

impl Spread {
    pub fn read(fields: Fields) -> Result<Self> {
        let Arguments { nodes, zones } = fields.read_strictly()?;
        Ok(Self { nodes: Strength::read(&nodes).at("nodes")?, zones: Strength::read(&zones).at("zones")? })
    }

    /// Adds to the spec of the pods that `selector` finds. A constraint of its own for a topology wins.
    pub fn apply(&self, kind: WorkloadKind, selector: &Value, pod: &mut Object) -> Result<()> {
        for (topology, strength) in [(ZONE, self.zones), (NODE, self.nodes)] {
            let own = pod.get(CONSTRAINTS).map(items).unwrap_or_default();
            if strength == Strength::Off || own.iter().any(|it| it["topologyKey"] == topology) {
                continue;
            }
            let mut term = json!({ "topologyKey": topology, "labelSelector": selector });
            // Counting the pods that a rollout is about to remove would leave the new ones uneven.
            if kind == WorkloadKind::Deployment {
                term["matchLabelKeys"] = json!(["pod-template-hash"]);
            }
            // The scheduler scores only the nodes that have the label of every soft constraint. As a second
            // one, this would do nothing in a cluster without zones.
            if (topology, strength) == (NODE, Strength::Preferred) {
                let apart = object_at(pod, &["affinity", "podAntiAffinity"])?;
                list_at(apart, "preferredDuringSchedulingIgnoredDuringExecution")?
                    .push(json!({ "weight": 100, "podAffinityTerm": term }));
                continue;
            }
            term["maxSkew"] = 1.into();
            term["whenUnsatisfiable"] =
                if strength == Strength::Required { "DoNotSchedule" } else { "ScheduleAnyway" }.into();
            // A node that the pods cannot use, such as the control plane's, would count as an empty one.
            term["nodeTaintsPolicy"] = "Honor".into();
            list_at(pod, CONSTRAINTS)?.push(term);
        }
        Ok(())
    }
}
