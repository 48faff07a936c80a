//! What `scripts/declarations.mjs` writes the TypeScript declarations from. Only a debug build has it.

use std::any::TypeId;
use std::collections::HashMap;

use napi_derive::napi;
use serde_json::{Value, json};
use ts_rs::{Config, TS, TypeVisitor};

use super::Json;
use crate::Result;

/// A function, a class or a list. Its module says which surface it belongs to.
pub(super) struct Entry {
    pub module: &'static str,
    pub describe: fn(&mut Types) -> Value,
}

inventory::collect!(Entry);

/// The types that have been named, and all that those name in turn.
pub(super) struct Types {
    config: Config,
    declared: HashMap<TypeId, Value>,
}

impl Types {
    /// How TypeScript writes `T`.
    pub fn name<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }

    /// The signature of a rule.
    pub fn rule<A: TS + 'static, R: TS + 'static>(
        &mut self,
        request: &str,
        _: impl Fn(A) -> Result<R>,
    ) -> Value {
        json!({ "parameters": [[request, self.name::<A>()]], "result": self.name::<R>() })
    }
}

impl TypeVisitor for Types {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        T::visit_generics(self);
        // Only a type with a name of its own has a path.
        if T::output_path().is_some() && !self.declared.contains_key(&TypeId::of::<T>()) {
            let entry =
                json!({ "name": T::ident(&self.config), "docs": T::docs(), "text": T::decl(&self.config) });
            self.declared.insert(TypeId::of::<T>(), entry);
            T::visit_dependencies(self);
        }
    }
}

/// Every entry with its module, and every type.
#[napi(catch_unwind)]
pub fn declarations() -> Json<Value> {
    let mut types = Types { config: Config::new().with_large_int("number"), declared: HashMap::new() };
    let entries = inventory::iter::<Entry>().map(|entry| (entry.module, (entry.describe)(&mut types)));
    Json(json!({ "entries": Vec::from_iter(entries), "types": Vec::from_iter(types.declared.values()) }))
}
