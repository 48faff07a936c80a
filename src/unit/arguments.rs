//! Reading what several units take.

use crate::Result;
use crate::error::Locate;
use crate::json::{Fields, Object, without_nulls};

/// Removes `args` from a request, and reads it with `parse`.
///
/// A misspelt key is refused. Any other is let through, since a newer Highstate may pass more.
pub fn take_args<T>(
    request: &mut Fields,
    known: &[&str],
    parse: impl FnOnce(&mut Fields) -> Result<T>,
) -> Result<T> {
    let mut args: Fields = request.take("args")?.unwrap_or_default();
    args.refuse_lookalikes(known, &[]).and_then(|()| parse(&mut args)).at("args")
}

/// Removes `scheduling`, and gives those of its members that are set.
pub fn take_scheduling(args: &mut Fields) -> Result<Object> {
    let scheduling = args.take_with("scheduling", |value| {
        let fields = Fields::new(without_nulls(value))?;
        fields.refuse_unknown(&["affinity", "nodeSelector", "tolerations"])?;
        fields.peek::<Object>("affinity")?;
        fields.peek::<Object>("nodeSelector")?;
        fields.peek::<Vec<Object>>("tolerations")?;
        Ok(fields.rest())
    })?;
    Ok(scheduling.unwrap_or_default())
}
