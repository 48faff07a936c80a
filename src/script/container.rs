//! The fields that a bundle contributes to a container.

use serde::Deserialize;
use serde_json::{Value, json};
use ts_rs::TS;

use super::{ENTRYPOINT, path_of};
use crate::Result;
use crate::error::Locate;
use crate::json::{Fields, Object};

#[derive(Deserialize, TS)]
#[serde(rename_all = "camelCase")]
enum Field {
    Image,
    Command,
    Volumes,
    VolumeMounts,
    AllowedEndpoints,
    Environment,
}

/// A script container, one of whose fields is wanted.
#[derive(Deserialize, TS)]
#[ts(optional_fields)]
pub struct ScriptContainerRequest {
    #[ts(inline)]
    field: Field,
    /// The bundle's property of that name.
    bundle: Option<Fields>,
    /// The container's own field of that name, and `main` for the command. A variable of `null` is removed.
    options: Option<Fields>,
}

/// One `field` of a script container, from the `bundle`'s member of that name and the container's `options`.
pub fn container_field(
    ScriptContainerRequest { field, bundle, options }: ScriptContainerRequest,
) -> Result<Value> {
    let (mut bundle, mut options) = (bundle.unwrap_or_default(), options.unwrap_or_default());
    let mut joined = |key| Ok([bundle.list(key, Ok).at("bundle")?, options.list(key, Ok)?].concat().into());

    match field {
        Field::Volumes => joined("volumes"),
        Field::VolumeMounts => joined("volumeMounts"),
        Field::AllowedEndpoints => joined("allowedEndpoints"),
        Field::Image => match options.take::<String>("image")? {
            Some(own) => Ok(own.into()),
            None => bundle.require::<String>("image").at("bundle").map(Value::from),
        },
        Field::Command => match options.take::<Vec<String>>("command")? {
            Some(own) => Ok(own.into()),
            None => Ok(json!([path_of(ENTRYPOINT), path_of(&options.require::<String>("main")?)])),
        },
        Field::Environment => {
            let mut variables: Object = bundle.take("environment").at("bundle")?.unwrap_or_default();
            variables.extend(options.take::<Object>("environment")?.unwrap_or_default());
            variables.retain(|_, variable| !variable.is_null());
            Ok(variables.into())
        }
    }
}
