//! `approximate`, `sample` and `growth`, and what ledgers and reports make of estimates.

mod growth;
mod intervals;
mod ledgers;
mod samples;
