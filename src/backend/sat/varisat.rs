//! The varisat solver. It has no seed and reports no statistics.

use std::fs::File;
use std::io::{self, Write};

use ::varisat::checker::{CheckedProofStep, CheckerData, ProofProcessor};
use ::varisat::{ExtendFormula, Lit};
use varisat_lrat::WriteLrat;

use super::{Reply, Session, Solver};
use crate::base::error::{Error, InFile, Result};
use crate::base::watch;
use crate::model::Cnf;
use crate::question::{Method, ProofFormat};

fn lits(literals: &[i32]) -> Vec<Lit> {
    literals.iter().map(|&literal| Lit::from_dimacs(literal as isize)).collect()
}

fn broke(error: impl std::fmt::Display) -> Error {
    Error::failed(format!("varisat: {error}"))
}

impl Solver for ::varisat::Solver<'_> {
    fn add_clause(&mut self, clause: &[i32]) {
        ExtendFormula::add_clause(self, &lits(clause));
    }

    fn solve(&mut self, assumptions: &[i32]) -> Result<Reply> {
        // Assumptions panic while DRAT is written. A search either has them in every call or in none.
        if !assumptions.is_empty() {
            self.assume(&lits(assumptions));
        }
        let is_sat = ::varisat::Solver::solve(self);
        watch::checkpoint();
        if !is_sat.map_err(broke)? {
            return Ok(Reply::Unsat);
        }
        let model = self.model().ok_or_else(|| broke("no model after sat"))?;
        let mut model: Vec<u32> =
            model.iter().filter(|lit| lit.is_positive()).map(|lit| lit.to_dimacs() as u32).collect();
        model.sort_unstable();
        Ok(Reply::Model(model))
    }
}

/// Mends two faults in varisat's ids. It ignores the rest of a formula once two units conflict, and gives the empty
/// clause the next input clause's id. And it heads a deletion with the id of the last clause that it has read.
struct Renumbered<'a> {
    writer: WriteLrat<'a>,
    /// The id after those of all input clauses, and of the lemmas so far.
    next_id: u64,
}

impl ProofProcessor for Renumbered<'_> {
    fn process_step(&mut self, step: &CheckedProofStep, data: CheckerData) -> anyhow::Result<()> {
        anyhow::ensure!(!watch::is_stopping());
        // This writes nothing, but tells the writer what to head its next deletion with.
        let latest = CheckedProofStep::AddClause { id: self.next_id.saturating_sub(1), clause: &[] };
        self.writer.process_step(&latest, data)?;
        match *step {
            CheckedProofStep::AtClause { id, redundant, clause, propagations } => {
                let id = if clause.is_empty() { id.max(self.next_id) } else { id };
                self.next_id = self.next_id.max(id + 1);
                self.writer.process_step(&CheckedProofStep::AtClause { id, redundant, clause, propagations }, data)
            }
            _ => self.writer.process_step(step, data),
        }
    }
}

/// varisat cannot be interrupted, but it gives up when its proof cannot be written.
struct StopCheck;

impl Write for StopCheck {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if watch::is_stopping() { Err(io::ErrorKind::Other.into()) } else { Ok(bytes.len()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub(super) fn run(method: &Method, cnf: &Cnf, session: &mut Session) -> Result<()> {
    let Some(proof) = &method.proof else {
        let mut solver = ::varisat::Solver::new();
        if watch::may_stop() {
            solver.write_proof(StopCheck, ::varisat::ProofFormat::Varisat);
        }
        return session(&mut solver);
    };
    let file = File::create(&proof.path).in_file(&proof.path)?;
    if proof.format == ProofFormat::Drat {
        let mut solver = ::varisat::Solver::new();
        solver.write_proof(file, ::varisat::ProofFormat::Drat);
        session(&mut solver)?;
        return solver.close_proof().map_err(broke);
    }
    let writer = WriteLrat::new(file, proof.format == ProofFormat::LratBinary);
    let mut lrat = Renumbered { writer, next_id: cnf.clauses.len() as u64 };
    let mut solver = ::varisat::Solver::new();
    solver.add_proof_processor(&mut lrat);
    session(&mut solver)?;
    solver.close_proof().map_err(broke)?;
    drop(solver);
    lrat.writer.flush().map_err(broke)
}
