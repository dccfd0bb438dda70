//! Cubes of order n = p·m + r, whatever gcd(n, 210) is. docs/counterexample.md has the construction, with a picture.
//!
//! The *core* is a toroidal cube of order p·m: over each point of a plane mod m stands a *block*, which may be any
//! linear cube of order p. Then r *borders* are added, each a *face* on every axis, as one prolongs a Latin square.
//! Each new queen needs its diagonals empty, and each diagonal meets one block. So the blocks are chosen last.
//!
//! | Stage | File | What it does |
//! |---|---|---|
//! | 1 | `plane` | Chooses the plane |
//! | 2 | `tight` | Fills the edges, and the layers that hardly any queen fits, by `trade`s |
//! | 3 | `walk` | Prolongs queens in all but a few dozen layers, with a `bias` |
//! | 4 | `finish` | Fills the rest along `routes`, and mends each misfit by a `switch` |
//!
//! `search` runs them on a `draft`. Nothing here is trusted: every cube is checked from the definition.

mod bias;
mod draft;
mod face;
mod fibre;
mod finish;
mod geometry;
mod plane;
mod routes;
mod search;
mod shape;
mod switch;
#[cfg(test)]
mod tests;
mod tight;
mod torus;
mod trade;
mod transversal;
mod walk;

use itertools::iproduct;

pub(crate) use self::search::{Search, Stage, TRIES};
pub(crate) use self::shape::{FIBRES, Shape};
use super::{Backend, Task, Verdict, problem_of, puzzle_of};
use crate::base::error::{Error, Result};
use crate::problem::{Cell, Problem};
use crate::question::{Effect, Feature, Request, Solution, Stats, Switch};
use crate::verify::counterexample::bordered::Cube;

/// The cells, and the table that they are read from. The search itself takes far less.
const BYTES_PER_QUEEN: usize = size_of::<Cell>() + size_of::<u16>();

pub(super) struct Borders;

fn shape_for(request: &Request) -> Option<Shape> {
    Shape::of(request.question.puzzle()?.n as usize)
}

impl Backend for Borders {
    fn name(&self) -> &str {
        "borders"
    }

    /// It never says "unsat", so it owes no proof.
    fn features(&self) -> &[Feature] {
        &[Feature::Proofs, Feature::Stopping]
    }

    fn effect(&self, switch: Switch, request: &Request) -> Effect {
        Effect::heeded_if(matches!(switch, Switch::Seed | Switch::Threads) && shape_for(request).is_some())
    }

    fn supports(&self, request: &Request) -> Result<()> {
        match problem_of(puzzle_of(request)?)? {
            Problem::Latin3d => Ok(()),
            _ => Err(Error::unsupported("it builds only latin3d")),
        }
    }

    fn memory(&self, request: &Request) -> f64 {
        shape_for(request).map_or(0.0, |shape| (BYTES_PER_QUEEN * shape.order().pow(2)) as f64)
    }

    fn solve(&self, task: &Task, stats: &mut Stats) -> Result<Verdict> {
        let Some(shape) = shape_for(task.request) else { return Ok(Verdict::Unknown) };
        let found = Search::new(shape, task.request.method.seed).run(&|_, _| {});
        stats.nodes = Some(found.nodes);
        for (name, figure) in [("fibre", shape.fibre), ("base", shape.base), ("borders", shape.borders)] {
            stats.record(name, figure as u64);
        }
        stats.record("tries", found.tries);
        let Some(certificate) = found.certificate else { return Ok(Verdict::Unknown) };
        let cube = Cube::new(&certificate).map_err(Error::failed)?;
        let cell = |(x, y): (usize, usize)| Cell::solid(x as u32 + 1, y as u32 + 1, cube.height(x, y) as u32 + 1);
        Ok(Verdict::Sat(Solution::Cells(iproduct!(0..cube.n, 0..cube.n).map(cell).collect())))
    }
}
