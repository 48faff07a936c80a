//! The effective environment of a bundle: those that it was given, merged in order.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Value, json};
use ts_rs::TS;

use super::ScriptEnvironmentArguments;
use super::distribution::Distribution;
use crate::error::Locate;
use crate::json::{Fields, Object, Slot, from_value, merge, pair_of, to_value};
use crate::network::{Endpoint, is_complete};
use crate::{Error, Result};

/// Values by file name, in the order that JavaScript lists the keys of an object.
pub type Named<T> = IndexMap<String, T>;

/// A bundle's arguments. The environments need hold only what the rule at hand reads.
#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct ScriptRequest {
    pub(super) distribution: Distribution,
    #[ts(as = "Option<ScriptEnvironmentArguments>")]
    pub(super) environment: Option<Value>,
    #[ts(as = "Option<Vec<ScriptEnvironmentArguments>>")]
    pub(super) environments: Option<Value>,
    /// Whether `scriptPrograms` found a function. It changes the image, volumes, mounts and endpoints.
    pub(super) has_programs: Option<bool>,
    /// For the image: the one to use if no environment names any.
    pub(super) default_image: Option<String>,
    /// For the volumes: the name of the bundle's ConfigMap.
    pub(super) config_map_name: Option<String>,
    /// For the mounts: that ConfigMap.
    #[ts(optional, type = "Slot | Reference")]
    pub(super) config_map: Option<Object>,
    /// For the files: the text of each that is a function, by file name.
    pub(super) programs: Option<Named<String>>,
    /// For the files: the text of the `package.json` that lists what those import.
    pub(super) package_json: Option<String>,
}

/// A member of `files`.
pub enum File {
    Text(String),
    /// A function, which the caller holds in this slot.
    Program(u64),
}

/// What was given. The default image and the mirrors are not in it, so no `null` can clear them.
pub struct Environment {
    pub distribution: Distribution,
    pub system: System,
    pub setup_scripts: Named<String>,
    pub cleanup_scripts: Named<String>,
    pub files: Named<File>,
    pub volumes: Vec<Value>,
    pub volume_mounts: Vec<Value>,
    pub variables: Object,
    pub endpoints: Vec<Value>,
}

/// The part of an environment that is for one distribution.
#[derive(Default)]
pub struct System {
    pub image: Option<String>,
    pub pre_install_packages: Vec<String>,
    pub pre_install_scripts: Named<String>,
    pub packages: Vec<String>,
    pub endpoints: Vec<Value>,
}

impl Environment {
    /// Takes the `environment` pair from a bundle's arguments.
    pub fn take(args: &mut ScriptRequest) -> Result<Self> {
        let distribution = args.distribution;
        // Each is read alone first, so that an error names the one at fault.
        let layers = pair_of("environment", (args.environment.take(), args.environments.take()), |layer| {
            let layer = if layer.is_null() { json!({}) } else { layer };
            Self::read(layer.clone(), distribution).map(|_| layer)
        })?;
        let mut effective = json!({});
        for layer in layers {
            forget_replaced_variables(&mut effective, &layer);
            merge(&mut effective, layer);
        }
        Self::read(effective, distribution)
    }

    fn read(value: Value, distribution: Distribution) -> Result<Self> {
        let mut fields = Fields::new(value)?;
        let mut variables: Object = fields.take("environment")?.unwrap_or_default();
        variables.retain(|_, variable| !variable.is_null());
        Ok(Self {
            distribution,
            system: fields.take_with(distribution.key(), System::read)?.unwrap_or_default(),
            setup_scripts: take_named(&mut fields, "setupScripts", from_value)?,
            cleanup_scripts: take_named(&mut fields, "cleanupScripts", from_value)?,
            files: take_named(&mut fields, "files", file)?,
            volumes: fields.list("volumes", Ok)?,
            volume_mounts: fields.list("volumeMounts", Ok)?,
            variables,
            endpoints: fields.list("allowedEndpoints", endpoint)?,
        })
    }
}

impl System {
    fn read(value: Value) -> Result<Self> {
        let mut fields = Fields::new(value)?;
        Ok(Self {
            image: fields.take("image")?,
            pre_install_packages: fields.list("preInstallPackages", package)?,
            pre_install_scripts: take_named(&mut fields, "preInstallScripts", from_value)?,
            packages: fields.list("packages", package)?,
            endpoints: fields.list("allowedEndpoints", endpoint)?,
        })
    }
}

/// Merged by key, two references would become one variable with two sources.
fn forget_replaced_variables(earlier: &mut Value, later: &Value) {
    let Some(Value::Object(variables)) = earlier.get_mut("environment") else { return };
    for name in later["environment"].as_object().into_iter().flat_map(Object::keys) {
        if let Some(variable) = variables.get_mut(name) {
            *variable = Value::Null;
        }
    }
}

fn take_named<T>(fields: &mut Fields, key: &str, parse: fn(Value) -> Result<T>) -> Result<Named<T>> {
    let given: Object = fields.take(key)?.unwrap_or_default();
    let mut named = Named::new();
    for (name, value) in given.into_iter().filter(|(_, value)| !value.is_null()) {
        let parsed = parse(value).at(&name).at(key)?;
        named.insert(name, parsed);
    }
    named.sort_by_cached_key(|name, _| array_index(name).unwrap_or(u32::MAX));
    Ok(named)
}

/// JavaScript lists such keys first and ascending, whenever they were added.
fn array_index(key: &str) -> Option<u32> {
    key.parse().ok().filter(|index: &u32| index.to_string() == key)
}

fn file(value: Value) -> Result<File> {
    match Slot::deserialize(&value).ok().filter(|_| value.is_object()) {
        Some(slot) => Ok(File::Program(slot.index)),
        None => from_value(value).map(File::Text),
    }
}

fn package(value: Value) -> Result<String> {
    let entry: String = from_value(value)?;
    if entry.contains('\0') { Err(Error::expected("package names with no NUL character")) } else { Ok(entry) }
}

/// What `parseEndpoint` gives: a complete entity stays as it is.
pub fn endpoint(value: Value) -> Result<Value> {
    let parsed = Endpoint::read(&value)?;
    Ok(if is_complete(&value) { value } else { to_value(parsed) })
}
