//! What `render` needs to run a program without a cluster.

mod api_server;
mod controllers;
mod yaml;

pub use api_server::{Admission, admit};
pub use controllers::controlled_by;
pub use yaml::to_yaml;

#[cfg(test)]
mod tests;
