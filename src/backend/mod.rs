//! The back ends, behind one trait.

mod bitboard;
pub(crate) mod borders;
mod cheapest;
mod construct;
mod cover;
mod dlx;
#[cfg(test)]
mod example;
mod general;
mod goals;
mod grid;
mod halves;
mod layers;
pub(crate) mod local;
mod memo;
mod minima;
mod multi;
mod optimum;
mod packing;
mod registry;
mod sat;
mod scheduler;
pub(crate) mod simd;
mod turns;
mod walk;

use std::ops::ControlFlow;

pub(crate) use general::effect_on_model;
use num_bigint::BigUint;
pub(crate) use optimum::{Scoreboard, pigeonhole_bound};
pub use registry::names;
pub(crate) use registry::{
    NO_SEARCH, can_stop, check_name, choose, effect, faster_whole, is_complete, reads_cnf, shortcuts, split_id,
    subproblems, vectors_used, version,
};
pub(crate) use sat::{solver_variables, solver_words};
pub(crate) use simd::vectors;

use crate::base::error::Result;
use crate::base::shuffle::Shuffler;
use crate::problem::{Goal, Problem, Puzzle};
use crate::question::{Effect, Evidence, Feature, Instance, Request, Solution, Stats, Switch, View};

/// A request with its instance, ready to run inside a rayon pool with as many threads as it asks for.
///
/// Given queens that attack each other never get here, unless a proof is wanted.
#[derive(Clone, Copy)]
pub(crate) struct Task<'a> {
    pub request: &'a Request,
    pub instance: &'a Instance,
}

impl<'a> Task<'a> {
    fn cpu(&self) -> simd::Cpu {
        simd::Cpu::chosen(self.request.method.vectors).expect("the registry has checked it")
    }

    /// Builds the model, for a general back end.
    pub(crate) fn view(&self) -> Result<View<'a>> {
        View::of(self.instance, self.request.extras())
    }

    /// A part is never shuffled, since its subproblems are defined by their order.
    fn shuffler(&self) -> Option<Shuffler> {
        Shuffler::of(self.request.method.seed).filter(|_| self.request.share.part.is_none())
    }

    /// The model in the order that the seed gives it.
    fn shuffled_view(&self) -> Result<View<'a>> {
        Ok(self.view()?.shuffled(self.shuffler()))
    }
}

/// The puzzle, for a back end that has declared no kind of file.
fn puzzle_of(request: &Request) -> Result<&Puzzle> {
    request.question.puzzle().ok_or_else(|| Feature::DlxFiles.refusal())
}

/// The problem, for a back end that has declared no variants.
fn problem_of(puzzle: &Puzzle) -> Result<Problem> {
    puzzle.rules.built_in().ok_or_else(|| Feature::Variants.refusal())
}

/// The answer of `solve`.
pub(crate) enum Verdict {
    Sat(Solution),
    Unsat,
    Unknown,
}

/// Takes solutions one at a time, with their cells or options in any order, until it breaks.
pub(crate) type Visit<'a> = dyn FnMut(Solution) -> ControlFlow<()> + Send + 'a;

/// A way to search. Its solutions are verified by the caller, which also handles orbits.
pub(crate) trait Backend: Send + Sync {
    fn name(&self) -> &str;

    /// The registry refuses a request that needs any other.
    fn features(&self) -> &[Feature];

    /// What a switch does to this search. Unless it says otherwise, the user is told that it does nothing.
    fn effect(&self, _switch: Switch, _request: &Request) -> Effect {
        Effect::None
    }

    /// Refuses a problem or a size that it cannot take. `Error::unsupported` gives just the reason ("it searches only
    /// cubes") and lets `auto` move on; `Error::too_large` ends the job.
    fn supports(&self, _request: &Request) -> Result<()> {
        Ok(())
    }

    /// Whether `auto` should give it a request that it has the features for. If not, it runs that only by name.
    fn suits_auto(&self, _request: &Request) -> bool {
        true
    }

    /// About how many bytes the search would take, worked out at once and without allocating them.
    fn memory(&self, request: &Request) -> f64;

    /// The name of its partition into subproblems, if it has parts. Parts with the same name must add up.
    fn split_id(&self, _request: &Request) -> Option<String> {
        None
    }

    /// How many subproblems that partition has, or a bound on their number.
    fn subproblems(&self, _task: &Task) -> Result<u64> {
        Err(Feature::Parts.refusal())
    }

    /// The name and version of the library behind it, if it is not this project's own.
    fn version(&self) -> Option<String> {
        None
    }

    /// Whether it can show that there is no solution.
    fn is_complete(&self) -> bool {
        self.features().contains(&Feature::AllSolutions)
    }

    /// Whether its count may rest on a cache, which parts would not share. It calls `watch::outrun_parts` once that pays.
    fn counts_with_cache(&self) -> bool {
        false
    }

    /// What its "there are no more solutions" rests on.
    fn evidence(&self) -> Evidence {
        Evidence::Exhaustive
    }

    /// Visits every solution of the task's part once, in an order that does not depend on the threads.
    fn list(&self, _task: &Task, _stats: &mut Stats, _visit: &mut Visit) -> Result<()> {
        Err(Feature::AllSolutions.refusal())
    }

    /// Counts the solutions of the task's part. With `None`, the caller lists and verifies them instead.
    fn count(&self, _task: &Task, _stats: &mut Stats) -> Result<Option<BigUint>> {
        Ok(None)
    }

    fn solve(&self, task: &Task, stats: &mut Stats) -> Result<Verdict> {
        first_listed(|visit| self.list(task, stats, visit))
    }

    /// Brings the best solution and the bound together, from where `scores` has them. It needs [`Feature::Optima`].
    fn optimise(&self, task: &Task, scores: &mut dyn Scoreboard) -> Result<()> {
        match task.instance.puzzle() {
            Some(puzzle) if puzzle.goal == Goal::Independent && puzzle.quotas.is_empty() => {
                optimum::ask_for_one_more(task.request, scores)
            }
            Some(_) => goals::close_in(task, scores),
            None => optimum::keep_best_listed(
                |visit| self.list(task, &mut Stats::default(), visit),
                self.evidence(),
                task,
                scores,
            ),
        }
    }
}

/// The verdict of a complete listing that is stopped at its first solution.
fn first_listed(list: impl FnOnce(&mut Visit) -> Result<()>) -> Result<Verdict> {
    let mut verdict = Verdict::Unsat;
    list(&mut |solution| {
        verdict = Verdict::Sat(solution);
        ControlFlow::Break(())
    })?;
    Ok(verdict)
}
