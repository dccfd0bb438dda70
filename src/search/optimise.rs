//! An optimum: a verified solution from one side, and refutations from the other.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Instant;

use super::check::{clash_of_given, verify_any_number};
use super::event::{Event, Observer};
use super::run::{run_watched, tell_idle_switches};
use crate::backend::{self, NO_SEARCH, Scoreboard, Task, Verdict};
use crate::base::error::{Error, Result};
use crate::base::watch::Watch;
use crate::problem::{Goal, Puzzle};
use crate::question::{
    Direction, Evidence, Gain, Instance, Mode, Request, SearchResult, Solution, Standing, Stats, Status,
};

struct Optimiser<'a, 'b> {
    task: &'a Task<'a>,
    watch: &'a Arc<Watch>,
    standing: Standing,
    /// That of the last back end to work, with the certificate of its last refutation.
    outcome: SearchResult,
    observer: &'a mut Observer<'b>,
}

impl Scoreboard for Optimiser<'_, '_> {
    fn standing(&self) -> &Standing {
        &self.standing
    }

    fn is_settled(&self) -> bool {
        let is_sure = !self.task.request.method.certify || self.standing.evidence == Some(Evidence::Lrat);
        self.standing.is_impossible || self.standing.is_optimal() && is_sure
    }

    fn offer_board(&mut self, mut board: Solution) -> Result<()> {
        board.sort();
        verify_any_number(self.task.instance, &board).map_err(|fault| fault.within("the search gave a false board"))?;
        self.offer(Gain::Board(self.task.instance.value_of(&board), board))
    }

    fn offer_bound(&mut self, bound: u64, evidence: Evidence) -> Result<()> {
        self.offer(Gain::Bound(bound, evidence))
    }

    fn offer_exhausted(&mut self, evidence: Evidence) -> Result<()> {
        self.offer(self.standing.best.map_or(Gain::Impossible(evidence), |best| Gain::Bound(best, evidence)))
    }

    fn solve(&mut self, queens: u32) -> Result<SearchResult> {
        let (instance, request) = self.to_solve(queens);
        self.watch.reset();
        let outcome = run_watched(&instance, &request, self.watch, &mut |_| ControlFlow::Continue(()))?;
        let certificate = outcome.certificate.clone().or(self.outcome.certificate.take());
        self.outcome = SearchResult { status: Status::Unknown, solution: None, certificate, ..outcome.clone() };
        Ok(outcome)
    }

    fn stats(&mut self) -> &mut Stats {
        &mut self.outcome.stats
    }
}

impl Optimiser<'_, '_> {
    fn offer(&mut self, gain: Gain) -> Result<()> {
        if !self.standing.take(&gain) {
            return Ok(());
        }
        if let Some((best, bound)) = self.standing.best.zip(self.standing.bound)
            && self.standing.direction.is_better(best, bound)
        {
            return Err(Error::failed(format!("the search gave a bound of {bound}, and a board of {best}")));
        }
        let _ = (self.observer)(Event::Gain(gain));
        Ok(())
    }

    fn to_solve(&self, queens: u32) -> (Instance, Request) {
        let puzzle = self.task.instance.puzzle().expect("only a puzzle has a number of queens");
        let instance = Instance::from(puzzle.with_exactly(queens));
        let request = Request { mode: Mode::Solve, start: None, ..self.task.request.clone() }.about(&instance);
        (instance, request)
    }

    /// Gives the back ends that need no graph a try at a board that meets the `bound`.
    fn try_shortcuts(&mut self, bound: u32) -> Result<()> {
        let (instance, request) = &self.to_solve(bound);
        for backend in backend::shortcuts(request) {
            let backend = backend?;
            if let Verdict::Sat(board) = backend.solve(&Task { request, instance }, &mut Stats::default())? {
                self.start_on(backend.name());
                return self.offer_board(board);
            }
        }
        Ok(())
    }

