//! Misspelt arguments. They pass into the manifest like the fields of a newer Kubernetes, and only the update fails.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::sources::{SourceUse, uses_in};
use super::{WorkloadArguments, WorkloadKind};
use crate::kinds::Kind;
use crate::schema::{Schema, Stray};

/// What a workload takes besides the fields of its `spec`.
const ARGUMENTS: &str = "container=core.v1.Container containers=core.v1.Container \
    initContainer=core.v1.Container initContainers=core.v1.Container name namespace metadata terminal \
    networkPolicy hardening service route routes args serviceAccount autoscale disruptionBudget spread";
const CONTAINER: &str = "port=core.v1.ContainerPort volume=core.v1.Volume volumes=core.v1.Volume \
    volumeMount=core.v1.VolumeMount environment environmentSource=core.v1.EnvFromSource \
    environmentSources=core.v1.EnvFromSource allowedEndpoints enableTun bundle main";

/// A workload's arguments, as far as a preview knows them.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct InspectionRequest {
    /// Absent for a kind of the program's own.
    kind: Option<WorkloadKind>,
    #[ts(as = "WorkloadArguments")]
    args: Value,
}

/// What can be told from the arguments alone.
#[derive(Serialize, TS)]
pub struct Inspection {
    warnings: Vec<String>,
    /// What is left to check against the objects themselves.
    uses: Vec<SourceUse>,
}

/// A warning for each key that is nearly a known one, and the pods' uses of Secrets, ConfigMaps and claims.
pub fn inspect_workload(InspectionRequest { kind, args }: InspectionRequest) -> Inspection {
    let spec = kind.map(Kind::of).and_then(|kind| Schema::default().spec_of(kind.api_version, kind.name));
    let spec = spec.unwrap_or("custom");
    let additions = [
        (spec, ARGUMENTS),
        ("core.v1.Container", CONTAINER),
        ("core.v1.VolumeMount", "volume=core.v1.Volume"),
    ];
    let strays = Schema { additions: &additions }.strays(&args, spec, "");
    Inspection {
        warnings: strays.iter().filter(|stray| stray.is_near).map(Stray::message).collect(),
        uses: uses_in(&args),
    }
}
