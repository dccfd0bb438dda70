//! A research harness for non-attacking queens: 3D Latin queens, Slater's pairing, reflecting boards and their
//! relatives, on SAT solvers, Dancing Links and engines of its own.
//!
//! ```
//! use klarner::{Instance, Problem, Settings, Status};
//!
//! let cube = Instance::new(Problem::Latin3d, 11)?;
//! let outcome = klarner::solve(&cube, &Settings::default())?;
//! assert_eq!(outcome.status(), Status::Sat);
//!
//! let board = Instance::new(Problem::Reflecting, 8)?;
//! assert_eq!(klarner::count(&board, &Settings::on("dlx"))?.count(), Some("10"));
//! # Ok::<(), klarner::Error>(())
//! ```
//!
//! Every call runs in the caller's process, with no time limit. Limits, ledgers and reports belong to the `klarner`
//! command.

mod backend;
mod cell;
mod cli;
mod cnf;
mod digest;
mod draw;
mod encode;
mod error;
pub mod exile;
mod format;
mod instance;
mod known;
mod memory;
mod model;
mod names;
mod outcome;
mod problem;
mod ragged;
mod report;
mod run;
mod search;
mod settings;
mod study;
mod verify;

pub use backend::names as backends;
pub use cell::Cell;
#[doc(hidden)]
pub use cli::main as command_line;
pub use error::{Error, ErrorKind, Result};
pub use instance::Instance;
pub use outcome::{Evidence, Outcome, Solution, Status};
pub use problem::Problem;
pub use search::{count, list, solve, verify, write_dimacs, write_dlx};
pub use settings::{Amo, Part, Settings};
