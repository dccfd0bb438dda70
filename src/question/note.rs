//! Remarks for the user.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Reading;

/// Ignoring a note never gives a wrong answer, and never loses data. Anything that could is an error.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Note {
    /// `file` is empty for text that has none.
    Read { file: String, reading: Reading },
}

impl Note {
    pub(crate) fn of_file(file: &std::path::Path, readings: Vec<Reading>) -> Vec<Self> {
        readings.into_iter().map(|reading| Self::Read { file: file.display().to_string(), reading }).collect()
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Read { file, reading } if file.is_empty() => reading.fmt(f),
            Self::Read { file, reading } => write!(f, "{file}: {reading}"),
        }
    }
}
