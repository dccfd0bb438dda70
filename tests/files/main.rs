//! Users' files, and the commands that read them.

mod boards;
mod commands;
mod damaged;
mod instances;
#[path = "../support/mod.rs"]
mod support;
