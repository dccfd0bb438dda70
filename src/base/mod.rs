//! What every other folder may use, and which knows nothing of queens.

pub(crate) mod cgroup;
pub(crate) mod digest;
pub(crate) mod error;
pub(crate) mod memory;
pub(crate) mod names;
pub(crate) mod number;
pub(crate) mod owner;
pub(crate) mod ragged;
pub(crate) mod shuffle;
pub(crate) mod student;
pub(crate) mod time;
pub(crate) mod watch;
