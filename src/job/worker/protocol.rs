//! What a driver and its worker say to each other: one order, then messages, each a line of JSON.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::base::error::Error;
use crate::job::Keeping;
use crate::job::source::Source;
use crate::question::{Note, Outline, Request, SearchResult};
use crate::search::Event;

#[derive(Serialize, Deserialize)]
pub(super) struct Order {
    pub source: Source,
    pub request: Request,
    pub work: Work,
    /// A folder for temporary files, which the worker removes even if its driver is gone.
    pub scratch: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
pub(in crate::job) enum Work {
    /// Read the source, and keep in this folder what cannot be read twice.
    Pin(PathBuf),
    CountSubproblems,
    Search(Keeping),
}

/// A source that has been read.
#[derive(Serialize, Deserialize)]
pub(crate) struct Pinned {
    /// Gives the same instance every time.
    pub source: Source,
    pub outline: Outline,
    pub notes: Vec<Note>,
}

#[derive(Serialize, Deserialize)]
pub(in crate::job) enum Reply {
    Pinned(Box<Pinned>),
    Subproblems(u64),
    Searched(Box<SearchResult>),
}

/// How a run ended.
#[derive(Serialize, Deserialize)]
pub(in crate::job) enum Ending {
    Done(Reply),
    Failed(Error),
    Timeout,
    /// With the bytes that it could get, if the system ended it short of its limit.
    Memout {
        had: Option<u64>,
    },
    Interrupted,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Message {
    Event(Event),
    Ended { ending: Ending, peak_bytes: u64 },
}
