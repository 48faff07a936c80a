//! From manifests to what the analysis reads of them. Nothing else of an object is checked.

mod charts;
pub mod doors;
mod endpoints;
mod entrance;
mod files;
mod kinds;
mod kustomize;
pub mod ledger;
mod live;
mod notices;
mod objects;
mod operators;
mod ordinals;
mod policies;
mod pulumi;
mod service;
mod templates;
mod turns;
mod unevaluated;
mod unrendered;
mod unseen;
pub(super) mod variables;
mod walk;
mod workload;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

pub use self::entrance::{ANY_HOST, Backend, BackendPort, Caller, is_entrance};
pub use self::files::read_text;
use self::kinds::{GENERATORS, check_spelling, is_native_policy, is_unmodelled_policy};
pub use self::live::is_wanted_live;
pub use self::objects::{Object, Origin};
use self::objects::{Objects, kept};
use self::operators::Operators;
pub use self::ordinals::POD_NAME;
pub use self::pulumi::{HIDDEN_SPEC, Side};
pub use self::service::{Service, ServiceKind, ServicePort, Target};
pub use self::unrendered::LeftOut;
pub use self::workload::{Key, PodSet, Source};
use super::addresses::AddressSet;
use super::dialect;
use super::doubt::Enforcer;
use super::labels::Labels;
use super::peers::SharedSelectors;
use super::policy::{Policy, Tier};
use super::silence::Silences;
use super::suggest::Settings;
use super::warning::{Code, Warning};
use crate::entity::DEFAULT_DOMAIN;
use crate::error::Locate;
use crate::json::{each, member};
use crate::manifest::api_group;
use crate::policy::Dns;
use crate::{Error, ErrorCode, Result};

/// The namespaces, workloads and policies among some manifests. Of two with one name, the later counts.
pub struct Inventory {
    default_namespace: String,
    pub(super) namespaces: BTreeMap<String, Labels>,
    pub(super) sources: BTreeMap<Key, Source>,
    pod_labels: IndexSet<Arc<Labels>>,
    /// The NetworkPolicies by `namespace/name`, until [`Self::finish`].
    native: IndexMap<String, Policy>,
    /// Theirs, for as long.
    selectors: SharedSelectors,
    objects: Objects,
    /// By namespace and name.
    pub(super) services: BTreeMap<(String, String), Service>,
    /// By the namespace and the name of their Service.
    endpoints: BTreeMap<(String, String), Vec<endpoints::Endpoints>>,
    /// The namespace of a cluster-wide one is empty.
    pub(super) entrances: BTreeMap<Key, entrance::Entrance>,
    /// By namespace, and then by name.
    grants: BTreeMap<String, BTreeMap<String, entrance::Grant>>,
    /// Whether a live cluster's ReferenceGrants could not be listed.
    hides_grants: bool,
    /// After [`Self::finish`], those of every dialect in the order in which they are consulted.
    pub(super) policies: Vec<Policy>,
    /// In order too.
    pub(super) tiers: Vec<Tier>,
    /// Calico's policies that seem to be for host endpoints.
    pub(super) calico_host_policies: HashSet<Key>,
    pub(super) enforcer: Option<Enforcer>,
    pub(super) pod_cidrs: Option<AddressSet>,
    /// Where cluster DNS is, if the caller has said so.
    pub(super) dns: Option<Dns>,
    /// The domain under which Services have their names, likewise.
    pub(super) domain: Option<String>,
    /// Where the object that is being added is written.
    reading: Origin,
    /// What was left out or overridden. Each is a reason to doubt every answer.
    pub(super) caveats: Vec<Warning>,
    /// What is wrong with single objects. These put no answer in doubt by themselves.
    pub(super) notices: Vec<Warning>,
    /// Whether the objects are a cluster's. Then none is missing, and its server has accepted each.
    pub(super) is_live: bool,
    /// By the message of a notice, a digest of what was not understood.
    digests: HashMap<String, u64>,
    excluded: walk::Excluded,
    pub(super) left_out: Vec<LeftOut>,
    doubted_charts: HashSet<PathBuf>,
    /// The names of the files under a Kustomization that does not list them.
    unlisted_files: HashSet<String>,
    /// Whether several namespaces may have one primary network.
    has_shared_network: bool,
    pub(super) silences: Silences,
    pub(super) operators: Operators,
    object_count: usize,
    pub(super) stacks: pulumi::Stacks,
    /// It is kept only for one side of a change.
    pub(super) ledger: Option<ledger::Ledger>,
    /// Kept for `suggest` alone.
    pub(super) settings: Option<Box<Settings>>,
}

