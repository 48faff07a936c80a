//! What all live calls share: signing in, deadlines, retries, paging, and the words for a failure.

mod client;
mod config;
mod connection;
mod credentials;
mod failure;
mod list;
mod plugin;
mod proxy;
mod retry;
mod variables;

pub use connection::{Caller, Connection, DEFAULT_TIMEOUT, LONG_TIMEOUT, Session};
pub use list::list_all;
pub use retry::{BACKOFF, refusal};
pub use variables::Variables;
