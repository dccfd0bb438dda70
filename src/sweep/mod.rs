//! Where jobs come from, and which of them a ledger still lacks: plans, searches that save themselves, and samples.

pub(crate) mod batch;
mod checkpoints;
pub(crate) mod estimate;
mod pace;
pub(crate) mod plan;
pub(crate) mod planned;
mod provenance;
mod resume;
pub(crate) mod single;