impl Inventory {
    /// An empty one. Objects without a namespace will be in the given one, or else in `default`.
    pub fn new(default_namespace: Option<&str>) -> Self {
        Self {
            default_namespace: printable(default_namespace.filter(|it| !it.is_empty()).unwrap_or("default")),
            namespaces: BTreeMap::new(),
            sources: BTreeMap::new(),
            pod_labels: IndexSet::new(),
            native: IndexMap::new(),
            selectors: SharedSelectors::default(),
            objects: Objects::new(),
            services: BTreeMap::new(),
            endpoints: BTreeMap::new(),
            entrances: BTreeMap::new(),
            grants: BTreeMap::new(),
            hides_grants: false,
            policies: Vec::new(),
            tiers: Vec::new(),
            calico_host_policies: HashSet::new(),
            enforcer: None,
            pod_cidrs: None,
            dns: None,
            domain: None,
            reading: Origin::default(),
            caveats: Vec::new(),
            notices: Vec::new(),
            is_live: false,
            digests: HashMap::new(),
            excluded: walk::Excluded::default(),
            left_out: Vec::new(),
            doubted_charts: HashSet::new(),
            unlisted_files: HashSet::new(),
            has_shared_network: false,
            silences: Silences::default(),
            operators: Operators::default(),
            object_count: 0,
            stacks: pulumi::Stacks::default(),
            ledger: None,
            settings: None,
        }
    }

    /// Adds an object, or the items of a list. `null`, and a document without a kind, are passed over.
    pub fn add(&mut self, document: Value) -> Result<()> {
        self.add_as(document, None)
    }

    /// Adds an object that a program gave, where anything else is a mistake.
    pub fn add_strictly(&mut self, manifest: Value) -> Result<()> {
        if manifest.is_null() || manifest["kind"].is_string() || pulumi::is_stack(&manifest) {
            return self.add(manifest);
        }
        Err(Error::expected("a Kubernetes object, with a kind"))
    }

    /// Refuses input that held no object, since nothing would pass every check.
    pub fn refuse_empty(&self, fix: &str) -> Result<()> {
        if self.object_count == 0 {
            return Err(ErrorCode::InvalidArgument.error(format!("found no Kubernetes object; {fix}")));
        }
        Ok(())
    }

    pub(super) fn cluster_domain(&self) -> &str {
        self.domain.as_deref().unwrap_or(DEFAULT_DOMAIN)
    }

    /// Translates the policies, once every object is there.
    pub(super) fn finish(&mut self) -> Result<()> {
        self.doubt_networks();
        self.reading = Origin::default();
        self.selectors = SharedSelectors::default();
        self.policies.extend(std::mem::take(&mut self.native).into_values());
        dialect::translate(self)?;
        self.note_hidden_ports();
        Ok(())
    }

    /// Records that the analysis lacks something, and so may be wrong.
    pub fn add_gap(&mut self, what: String) {
        let message = format!("the analysis leaves out {what}, which may allow or deny any connection");
        self.caveats.push(Warning::new(Code::NotModelled, &what, message).at(&self.reading));
    }

    /// `implied` is the apiVersion and the kind that the items of a typed list need not repeat.
    fn add_as(&mut self, mut object: Value, implied: Option<(&str, &str)>) -> Result<()> {
        if let Value::Array(items) = object {
            return each(items, |item| self.add(item)).map(drop);
        }
        if pulumi::is_stack(&object) {
            return self.add_stack(&object);
        }
        let text = |key, implied: Option<&str>| object[key].as_str().or(implied).map(str::to_owned);
        let Some(kind) = text("kind", implied.map(|it| it.1)).filter(|_| object.is_object()) else {
            let is_meant = object["apiVersion"].is_string()
                && object["metadata"].is_object()
                && object["spec"].is_object();
            return if is_meant { Err(Error::expected("the object's kind").at("kind")) } else { Ok(()) };
        };
        let api_version = text("apiVersion", implied.map(|it| it.0)).unwrap_or_default();
        if let (Some(item_kind), Some(items @ (Value::Array(_) | Value::Null))) =
            (kind.strip_suffix("List"), object.get_mut("items").map(Value::take))
        {
            let Value::Array(items) = items else { return Ok(()) };
            let implied = Some((&*api_version, item_kind)).filter(|_| !item_kind.is_empty());
            return each(items, |item| self.add_as(item, implied)).map(drop).at("items");
        }

        self.object_count += 1;
        if implied.is_some() {
            object["apiVersion"] = api_version.as_str().into();
        }
        let group = api_group(&api_version);
        let metadata = &object["metadata"];
        let name = text_of(&metadata["name"]).or_else(|| text_of(&metadata["generateName"]));
        let namespace = text_of(&metadata["namespace"]).filter(|it| !it.is_empty());
        let key = Key {
            namespace: namespace.as_deref().map_or_else(|| self.default_namespace.clone(), printable),
            name: printable(name.as_deref().unwrap_or_default()),
            kind: printable(&kind),
        };
        self.reading.object = Some(key.clone().into());
        self.silences.note(&key, metadata, &self.reading);
        self.operators.note(group, &key, &object);
        if let Some(ledger) = &mut self.ledger {
            ledger.note(group, &key, &object, &self.reading);
        }
        if is_unmodelled_policy(group, &kind) {
            let place = if namespace.is_some() { format!("{}/", key.namespace) } else { String::new() };
            self.add_gap(format!("{} {place}{} ({})", key.kind, key.name, printable(group)));
            return Ok(());
        }
        if GENERATORS.contains(&(group, &kind)) {
            self.add_gap(format!(
                "what a {kind} of {group} makes of its objects (analyse its output instead)"
            ));
            return Ok(());
        }
        check_spelling(group, &kind, &object)?;
        let (kind, name) = (key.kind.clone(), key.name.clone());
        self.add_known(group, key, object).map_err(|error| error.about(&kind, &name))
    }

