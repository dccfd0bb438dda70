//! Checks certificates that n² queens fit in a cube. Nothing here is shared with the code that finds them.

pub(crate) mod bordered;
pub(crate) mod layered;

/// The part of a certificate that fails, and how.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{part}: {problem}")]
pub(crate) struct Fault {
    part: String,
    problem: String,
}

fn fault<T>(part: impl Into<String>, problem: impl Into<String>) -> Result<T, Fault> {
    Err(Fault { part: part.into(), problem: problem.into() })
}
