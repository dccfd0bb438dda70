//! From a model to the input of a solver.

mod amo;
mod binary;
mod cardinality;
mod clauses;
mod matrix;

pub use amo::Amo;
pub(crate) use clauses::{clause_estimate, to_cnf};
pub(crate) use matrix::Matrix;