    fn start_on(&mut self, backend: &str) {
        self.outcome = SearchResult::unknown(backend);
        let _ = (self.observer)(Event::Trying { backend: backend.into(), split_id: None });
        tell_idle_switches(backend, self.task.request, self.observer);
    }
}

/// The outcome has the evidence of the bound. It has a status only if there is no solution at all. What was found goes
/// to the `observer` as it comes.
pub(super) fn optimise(task: &Task, watch: &Arc<Watch>, observer: &mut Observer) -> Result<SearchResult> {
    let (started, Task { request, instance }) = (Instant::now(), *task);
    if let Some(clash) = instance.puzzle().and_then(clash_of_given) {
        return Err(Error::input(format!("there is no placement, since {clash}")));
    }
    let (mut backends, standing) = (backend::choose(request)?, Standing::new(request.direction()));
    let mut optimiser = Optimiser { task, watch, standing, outcome: SearchResult::unknown(NO_SEARCH), observer };
    let most = instance.puzzle().filter(|_| request.direction() == Direction::Most).map(backend::pigeonhole_bound);
    if let Some(most) = most {
        optimiser.offer_bound(most.into(), Evidence::Pigeonhole)?;
    }
    if let Some(start) = &request.start {
        optimiser.offer_board(start.clone())?;
    }
    if let Some(most) =
        most.filter(|_| !optimiser.is_settled() && instance.puzzle().is_some_and(|it| it.goal == Goal::Independent))
    {
        optimiser.try_shortcuts(most)?;
    }
    while !optimiser.is_settled()
        && let Some(backend) = backends.next().transpose()?
    {
        optimiser.start_on(backend.name());
        backend.optimise(task, &mut optimiser)?;
    }
    let Optimiser { standing, outcome, .. } = optimiser;
    Ok(SearchResult {
        status: if standing.is_impossible { Status::Unsat } else { Status::Unknown },
        evidence: standing.evidence,
        certificate: outcome.certificate.filter(|_| standing.evidence == Some(Evidence::Lrat)),
        solve_s: started.elapsed().as_secs_f64(),
        ..outcome
    })
}

