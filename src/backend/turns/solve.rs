//! Finding one cover with `cover` and CaDiCaL, which get about the same work.
//!
//! Both turns of a round are fixed before it starts, so they can run side by side. CaDiCaL's is read first.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::backend::cover::{CoverVerdict, Race, with_tree};
use crate::backend::sat::{self, CadicalInTurns};
use crate::backend::{Backend, Task, Verdict};
use crate::base::error::Result;
use crate::model::encode::clause_estimate;
use crate::model::{Model, Size};
use crate::question::{Method, Stats};

/// What `cover` gets before CaDiCaL starts: so many ticks, and about what it takes to make and load the clauses.
const HEAD_START: f64 = 1e7;
const TICKS_PER_CLAUSE: f64 = 200.0;
/// What CaDiCaL's work is worth in ticks of `cover`, for each of its own and for each conflict.
const TICKS_PER_TICK: f64 = 6.0;
const TICKS_PER_CONFLICT: f64 = 2000.0;
const FEWEST_CONFLICTS: u64 = 500;
/// A turn has this share of the conflicts before it.
const GROWTH: u64 = 4;

pub(super) fn solve(task: &Task, stats: &mut Stats) -> Result<Verdict> {
    let (view, method) = (stats.set_up(|| task.view())?, &task.request.method);
    let answer = with_tree(task, &view.model, stats, |tree, stats| {
        let mut race = Race::new(tree, method.seed);
        let answer = take_turns(&mut race, method, &view.model, stats);
        stats.nodes.get_or_insert(race.nodes);
        answer
    });
    Ok(answer?.verdict(&view))
}

fn take_turns(race: &mut Race, method: &Method, model: &Model, stats: &mut Stats) -> Result<CoverVerdict> {
    let head_start = HEAD_START + TICKS_PER_CLAUSE * clause_estimate(Size::of_model(model), method.amo()).0;
    if let Some(answer) = race.run(head_start as u64) {
        return Ok(answer);
    }
    let mut cadical = stats.set_up(|| CadicalInTurns::new(method, model));
    loop {
        let spent = TICKS_PER_TICK * cadical.ticks() as f64 + TICKS_PER_CONFLICT * cadical.conflicts() as f64;
        let ticks = head_start.max(spent * (1.0 + 1.0 / GROWTH as f64)) as u64;
        let conflicts = (cadical.conflicts() / GROWTH).clamp(FEWEST_CONFLICTS, i32::MAX as u64) as i32;
        let (is_settled, mut own) = (AtomicBool::new(false), None);
        let partner = rayon::in_place_scope(|scope| {
            scope.spawn(|_| own = if is_settled.load(Relaxed) { None } else { race.run(ticks) });
            cadical.run(conflicts).inspect(|answer| is_settled.store(answer.is_some(), Relaxed))
        });
        if let Some(answer) = partner? {
            (stats.answered_by, stats.nodes) = (Some(sat::cadical().name().into()), Some(cadical.conflicts()));
            return Ok(answer);
        } else if let Some(answer) = own {
            return Ok(answer);
        }
    }
}
