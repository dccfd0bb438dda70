//! The SAT back ends: everything but the solver itself, which sits behind `Solver`.

#[cfg(feature = "cadical")]
mod cadical;
mod covers;
mod environment;
mod formula;
mod multiples;
mod outside;
mod shuffle;
mod varisat;

use std::ops::ControlFlow;

use num_bigint::BigUint;

#[cfg(feature = "cadical")]
pub(super) use self::cadical::CadicalInTurns;
pub(crate) use self::environment::solver_variables;
use self::formula::Formula;
pub(crate) use self::outside::solver_words;
use self::shuffle::{Shuffle, Shuffled};
use super::{Backend, Task, Verdict, Visit, general};
use crate::base::error::{Error, Result};
use crate::base::shuffle::Shuffler;
use crate::base::watch;
use crate::model::encode::clause_estimate;
use crate::model::{Cnf, split};
use crate::question::{Effect, Evidence, Feature, InstanceKind, Request, Stats, Switch};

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

/// The models that one solver is to find.
struct Query<'a> {
    cnf: &'a Cnf,
    /// Disjoint sets of assumptions, taken in turn.
    cubes: &'a [Vec<i32>],
    /// A clause that rules out a model's solution and no other.
    blocking_clause: &'a dyn Fn(&[u32]) -> Vec<i32>,
}

/// Why a listing ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    Exhausted,
    /// The visitor had enough.
    Stopped,
    GaveUp,
}

/// The use of one solver from start to end. The solver is lent, since it may borrow a proof writer.
type Session<'a> = dyn FnMut(&mut dyn Solver) -> Result<()> + 'a;

enum Engine {
    Linked {
        run: fn(&Request, &Cnf, Option<&Shuffle>, &mut Session) -> Result<()>,
        version: fn() -> String,
        /// Refuses to run in this process.
        check: fn() -> Result<()>,
        /// If not, a seed shuffles its formula.
        has_seed: bool,
    },
    Command(Vec<String>),
}

pub(super) struct Sat {
    name: String,
    engine: Engine,
    features: Vec<Feature>,
}

const FEATURES_OF_ANY_SOLVER: [Feature; 14] = [
    Feature::AllSolutions,
    Feature::Parts,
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
    Feature::Formulas,
];
const FEATURES_OF_LINKED_SOLVERS: [Feature; 2] = [Feature::Proofs, Feature::Stopping];

pub(super) fn varisat() -> Sat {
    let version = || "varisat 0.2.2".into();
    Sat::new("varisat", Engine::Linked { run: varisat::run, version, check: || Ok(()), has_seed: false })
}

#[cfg(feature = "cadical")]
pub(super) fn cadical() -> Sat {
    let (version, check) = (cadical_sys::CaDiCal::signature, environment::require_no_variables);
    Sat::new("cadical", Engine::Linked { run: cadical::run, version, check, has_seed: true })
}

pub(super) fn outside(name: &str, command: &str) -> Result<Sat> {
    Ok(Sat::new(name, Engine::Command(solver_words(command)?)))
}

impl Sat {
    fn new(name: &str, engine: Engine) -> Self {
        let mut sat = Self { name: name.into(), engine, features: FEATURES_OF_ANY_SOLVER.into() };
        if sat.is_linked() {
            sat.features.extend(FEATURES_OF_LINKED_SOLVERS);
        }
        sat
    }

    fn is_linked(&self) -> bool {
        matches!(self.engine, Engine::Linked { .. })
    }

    fn has_seed(&self) -> bool {
        matches!(self.engine, Engine::Linked { has_seed: true, .. })
    }

    /// Gives the query to a new solver, and visits the true variables of each model.
    fn each_model(
        &self,
        request: &Request,
        Query { cnf, cubes, blocking_clause }: Query,
        stats: &mut Stats,
        visit: &mut dyn FnMut(&[u32]) -> ControlFlow<()>,
    ) -> Result<End> {
        let mut end = End::Exhausted;
        watch::show_formula([cnf.variables.into(), cnf.clauses.len() as u64]);
        let shuffler = Shuffler::of(request.method.seed).filter(|_| !self.has_seed());
        let shuffle = stats.set_up(|| shuffler.map(|shuffler| Shuffle::new(cnf, shuffler)));
        let clause = |place: usize| &cnf.clauses[shuffle.as_ref().map_or(place, |it| it.clauses[place] as usize)];
        let mut session = |solver: &mut dyn Solver| {
            let solver: &mut dyn Solver = match &shuffle {
                Some(shuffle) => &mut Shuffled { solver, shuffle },
                None => solver,
            };
            stats.set_up(|| (0..cnf.clauses.len()).for_each(|place| solver.add_clause(clause(place))));
            for assumptions in cubes {
                while end == End::Exhausted {
                    match solver.solve(assumptions)? {
                        Reply::Model(model) if visit(&model).is_break() => end = End::Stopped,
                        Reply::Model(model) => solver.add_clause(&blocking_clause(&model)),
                        Reply::Unsat => break,
                        Reply::GaveUp => end = End::GaveUp,
                    }
                }
            }
            stats.nodes = solver.conflicts();
            Ok(())
        };
        match &self.engine {
            Engine::Linked { run, .. } => run(request, cnf, shuffle.as_ref(), &mut session)?,
            Engine::Command(words) => session(&mut outside::Outside::new(words, &request.method, cnf.variables))?,
        }
        Ok(end)
    }

