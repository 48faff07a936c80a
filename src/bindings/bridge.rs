//! Values cross between JavaScript and Rust as JSON text.
//!
//! The engine's own `JSON.stringify` and `JSON.parse` are faster than walking an object through Node-API,
//! and they turn a cycle or a bottomless value into an exception where a native walk overflows the stack.

use napi::bindgen_prelude::{FromNapiValue, Function, JsObjectValue, Object, ToNapiValue, Unknown};
use napi::{Env, JsError, JsValue, ValueType, sys};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::Locate;
use crate::json::{self, MAX_DEPTH};
use crate::network::{Entry, Lazy};
use crate::{Error, ErrorCode, Result};

/// The longest JSON text of one argument.
const MAX_MEGABYTES: usize = 256;

/// The longest array that is read item by item.
const MAX_ITEMS: u32 = 20_000_000;

impl From<Error> for JsError<&'static str> {
    fn from(error: Error) -> Self {
        napi::Error::new(error.code().as_str(), error.to_string()).into()
    }
}

fn json_function<'env, A, R>(env: &'env Env, name: &str) -> napi::Result<Function<'env, A, R>>
where
    A: napi::bindgen_prelude::JsValuesTupleIntoVec,
    R: FromNapiValue,
{
    env.get_global()?.get_named_property_unchecked::<Object<'_>>("JSON")?.get_named_property_unchecked(name)
}

/// An argument of any type, not yet read. Reading it is what checks it.
#[derive(Clone, Copy)]
pub struct Arg<'call>(Unknown<'call>);

impl FromNapiValue for Arg<'_> {
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> napi::Result<Self> {
        // SAFETY: the caller vouches for both handles.
        unsafe { Unknown::from_napi_value(env, value) }.map(Self)
    }
}

impl<'call> Arg<'call> {
    /// Reads the argument called `name`. `undefined` reads as `null`.
    pub fn read<T: DeserializeOwned>(self, name: &str) -> Result<T> {
        self.json().and_then(|text| json::from_text(text.as_deref().unwrap_or("null"))).at(name)
    }

    /// Reads the argument called `name` with a rule's own parser.
    pub fn parse<T>(self, name: &str, parse: impl FnOnce(&serde_json::Value) -> Result<T>) -> Result<T> {
        parse(&self.read(name)?).at(name)
    }

    /// Reads the one argument of a binding that takes an object, whose members name themselves in errors.
    pub fn request<T: DeserializeOwned>(self) -> Result<T> {
        self.read("")
    }

    /// The items of an array, each to be read by itself. Nothing for any other value.
    pub fn elements(self) -> Option<impl Iterator<Item = Result<Self>>> {
        let list = self.0.is_array().ok()?.then(|| self.0.coerce_to_object())?.ok()?;
        let read =
            move |index| list.get_element(index).map(Self).map_err(|_| Error::expected("a plain array"));
        // A sparse array can claim four billion items.
        Some((0..list.get_array_length().ok().filter(|length| *length <= MAX_ITEMS)?).map(read))
    }

    /// Nothing for `undefined` or `null`.
    pub fn given(self) -> Option<Self> {
        (!matches!(self.0.get_type(), Ok(ValueType::Undefined | ValueType::Null))).then_some(self)
    }

    /// The argument as it came, for what is not data.
    pub fn raw(self) -> Unknown<'call> {
        self.0
    }

    /// The caller's own object.
    pub fn same<T>(self) -> Reply<'call, T> {
        Reply::Same(self.0)
    }

    /// The caller's own item of this array, or a new value.
    pub fn item<T>(self, entry: Entry<T>) -> Result<Reply<'call, T>> {
        match entry {
            Entry::New(value) => Ok(Reply::New(Json(value))),
            Entry::Given(index) => {
                let item = self.0.coerce_to_object().and_then(|list| list.get_element(index as u32));
                item.map(Reply::Same).map_err(|_| Error::expected("a plain array"))
            }
        }
    }

    /// [`Self::item`] for each entry.
    pub fn items<T>(self, entries: Vec<Entry<T>>) -> Result<Vec<Reply<'call, T>>> {
        entries.into_iter().map(|entry| self.item(entry)).collect()
    }

    fn json(self) -> Result<Option<String>> {
        if self.given().is_none() {
            return Ok(None);
        }
        let env = Env::from_raw(self.0.value().env);
        let text =
            json_function::<Unknown<'_>, Option<String>>(&env, "stringify").and_then(|it| it.call(self.0));
        match text {
            Ok(Some(text)) if text.len() > MAX_MEGABYTES << 20 => Err(too_large()),
            Ok(text) => Ok(text),
            // The engine's message is not passed on: a getter or a `toJSON` may have thrown anything.
            Err(error) if error.reason.contains("RangeError") => Err(too_large()),
            Err(_) => Err(Error::expected("plain JSON data, with no cycle and no BigInt")),
        }
    }
}

impl Lazy for Arg<'_> {
    fn member(self, key: &str) -> Option<Self> {
        // SAFETY: the type has just been checked.
        let object: Object<'_> =
            (self.0.get_type().ok()? == ValueType::Object).then(|| unsafe { self.0.cast() })?.ok()?;
        object.get_named_property_unchecked::<Self>(key).ok()?.given()
    }

    fn items(self) -> Option<Vec<Self>> {
        self.elements()?.collect::<Result<_>>().ok()
    }

    fn text(self) -> Option<String> {
        // SAFETY: the type has just been checked.
        (self.0.get_type().ok()? == ValueType::String).then(|| unsafe { self.0.cast() })?.ok()
    }

    fn whole(self) -> Result<serde_json::Value> {
        match self.0.get_type() {
            // SAFETY: the type has just been checked.
            Ok(ValueType::Boolean) => Ok(unsafe { self.0.cast::<bool>() }.is_ok_and(|it| it).into()),
            _ => self.request(),
        }
    }
}

fn too_large() -> Error {
    let message = format!("nested more than {MAX_DEPTH} levels deep, or larger than {MAX_MEGABYTES} MiB");
    ErrorCode::LimitExceeded.error(message)
}

/// A result that reaches JavaScript as plain data.
pub struct Json<T>(pub T);

impl<T: Serialize> ToNapiValue for Json<T> {
    unsafe fn to_napi_value(env: sys::napi_env, value: Self) -> napi::Result<sys::napi_value> {
        let text =
            serde_json::to_string(&value.0).map_err(|error| napi::Error::from_reason(error.to_string()))?;
        let env = Env::from_raw(env);
        Ok(json_function::<String, Unknown<'_>>(&env, "parse")?.call(text)?.raw())
    }
}

/// A result that may be one of the caller's own objects.
pub enum Reply<'call, T> {
    /// The very object that was passed.
    Same(Unknown<'call>),
    /// A new value.
    New(Json<T>),
}

impl<T: Serialize> ToNapiValue for Reply<'_, T> {
    unsafe fn to_napi_value(env: sys::napi_env, reply: Self) -> napi::Result<sys::napi_value> {
        match reply {
            Self::Same(value) => Ok(value.raw()),
            // SAFETY: the caller vouches for `env`.
            Self::New(value) => unsafe { Json::to_napi_value(env, value) },
        }
    }
}
