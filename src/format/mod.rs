//! Reading and writing files.

pub(crate) mod bfile;
pub(crate) mod board;
mod certificate;
pub(crate) mod counterexample;
pub(crate) mod delimited;
pub(crate) mod dimacs;
pub(crate) mod dlx;
pub(crate) mod draft;
mod entries;
mod foreign;
pub(crate) mod instance;
pub(crate) mod lean;
pub(crate) mod listing;
mod matrix;
mod nested;
pub(crate) mod output;
pub(crate) mod packed;
pub(crate) mod solution;
pub(crate) mod solver_output;
pub(crate) mod table;
pub(crate) mod text;
pub(crate) mod variant;
