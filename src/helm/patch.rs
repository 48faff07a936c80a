//! RFC 6902, within the limits of the bridge. An error gives a patch's index, and nothing that it holds.

use json_patch::jsonptr::Pointer;
use json_patch::{PatchErrorKind, PatchOperation};
use serde_json::Value;
use ts_rs::TS;

use crate::error::Locate;
use crate::json::{Fields, MAX_DEPTH, each, is_slot};
use crate::{Error, ErrorCode, Result};

/// A few dozen copies of the root into itself would fill any memory.
const MAX_COPIED_VALUES: usize = 1_000_000;

/// One operation of a JSON Patch (RFC 6902).
#[derive(TS)]
#[ts(optional_fields)]
#[expect(dead_code, reason = "json-patch has the type that is read")]
pub struct JsonPatchOperation {
    #[ts(type = r#""add" | "remove" | "replace" | "move" | "copy" | "test""#)]
    op: String,
    path: String,
    /// For `add`, `replace` and `test`.
    value: Option<Value>,
    /// For `move` and `copy`.
    from: Option<String>,
}

/// Applies each patch in turn. After a failure, `document` is of no use.
pub fn apply(document: &mut Value, patches: Vec<Value>) -> Result<()> {
    let mut copied = 0;
    each(patches, |patch| {
        let operation = read(patch)?;
        check(document, &operation, &mut copied)?;
        json_patch::patch_unsafe(document, &[operation]).map_err(|error| explain(&error.kind))
    })
    .map(drop)
}

/// serde would accept the same patches, but its refusals do not say which member is at fault.
fn read(patch: Value) -> Result<PatchOperation> {
    let has_value = patch.get("value").is_some();
    let mut fields = Fields::new(patch.clone())?;
    let op: String = fields.require("op")?;
    let mut pointer = |key: &str| {
        let text: String = fields.require(key)?;
        Pointer::parse(&text)
            .map(drop)
            .map_err(|_| Error::expected("a JSON Pointer, such as /image/tag"))
            .at(key)
    };
    match op.as_str() {
        "add" | "replace" | "test" if !has_value => {
            return Err(ErrorCode::InvalidArgument.error("is required").at("value"));
        }
        "add" | "replace" | "test" | "remove" => {}
        "move" | "copy" => pointer("from")?,
        _ => return Err(Error::expected("add, remove, replace, move, copy or test").at("op")),
    }
    pointer("path")?;
    serde_json::from_value(patch).map_err(|_| Error::expected("a JSON Patch operation"))
}

fn check(document: &Value, operation: &PatchOperation, copied: &mut usize) -> Result<()> {
    let source =
        |from: &Pointer| outside_slots(document, from).at("from").map(|()| document.pointer(from.as_str()));
    if matches!(operation, PatchOperation::Remove(_)) && operation.path().is_root() {
        return Err(ErrorCode::InvalidArgument.error("removes the root, and the values must be an object"));
    }
    let placed = match operation {
        PatchOperation::Add(add) => Some(&add.value),
        PatchOperation::Replace(replace) => Some(&replace.value),
        PatchOperation::Move(to_move) => source(&to_move.from)?,
        PatchOperation::Copy(copy) => source(&copy.from)?,
        PatchOperation::Remove(_) | PatchOperation::Test(_) => None,
    };
    outside_slots(document, operation.path()).at("path")?;

    let (depth, size) = placed.map_or((0, 0), measure);
    if matches!(operation, PatchOperation::Copy(_)) {
        *copied += size;
    }
    if operation.path().count() + depth > MAX_DEPTH || *copied > MAX_COPIED_VALUES {
        return Err(ErrorCode::LimitExceeded.error(format!(
            "the patches nest more than {MAX_DEPTH} levels deep, or copy more than {MAX_COPIED_VALUES} values"
        )));
    }
    Ok(())
}

/// The caller puts its own value back in a slot's place, so a change inside one would be lost.
fn outside_slots(document: &Value, pointer: &Pointer) -> Result<()> {
    let ancestors = std::iter::successors(pointer.parent(), |pointer| pointer.parent());
    if pointer.count() <= MAX_DEPTH && ancestors.filter_map(|it| document.pointer(it.as_str())).any(is_slot) {
        return Err(
            ErrorCode::InvalidArgument.error("leads into an asset or an Output; replace the whole of it")
        );
    }
    Ok(())
}

/// How deep a value is, and how many values it holds.
fn measure(value: &Value) -> (usize, usize) {
    let add = |(depth, size): (usize, usize), member| {
        let (its_depth, its_size) = measure(member);
        (depth.max(its_depth + 1), size + its_size)
    };
    match value {
        Value::Array(items) => items.iter().fold((1, 1), add),
        Value::Object(members) => members.values().fold((1, 1), add),
        _ => (0, 1),
    }
}

fn explain(kind: &PatchErrorKind) -> Error {
    let (key, reason) = match kind {
        PatchErrorKind::TestFailed => ("value", "differs from what is at the path, so the test fails"),
        PatchErrorKind::InvalidFromPointer => ("from", "leads to nothing in the values"),
        PatchErrorKind::CannotMoveInsideItself => ("path", "is inside the value that is moved"),
        _ => (
            "path",
            "leads to nothing in the values; add needs the parent to exist, and the others the target",
        ),
    };
    ErrorCode::InvalidArgument.error(reason).at(key)
}
