//! The Kubernetes object in the state of one Pulumi resource.

use std::path::Path;

use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use crate::connectivity::input::ledger::{self, Fate};
use crate::connectivity::input::{Key, Origin, printable};
use crate::connectivity::peers::{UNKNOWN, UNKNOWN_NAMESPACE};
use crate::json::{self, items, member};
use crate::manifest::api_group;

/// The key by which an export marks a secret, be it encrypted or not, an asset, or a reference to a resource.
const SIGNATURE: &str = "4dabf18193072939515e22adb298388d";
/// What a preview prints for a secret.
const SECRET: &str = "[secret]";
const RELEASE_GROUP: &str = "helm.sh";

#[derive(Clone)]
pub struct Resource {
    /// Each value that is secret or not known yet is [`UNKNOWN`], but for its name and its namespace.
    pub object: Value,
    pub origin: Origin,
    pub provider: Provider,
    /// The stack creates and deletes it. Else it only reads it, or patches it.
    pub is_owned: bool,
    pub is_patch: bool,
    /// Whether it may differ on the other side of the change.
    pub may_change: bool,
    pub is_created: bool,
    pub fate: Option<Fate>,
}

#[derive(Clone)]
pub struct Provider {
    pub name: String,
    /// Two providers with the same text here lead to the same cluster.
    pub cluster: String,
    pub namespace: Value,
}

impl Resource {
    /// Nothing for a component, and for a resource of another provider. `earlier` is what it replaces or updates.
    pub fn read(state: &Value, earlier: Option<&Self>, provider: Provider, origin: Origin) -> Option<Self> {
        let (version, type_name) = state["type"].as_str()?.strip_prefix("kubernetes:")?.rsplit_once(':')?;
        let is_read = state["external"] == true;
        let mut object = masked(&state[if is_read { "outputs" } else { "inputs" }]);
        if state["custom"] != true || !object.is_object() {
            return None;
        }
        let is_patch = type_name.ends_with("Patch") && object["kind"] != type_name;
        if api_group(version) == RELEASE_GROUP {
            let metadata = json!({ "name": object["name"], "namespace": object["namespace"] });
            let objects = masked(&state["outputs"]["resourceNames"]);
            object = json!({ "metadata": metadata, "objects": objects, "chart": object["chart"], "values": object["values"] });
        }
        object["apiVersion"] = version.strip_prefix("core/").unwrap_or(version).into();
        object["kind"] = type_name.strip_suffix("Patch").filter(|_| is_patch).unwrap_or(type_name).into();

        let metadata = &mut object["metadata"];
        if !metadata.is_object() {
            let hidden = json!({ "name": UNKNOWN, "namespace": UNKNOWN, "labels": UNKNOWN });
            *metadata = if *metadata == UNKNOWN { hidden } else { json!({}) };
        }
        // The provider fills in the name and the namespace, unless it is itself not known yet.
        let recorded = |field: &str| match earlier {
            Some(earlier) => earlier.object["metadata"][field].clone(),
            None if state["id"].is_string() => masked(&state["outputs"]["metadata"][field]),
            None => Value::Null,
        };
        let is_shown = |name: &Value| name.as_str().is_some_and(|it| !it.is_empty() && it != UNKNOWN);
        if !is_shown(&metadata["name"]) {
            let stand_in = || format!("({})", name_in(state["urn"].as_str().unwrap_or_default())).into();
            metadata["name"] = Some(recorded("name")).filter(is_shown).unwrap_or_else(stand_in);
        }
        if metadata["namespace"].as_str().is_none_or(str::is_empty) {
            let given = Some(recorded("namespace")).filter(Value::is_string);
            metadata["namespace"] = given.unwrap_or_else(|| provider.namespace.clone());
        }
        if metadata["namespace"] == UNKNOWN {
            metadata["namespace"] = UNKNOWN_NAMESPACE.into();
        }
        let is_owned = !is_read && !is_patch;
        Some(Self {
            object,
            origin,
            provider,
            is_owned,
            is_patch,
            may_change: false,
            is_created: false,
            fate: None,
        })
    }

    pub fn group(&self) -> &str {
        api_group(self.object["apiVersion"].as_str().unwrap_or_default())
    }

    pub fn kind(&self) -> &str {
        self.object["kind"].as_str().unwrap_or_default()
    }

    pub fn name(&self) -> &str {
        self.object["metadata"]["name"].as_str().unwrap_or_default()
    }

    /// Empty if the stack does not say.
    pub fn namespace(&self) -> &str {
        let given = self.object["metadata"]["namespace"].as_str();
        given.filter(|_| !ledger::is_cluster_wide(self.kind())).unwrap_or_default()
    }

    pub fn key(&self) -> Key {
        let [namespace, name, kind] = [self.namespace(), self.name(), self.kind()].map(printable);
        Key { namespace, name, kind }
    }

    /// Two resources with the same one stand for one object.
    pub fn identity(&self) -> (String, String, Key) {
        (self.provider.cluster.clone(), self.group().to_owned(), self.key())
    }

    pub fn is_release(&self) -> bool {
        self.group() == RELEASE_GROUP
    }

    pub fn is_auto_named(&self) -> bool {
        self.object["metadata"]["annotations"]["pulumi.com/autonamed"] == "true"
    }

    /// The side after a change lists what is deleted too, for its fate alone.
    pub fn is_gone(&self) -> bool {
        matches!(self.fate, Some(Fate::Deleted | Fate::DeletedByOldUrn))
    }
}

/// A copy in which [`UNKNOWN`] stands for each value that is secret or not known yet.
pub fn masked(value: &Value) -> Value {
    match value {
        Value::String(text) if text == SECRET || text == json::UNKNOWN => UNKNOWN.into(),
        Value::Object(members) if members.contains_key(SIGNATURE) => UNKNOWN.into(),
        Value::Object(members) => {
            let own = members.iter().filter(|(key, _)| !key.starts_with("__"));
            own.map(|(key, it)| (key.clone(), masked(it))).collect()
        }
        Value::Array(items) => items.iter().map(masked).collect(),
        scalar => scalar.clone(),
    }
}

/// Whether [`UNKNOWN`] is anywhere in it.
pub fn hides(value: &Value) -> bool {
    match value {
        Value::Object(members) => members.values().any(hides),
        Value::Array(items) => items.iter().any(hides),
        scalar => scalar == UNKNOWN,
    }
}

/// The name that the program gave: what follows the stack, the project and the type.
pub fn name_in(urn: &str) -> &str {
    urn.splitn(4, "::").last().unwrap_or(urn)
}

/// The line of the user's program that declares it. The program is taken to be beside `document`.
pub fn position_of(state: &Value, document: &Origin) -> Option<Origin> {
    let frames = [state].into_iter().chain(items(&state["stackTrace"]));
    frames.filter_map(|frame| member(frame, "sourcePosition")?.as_str()).find_map(|position| {
        let (path, place) = position.strip_prefix("project:///")?.rsplit_once('#')?;
        let path = percent_decode_str(path).decode_utf8().ok()?;
        if path.split('/').any(|part| matches!(part, ".." | "node_modules" | "site-packages")) {
            return None;
        }
        let folder = document.file.as_deref().and_then(|file| Path::new(file).parent());
        let file = printable(&crate::paths::with_slashes(&folder.unwrap_or(Path::new("")).join(&*path)));
        Some(Origin { file: Some(file.into()), line: place.split(',').next()?.parse().ok()?, object: None })
    })
}
