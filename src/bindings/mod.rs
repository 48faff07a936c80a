//! The Node addon: the only module that knows napi. A binding converts, and does nothing else.
//!
//! The module that a binding stands in is its surface: [`public`], [`internal`] or [`released`].
//!
//! - `public` is what `/native` exports, through the generated `index.js` and `index.d.ts`. It may not change.
//! - `internal` reaches `lib/` through `addon.js` and `addon.d.ts`, which users cannot import. It may change.
//! - `released` lists the deprecated names of the first release. Such a name may still be bound in `internal`, and
//!   must then stay compatible: when `lib/` needs it changed, or no longer calls it, move it to `released` as it
//!   is. `__test__/package/released.test.ts` compares the declarations and the answers with that release's.
//!
//! # Adding a binding
//!
//! 1. Write the rule in its domain as `fn(Request) -> Result<Response>`, and derive `TS` beside `Deserialize` and
//!    `Serialize`. `Fields::read_strictly` refuses any key that a struct of options lacks.
//! 2. Add a doc comment and `service_spec(request) = manifest::service_spec;` to a `rules!` table in `internal`.
//!    `macros.rs` has the forms for several arguments, promises and classes.
//! 3. Run `npm run build`, and commit the four generated files. A debug build describes its own bindings, and
//!    `scripts/declarations.mjs` prints that description. A release build uses the committed files.
//!
//! The first paragraph of a doc comment becomes the TypeScript one, so state a default there. With a line
//! `@remarks` after that paragraph, the whole comment is kept.
//!
//! A user's manifest must keep its unknown members and their order, and some values have a parser of their own for
//! clearer errors. Such JSON stays a `Value` or `Fields`, and names its declared type with `#[ts(as = "…")]` on a
//! field or `Shaped<…>` in a signature. Those types are in each domain's `shapes.rs`. The compiler does not compare
//! them with their parsers, so change both together.

#[macro_use]
mod macros;

mod abort;
mod bridge;
#[cfg(debug_assertions)]
pub mod declarations;
mod environment;
pub mod internal;
mod lifetime;
mod long_lists;
pub mod public;
pub mod released;
mod runtime;

use bridge::{Answer, Arg, Json, Reply};
use runtime::{Promise, abortable, promise};
