//! What a reader concluded about a user's file without being told.

use std::fmt;

use serde::{Deserialize, Serialize};

/// No other plain reading of the file would change an answer. Where one would, the reader refuses the file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Reading {
    Other(String),
}

impl fmt::Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Other(text) => f.write_str(text),
        }
    }
}
