//! The cheapest or the dearest exact cover, by branch and bound.
//!
//! Each primary item has a *price*, which is Knuth's tax in DLX5. An option's *net cost* is its cost less the prices of
//! its items, and is never negative. A cover then costs at least the prices of all items, plus the net costs of its
//! options. The first prices come from subgradient steps, and every node raises those of its open items further.
//! All of it is in whole numbers, so no rounding can lose a cover.

mod prices;
mod search;

use super::{Backend, Scoreboard, Task};
use crate::base::error::{Error, Result};
use crate::question::{Effect, Feature, Request, Switch};

pub(super) struct Cheapest;

impl Backend for Cheapest {
    fn name(&self) -> &str {
        "cheapest"
    }

    fn features(&self) -> &[Feature] {
        &[Feature::Stopping, Feature::Optima, Feature::DlxFiles, Feature::Colours, Feature::Multiplicities]
    }

    fn effect(&self, switch: Switch, _request: &Request) -> Effect {
        Effect::shuffles_if(switch == Switch::Seed)
    }

    fn is_complete(&self) -> bool {
        true
    }

    fn supports(&self, request: &Request) -> Result<()> {
        match request.mode.optimises() && request.question.puzzle().is_none() {
            true => Ok(()),
            false => Err(Error::unsupported("it only finds the cheapest or the dearest cover of a file")),
        }
    }

    fn memory(&self, request: &Request) -> f64 {
        3.0 * request.size().bytes()
    }

    fn optimise(&self, task: &Task, scores: &mut dyn Scoreboard) -> Result<()> {
        search::run(&task.shuffled_view()?, scores)
    }
}
