//! The searches for the goals other than independence: `dominate`, and `armies` for peaceable armies.
//!
//! Each supplies a tree, made from the goal's model, to the walk that `multi` uses.

mod anneal;
mod armies;
mod domination;
mod ladder;
mod reweigh;
mod set;

use num_bigint::BigUint;

use self::armies::{Field, LineTree};
use self::domination::{CoverTree, Coverage};
pub(super) use self::ladder::close_in;
use super::{Backend, Task, Visit, general, puzzle_of, walk};
use crate::base::error::{Error, Result};
use crate::problem::{Goal, Puzzle};
use crate::question::{Effect, Feature, Mode, Request, Stats, Switch};

const FEATURES: [Feature; 10] = [
    Feature::AllSolutions,
    Feature::Parts,
    Feature::Stopping,
    Feature::Cells,
    Feature::Variants,
    Feature::Shapes,
    Feature::Goals,
    Feature::Invariants,
    Feature::AnyNumber,
    Feature::Optima,
];

/// The most cells for which the sets of each search are of a fair size.
const MOST_CELLS_TO_DOMINATE: f64 = 16384.0;
const MOST_CELLS_FOR_ARMIES: f64 = 4096.0;
/// On a larger board, listing the symmetries may cost more than they save.
const MOST_CELLS_WITH_SYMMETRY: f64 = 1024.0;

pub(super) struct Dominate;
pub(super) struct Armies;

fn cells(puzzle: &Puzzle) -> f64 {
    puzzle.definition().cell_count(puzzle.n)
}

fn require(request: &Request, is_taken: fn(Goal) -> bool, otherwise: &str, most_cells: f64) -> Result<()> {
    match puzzle_of(request)? {
        puzzle if !is_taken(puzzle.goal) => Err(Error::unsupported(otherwise)),
        puzzle if cells(puzzle) > most_cells => Err(Error::unsupported(format!("it takes at most {most_cells} cells"))),
        _ => Ok(()),
    }
}

/// Symmetry loses solutions, so it is kept to a whole search for one.
fn may_break_symmetry(request: &Request) -> bool {
    let suits = |puzzle: &Puzzle| puzzle.keeps_symmetries() && cells(puzzle) <= MOST_CELLS_WITH_SYMMETRY;
    (request.mode == Mode::Solve || request.mode.optimises())
        && request.share.part.is_none()
        && request.question.puzzle().is_some_and(suits)
}

/// The image of each cell under each symmetry that the search may use. Every cell is then an option.
fn symmetries(request: &Request) -> Result<Vec<Vec<u32>>> {
    match may_break_symmetry(request) && request.method.uses_symmetry() {
        true => Ok(puzzle_of(request)?.board().symmetries()?.images),
        false => Ok(Vec::new()),
    }
}

macro_rules! backend {
    ($type:ident, $name:literal, $supports:expr, |$task:ident, $view:ident| $tables:expr, |$made:ident| $root:expr) => {
        impl Backend for $type {
            fn name(&self) -> &str {
                $name
            }

            fn features(&self) -> &[Feature] {
                &FEATURES
            }

            fn effect(&self, switch: Switch, request: &Request) -> Effect {
                match switch {
                    Switch::Symmetry => Effect::heeded_if(may_break_symmetry(request)),
                    Switch::Seed if !request.mode.optimises() => general::effect_on_start(request),
                    _ => Effect::heeded_if(matches!(switch, Switch::Seed | Switch::Threads | Switch::Vectors)),
                }
            }

            fn supports(&self, request: &Request) -> Result<()> {
                $supports(request)
            }

            /// A set for each item and option, and a few for each depth of each thread.
            fn memory(&self, request: &Request) -> f64 {
                let (size, threads) = (request.size(), request.limits.thread_count() as f64);
                2.0 * size.bytes() + size.options * (size.options + 256.0) * (1.0 + threads)
            }

            fn split_id(&self, _request: &Request) -> Option<String> {
                Some(concat!($name, "-v1").into())
            }

            fn subproblems(&self, $task: &Task) -> Result<u64> {
                let $view = $task.view()?;
                let $made = $tables;
                Ok(walk::subproblems($root))
            }

            fn list(&self, $task: &Task, stats: &mut Stats, visit: &mut Visit) -> Result<()> {
                let $view = stats.set_up(|| $task.view())?;
                let $made = stats.set_up(|| Ok::<_, Error>($tables))?;
                stats.nodes = Some(walk::list($root, $task.request.share.part, $task.shuffler(), |options| {
                    visit($view.solution(options))
                }));
                Ok(())
            }

            fn count(&self, $task: &Task, stats: &mut Stats) -> Result<Option<BigUint>> {
                let $view = stats.set_up(|| $task.view())?;
                let $made = stats.set_up(|| Ok::<_, Error>($tables))?;
                let tally = walk::count($root, $task.request.share.part);
                stats.nodes = Some(tally.nodes);
                Ok(Some(tally.solutions.into()))
            }
        }
    };
}

backend!(
    Dominate,
    "dominate",
    |request| require(request, Goal::needs_domination, "it only finds pieces that dominate", MOST_CELLS_TO_DOMINATE),
    |task, view| Coverage::new(&view.model, symmetries(task.request)?),
    |coverage| CoverTree::new(&coverage, task.cpu())
);

backend!(
    Armies,
    "armies",
    |request| require(request, |goal| goal == Goal::Peaceable, "it only finds two armies", MOST_CELLS_FOR_ARMIES),
    |task, view| Field::new(&view.model, &symmetries(task.request)?),
    // A part must hold the same solutions whether it is solved or counted.
    |field| LineTree::new(&field, task.request.mode != Mode::Solve || task.request.share.part.is_some(), task.cpu())
);