    fn add_known(&mut self, group: &str, key: Key, object: Value) -> Result<()> {
        if let Some(settings) = &mut self.settings {
            settings.note(group, &key, &object, &self.reading);
        }
        let (label, is_named) =
            (format!("{}/{}", key.namespace, key.name), member(&object["metadata"], "name").is_some());
        let (kind, name) = (key.kind.clone(), key.name.clone());
        let is_repeat = if is_native_policy(group, &kind) {
            // Each object that has only a generateName is another.
            let unique = if is_named { label.clone() } else { format!("{label}{}", self.native.len()) };
            self.add_native_policy(&key, unique, &object)?
        } else if self.add_unseen(group, &key, &object)? || self.add_unfilled(group, &key, &object) {
            return Ok(());
        } else if let Some(row) = kept(group, &kind) {
            // Only the objects of a dialect bear on every answer.
            let is_repeat = self.keep(row, key, object)?;
            if group.is_empty() {
                return Ok(());
            }
            is_repeat
        } else if (group, &*kind) == ("", "Service") {
            self.add_service(key, &object);
            return Ok(());
        } else if matches!((group, &*kind), ("", "Endpoints") | ("discovery.k8s.io", "EndpointSlice")) {
            self.add_endpoints(key, &object);
            return Ok(());
        } else if is_entrance(group, &kind) {
            self.add_entrance(group, key, &object);
            return Ok(());
        } else if (group, &*kind) == ("", "Namespace") {
            // Many files declare the one namespace, and applying them all merges its labels.
            let known = self.namespaces.entry(key.name).or_default();
            let labels = labels_of(&object["metadata"]).at("metadata")?;
            labels.into_iter().fold(false, |differs, (key, value)| replaces(known, key, value) | differs)
        } else if Source::lacks_template(&key, group, &object) {
            self.add_gap(format!("the {kind} {label} that has no pod template, such as a patch"));
            false
        } else if let Some(mut source) = Source::read(&key, group, &object, self.reading.clone())? {
            let (known, _) = self.pod_labels.insert_full(source.pods.labels);
            source.pods.labels = self.pod_labels[known].clone();
            replaces(&mut self.sources, key, source)
        } else {
            return Ok(());
        };
        if name.is_empty() {
            return Err(Error::expected("a name").at("metadata.name"));
        }
        if is_repeat {
            let label = if kind == "Namespace" { name } else { label };
            let message = format!("{kind} {label} is given in two ways, and only the last counts");
            self.caveats.push(Warning::new(Code::Duplicate, &label, message).at(&self.reading));
        }
        Ok(())
    }
}

/// Inserts, and says whether that overrode something else.
fn replaces<K: Ord, V: PartialEq>(map: &mut BTreeMap<K, V>, key: K, value: V) -> bool {
    let differs = map.get(&key).is_some_and(|earlier| *earlier != value);
    map.insert(key, value);
    differs
}

/// A scalar that YAML may have read as a number or a boolean.
fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
        _ => None,
    }
}

fn labels_of(metadata: &Value) -> Result<Labels> {
    match &metadata["labels"] {
        Value::Null => Ok(Labels::new()),
        Value::Object(labels) => {
            Ok(labels.iter().map(|(key, it)| (key.clone(), text_of(it).unwrap_or_default())).collect())
        }
        _ => Err(Error::expected("an object").at("labels")),
    }
}

/// A name that cannot break a line of output or steer a terminal.
fn printable(name: &str) -> String {
    if name.contains(char::is_control) { name.escape_debug().to_string() } else { name.to_owned() }
}
