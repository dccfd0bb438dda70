//! The largest sizes that the commands on the infinite boards accept.

use crate::error::{Error, Result};

/// An upper limit on one size.
pub(crate) struct Limit {
    pub most: u64,
    pub what: &'static str,
}

impl Limit {
    pub fn check(&self, size: u64) -> Result<()> {
        if size <= self.most {
            return Ok(());
        }
        Err(refusal(format!("{size} is too large: the limit on {} is {}", self.what, self.most)))
    }
}

pub(super) fn refusal(message: String) -> Error {
    Error::Usage(message)
}

pub(crate) const GREEDY_SPIRAL_QUEENS: Limit = Limit { most: 1_000_000_000, what: "the spiral's queens by the greedy rule" };
pub(crate) const SPIRAL_INDEX: Limit = Limit { most: 10u64.pow(18), what: "the spiral's queens by the formula" };
pub(crate) const QUADRANT_COLUMN: Limit = Limit { most: 10_000_000_000, what: "the quadrant's columns" };
pub(crate) const COORDINATE: Limit = Limit { most: 10u64.pow(18), what: "a cell's coordinates" };
pub(crate) const VALUES: Limit = Limit { most: 200_000_000, what: "the number of Sprague-Grundy values" };
pub(crate) const TABLE_SIDE: Limit = Limit { most: 10_000, what: "the side of a table of values" };
pub(crate) const PERIOD_COLUMNS: Limit = Limit { most: 2000, what: "the columns searched for periods" };
