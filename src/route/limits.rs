//! How long the lists of the Gateway API may be, and how a route is spread over several objects to fit.

use serde::Serialize;
use serde_json::{Value, json};
use ts_rs::TS;

use super::spec::BackendRef;
use crate::json::{Object, items};

pub(super) const HOSTNAMES: usize = 16;
pub(super) const PARENTS: usize = 32;
const RULES: usize = 16;
const MATCHES_OF_RULE: usize = 64;
const MATCHES_OF_ROUTE: usize = 128;

/// The most items at each path of a `spec`, in the CRDs of 1.6. A `*` stands for each item of a list.
type Limits = [(&'static str, usize)];

const GATEWAY: &Limits = &[
    ("addresses", 16),
    ("infrastructure.annotations", 16),
    ("infrastructure.labels", 8),
    ("listeners", 64),
    ("listeners.*.allowedRoutes.kinds", 8),
    ("listeners.*.tls.certificateRefs", 64),
    ("listeners.*.tls.options", 16),
    ("tls.frontend.default.validation.caCertificateRefs", 16),
    ("tls.frontend.perPort", 64),
    ("tls.frontend.perPort.*.tls.validation.caCertificateRefs", 16),
];

const ROUTE: &Limits = &[("parentRefs", PARENTS), ("rules.*.backendRefs", 16)];

const HTTP_ROUTE: &Limits = &[
    ("hostnames", HOSTNAMES),
    ("rules", RULES),
    ("rules.*.matches", MATCHES_OF_RULE),
    ("rules.*.matches.*.headers", 16),
    ("rules.*.matches.*.queryParams", 16),
    ("rules.*.filters", 16),
    ("rules.*.filters.*.cors.allowHeaders", 64),
    ("rules.*.filters.*.cors.allowMethods", 9),
    ("rules.*.filters.*.cors.allowOrigins", 64),
    ("rules.*.filters.*.cors.exposeHeaders", 64),
    ("rules.*.filters.*.requestHeaderModifier.add", 16),
    ("rules.*.filters.*.requestHeaderModifier.remove", 16),
    ("rules.*.filters.*.requestHeaderModifier.set", 16),
    ("rules.*.filters.*.responseHeaderModifier.add", 16),
    ("rules.*.filters.*.responseHeaderModifier.remove", 16),
    ("rules.*.filters.*.responseHeaderModifier.set", 16),
];

const TLS_ROUTE: &Limits = &[("hostnames", 1024)];

/// The `spec` of a Gateway or a route, and what to say of it.
#[derive(Debug, Serialize, TS)]
pub struct CheckedSpec {
    #[ts(as = "Object")]
    pub(super) spec: Value,
    pub(super) warnings: Vec<String>,
}

impl CheckedSpec {
    /// With a warning for each list that is too long. It is no error, since newer CRDs may take more.
    pub(super) fn of(kind: &str, spec: Value) -> Self {
        let tables: &[&Limits] = match kind {
            "Gateway" => &[GATEWAY],
            "HTTPRoute" => &[ROUTE, HTTP_ROUTE],
            "TLSRoute" => &[ROUTE, TLS_ROUTE],
            _ => &[ROUTE],
        };
        let matches = items(&spec["rules"]).iter().map(|rule| items(&rule["matches"]).len()).sum();
        let sizes = tables.iter().copied().flatten().map(|(path, most)| (*path, longest(&spec, path), *most));
        let warnings = sizes
            .chain([("the matches of all rules", matches, MATCHES_OF_ROUTE)])
            .filter(|(_, size, most)| size > most)
            .map(|(path, size, most)| {
                let path = path.replace(".*", "[]");
                format!(
                    "{path}: the Gateway API takes at most {most}, and there are {size}; use several {kind}s"
                )
            })
            .collect();
        Self { spec, warnings }
    }
}

fn longest(value: &Value, path: &str) -> usize {
    if path.is_empty() {
        return value.as_object().map_or(items(value).len(), Object::len);
    }
    match path.split_once('.').unwrap_or((path, "")) {
        ("*", rest) => items(value).iter().map(|item| longest(item, rest)).max().unwrap_or(0),
        (key, rest) => longest(&value[key], rest),
    }
}

/// The arguments of as few HTTPRoutes as hold these names and rules. There is always one.
///
/// A gateway prefers the longest prefix among all routes of a name, so the parts act as the whole would.
pub(super) fn http_routes<'a>(
    hostnames: &[String],
    rules: impl Iterator<Item = (&'a [String], &'a [BackendRef])>,
) -> Vec<Value> {
    let (mut full, mut open, mut matches) = (Vec::new(), Vec::new(), 0);
    for (paths, backends) in rules {
        for paths in chunks(paths, MATCHES_OF_RULE) {
            if open.len() == RULES || matches + paths.len() > MATCHES_OF_ROUTE {
                full.push(std::mem::take(&mut open));
                matches = 0;
            }
            matches += paths.len();
            open.push(json!({ "matches": paths, "backends": backends }));
        }
    }
    full.push(open);
    let for_names = |names| full.iter().map(move |rules| json!({ "hostnames": names, "rules": rules }));
    chunks(hostnames, HOSTNAMES).flat_map(for_names).collect()
}

/// Like `chunks`, but an empty list is one chunk.
fn chunks<T>(list: &[T], size: usize) -> impl Iterator<Item = &[T]> {
    list.chunks(size).chain(list.is_empty().then_some(list))
}

/// The name of one of a route's parts. The first has the route's own.
pub(super) fn part_name(route: &str, index: usize) -> String {
    if index == 0 { route.to_owned() } else { format!("{route}.part-{}", index + 1) }
}
