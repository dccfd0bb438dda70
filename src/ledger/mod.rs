//! The CSV ledger, with one row for each run, and the answers that rows add up to.

mod append;
mod cell;
mod claim;
mod columns;
pub(crate) mod estimates;
mod header;
pub(crate) mod keys;
mod lock;
pub(crate) mod merge;
pub(crate) mod old_rows;
pub(crate) mod optima;
mod read;
mod row;
pub(crate) mod shards;
mod soundness;
pub(crate) mod tiling;
pub(crate) mod totals;
mod write;

pub(crate) use append::Appender;
pub(crate) use columns::named_cells;
pub(crate) use read::{Contents, load};
pub(crate) use row::{Cost, Provenance, Reason, Row, total_cpu_s};
pub(crate) use totals::Totals;

/// The folder, beside a ledger, that holds its solutions.
pub(crate) const SOLUTIONS: &str = "solutions";
