//! The most queens that fit: a verified board from below, and refutations from above.

use std::ops::ControlFlow;
use std::time::Instant;

use super::check::obstacle;
use super::run::{Event, Observer, run, tell_idle_switches};
use crate::backend::{self, Effort};
use crate::base::error::{Error, ErrorKind, Result};
use crate::problem::Puzzle;
use crate::question::{Evidence, Gain, Instance, Method, Mode, Outcome, Request, Solution, Standing, Status};
use crate::verify::board;

/// These fill a whole board at once where they can, however large it is.
const FILLERS: [&str; 2] = ["construct", "local"];

struct Search<'a, 'b> {
    puzzle: &'a Puzzle,
    request: &'a Request,
    standing: Standing,
    observer: &'a mut Observer<'b>,
}

impl Search<'_, '_> {
    /// Passes on a real gain. A board that fails the verifier, or that refutes a bound, is an error.
    fn gain(&mut self, mut gain: Gain) -> Result<()> {
        if let Gain::Board(Solution::Cells(cells)) = &mut gain {
            cells.sort_unstable();
            board::check_placement(self.puzzle, cells)
                .map_err(|fault| Error::failed(format!("the search gave a false board: {fault}")))?;
        }
        if !self.standing.take(&gain) {
            return Ok(());
        }
        match (self.standing.best(), self.standing.bound) {
            (Some(best), Some(bound)) if best > bound => {
                Err(Error::failed(format!("the search gave a bound of {bound}, and a board of {best}")))
            }
            _ => Ok(_ = (self.observer)(Event::Gain(gain))),
        }
    }

    fn to_solve(&self, queens: Option<u32>, method: Method) -> (Instance, Request) {
        let instance = Instance::from(Puzzle { queens, ..self.puzzle.clone() });
        let request = Request { mode: Mode::Solve, method, ..self.request.clone() }.about(&instance);
        (instance, request)
    }

    fn starts(&mut self, backend: &str) {
        let _ = (self.observer)(Event::Trying { backend: backend.into(), split_id: None });
    }

    /// The back end that has found a queen for each line, if one has.
    fn fill(&mut self) -> Result<Option<&'static str>> {
        for name in FILLERS {
            let method = Method { backend: name.into(), seed: self.request.method.seed, ..Method::default() };
            let (instance, request) = self.to_solve(None, method);
            match run(&instance, &request, &mut |_| ControlFlow::Continue(())) {
                Ok(Outcome { solution: Some(board), .. }) => return self.gain(Gain::Board(board)).map(|()| Some(name)),
                Err(error) if error.kind() != ErrorKind::Unsupported => return Err(error),
                _ => {}
            }
        }
        Ok(None)
    }

    fn search_graph(&mut self, effort: Effort) -> Result<u32> {
        let (request, bound) = (self.request, self.standing.bound.unwrap_or(u32::MAX));
        backend::maximize(request, effort, bound, &mut |gain| self.gain(gain))
            .map_err(|error| error.within(format!("cannot maximize {}", request.subject())))
    }

    /// Asks the request's own back end for one queen more, until it says no. Dropping an orbit from a board leaves a
    /// board, so with orbits of up to `largest_orbit` cells, that many numbers in a row must fail.
    fn ask_for_more(&mut self, largest_orbit: u32) -> Result<Outcome> {
        let mut refuted = 0;
        loop {
            let best = self.standing.best().unwrap_or(0);
            let (instance, request) = self.to_solve(Some(best + refuted + 1), self.request.method.clone());
            let mut outcome = run(&instance, &request, self.observer)?;
            refuted = if outcome.status == Status::Unsat { refuted + 1 } else { 0 };
            match outcome.solution.take() {
                Some(board) => self.gain(Gain::Board(board))?,
                None if refuted == largest_orbit => {
                    return self.gain(Gain::Bound(best, crate::question::Evidence::Exhaustive)).map(|()| outcome);
                }
                None if refuted == 0 => return Ok(outcome),
                None => {}
            }
        }
    }
}

/// The outcome has no status, since it is not about a full board. What was found goes to the `observer` as it comes.
pub(super) fn maximize(instance: &Instance, request: &Request, observer: &mut Observer) -> Result<Outcome> {
    let (start, method) = (Instant::now(), &request.method);
    let puzzle = instance.puzzle().ok_or_else(|| Error::usage("only a problem can be maximized, and not a file"))?;
    if let Some(obstacle) = obstacle(instance) {
        return Err(Error::input(format!("there is no placement, since {obstacle}")));
    }
    let mut search = Search { puzzle, request, standing: Standing::default(), observer };
    let (name, effort) = match method.backend.as_str() {
        Method::AUTO | "packing" if !method.certify && method.solver.is_none() => ("packing", Effort::Prove),
        "tabu" if !method.certify && method.solver.is_none() => ("tabu", Effort::Climb),
        other => (other, Effort::Brief),
    };
    if effort == Effort::Brief {
        backend::choose(&search.to_solve(Some(0), method.clone()).1)?.try_for_each(|backend| backend.map(drop))?;
    }
    let cells = puzzle.rules.definition().cell_count(puzzle.n) as u32;
    search.gain(Gain::Bound(if puzzle.fills_lines() { puzzle.pieces() } else { cells }, Evidence::Pigeonhole))?;

    let may_fill = method.backend == Method::AUTO && effort == Effort::Prove && puzzle.fills_lines();
    let mut outcome = if let Some(filler) = if may_fill { search.fill()? } else { None } {
        tell_idle_switches(filler, request, search.observer);
        Outcome::unknown(filler)
    } else if effort == Effort::Brief {
        let largest_orbit = search.search_graph(effort)?;
        Outcome { status: Status::Unknown, ..search.ask_for_more(largest_orbit)? }
    } else {
        search.starts(name);
        tell_idle_switches(name, request, search.observer);
        search.search_graph(effort)?;
        Outcome::unknown(name)
    };
    if search.standing.is_optimal() {
        outcome.evidence.get_or_insert(Evidence::Exhaustive);
    }
    outcome.solve_s = start.elapsed().as_secs_f64();
    Ok(outcome)
}
