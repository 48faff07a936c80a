//! The rules of an access point's route, in the form that every implementation of a gateway receives.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::spec::RouteKind;
use crate::Result;
use crate::error::Locate;
use crate::json::{Fields, Object, from_value, list_of, null_as_default};
use crate::network::Protocol;

/// The rule that a route's own paths and backends make.
const DEFAULT_RULE: &str = "default";

/// What a route of an access point carries. `tls` is passed through, and not terminated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, TS)]
#[serde(rename_all = "lowercase")]
pub(super) enum RouteType {
    Http,
    Tcp,
    Udp,
    Tls,
}

impl RouteType {
    pub fn kind(self) -> RouteKind {
        match self {
            Self::Http => RouteKind::Http,
            Self::Tcp => RouteKind::Tcp,
            Self::Udp => RouteKind::Udp,
            Self::Tls => RouteKind::Tls,
        }
    }

    /// What its backends must speak.
    pub fn transport(self) -> Protocol {
        if self == Self::Udp { Protocol::Udp } else { Protocol::Tcp }
    }

    /// The protocol of its listener, without a certificate.
    pub fn protocol(self) -> &'static str {
        match self {
            Self::Http => "HTTP",
            Self::Tcp => "TCP",
            Self::Udp => "UDP",
            Self::Tls => "TLS",
        }
    }
}

#[derive(Debug, Deserialize, Serialize, TS)]
#[ts(rename = "NormalizedRouteRule")]
pub(super) struct Rule {
    #[serde(rename = "type")]
    pub kind: RouteType,
    #[serde(default, deserialize_with = "null_as_default")]
    pub paths: Vec<String>,
    /// Each is `{ endpoints }`: the ways to reach one backend.
    #[serde(default, deserialize_with = "null_as_default")]
    #[ts(type = "{ endpoints: L4Endpoint[] }[]")]
    pub backends: Vec<Object>,
}

impl Rule {
    fn take(kind: RouteType, fields: &mut Fields) -> Result<Self> {
        Ok(Self {
            kind,
            paths: fields.pair("path", from_value)?,
            backends: fields.pair("backend", from_value)?,
        })
    }

    /// Reads one rule, or a list of rules that count as one.
    fn read(kind: RouteType, value: Value) -> Result<Self> {
        let one = |value| {
            let mut fields = Fields::new(value)?;
            // A misspelt path would leave the default, which publishes every path.
            fields.refuse_unknown(&["path", "paths", "backend", "backends", "type"])?;
            Self::take(kind, &mut fields)
        };
        let parts = if value.is_array() { list_of(value, one)? } else { vec![one(value)?] };
        let mut whole = Self { kind, paths: Vec::new(), backends: Vec::new() };
        parts.into_iter().for_each(|part| whole.append(part));
        Ok(whole)
    }

    fn append(&mut self, other: Self) {
        self.paths.extend(other.paths);
        self.backends.extend(other.backends);
    }

    fn with_defaults(mut self) -> Option<Self> {
        if self.paths.is_empty() && self.backends.is_empty() {
            return None;
        }
        if self.kind != RouteType::Http {
            self.paths.clear();
        } else if self.paths.is_empty() {
            self.paths.push("/".to_owned());
        }
        Some(self)
    }
}

/// Takes the route's own rule, then those of `rules` in their order.
pub(super) fn take_rules(kind: RouteType, args: &mut Fields) -> Result<IndexMap<String, Rule>> {
    let own = Rule::take(kind, args)?.with_defaults();
    let mut rules: IndexMap<_, _> = own.map(|rule| (DEFAULT_RULE.to_owned(), rule)).into_iter().collect();
    let named = args.take::<Object>("rules")?.unwrap_or_default();
    for (key, value) in named.into_iter().filter(|(_, value)| !value.is_null()) {
        let Some(rule) = Rule::read(kind, value).at(&key).at("rules")?.with_defaults() else { continue };
        match rules.get_mut(&key) {
            Some(first) => first.append(rule),
            None => drop(rules.insert(key, rule)),
        }
    }
    Ok(rules)
}
