//! A user's arguments: a rule takes the members that it reads, and the rest passes through untouched.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use ts_rs::TS;

use super::{Object, from_value, keys_of, without_nulls};
use crate::error::{Locate, quote};
use crate::{Error, ErrorCode, Result};

/// Members that no rule reads, such as those of a newer Kubernetes. They pass through untouched.
///
/// A rule takes such an object apart. A member that is `null` counts as absent.
#[derive(Clone, Debug, Default, Deserialize, TS)]
#[serde(transparent)]
#[ts(rename = "OtherFields", type = "{ [field: string]: unknown }")]
pub struct Fields(Object);

impl Fields {
    /// Refuses anything but an object.
    pub fn new(value: Value) -> Result<Self> {
        match value {
            Value::Object(object) => Ok(Self(object)),
            _ => Err(Error::expected("an object")),
        }
    }

    /// The member `key`, left in place.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.get(key).filter(|value| !value.is_null())
    }

    /// Whether `key` is given.
    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    /// Reads `key` and leaves it in place.
    pub fn peek<T: DeserializeOwned>(&self, key: &str) -> Result<Option<T>> {
        self.get(key).cloned().map(from_value).transpose().at(key)
    }

    /// Removes `key` and reads it.
    pub fn take<T: DeserializeOwned>(&mut self, key: &str) -> Result<Option<T>> {
        self.take_with(key, from_value)
    }

    /// Removes `key`, which must be given, and reads it.
    pub fn require<T: DeserializeOwned>(&mut self, key: &str) -> Result<T> {
        self.require_with(key, from_value)
    }

    /// Removes `key`, which must be given, and reads it with `parse`.
    pub fn require_with<T>(&mut self, key: &str, parse: impl FnOnce(Value) -> Result<T>) -> Result<T> {
        required(self.take_with(key, parse)?, key)
    }

    /// Removes a boolean that defaults to false.
    pub fn flag(&mut self, key: &str) -> Result<bool> {
        Ok(self.take(key)?.unwrap_or(false))
    }

    /// Removes `key` and reads it with `parse`.
    pub fn take_with<T>(&mut self, key: &str, parse: impl FnOnce(Value) -> Result<T>) -> Result<Option<T>> {
        self.0.shift_remove(key).filter(|value| !value.is_null()).map(parse).transpose().at(key)
    }

    /// Removes a list that defaults to empty, and reads each item with `parse`.
    pub fn list<T>(&mut self, key: &str, parse: impl FnMut(Value) -> Result<T>) -> Result<Vec<T>> {
        Ok(self.take_with(key, |value| list_of(value, parse))?.unwrap_or_default())
    }

    /// Removes a pair such as `port` and `ports`, which is one list with the singular first.
    ///
    /// A singular of `false` or `""` is skipped, since programs write `port: exposed && { ... }`.
    pub fn pair<T>(&mut self, singular: &str, parse: impl FnMut(Value) -> Result<T>) -> Result<Vec<T>> {
        self.irregular_pair(singular, &format!("{singular}s"), parse)
    }

    /// [`Self::pair`], where the plural is more than an `s`.
    pub fn irregular_pair<T>(
        &mut self,
        singular: &str,
        plural: &str,
        mut parse: impl FnMut(Value) -> Result<T>,
    ) -> Result<Vec<T>> {
        let first = self.take_with(singular, |value| {
            if value == false || value == "" { Ok(None) } else { parse(value).map(Some) }
        })?;
        let mut all = self.list(plural, parse)?;
        all.splice(0..0, first.flatten());
        Ok(all)
    }

    /// Removes members that no rule here reads.
    pub fn discard(&mut self, keys: &[&str]) {
        self.0.retain(|key, _| !keys.contains(&key.as_str()));
    }

    /// Refuses any key outside `known`, suggesting the nearest: where a typo would widen access.
    pub fn refuse_unknown(&self, known: &[impl AsRef<str>]) -> Result<()> {
        self.refuse_strays(known, |_, _| true)
    }

    /// Refuses only the keys that look meant for us: misspellings of a `known` one, and `suspects`.
    /// Programs spread unrelated objects into a component's arguments, and that must go on working.
    pub fn refuse_lookalikes(&self, known: &[&str], suspects: &[&str]) -> Result<()> {
        self.refuse_strays(known, |key, distance| {
            distance <= key.len().min(10) / 5 || suspects.contains(&key)
        })
    }

    fn refuse_strays(
        &self,
        known: &[impl AsRef<str>],
        is_refused: impl Fn(&str, usize) -> bool,
    ) -> Result<()> {
        let known = || known.iter().map(AsRef::as_ref);
        for key in self.0.keys().filter(|key| self.has(key) && !known().any(|name| name == *key)) {
            let start: String = key.chars().take(64).collect();
            let distances = known().map(|name| (strsim::damerau_levenshtein(name, &start), name));
            let (distance, nearest) = distances.min_by_key(|(distance, _)| *distance).unwrap_or_default();
            if is_refused(key, distance) {
                return Err(ErrorCode::InvalidArgument
                    .error(format!("unknown key {}; did you mean {nearest}?", quote(key))));
            }
        }
        Ok(())
    }

    /// Reads all that is left into a struct.
    pub fn read<T: DeserializeOwned>(self) -> Result<T> {
        from_value(without_nulls(self.0.into()))
    }

    /// [`Self::read`], refusing any key that the struct lacks.
    pub fn read_strictly<T: DeserializeOwned>(self) -> Result<T> {
        self.refuse_unknown(keys_of::<T>())?;
        self.read()
    }

    /// Removes the keys that a struct has, and reads them into it.
    pub fn take_all<T: DeserializeOwned>(&mut self) -> Result<T> {
        Self(keys_of::<T>().iter().filter_map(|key| self.0.shift_remove_entry(*key)).collect()).read()
    }

    /// What no rule has taken.
    pub fn rest(self) -> Object {
        self.0
    }
}

/// Refuses the member `key` if it is absent.
pub fn required<T>(member: Option<T>, key: &str) -> Result<T> {
    member.ok_or_else(|| ErrorCode::InvalidArgument.error("is required").at(key))
}

/// Reads the member `key` with `parse`, if it is given.
pub fn parsed<T>(
    member: Option<Value>,
    key: &str,
    parse: impl FnOnce(Value) -> Result<T>,
) -> Result<Option<T>> {
    member.map(parse).transpose().at(key)
}

/// [`Fields::pair`], of two members that a struct has read.
pub fn pair_of<T>(
    singular: &str,
    (one, many): (Option<Value>, Option<Value>),
    parse: impl FnMut(Value) -> Result<T>,
) -> Result<Vec<T>> {
    let members = [(singular.to_owned(), one.into()), (format!("{singular}s"), many.into())];
    Fields(Object::from_iter(members)).pair(singular, parse)
}

/// Reads each item of a JSON array, naming the index of one that fails.
pub fn list_of<T>(value: Value, parse: impl FnMut(Value) -> Result<T>) -> Result<Vec<T>> {
    match value {
        Value::Array(items) => each(items, parse),
        _ => Err(Error::expected("an array")),
    }
}

/// Maps each item, naming the index of one that fails.
pub fn each<I: IntoIterator, T>(items: I, mut parse: impl FnMut(I::Item) -> Result<T>) -> Result<Vec<T>> {
    items.into_iter().enumerate().map(|(index, item)| parse(item).at_index(index)).collect()
}
