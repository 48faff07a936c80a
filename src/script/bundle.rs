//! What a bundle gives to the containers that use it.

use serde_json::{Value, json};

use super::environment::{Environment, File, Named, ScriptRequest, endpoint};
use super::{FOLDER, program};
use crate::Result;
use crate::exact::Exact;
use crate::json::{Object, Shaped, required};
use crate::names::safe_label;
use crate::network::Endpoint;

/// The owner and the group may read and run the files.
const FILE_MODE: u32 = 0o550;

/// The slot of each function among the effective files, by file name.
pub fn bundle_programs(mut args: ScriptRequest) -> Result<Named<u64>> {
    let files = Environment::take(&mut args)?.files.into_iter();
    Ok(files
        .filter_map(|(name, file)| match file {
            File::Program(slot) => Some((name, slot)),
            File::Text(_) => None,
        })
        .collect())
}

/// The image that the scripts run in.
pub fn bundle_image(mut args: ScriptRequest) -> Result<String> {
    let Environment { distribution, system, .. } = Environment::take(&mut args)?;
    if args.has_programs == Some(true) {
        return Ok(program::image(distribution).to_owned());
    }
    required(system.image.or(args.default_image), "defaultImage")
}

/// The effective variables.
pub fn bundle_variables(mut args: ScriptRequest) -> Result<Object> {
    Ok(Environment::take(&mut args)?.variables)
}

/// The environment's volumes, then the ConfigMap's.
pub fn bundle_volumes(mut args: ScriptRequest) -> Result<Shaped<Vec<Object>, Vec<Value>>> {
    let mut volumes = Environment::take(&mut args)?.volumes;
    let name = required(args.config_map_name, "configMapName")?;
    volumes
        .push(json!({ "name": safe_label(&name), "configMap": { "name": name, "defaultMode": FILE_MODE } }));
    volumes.extend((args.has_programs == Some(true)).then(program::modules_volume));
    Ok(volumes.into())
}

/// The environment's mounts, then the ConfigMap's.
pub fn bundle_mounts(mut args: ScriptRequest) -> Result<Shaped<Vec<Object>, Vec<Value>>> {
    let mut mounts = Environment::take(&mut args)?.volume_mounts;
    mounts.push(json!({ "volume": required(args.config_map, "configMap")?, "mountPath": FOLDER }));
    mounts.extend((args.has_programs == Some(true)).then(program::modules_mount));
    Ok(mounts.into())
}

/// The environment's endpoints, then the distribution's, with repeats kept.
pub fn bundle_endpoints(mut args: ScriptRequest) -> Result<Shaped<Vec<Exact<Endpoint>>, Vec<Value>>> {
    let Environment { distribution, system, mut endpoints, .. } = Environment::take(&mut args)?;
    for &mirror in distribution.mirrors() {
        endpoints.push(endpoint(mirror.into())?);
    }
    endpoints.extend(system.endpoints);
    if args.has_programs == Some(true) {
        endpoints.push(endpoint(program::REGISTRY.into())?);
    }
    Ok(endpoints.into())
}
