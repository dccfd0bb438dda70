//! Exact cover with multiplicities and colours, after Knuth's Algorithm M.
//!
//! A node branches on the item that has the least to spare. Its k-th child takes the item's k-th live option and
//! rules out those before it, so each set of options is met once. Where no item needs more, the node is a solution,
//! and its children add each live option in the same way.

mod bits;
mod cells;
mod matrix;
mod relay;
mod tables;
mod tallies;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;

use self::bits::Bits;
use self::cells::Cells;
use self::matrix::Matrix;
use self::relay::Relay;
use self::tables::Tables;
use self::tallies::{Spans, Tallies};
use super::{Backend, Task, Visit, general, walk};
use crate::base::error::{Error, Result};
use crate::question::{Effect, Feature, Mode, Request, Stats, Switch};

/// Entries are numbered in 32 bits.
const MAX_ENTRIES: f64 = 2e9;

pub(super) struct Multi;

/// Evaluates `$body` with `$root` as the tree that suits `$model`, and that has its subproblems if it `$is_split`.
macro_rules! with_root {
    ($model:expr, $is_split:expr, $stats:expr, |$root:ident| $body:expr) => {
        with_root!($model, $is_split, $stats, |$root| $body, lanes: 32 64 128 256)
    };
    ($model:expr, $is_split:expr, $stats:expr, |$root:ident| $body:expr, lanes: $($lanes:literal)+) => {{
        let matrix = $stats.set_up(|| Matrix::new($model));
        let (lanes, suits_tallies) = (tables::lanes_for(&matrix), tables::suits_tallies(&matrix));
        let tables = $stats.set_up(|| (lanes.is_some() || suits_tallies).then(|| Tables::new(&matrix)));
        match tables.as_ref().zip(lanes) {
            $(Some((tables, needed)) if needed <= $lanes => {
                let $root = $stats.set_up(|| Bits::<$lanes>::new(tables));
                $body
            })+
            _ => {
                let spans = $stats.set_up(|| tables.as_ref().map(Spans::new));
                match tables.as_ref().zip(spans.as_ref()).map(|(tables, spans)| Tallies::new(tables, spans)) {
                    Some($root) if !$is_split => $body,
                    below => {
                        let $root = $stats.set_up(|| Relay::new(Cells::new(&matrix), below));
                        $body
                    }
                }
            }
        }
    }};
}

impl Backend for Multi {
    fn name(&self) -> &str {
        "multi"
    }

    fn features(&self) -> &[Feature] {
        &[
            Feature::AllSolutions,
            Feature::Parts,
            Feature::Stopping,
            Feature::Cells,
            Feature::Variants,
            Feature::Shapes,
            Feature::Goals,
            Feature::Invariants,
            Feature::Quotas,
            Feature::AnyNumber,
            Feature::Optima,
            Feature::DlxFiles,
            Feature::Colours,
            Feature::Multiplicities,
        ]
    }

    fn effect(&self, switch: Switch, request: &Request) -> Effect {
        if switch == Switch::Threads { Effect::Heeded } else { general::effect_on_shuffled_model(switch, request) }
    }

    fn supports(&self, request: &Request) -> Result<()> {
        if request.size().entries > MAX_ENTRIES {
            return Err(Error::too_large(format!("its matrix would pass the limit of {MAX_ENTRIES} entries")));
        }
        Ok(())
    }

    /// It has no restarts, so one solution of a large board is a SAT solver's job.
    fn suits_auto(&self, request: &Request) -> bool {
        let wants_one = request.mode == Mode::Solve || request.mode.optimises();
        !(wants_one && request.question.puzzle().is_some_and(|puzzle| !puzzle.quotas.is_empty()))
    }

    fn memory(&self, request: &Request) -> f64 {
        let (size, states) = (request.size(), request.limits.thread_count() as f64 + 1.0);
        let options = size.options.min(tables::MAX_TALLIED_OPTIONS as f64);
        let sets = options * (options / 8.0 + 300.0);
        let levels = (sets + 2.0 * options * size.entries).min(tables::MAX_LEVEL_BYTES as f64 + 1e6);
        size.bytes() + 24.0 * size.entries + sets + states * (levels + 24.0 * size.entries + 56.0 * size.options)
    }

    fn split_id(&self, request: &Request) -> Option<String> {
        Some(format!("multi-v1-{}", general::split_id(request)))
    }

    fn subproblems(&self, task: &Task) -> Result<u64> {
        let (view, mut stats) = (task.view()?, Stats::default());
        Ok(with_root!(&view.model, true, stats, |root| walk::subproblems(root)))
    }

    fn list(&self, task: &Task, stats: &mut Stats, visit: &mut Visit) -> Result<()> {
        let (view, part) = (stats.set_up(|| task.shuffled_view())?, task.request.share.part);
        let visit = |options| visit(view.solution(options));
        stats.nodes = Some(with_root!(&view.model, part.is_some(), stats, |root| walk::list(root, part, None, visit)));
        Ok(())
    }

    fn count(&self, task: &Task, stats: &mut Stats) -> Result<Option<BigUint>> {
        let (view, part) = (stats.set_up(|| task.shuffled_view())?, task.request.share.part);
        let tally = with_root!(&view.model, part.is_some(), stats, |root| walk::count(root, part));
        stats.nodes = Some(tally.nodes);
        Ok(Some(tally.solutions.into()))
    }
}