    fn each_solution(&self, task: &Task, stats: &mut Stats, visit: &mut Visit) -> Result<End> {
        let InstanceKind::Formula(cnf) = &task.instance.kind else { return covers::list(self, task, stats, visit) };
        let formula = stats.set_up(|| Formula::of(cnf));
        formula.each_model(self, task.request, stats, &mut |model| formula.expand(model, visit))
    }

    fn require_end(&self, end: End) -> Result<()> {
        match end {
            End::GaveUp => Err(Error::failed(format!("{} gave up before the last solution", self.name))),
            End::Exhausted | End::Stopped => Ok(()),
        }
    }
}

impl Backend for Sat {
    fn name(&self) -> &str {
        &self.name
    }

    fn features(&self) -> &[Feature] {
        &self.features
    }

    fn effect(&self, switch: Switch, request: &Request) -> Effect {
        match switch {
            Switch::Amo => Effect::heeded_if(!request.outline.is_formula()),
            Switch::Seed if self.has_seed() => Effect::Heeded,
            Switch::Seed => Effect::Shuffles,
            _ => general::effect_on_model(switch, request),
        }
    }

    fn supports(&self, _request: &Request) -> Result<()> {
        match self.engine {
            Engine::Linked { check, .. } => check(),
            Engine::Command(_) => Ok(()),
        }
    }

    fn memory(&self, request: &Request) -> f64 {
        let size = request.size();
        let (clauses, variables) = clause_estimate(size, request.method.amo());
        size.bytes() + 80.0 * clauses + 150.0 * variables
    }

    fn split_id(&self, request: &Request) -> Option<String> {
        Some(general::split_id(request))
    }

    fn subproblems(&self, task: &Task) -> Result<u64> {
        Ok(match &task.instance.kind {
            InstanceKind::Formula(cnf) => split::cubes(cnf).len(),
            _ => match &task.view()?.model {
                model if model.has_multiplicities() => split::decisions(model).len(),
                model => split::prefixes(model).len(),
            },
        } as u64)
    }

    fn version(&self) -> Option<String> {
        match self.engine {
            Engine::Linked { version, .. } => Some(version()),
            Engine::Command(_) => None,
        }
    }

    fn evidence(&self) -> Evidence {
        match self.engine {
            Engine::Linked { .. } => Evidence::Exhaustive,
            Engine::Command(_) => Evidence::Claimed,
        }
    }

    fn list(&self, task: &Task, stats: &mut Stats, visit: &mut Visit) -> Result<()> {
        self.require_end(self.each_solution(task, stats, visit)?)
    }

    fn count(&self, task: &Task, stats: &mut Stats) -> Result<Option<BigUint>> {
        let mut models = 0u64;
        let mut tally = || {
            models += 1;
            ControlFlow::Continue(())
        };
        let (end, doublings) = match &task.instance.kind {
            InstanceKind::Formula(cnf) => {
                let formula = stats.set_up(|| Formula::of(cnf));
                (formula.each_model(self, task.request, stats, &mut |_| tally())?, formula.unused.len())
            }
            _ => (covers::list(self, task, stats, &mut |_| tally())?, 0),
        };
        self.require_end(end)?;
        Ok(Some(BigUint::from(models) << doublings))
    }

    fn solve(&self, task: &Task, stats: &mut Stats) -> Result<Verdict> {
        let mut end = End::GaveUp;
        let verdict = super::first_listed(|visit| {
            end = self.each_solution(task, stats, visit)?;
            Ok(())
        })?;
        Ok(if end == End::GaveUp { Verdict::Unknown } else { verdict })
    }
}
