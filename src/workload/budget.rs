//! A workload's PodDisruptionBudget.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use ts_rs::TS;

use super::options::read_option;
use crate::error::Locate;
use crate::json::{Fields, Object, Shaped};
use crate::manifest::LabelSelector;
use crate::{Error, ErrorCode, Result};

const MIN_AVAILABLE: &str = "minAvailable";
const MAX_UNAVAILABLE: &str = "maxUnavailable";

#[derive(Default, Deserialize, Serialize)]
enum UnhealthyPods {
    /// Kubernetes's own default lets a pod that keeps crashing hold up a drain for ever.
    #[default]
    AlwaysAllow,
    IfHealthyBudget,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Arguments {
    min_available: Option<Value>,
    max_unavailable: Option<Value>,
    unhealthy_pod_eviction_policy: UnhealthyPods,
}

#[derive(Clone, Copy)]
enum Amount {
    Pods(u64),
    Percent(u64),
}

impl Amount {
    fn read(value: &Value) -> Result<Self> {
        let percent = || value.as_str()?.strip_suffix('%')?.parse().ok().filter(|it| *it <= 100);
        let pods = value.as_u64().filter(|it| i32::try_from(*it).is_ok());
        let amount = pods.map(Self::Pods).or_else(|| percent().map(Self::Percent));
        amount.ok_or_else(|| Error::expected(r#"a whole number of pods, or a percentage such as "25%""#))
    }

    /// Kubernetes rounds up.
    fn of(self, replicas: u64) -> u64 {
        match self {
            Self::Pods(count) => count,
            Self::Percent(percent) => replicas.saturating_mul(percent).div_ceil(100),
        }
    }
}

/// A workload's `disruptionBudget`.
pub struct Budget {
    /// Which of the two limits it has.
    key: &'static str,
    amount: Amount,
    unhealthy_pods: UnhealthyPods,
}

impl Budget {
    pub fn read(fields: Fields) -> Result<Self> {
        let given: Arguments = fields.read_strictly()?;
        let (key, amount) = match (given.min_available, given.max_unavailable) {
            (Some(_), Some(_)) => {
                return Err(ErrorCode::InvalidArgument.error("give minAvailable or maxUnavailable, not both"));
            }
            (Some(amount), None) => (MIN_AVAILABLE, amount),
            (None, amount) => (MAX_UNAVAILABLE, amount.unwrap_or(1.into())),
        };
        let amount = Amount::read(&amount).at(key)?;
        Ok(Self { key, amount, unhealthy_pods: given.unhealthy_pod_eviction_policy })
    }

    /// A warning if no pod may be evicted while the workload has its fewest `replicas`.
    pub fn warning(&self, replicas: u64) -> Option<String> {
        let (key, pods) = (self.key, self.amount.of(replicas));
        let evictable = if key == MIN_AVAILABLE { replicas.saturating_sub(pods) } else { pods };
        (replicas > 0 && evictable == 0).then(|| {
            format!(
                "{key} lets no pod be evicted while the workload has its fewest replicas, so a node drain \
                 would never finish; set maxUnavailable to 1 or more, or keep more replicas than minAvailable"
            )
        })
    }
}

/// A workload's `disruptionBudget`, and what finds its pods.
#[derive(Debug, Deserialize, TS)]
pub struct BudgetRequest {
    #[ts(type = "true | OtherFields")]
    budget: Value,
    #[ts(as = "LabelSelector")]
    selector: Value,
}

/// The `spec` of the PodDisruptionBudget.
pub fn budget_spec(BudgetRequest { budget, selector }: BudgetRequest) -> Result<Shaped<Object>> {
    let Budget { key, amount, unhealthy_pods } = read_option(budget, Budget::read).at("disruptionBudget")?;
    let amount = match amount {
        Amount::Pods(count) => json!(count),
        Amount::Percent(percent) => json!(format!("{percent}%")),
    };
    Ok(json!({ "selector": selector, key: amount, "unhealthyPodEvictionPolicy": unhealthy_pods }).into())
}
