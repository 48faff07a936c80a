//! Values cross between JavaScript and Rust as JSON text.
//!
//! The engine's own `JSON.stringify` and `JSON.parse` are faster than walking an object through Node-API,
//! and they turn a cycle or a bottomless value into an exception where a native walk overflows the stack.

use std::marker::PhantomData;

use napi::bindgen_prelude::{FromNapiValue, Function, JsObjectValue, Object, ToNapiValue, Unknown};
use napi::{Env, JsError, JsValue, ValueType, sys};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::json::{self, Fields, MAX_DEPTH, declare_wrapper};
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

/// An argument that is declared as a `T`, and is not yet read. Reading it is what checks it.
pub struct Arg<'call, T = Value> {
    value: Unknown<'call>,
    /// The start of an error's path.
    name: &'static str,
    declared: PhantomData<T>,
}

impl<T> Clone for Arg<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Arg<'_, T> {}

impl FromNapiValue for Arg<'_> {
    unsafe fn from_napi_value(env: sys::napi_env, value: sys::napi_value) -> napi::Result<Self> {
        // SAFETY: the caller vouches for both handles.
        unsafe { Unknown::from_napi_value(env, value) }.map(|value| Self::new(value, ""))
    }
}

impl<'call, T> Arg<'call, T> {
    /// The argument called `name`.
    pub fn new(value: Unknown<'call>, name: &'static str) -> Self {
        Self { value, name, declared: PhantomData }
    }

    /// The same argument, for one whose members name themselves in errors.
    pub fn unnamed(self) -> Self {
        Self::new(self.value, "")
    }

    /// Reads it as what it is declared to be. `undefined` reads as `null`.
    pub fn read(self) -> Result<T>
    where
        T: DeserializeOwned,
    {
        self.read_as()
    }

    /// Reads it as plain JSON, for a rule that has its own parser.
    pub fn read_as<Json: DeserializeOwned>(self) -> Result<Json> {
        self.json()
            .and_then(|text| json::from_text(text.as_deref().unwrap_or("null")))
            .map_err(|error| self.locate(error))
    }

    /// Reads it with that parser.
    pub fn parse<R>(self, parse: impl FnOnce(&Value) -> Result<R>) -> Result<R> {
        parse(&self.read_as()?).map_err(|error| self.locate(error))
    }

    /// Puts its name, as JavaScript writes that, in front of the error's path.
    fn locate(self, error: Error) -> Error {
        let mut words = self.name.split('_');
        let first = words.next().unwrap_or_default().to_owned();
        error.at(&words.fold(first, |name, word| name + &word[..1].to_uppercase() + &word[1..]))
    }

    /// The environment of the call.
    pub fn env(self) -> Env {
        Env::from_raw(self.value.value().env)
    }

    /// The items of an array, each to be read by itself. Nothing for any other value.
    pub fn elements(self) -> Option<impl Iterator<Item = Result<Arg<'call>>>> {
        let list = self.value.is_array().ok()?.then(|| self.value.coerce_to_object())?.ok()?;
        let read = move |index| list.get_element(index).map_err(|_| Error::expected("a plain array"));
        // A sparse array can claim four billion items.
        Some((0..list.get_array_length().ok().filter(|length| *length <= MAX_ITEMS)?).map(read))
    }

    /// Nothing for `undefined` or `null`.
    pub fn given(self) -> Option<Self> {
        (!matches!(self.value.get_type(), Ok(ValueType::Undefined | ValueType::Null))).then_some(self)
    }

    /// The argument as it came, for what is not data.
    pub fn raw(self) -> Unknown<'call> {
        self.value
    }

    /// The caller's own object if `is_same`, else `new`.
    pub fn same_if<R>(self, is_same: bool, new: R) -> Reply<'call, R> {
        if is_same { Reply::Same(self.value) } else { Reply::New(Json(new)) }
    }

    /// The caller's own item of this array, or a new value.
    pub fn item<R>(self, entry: Entry<R>) -> Result<Reply<'call, R>> {
        match entry {
            Entry::New(value) => Ok(Reply::New(Json(value))),
            Entry::Given(index) => {
                let item = self.value.coerce_to_object().and_then(|list| list.get_element(index as u32));
                item.map(Reply::Same).map_err(|_| Error::expected("a plain array"))
            }
        }
    }

    /// [`Self::item`] for each entry.
    pub fn items<R>(self, entries: Vec<Entry<R>>) -> Result<Vec<Reply<'call, R>>> {
        entries.into_iter().map(|entry| self.item(entry)).collect()
    }

    fn json(self) -> Result<Option<String>> {
        if self.given().is_none() {
            return Ok(None);
        }
        let env = self.env();
        let text = json_function::<Unknown<'_>, Option<String>>(&env, "stringify")
            .and_then(|it| it.call(self.value));
        match text {
            Ok(Some(text)) if text.len() > MAX_MEGABYTES << 20 => Err(too_large()),
            Ok(text) => Ok(text),
            // The engine's message is not passed on: a getter or a `toJSON` may have thrown anything.
            Err(error) if error.reason.contains("RangeError") => Err(too_large()),
            Err(_) => Err(Error::expected("plain JSON data, with no cycle and no BigInt")),
        }
    }
}

impl<Options: DeserializeOwned> Arg<'_, Option<Options>> {
    /// Reads an object of options, which may be absent, and refuses any that `Options` lacks.
    pub fn options(self) -> Result<Options> {
        let options = self.read_as::<Option<Fields>>()?.unwrap_or_default();
        options.read_strictly().map_err(|error| self.locate(error))
    }
}

impl Lazy for Arg<'_> {
    fn member(self, key: &str) -> Option<Self> {
        // SAFETY: the type has just been checked.
        let object: Object<'_> =
            (self.value.get_type().ok()? == ValueType::Object).then(|| unsafe { self.value.cast() })?.ok()?;
        object.get_named_property_unchecked::<Self>(key).ok()?.given()
    }

    fn items(self) -> Option<Vec<Self>> {
        self.elements()?.collect::<Result<_>>().ok()
    }

    fn text(self) -> Option<String> {
        // SAFETY: the type has just been checked.
        (self.value.get_type().ok()? == ValueType::String).then(|| unsafe { self.value.cast() })?.ok()
    }

    fn whole(self) -> Result<Value> {
        match self.value.get_type() {
            // SAFETY: the type has just been checked.
            Ok(ValueType::Boolean) => Ok(unsafe { self.value.cast::<bool>() }.is_ok_and(|it| it).into()),
            _ => self.read_as(),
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

declare_wrapper!(<T> Json<T> => "{}");
declare_wrapper!(<T> Reply<'_, T> => "{}");

/// What a binding returns, once it is a value of JavaScript's.
pub struct Answer(napi::Result<sys::napi_value>);

impl Answer {
    /// Runs the body of a binding.
    pub fn of<T: ToNapiValue>(env: &Env, body: impl FnOnce() -> Result<T>) -> Result<Self> {
        Ok(Self(body()?.into_unknown(env).map(|value| value.raw())))
    }
}

impl ToNapiValue for Answer {
    unsafe fn to_napi_value(_: sys::napi_env, answer: Self) -> napi::Result<sys::napi_value> {
        answer.0
    }
}
