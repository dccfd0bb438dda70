//! Cubes by borders.

use super::Backend;
use crate::base::error::{Error, Result};
use crate::question::{Feature, Request};

pub(super) struct Borders;

impl Backend for Borders {
    fn name(&self) -> &str {
        "borders"
    }

    fn features(&self) -> &[Feature] {
        &[Feature::Proofs, Feature::Stopping]
    }

    fn supports(&self, _request: &Request) -> Result<()> {
        Err(Error::unsupported("no order is in its reach"))
    }

    fn memory(&self, _request: &Request) -> f64 {
        0.0
    }
}
