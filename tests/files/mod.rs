//! Users' files, and the commands that read them.

mod boards;
mod commands;
mod covers;
mod damaged;
mod formulas;
mod given;
mod instances;
mod matrices;
mod packed;
mod plain;
