//! Label selectors, and the index that resolves them.

use std::collections::{BTreeMap, HashMap};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;

use super::ranges::Ranges;
use crate::error::{Locate, quote};
use crate::json::each;
use crate::{Error, ErrorCode, Result};

pub type Labels = BTreeMap<String, String>;

/// One condition on one key.
#[derive(Debug, PartialEq)]
struct Requirement {
    key: String,
    /// Without them, any value.
    values: Option<Vec<String>>,
    is_negated: bool,
}

/// Conditions that must all hold. With none it selects everything.
#[derive(Debug, Default, PartialEq)]
pub struct Selector(Vec<Requirement>);

impl Selector {
    pub fn read(selector: LabelSelector) -> Result<Self> {
        let labels = selector.match_labels.into_iter().flatten();
        let labels =
            labels.map(|(key, value)| Requirement { key, values: Some(vec![value]), is_negated: false });
        let expressions = each(selector.match_expressions.unwrap_or_default(), |expression| {
            let values = expression.values.filter(|values| !values.is_empty());
            let (takes_values, is_negated) = match expression.operator.as_str() {
                "In" => (true, false),
                "NotIn" => (true, true),
                "Exists" => (false, false),
                "DoesNotExist" => (false, true),
                other => {
                    let problem =
                        format!("{} is unknown; use In, NotIn, Exists or DoesNotExist", quote(other));
                    return Err(ErrorCode::InvalidPolicy.error(problem).at("operator"));
                }
            };
            if takes_values != values.is_some() {
                return Err(Error::expected(if takes_values { "at least one" } else { "none" }).at("values"));
            }
            Ok(Requirement { key: expression.key, values, is_negated })
        });
        Ok(Self(labels.chain(expressions.at("matchExpressions")?).collect()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|requirement| requirement.key.as_str())
    }

    /// As kubectl takes it: `app=web,tier in (a,b),!legacy`.
    pub fn text(&self) -> String {
        let parts = self.0.iter().map(|Requirement { key, values, is_negated }| {
            match (values.as_deref(), is_negated) {
                (None, false) => key.clone(),
                (None, true) => format!("!{key}"),
                (Some([value]), false) => format!("{key}={value}"),
                (Some(values), false) => format!("{key} in ({})", values.join(",")),
                (Some(values), true) => format!("{key} notin ({})", values.join(",")),
            }
        });
        parts.collect::<Vec<_>>().join(",")
    }
}

/// Which of some numbered things have each label.
#[derive(Default)]
pub struct LabelIndex<'a> {
    by_key: HashMap<&'a str, Ranges>,
    by_label: HashMap<(&'a str, &'a str), Ranges>,
}

impl<'a> LabelIndex<'a> {
    /// The things are numbered from 0.
    pub fn new(labelled: impl IntoIterator<Item = &'a Labels>) -> Self {
        let mut index = Self::default();
        for (labels, number) in labelled.into_iter().zip(0..) {
            for (key, value) in labels {
                index.by_key.entry(key).or_default().push(number..number + 1);
                index.by_label.entry((key, value)).or_default().push(number..number + 1);
            }
        }
        index
    }

    /// Those of `scope` that match.
    pub fn select(&self, selector: &'a Selector, scope: Ranges) -> Ranges {
        // Narrowing first keeps small what is then subtracted from.
        let (excluding, narrowing): (Vec<_>, Vec<_>) = selector.0.iter().partition(|it| it.is_negated);
        narrowing.into_iter().chain(excluding).fold(
            scope,
            |scope, Requirement { key, values, is_negated }| {
                let among = |holders: Option<&Ranges>| scope.intersection(holders.unwrap_or(Ranges::EMPTY));
                let holders = match values {
                    None => among(self.by_key.get(key.as_str())),
                    Some(values) => Ranges::union(&Vec::from_iter(
                        values.iter().map(|value| among(self.by_label.get(&(key, value)))),
                    )),
                };
                if *is_negated { scope.without(&holders) } else { holders }
            },
        )
    }
}
