//! The most queens that fit: a verified board from below, and refutations from above.

use std::ops::ControlFlow;
use std::time::Instant;

use super::check::obstacle;
use super::run::{Event, Observer, run, tell_idle_switches};
use crate::backend::{self, NO_SEARCH, Scoreboard, Task, Verdict};
use crate::base::error::{Error, Result};
use crate::problem::Puzzle;
use crate::question::{Evidence, Gain, Instance, Mode, Request, SearchResult, Solution, Standing, Stats, Status};
use crate::verify::board;

struct Maximizer<'a, 'b> {
    puzzle: &'a Puzzle,
    request: &'a Request,
    standing: Standing,
    /// That of the last back end to work, with the certificate of its last refutation.
    outcome: SearchResult,
    observer: &'a mut Observer<'b>,
}

impl Scoreboard for Maximizer<'_, '_> {
    fn standing(&self) -> &Standing {
        &self.standing
    }

    fn is_settled(&self) -> bool {
        self.standing.is_optimal() && (!self.request.method.certify || self.standing.evidence == Some(Evidence::Lrat))
    }

    fn offer(&mut self, mut gain: Gain) -> Result<()> {
        if let Gain::Board(Solution::Cells(cells)) = &mut gain {
            cells.sort_unstable();
            board::check_placement(self.puzzle, cells)
                .map_err(|fault| Error::failed(format!("the search gave a false board: {fault}")))?;
        }
        if !self.standing.take(&gain) {
            return Ok(());
        }
        if let Some((best, bound)) = self.standing.best().zip(self.standing.bound)
            && best > bound
        {
            return Err(Error::failed(format!("the search gave a bound of {bound}, and a board of {best}")));
        }
        let _ = (self.observer)(Event::Gain(gain));
        Ok(())
    }

    fn solve(&mut self, queens: u32) -> Result<SearchResult> {
        let (instance, request) = self.to_solve(queens);
        let outcome = run(&instance, &request, &mut |_| ControlFlow::Continue(()))?;
        self.outcome = SearchResult { status: Status::Unknown, solution: None, ..outcome.clone() };
        Ok(outcome)
    }
}

impl Maximizer<'_, '_> {
    fn to_solve(&self, queens: u32) -> (Instance, Request) {
        let instance = Instance::from(Puzzle { queens: Some(queens), ..self.puzzle.clone() });
        let request = Request { mode: Mode::Solve, start: None, ..self.request.clone() }.about(&instance);
        (instance, request)
    }

    /// Gives the back ends that need no graph a try at a board that meets the `bound`.
    fn try_shortcuts(&mut self, bound: u32) -> Result<()> {
        let (instance, request) = &self.to_solve(bound);
        for backend in backend::shortcuts(request) {
            let backend = backend?;
            if let Verdict::Sat(board) = backend.solve(&Task { request, instance }, &mut Stats::default())? {
                self.start_on(backend.name());
                return self.offer(Gain::Board(board));
            }
        }
        Ok(())
    }

    fn start_on(&mut self, backend: &str) {
        self.outcome = SearchResult::unknown(backend);
        let _ = (self.observer)(Event::Trying { backend: backend.into(), split_id: None });
        tell_idle_switches(backend, self.request, self.observer);
    }
}

/// The outcome has the evidence of the bound. It has no status, since it is not about a full board. What was found
/// goes to the `observer` as it comes.
pub(super) fn maximize(instance: &Instance, request: &Request, observer: &mut Observer) -> Result<SearchResult> {
    let started = Instant::now();
    let puzzle = instance.puzzle().ok_or_else(|| Error::usage("only a problem can be maximized, and not a file"))?;
    if let Some((obstacle, _)) = obstacle(instance) {
        return Err(Error::input(format!("there is no placement, since {obstacle}")));
    }
    let (mut backends, bound) = (backend::choose(request)?, backend::pigeonhole_bound(puzzle));
    let mut maximizer = Maximizer {
        puzzle,
        request,
        standing: Standing::default(),
        outcome: SearchResult::unknown(NO_SEARCH),
        observer,
    };
    maximizer.offer(Gain::Bound(bound, Evidence::Pigeonhole))?;
    if let Some(start) = &request.start {
        maximizer.offer(Gain::Board(start.clone()))?;
    }
    if !maximizer.is_settled() {
        maximizer.try_shortcuts(bound)?;
    }
    while !maximizer.is_settled()
        && let Some(backend) = backends.next().transpose()?
    {
        maximizer.start_on(backend.name());
        backend.maximize(&Task { request, instance }, &mut maximizer)?;
    }
    let Maximizer { standing, outcome, .. } = maximizer;
    let certificate = outcome.certificate.filter(|_| standing.evidence == Some(Evidence::Lrat));
    Ok(SearchResult { evidence: standing.evidence, certificate, solve_s: started.elapsed().as_secs_f64(), ..outcome })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::{Cell, Problem};
    use crate::question::Method;

    /// The size of each board that is reported, the last bound, and the outcome's evidence and back end.
    fn heard(puzzle: Puzzle, method: Method, start: Option<Solution>) -> (Vec<usize>, u32, Evidence, String) {
        let (mut boards, mut bound) = (Vec::new(), None);
        let request = Request { mode: Mode::Maximize, method, start, ..Request::default() };
        let mut observer = |event| {
            match event {
                Event::Gain(Gain::Board(board)) => boards.push(board.cells().unwrap().len()),
                Event::Gain(Gain::Bound(queens, evidence)) => bound = Some((queens, evidence)),
                _ => {}
            }
            ControlFlow::Continue(())
        };
        let outcome = run(&puzzle.into(), &request, &mut observer).unwrap();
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
            assert_eq!((boards.last(), bound, ground, &*used), (Some(&most), most as u32, evidence, backend));
        }
    }

    #[test]
    fn a_start_is_the_first_board_and_no_lesser_one_follows() {
        let cube = puzzle(Problem::Latin3d, 5);
        let found = crate::solve(&Puzzle { queens: Some(13), ..cube.clone() }.into(), &Default::default()).unwrap();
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
