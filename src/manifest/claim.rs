//! The `spec` of a PersistentVolumeClaim.

use serde_json::Value;

use super::{COMMON_ARGUMENTS, ClaimArguments, SpecRequest};
use crate::Result;
use crate::json::{Object, object_at};

/// The arguments, with a size and access modes unless it is a patch.
pub fn claim_spec(SpecRequest { mut args, patch, .. }: SpecRequest<ClaimArguments>) -> Result<Object> {
    args.discard(&COMMON_ARGUMENTS);
    let size = args.take::<String>("size")?.or_else(|| (!patch).then(|| "100Mi".to_owned()));
    let mut modes: Vec<String> = args.peek("accessModes")?.unwrap_or_default();
    let mut spec = args.0.rest();

    if let Some(size) = size {
        let requests = object_at(&mut spec, &["resources", "requests"])?;
        if requests.get("storage").is_none_or(Value::is_null) {
            requests.insert("storage".to_owned(), size.into());
        }
    }
    // The leading ReadWriteOnce is odd and must stay: the field is immutable, so any other value would
    // replace a live claim and lose its data.
    if !patch && !modes.iter().any(|mode| mode == "ReadWriteOncePod") {
        modes.insert(0, "ReadWriteOnce".to_owned());
        spec.insert("accessModes".to_owned(), modes.into());
    }
    Ok(spec)
}
