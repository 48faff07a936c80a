//! Helm charts, and the `helm` and `kubectl` command lines.

mod cache;
mod chart;
mod commands;
mod patch;
mod pull;
mod service;
mod values;

pub use cache::{ArchiveRequest, cached_archive};
pub use commands::{KubectlRequest, TemplateRequest, kubectl_command, template_command};
pub use service::{MetadataRequest, SpecRequest, main_service_metadata, main_service_spec};
pub use values::{ValuesRequest, chart_values};

#[cfg(test)]
mod tests;
