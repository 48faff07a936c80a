mod file;
mod resource;
mod service;
