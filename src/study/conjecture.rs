//! The conjecture that n² queens fit in a cube only when gcd(n, 210) = 1. It is compared with answers, and decides none.

use std::path::Path;

use crate::base::error::Result;
use crate::base::names::named_enum;
use crate::format::output::{set_aside, write_file};
use crate::format::solution::{Found, write_cells};
use crate::ledger::Row;
use crate::problem::{Puzzle, has_klarner_cube};
use crate::question::{Note, Status};

named_enum! {
    /// What one n means for the conjecture.
    pub(crate) enum Verdict as "verdict" {
        Agrees = "agrees",
        Open = "open",
        /// A verified cube where the conjecture allows none.
        Counterexample = "counterexample",
        /// No cube where Klarner's construction gives one, so the search is wrong.
        Contradiction = "contradiction",
    }
}

pub(crate) fn prediction(n: u32) -> Status {
    if has_klarner_cube(n) { Status::Sat } else { Status::Unsat }
}

pub(crate) fn verdict(n: u32, found: Status) -> Verdict {
    match found {
        Status::Unknown => Verdict::Open,
        _ if found == prediction(n) => Verdict::Agrees,
        Status::Sat => Verdict::Counterexample,
        Status::Unsat => Verdict::Contradiction,
    }
}

pub(crate) fn gcd_with_210(n: u64) -> u32 {
    [2, 3, 5, 7].into_iter().filter(|&prime| n.is_multiple_of(prime.into())).product()
}

/// Whether a solution would be a counterexample, given queens or not.
pub(crate) fn forbids(puzzle: &Puzzle) -> bool {
    puzzle.is_full_cube() && prediction(puzzle.n) == Status::Unsat
}

/// Says where a row's counterexample is, if it has saved one under its ledger's `folder`.
pub(crate) fn announce(row: &Row, folder: &Path) -> Option<Note> {
    let puzzle = row.question().puzzle().filter(|puzzle| forbids(puzzle) && !row.solution.is_empty())?;
    let is_full = row.best.is_none_or(|best| best == u64::from(puzzle.pieces()));
    is_full.then(|| Note::Counterexample { puzzle: puzzle.to_string(), file: folder.join(&row.solution) })
}

/// Saves in `folder` a counterexample that no ledger has taken, and that its command would not print.
pub(crate) fn keep(puzzle: &Puzzle, found: &Found, folder: &Path) -> Result<Option<Note>> {
    let Found::Solution(solution) = found else { return Ok(None) };
    let Some(cells) = solution.cells().filter(|it| forbids(puzzle) && it.len() == puzzle.pieces() as usize) else {
        return Ok(None);
    };
    let (file, mut text) = (folder.join(format!("counterexample-{}-{}.txt", puzzle.rules, puzzle.n)), Vec::new());
    write_cells(cells, &mut text)?;
    if !std::fs::read(&file).is_ok_and(|there| there == text) {
        set_aside(&file)?;
        write_file(&file, |out| Ok(out.write_all(&text)?))?;
    }
    Ok(Some(Note::Counterexample { puzzle: puzzle.to_string(), file }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::{Cell, Problem};
    use crate::question::Solution;

    /// The search has verified what it passes on, so this cube need not be a real one.
    #[test]
    fn only_a_cube_against_the_conjecture_is_announced_and_it_is_saved_first() {
        let folder = tempfile::tempdir().unwrap();
        for (n, queens, is_announced) in [(19, 361, false), (20, 400, true), (20, 399, false)] {
            let cube = Found::Solution(Solution::Cells(vec![Cell::solid(1, 2, 3); queens]));
            let note = keep(&Puzzle::new(Problem::Latin3d.into(), n).unwrap(), &cube, folder.path()).unwrap();
            assert_eq!(note.is_some(), is_announced);
            if let Some(Note::Counterexample { file, .. }) = note {
                assert_eq!(std::fs::read_to_string(file).unwrap(), "1 2 3\n".repeat(queens));
            }
        }
    }
}