/// For `--queens best`: the instance with that number, and the request to run on it. If the search for the number ends
/// without one, this gives its outcome instead.
pub(super) fn with_best_number(
    puzzle: &Puzzle,
    request: &Request,
    watch: &Arc<Watch>,
    observer: &mut Observer,
) -> Result<ControlFlow<SearchResult, (Instance, Request)>> {
    let mode = if request.direction() == Direction::Least { Mode::Minimize } else { Mode::Maximize };
    let (mut first, mut second) =
        (Request { mode, share: Default::default(), target: Default::default(), ..request.clone() }, request.clone());
    first.question.orbits = false;
    // The parts are named before the number is known, so their back end must not depend on it.
    if request.share.part.is_some() && !request.mode.is_random() {
        second.method.backend =
            backend::choose(request)?.last().transpose()?.map_or(String::new(), |it| it.name().into());
    }
    let (any_number, mut standing) =
        (Puzzle { queens: None, ..puzzle.clone() }.into(), Standing::new(request.direction()));
    let mut outcome = run_watched(&any_number, &first, watch, &mut |event| match event {
        Event::Gain(gain) if standing.take(&gain) => observer(Event::Gain(gain)),
        _ => ControlFlow::Continue(()),
    })?;
    watch.reset();
    if let Some(best) = standing.best.filter(|_| standing.is_optimal()) {
        return Ok(ControlFlow::Continue((puzzle.with_exactly(best as u32).into(), second)));
    }
    outcome.evidence = outcome.evidence.filter(|_| standing.is_impossible);
    outcome.count = (standing.is_impossible && request.mode != Mode::Solve).then(Default::default);
    Ok(ControlFlow::Break(SearchResult { split_id: backend::split_id(request)?, ..outcome }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::{Cell, Problem};
    use crate::question::Method;

    /// The size of each board that is reported, the last bound, and the outcome's evidence and back end.
    fn heard(puzzle: Puzzle, method: Method, start: Option<Solution>) -> (Vec<usize>, u64, Evidence, String) {
        let (mut boards, mut bound) = (Vec::new(), None);
        let request = Request { mode: Mode::Maximize, method, start, ..Request::default() };
        let mut observer = |event| {
            match event {
                Event::Gain(Gain::Board(queens, _)) => boards.push(queens as usize),
                Event::Gain(Gain::Bound(queens, evidence)) => bound = Some((queens, evidence)),
                _ => {}
            }
            ControlFlow::Continue(())
        };
        let outcome = run_watched(&puzzle.into(), &request, &Arc::default(), &mut observer).unwrap();
        let (bound, evidence) = bound.unwrap();
        assert_eq!(outcome.evidence, Some(evidence));
        (boards, bound, evidence, outcome.backend_used)
    }

    fn puzzle(problem: Problem, n: u32) -> Puzzle {
        Puzzle::new(problem.into(), n).unwrap()
    }

    fn on(backend: &str) -> Method {
        Method { backend: backend.into(), ..Method::default() }
    }

    #[test]
    fn a_bound_names_what_it_rests_on() {
        let certified = Method { certify: true, ..on("varisat") };
        let outside = Method { solver: Some("sh -c 'echo s UNSATISFIABLE'".into()), ..on("outside") };
        let one_row: Vec<Cell> = (1..=300).map(|column| Cell::flat(7, column)).collect();
        let blocking = |n, cells: &[Cell]| puzzle(Problem::Queens, n).with_cells(&[], cells).unwrap();
        for (puzzle, method, most, evidence, backend) in [
            (blocking(9, &[Cell::flat(2, 5)]), on("auto"), 9, Evidence::Pigeonhole, "local"),
            (blocking(300, &one_row), on("auto"), 299, Evidence::Pigeonhole, "local"),
            (puzzle(Problem::Queens, 20), on("multi"), 20, Evidence::Pigeonhole, "multi"),
            (puzzle(Problem::Queens, 5), certified.clone(), 5, Evidence::Lrat, "varisat"),
            (puzzle(Problem::Toroidal, 6), on("auto"), 4, Evidence::Exhaustive, "packing"),
            (puzzle(Problem::Toroidal, 6), on("multi"), 4, Evidence::Exhaustive, "multi"),
            (puzzle(Problem::Toroidal, 6), certified, 4, Evidence::Lrat, "varisat"),
            (puzzle(Problem::Toroidal, 6), outside, 4, Evidence::Claimed, "outside"),
        ] {
            let (boards, bound, ground, used) = heard(puzzle, method, None);
            assert_eq!((boards.last(), bound, ground, &*used), (Some(&most), most as u64, evidence, backend));
        }
    }

    #[test]
    fn a_start_is_the_first_board_and_no_lesser_one_follows() {
        let cube = puzzle(Problem::Latin3d, 5);
        let found = crate::solve(&cube.with_exactly(13).into(), &Default::default()).unwrap();
        for queens in [2, 12, 13] {
            let start = Solution::Cells(found.solution().unwrap().cells().unwrap()[..queens].to_vec());
            let (boards, bound, ..) = heard(cube.clone(), on("auto"), Some(start));
            assert!(boards[0] == queens && boards.is_sorted_by(|a, b| a < b), "{boards:?}");
            assert_eq!((boards.last(), bound), (Some(&13), 13));
        }
        let full = Solution::Cells((1..).zip([2, 4, 1, 3]).map(|(row, column)| Cell::flat(row, column)).collect());
        let heard = heard(puzzle(Problem::Queens, 4), on("auto"), Some(full));
        assert_eq!(heard, (vec![4], 4, Evidence::Pigeonhole, NO_SEARCH.into()));
    }
}
