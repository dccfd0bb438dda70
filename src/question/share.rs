//! Which piece of a search a run takes.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::base::number::size;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Share {
    /// `None` for the whole instance.
    pub part: Option<Part>,
    /// The name of the back end's partition, once that is known. Only parts with the same one add up.
    pub split_id: String,
    /// Searches only this share of the part's anchors. The result is a sample for `estimate`, never an answer.
    pub thinning: Option<Part>,
}

/// Part I of K of a search: the subproblems whose number is I modulo K.
///
/// So part I/K is parts I/2K and (I+K)/2K together. It is written and parsed as `I/K`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Part {
    pub(crate) index: u64,
    pub(crate) of: u64,
}

impl Part {
    /// The one part that holds everything.
    pub(crate) const WHOLE: Self = Self { index: 0, of: 1 };
    /// The most parts that a search can be split into.
    pub(crate) const MAX_PARTS: u64 = 1 << 40;

    /// Part `index` of `of`, counted from 0.
    pub fn new(index: u64, of: u64) -> Result<Self> {
        if of > Self::MAX_PARTS {
            return Err(Error::usage(format!("{of} parts are past the limit of {}", Self::MAX_PARTS)));
        }
        if index >= of {
            return Err(Error::usage(format!("{index}/{of} does not exist: I/K counts from 0, so I must be below K")));
        }
        Ok(Self { index, of })
    }

    /// The parts `low` to `high` of `of`, as `--part` takes them: `12..255/256`.
    pub(crate) fn range(low: u64, high: u64, of: u64) -> String {
        if low == high { format!("{low}/{of}") } else { format!("{low}..{high}/{of}") }
    }

    /// `parts` as such ranges.
    pub(crate) fn ranges(parts: impl IntoIterator<Item = Self>) -> Vec<String> {
        let singles = parts.into_iter().map(|part| (part.of, part.index, part.index)).sorted_unstable().dedup();
        let joined =
            singles.coalesce(|a, b| if (a.0, a.2 + 1) == (b.0, b.1) { Ok((a.0, a.1, b.2)) } else { Err((a, b)) });
        joined.map(|(of, low, high)| Self::range(low, high, of)).collect()
    }

    /// The part that holds this one when there are `of` parts. `of` must divide this part's K.
    pub(crate) fn within(self, of: u64) -> Self {
        Self { index: self.index % of, of }
    }

    /// Whether the subproblem with this number belongs to the part.
    pub(crate) fn holds(self, subproblem: u64) -> bool {
        subproblem % self.of == self.index
    }

    /// Those of all `subproblems` that belong to the part.
    pub(crate) fn take<T>(self, subproblems: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        (0..).zip(subproblems).filter(move |&(number, _)| self.holds(number)).map(|(_, subproblem)| subproblem)
    }

    /// The parts that hold this one, for each K in `levels` that has such a part.
    pub(crate) fn holders(self, levels: &BTreeSet<u64>) -> impl Iterator<Item = Self> {
        levels.iter().filter(move |&&of| self.of.is_multiple_of(of)).map(move |&of| self.within(of))
    }
}

impl FromStr for Part {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = text.split_once('/').and_then(|(i, k)| size(i.trim()).ok().zip(size(k.trim()).ok()));
        let (index, of) = numbers.ok_or_else(|| Error::usage(format!("'{text}' is not of the form I/K, as in 0/8")))?;
        Self::new(index, of)
    }
}

impl fmt::Display for Part {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.of)
    }
}

impl TryFrom<String> for Part {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Part> for String {
    fn from(part: Part) -> Self {
        part.to_string()
    }
}
