//! A workload's HorizontalPodAutoscaler.

use serde::Deserialize;
use serde_json::{Value, json};
use ts_rs::TS;

use super::WorkloadKind;
use super::options::read_option;
use crate::error::{Locate, quote};
use crate::json::{Fields, Object, Shaped, items, member, required, without_nulls};
use crate::kinds::Kind;
use crate::{Error, ErrorCode, Result};

const DEFAULT_CPU_PERCENT: u32 = 80;
const UNITS: [&str; 15] = ["n", "u", "m", "k", "M", "G", "T", "P", "E", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

#[derive(Default, Deserialize)]
#[serde(default)]
struct Arguments {
    min: Option<i32>,
    max: Option<i32>,
    cpu: Option<Value>,
    memory: Option<Value>,
    metrics: Vec<Object>,
    behavior: Option<Object>,
}

/// A workload's `autoscale`.
pub struct Autoscale {
    pub min: i32,
    max: i32,
    /// Those of `cpu` and `memory`.
    short_metrics: Vec<Value>,
    raw_metrics: Vec<Value>,
    behavior: Option<Object>,
}

impl Autoscale {
    pub fn read(fields: Fields) -> Result<Self> {
        for (key, short) in [("minReplicas", "min"), ("maxReplicas", "max")] {
            if fields.has(key) {
                return Err(ErrorCode::InvalidArgument.error(format!("is called {short} here")).at(key));
            }
        }
        let Arguments { min, max, mut cpu, memory, metrics, behavior } = fields.read_strictly()?;
        let (min, max) = (min.unwrap_or(1), required(max, "max")?);
        if min < 1 {
            return Err(Error::expected("at least 1").at("min"));
        }
        if max < min {
            return Err(Error::expected("at least min, which defaults to 1").at("max"));
        }
        if memory.is_none() && metrics.is_empty() {
            cpu.get_or_insert(DEFAULT_CPU_PERCENT.into());
        }
        let short_metrics = [("cpu", cpu), ("memory", memory)]
            .into_iter()
            .filter_map(|(name, target)| Some(resource_metric(name, &target?).at(name)))
            .collect::<Result<_>>()?;
        let raw_metrics = metrics.into_iter().map(Value::Object).collect();
        Ok(Self { min, max, short_metrics, raw_metrics, behavior })
    }

    /// Refuses a percentage of a request that the pods lack, since the autoscaler would never act on it.
    /// A raw metric only draws a warning: it is the way out where a LimitRange supplies the request.
    pub fn check_requests(&self, pod: &Object) -> Result<Option<String>> {
        let fault = |metrics: &[Value]| metrics.iter().find_map(|metric| missing_request(metric, pod));
        match fault(&self.short_metrics) {
            Some(fault) => Err(ErrorCode::InvalidArgument.error(fault)),
            None => Ok(fault(&self.raw_metrics)),
        }
    }
}

fn resource_metric(name: &str, given: &Value) -> Result<Value> {
    let text = given.as_str().unwrap_or_default();
    let percent = given.as_u64().or_else(|| text.strip_suffix('%')?.parse().ok());
    // A bare "80" would be eighty cores or bytes.
    let is_amount = |it: &str| it.parse::<f64>().is_ok_and(|it| it > 0.0 && it.is_finite());
    let has_unit = UNITS.iter().filter_map(|unit| text.strip_suffix(unit)).any(is_amount);
    let target = match percent {
        Some(percent @ 1..=0x7fff_ffff) => json!({ "type": "Utilization", "averageUtilization": percent }),
        None if has_unit => json!({ "type": "AverageValue", "averageValue": text }),
        _ => {
            return Err(Error::expected(
                r#"a whole percentage of the request, such as 80, or an amount with a unit, such as "500m" or "1Gi""#,
            ));
        }
    };
    Ok(json!({ "type": "Resource", "resource": { "name": name, "target": target } }))
}

fn missing_request(metric: &Value, pod: &Object) -> Option<String> {
    let resource = member(metric, "resource").filter(|it| it["target"]["type"] == "Utilization")?;
    let name = resource["name"].as_str()?;
    // A limit is the default of its request.
    let is_in = |resources: &Value| ["requests", "limits"].iter().any(|it| !resources[it][name].is_null());
    if pod.get("resources").is_some_and(is_in) {
        return None;
    }
    let list = |key| pod.get(key).map(items).unwrap_or_default();
    let sidecars = list("initContainers").iter().filter(|it| it["restartPolicy"] == "Always");
    let container = list("containers").iter().chain(sidecars).find(|it| !is_in(&it["resources"]))?;
    let (container, name) = (quote(container["name"].as_str().unwrap_or_default()), quote(name));
    Some(format!(
        "the target for {name} is a percentage of the pods' request, and the container {container} has none; \
         add it to that container's resources.requests"
    ))
}

/// A workload's `autoscale`, and the object that it scales.
#[derive(Debug, Deserialize, TS)]
pub struct AutoscalerRequest {
    kind: WorkloadKind,
    name: String,
    #[ts(as = "Object")]
    autoscale: Value,
}

/// The `spec` of the HorizontalPodAutoscaler.
pub fn autoscaler_spec(
    AutoscalerRequest { kind, name, autoscale }: AutoscalerRequest,
) -> Result<Shaped<Object>> {
    let Autoscale { min, max, short_metrics, raw_metrics, behavior } =
        read_option(autoscale, Autoscale::read).at("autoscale")?;
    let spec = json!({
        "scaleTargetRef": { "apiVersion": Kind::of(kind).api_version, "kind": kind, "name": name },
        "minReplicas": min,
        "maxReplicas": max,
        "metrics": ([short_metrics, raw_metrics].concat()),
        "behavior": behavior,
    });
    Ok(without_nulls(spec).into())
}
