//! What all live calls share: signing in, deadlines, retries, paging, and the words for a failure.

mod client;
mod connection;
mod failure;
mod list;
mod plugin;
mod retry;

pub use connection::{Caller, Connection, DEFAULT_TIMEOUT, LONG_TIMEOUT, Session};
pub use list::list_all;
pub use plugin::Variables;
pub use retry::{BACKOFF, refusal};
