//! The shape of JSON, as one Rust type says it to serde and to TypeScript.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use serde::de::{self, DeserializeOwned, Visitor};
use serde::{Deserialize, Deserializer, Serialize, forward_to_deserialize_any};
use serde_json::Value;
use ts_rs::{Config, TS};

use super::Fields;

/// JSON that is declared as a `Shape`, and is not read into one: it is a user's own, and keeps its
/// unknown members and their order. In a struct, `#[ts(as = "Shape")]` on a field says the same.
#[derive(Deserialize, Serialize)]
#[serde(transparent)]
pub struct Shaped<Shape, Json = Value>(pub Json, #[serde(skip)] PhantomData<fn() -> Shape>);

impl<Shape, Json> From<Json> for Shaped<Shape, Json> {
    fn from(json: Json) -> Self {
        Self(json, PhantomData)
    }
}

impl<Shape, Json> Deref for Shaped<Shape, Json> {
    type Target = Json;

    fn deref(&self) -> &Json {
        &self.0
    }
}

impl<Shape, Json> DerefMut for Shaped<Shape, Json> {
    fn deref_mut(&mut self) -> &mut Json {
        &mut self.0
    }
}

impl<Shape, Json: fmt::Debug> fmt::Debug for Shaped<Shape, Json> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Declares a wrapper of `T` by a format for the name of `T`. ts-rs would give it a name of its own.
macro_rules! declare_wrapper {
    (<T $(, $other:ident)?> $wrapper:ty => $format:literal) => {
        impl<T: ts_rs::TS $(, $other)?> ts_rs::TS for $wrapper {
            type WithoutGenerics = T;
            type OptionInnerType = Self;

            fn name(config: &ts_rs::Config) -> String {
                format!($format, T::name(config))
            }

            fn inline(config: &ts_rs::Config) -> String {
                format!($format, T::inline(config))
            }

            fn inline_flattened(config: &ts_rs::Config) -> String {
                T::inline_flattened(config)
            }

            fn visit_dependencies(visitor: &mut impl ts_rs::TypeVisitor)
            where
                Self: 'static,
            {
                T::visit_dependencies(visitor);
            }

            fn visit_generics(visitor: &mut impl ts_rs::TypeVisitor)
            where
                Self: 'static,
            {
                visitor.visit::<T>();
                T::visit_generics(visitor);
            }
        }
    };
}
#[cfg(feature = "bindings")]
pub(crate) use declare_wrapper;

declare_wrapper!(<T, Json> Shaped<T, Json> => "{}");

/// Flattened into a shape, it says that the shape has any other members too.
pub struct Rest;

impl TS for Rest {
    type WithoutGenerics = Self;
    type OptionInnerType = Self;

    fn name(config: &Config) -> String {
        Fields::name(config)
    }

    fn inline(config: &Config) -> String {
        Self::name(config)
    }

    fn inline_flattened(config: &Config) -> String {
        Self::name(config)
    }
}

/// The keys of a struct, as serde names them. One with a flattened field has none.
pub fn keys_of<T: DeserializeOwned>() -> &'static [&'static str] {
    let mut keys: &[&str] = &[];
    drop(T::deserialize(KeyListener(&mut keys)));
    keys
}

/// Notes the keys that a struct asks for, and gives it nothing.
struct KeyListener<'a>(&'a mut &'static [&'static str]);

impl<'de> Deserializer<'de> for KeyListener<'_> {
    type Error = de::value::Error;

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Self::Error> {
        Err(de::Error::custom(""))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        keys: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Self::Error> {
        *self.0 = keys;
        self.deserialize_any(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}
