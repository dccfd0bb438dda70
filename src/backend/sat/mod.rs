//! The SAT back ends: everything but the solver itself, which sits behind `Solver`.

#[cfg(feature = "cadical")]
mod cadical;
mod formula;
mod outside;
mod varisat;

use std::borrow::Cow;
use std::ops::ControlFlow;

use num_bigint::BigUint;

use self::formula::Formula;
pub(crate) use self::outside::solver_words;
use super::{Backend, Task, Verdict, Visit};
use crate::cnf::Cnf;
use crate::encode::clause_estimate;
use crate::error::{Error, Result};
use crate::model::Size;
use crate::outcome::{Evidence, Stats};
use crate::settings::{Part, Settings};

/// What a solver says about a formula.
enum Reply {
    /// The true variables of a model, in increasing order.
    Model(Vec<u32>),
    Unsat,
    GaveUp,
}

/// An incremental SAT solver.
trait Solver {
    fn add_clause(&mut self, clause: &[i32]);

    fn solve(&mut self, assumptions: &[i32]) -> Result<Reply>;

    fn conflicts(&self) -> Option<u64> {
        None
    }
}

/// The use of one solver from start to end. The solver is lent, since it may borrow a proof writer.
type Session<'a> = dyn FnMut(&mut dyn Solver) -> Result<()> + 'a;

enum Engine {
    Linked { run: fn(&Settings, &Cnf, &mut Session) -> Result<()>, version: fn() -> String },
    Command(Vec<String>),
}

pub(super) struct Sat {
    name: Cow<'static, str>,
    engine: Engine,
}

pub(super) const VARISAT: Sat = Sat {
    name: Cow::Borrowed("varisat"),
    engine: Engine::Linked { run: varisat::run, version: || "varisat 0.2.2".into() },
};
#[cfg(feature = "cadical")]
pub(super) const CADICAL: Sat = Sat {
    name: Cow::Borrowed("cadical"),
    engine: Engine::Linked { run: cadical::run, version: cadical_sys::CaDiCal::signature },
};

pub(super) fn outside(name: &str, command: &str) -> Result<Sat> {
    Ok(Sat { name: Cow::Owned(name.into()), engine: Engine::Command(solver_words(command)?) })
}

impl Sat {
    /// Visits one model for each solution of the task's part. Returns false if the solver gave up on the way.
    fn each_model(
        &self,
        task: &Task,
        formula: &Formula,
        stats: &mut Stats,
        visit: &mut dyn FnMut(&[u32]) -> ControlFlow<()>,
    ) -> Result<bool> {
        let mut held_out = true;
        let mut session = |solver: &mut dyn Solver| {
            let subproblems = stats.set_up(|| {
                formula.cnf.clauses.iter().for_each(|clause| solver.add_clause(clause));
                formula.subproblems(task.settings.part)
            });
            'search: for assumptions in subproblems {
                loop {
                    match solver.solve(&assumptions)? {
                        Reply::Model(model) if visit(&model).is_break() => break 'search,
                        Reply::Model(model) => solver.add_clause(&formula.blocking_clause(&model)),
                        Reply::Unsat => break,
                        Reply::GaveUp => {
                            held_out = false;
                            break 'search;
                        }
                    }
                }
            }
            stats.nodes = solver.conflicts();
            Ok(())
        };
        match &self.engine {
            Engine::Linked { run, .. } => run(task.settings, &formula.cnf, &mut session)?,
            Engine::Command(words) => session(&mut outside::Outside::new(words, task.settings, formula.cnf.variables))?,
        }
        Ok(held_out)
    }

    fn require_end(&self, held_out: bool) -> Result<()> {
        held_out.then_some(()).ok_or_else(|| Error::failed(format!("{} gave up before the last solution", self.name)))
    }
}

impl Backend for Sat {
    fn name(&self) -> &str {
        &self.name
    }

    fn supports(&self, _task: &Task) -> Result<()> {
        Ok(())
    }

    fn memory(&self, task: &Task) -> f64 {
        let size = Size::of(task.instance);
        let (clauses, variables) = clause_estimate(size, task.settings.amo);
        size.bytes() + 80.0 * clauses + 150.0 * variables
    }

    fn split_id(&self, task: &Task) -> Option<String> {
        Some(task.general_split_id())
    }

    fn subproblems(&self, task: &Task) -> Result<u64> {
        Ok(Formula::of(task)?.subproblems(Some(Part::WHOLE)).len() as u64)
    }

    fn version(&self) -> Option<String> {
        match self.engine {
            Engine::Linked { version, .. } => Some(version()),
            Engine::Command(_) => None,
        }
    }

    fn reads_cnf(&self) -> bool {
        true
    }

    fn writes_proofs(&self) -> bool {
        matches!(self.engine, Engine::Linked { .. })
    }

    fn evidence(&self) -> Evidence {
        match self.engine {
            Engine::Linked { .. } => Evidence::Exhaustive,
            Engine::Command(_) => Evidence::Claimed,
        }
    }

    fn list(&self, task: &Task, stats: &mut Stats, visit: &mut Visit) -> Result<()> {
        let formula = stats.set_up(|| Formula::of(task))?;
        self.require_end(self.each_model(task, &formula, stats, &mut |model| formula.expand(model, visit))?)
    }

    fn count(&self, task: &Task, stats: &mut Stats) -> Result<BigUint> {
        let formula = stats.set_up(|| Formula::of(task))?;
        let mut models = 0u64;
        self.require_end(self.each_model(task, &formula, stats, &mut |_| {
            models += 1;
            ControlFlow::Continue(())
        })?)?;
        Ok(BigUint::from(models) << formula.unused.len())
    }

    fn solve(&self, task: &Task, stats: &mut Stats) -> Result<Verdict> {
        let formula = stats.set_up(|| Formula::of(task))?;
        let mut held_out = true;
        let verdict = super::first_listed(|visit| {
            held_out = self.each_model(task, &formula, stats, &mut |model| formula.expand(model, visit))?;
            Ok(())
        })?;
        Ok(if held_out { verdict } else { Verdict::Unknown })
    }
}
