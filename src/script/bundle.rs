//! What a bundle gives to the containers that use it.

use serde_json::{Value, json};

use super::environment::{Environment, File, endpoint};
use super::{FOLDER, program};
use crate::Result;
use crate::json::{Fields, Object};
use crate::names::safe_label;

/// The owner and the group may read and run the files.
const FILE_MODE: u32 = 0o550;

/// The slot of each function among the effective files, by file name.
pub fn bundle_programs(mut args: Fields) -> Result<Object> {
    let files = Environment::take(&mut args)?.files.into_iter();
    Ok(files
        .filter_map(|(name, file)| match file {
            File::Program(slot) => Some((name, slot.into())),
            File::Text(_) => None,
        })
        .collect())
}

/// The image that the scripts run in.
pub fn bundle_image(mut args: Fields) -> Result<String> {
    let Environment { distribution, system, .. } = Environment::take(&mut args)?;
    if args.flag("hasPrograms")? {
        return Ok(program::image(distribution).to_owned());
    }
    system.image.map_or_else(|| args.require("defaultImage"), Ok)
}

/// The effective variables.
pub fn bundle_variables(mut args: Fields) -> Result<Object> {
    Ok(Environment::take(&mut args)?.variables)
}

/// The environment's volumes, then the ConfigMap's.
pub fn bundle_volumes(mut args: Fields) -> Result<Vec<Value>> {
    let mut volumes = Environment::take(&mut args)?.volumes;
    let name: String = args.require("configMapName")?;
    volumes
        .push(json!({ "name": safe_label(&name), "configMap": { "name": name, "defaultMode": FILE_MODE } }));
    volumes.extend(args.flag("hasPrograms")?.then(program::modules_volume));
    Ok(volumes)
}

/// The environment's mounts, then the ConfigMap's.
pub fn bundle_mounts(mut args: Fields) -> Result<Vec<Value>> {
    let mut mounts = Environment::take(&mut args)?.volume_mounts;
    mounts.push(json!({ "volume": args.require::<Object>("configMap")?, "mountPath": FOLDER }));
    mounts.extend(args.flag("hasPrograms")?.then(program::modules_mount));
    Ok(mounts)
}

/// The environment's endpoints, then the distribution's, with repeats kept.
pub fn bundle_endpoints(mut args: Fields) -> Result<Vec<Value>> {
    let Environment { distribution, system, mut endpoints, .. } = Environment::take(&mut args)?;
    for &mirror in distribution.mirrors() {
        endpoints.push(endpoint(mirror.into())?);
    }
    endpoints.extend(system.endpoints);
    if args.flag("hasPrograms")? {
        endpoints.push(endpoint(program::REGISTRY.into())?);
    }
    Ok(endpoints)
}
