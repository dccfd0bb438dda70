//! What a SAT solver prints: an `s` line with its answer and `v` lines with its model, or MiniSat's bare words.

use std::io::BufRead;

use itertools::Itertools;

use super::text::quote;
use crate::base::error::{Error, Result};
use crate::question::Status;

#[derive(Default)]
pub(crate) struct SolverOutput {
    /// `None` if the solver did not say.
    pub status: Option<Status>,
    /// In increasing order. Variables that the solver left out count as false.
    pub true_variables: Vec<u32>,
    /// Whether a model was printed to its closing 0.
    pub has_model: bool,
}

/// The answer that a line of these words gives.
fn status(words: &[&str]) -> Option<Status> {
    match words {
        ["s", "SATISFIABLE"] | ["SATISFIABLE" | "SAT"] => Some(Status::Sat),
        ["s", "UNSATISFIABLE"] | ["UNSATISFIABLE" | "UNSAT"] => Some(Status::Unsat),
        // CaDiCaL gives up in a comment.
        ["s", ..] | ["c", "UNKNOWN"] | ["UNKNOWN" | "INDETERMINATE" | "INDET"] => Some(Status::Unknown),
        _ => None,
    }
}

impl SolverOutput {
    fn add_literals(&mut self, words: &[&str]) -> Result<()> {
        for word in words {
            match word.parse::<i32>().map_err(|_| Error::failed(format!("{} is not a literal", quote(word))))? {
                0 => self.has_model = true,
                literal => self.true_variables.extend(u32::try_from(literal)),
            }
        }
        Ok(())
    }
}

pub(crate) fn read(output: impl BufRead) -> Result<SolverOutput> {
    let (mut answer, mut is_in_bare_model) = (SolverOutput::default(), false);
    for line in output.split(b'\n') {
        let line = line?;
        let line = String::from_utf8_lossy(&line);
        let words = line.split_whitespace().collect_vec();
        if let Some(said) = status(&words) {
            if let Some(earlier) = answer.status.replace(said).filter(|&earlier| earlier != said) {
                return Err(Error::failed(format!("it answered both {earlier} and {said}")));
            }
            // MiniSat's file of results has its literals under this word.
            is_in_bare_model = words == ["SAT"];
        } else if let ["v", literals @ ..] = &words[..] {
            answer.add_literals(literals)?;
        } else if is_in_bare_model && !answer.has_model && words.iter().all(|word| word.parse::<i32>().is_ok()) {
            answer.add_literals(&words)?;
        }
    }
    answer.true_variables.sort_unstable();
    answer.true_variables.dedup();
    Ok(answer)
}
