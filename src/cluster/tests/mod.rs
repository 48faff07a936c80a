//! The reads that an update decides by, against a server on loopback.

mod reader;
mod server;
