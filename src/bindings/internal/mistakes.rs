//! What a program is warned of before a cluster would stumble on it.

use crate::bindings::{Answer, Arg, Json};
use crate::json::Object;
use crate::{manifest, schema, workload};

rules! {
    /// A message for each field of a manifest that its kind lacks.
    unknown_fields(manifest) = |manifest: Object| Ok(schema::unknown_fields(&manifest.into()));
    /// A warning for each misspelt argument of a ConfigMap or a Secret.
    ignored_data_arguments(arguments) = |arguments| Ok(manifest::ignored_data_arguments(arguments));
    /// A warning for each misspelt argument of a workload, and its uses of Secrets, ConfigMaps and claims.
    inspect_workload(request) = |request| Ok(workload::inspect_workload(request));
    /// A warning for each of those uses that cannot work.
    source_warnings(request) = |request| Ok(workload::source_warnings(request));
}
