//! What `autoscale`, `disruptionBudget` and `spread` ask of a workload's own spec.

use serde_json::{Value, json};

use super::WorkloadKind;
use super::autoscale::Autoscale;
use super::budget::Budget;
use super::spread::Spread;
use crate::error::Locate;
use crate::json::{Fields, Object};
use crate::{Error, ErrorCode, Result};

const OPTIONS: [&str; 3] = ["autoscale", "disruptionBudget", "spread"];

/// Reads an option that is on. `true` asks for its defaults.
pub fn read_option<T>(value: Value, read: impl FnOnce(Fields) -> Result<T>) -> Result<T> {
    match value {
        Value::Bool(true) => read(Fields::default()),
        Value::Object(_) => read(Fields::new(value)?),
        _ => Err(Error::expected("an object of settings, true or false")),
    }
}

/// Those of the three options that `kind` cannot have.
pub fn foreign_options(kind: WorkloadKind) -> &'static [&'static str] {
    match kind {
        WorkloadKind::Deployment | WorkloadKind::StatefulSet => &[],
        WorkloadKind::Job | WorkloadKind::CronJob => &OPTIONS[..2],
        WorkloadKind::DaemonSet => &OPTIONS,
    }
}

/// The options that are on.
pub struct Options {
    autoscale: Option<Autoscale>,
    budget: Option<Budget>,
    spread: Option<Spread>,
}

fn take<T>(args: &mut Fields, key: &str, read: impl FnOnce(Fields) -> Result<T>) -> Result<Option<T>> {
    let read = |value| if value == false { Ok(None) } else { read_option(value, read).map(Some) };
    Ok(args.take_with(key, read)?.flatten())
}

impl Options {
    /// Takes them from a workload's arguments.
    pub fn take(args: &mut Fields, kind: WorkloadKind) -> Result<Self> {
        if let Some(key) =
            foreign_options(kind).iter().find(|key| args.get(key).is_some_and(|it| *it != false))
        {
            let message = format!("a {kind:?} has no replicas, so this does not apply to it; remove it");
            return Err(ErrorCode::InvalidArgument.error(message).at(key));
        }
        Ok(Self {
            autoscale: take(args, "autoscale", Autoscale::read)?,
            budget: take(args, "disruptionBudget", Budget::read)?,
            spread: take(args, "spread", Spread::read)?,
        })
    }

    /// A patch follows none of them: a second autoscaler or budget would break the owner's.
    pub fn patch_warnings(&self) -> Vec<String> {
        let are_on = [self.autoscale.is_some(), self.budget.is_some(), self.spread.is_some()];
        let given = OPTIONS.into_iter().zip(are_on).filter(|(_, is_on)| *is_on);
        given
            .map(|(key, _)| format!("{key}: a patch leaves this out; set it where the workload is created"))
            .collect()
    }

    /// Checks them against the finished `spec` and spreads its pods, which have `labels`. Gives warnings.
    pub fn apply(&self, kind: WorkloadKind, labels: &Value, spec: &mut Object) -> Result<Vec<String>> {
        let replicas = spec.get("replicas").filter(|it| !it.is_null());
        let fewest = match (&self.autoscale, replicas) {
            (Some(_), Some(_)) => {
                let message =
                    "the autoscaler sets this; remove it, and give the fewest pods as autoscale.min";
                return Err(ErrorCode::InvalidArgument.error(message).at("replicas"));
            }
            (Some(autoscale), None) => autoscale.min.unsigned_abs().into(),
            (None, replicas) => replicas.and_then(Value::as_u64).unwrap_or(1),
        };
        let mut warnings = Vec::new();
        if let Some(autoscale) = &self.autoscale {
            let warning = autoscale.check_requests(kind.in_template(spec, &["spec"])?).at("autoscale")?;
            warnings.extend(warning.map(|it| format!("autoscale.metrics: {it}")));
        }
        if let Some(budget) = &self.budget {
            warnings.extend(budget.warning(fewest).map(|it| format!("disruptionBudget: {it}")));
        }
        if let Some(spread) = &self.spread {
            let own = spec.get("selector").filter(|it| it.is_object()).cloned();
            let selector = own.unwrap_or_else(|| json!({ "matchLabels": labels }));
            spread.apply(kind, &selector, kind.in_template(spec, &["spec"])?).at("template.spec")?;
        }
        Ok(warnings)
    }
}
