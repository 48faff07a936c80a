mod commands;
mod service;
mod values;
