//! An instance as a SAT solver sees it, with the way back from models to solutions.

use std::borrow::Cow;
use std::ops::ControlFlow;

use crate::backend::{Task, Visit};
use crate::cnf::Cnf;
use crate::encode;
use crate::error::Result;
use crate::instance::Subject;
use crate::model::{View, split};
use crate::outcome::Solution;
use crate::settings::Part;

pub(super) struct Formula<'a> {
    pub cnf: Cow<'a, Cnf>,
    /// The model behind the formula; `None` for a DIMACS file.
    view: Option<View<'a>>,
    /// The shown variables of a DIMACS file that occur in some clause.
    used: Vec<u32>,
    /// Those that occur in none. Each doubles the count, and the solver is never asked about them.
    pub unused: Vec<u32>,
}

impl<'a> Formula<'a> {
    pub(super) fn of(task: &Task<'a>) -> Result<Self> {
        if let Subject::Formula(cnf) = &task.instance.subject {
            let occurrences = cnf.occurrences();
            let (used, unused) =
                cnf.shown_variables().iter().partition(|&&variable| occurrences[variable as usize] > 0);
            return Ok(Self { cnf: Cow::Borrowed(cnf), view: None, used, unused });
        }
        let view = task.view()?;
        let cnf = Cow::Owned(encode::to_cnf(&view.model, task.settings.amo));
        Ok(Self { cnf, view: Some(view), used: Vec::new(), unused: Vec::new() })
    }

    /// The assumptions of each subproblem of `part`.
    pub(super) fn subproblems(&self, part: Option<Part>) -> Vec<Vec<i32>> {
        let literals = |prefix: Vec<u32>| prefix.into_iter().map(|option| option as i32 + 1).collect();
        match &self.view {
            Some(view) => split::prefixes(&view.model, part).into_iter().map(literals).collect(),
            None => split::cubes(&self.cnf, part),
        }
    }

    /// A clause that rules out this model's solution and no other.
    pub(super) fn blocking_clause(&self, model: &[u32]) -> Vec<i32> {
        let opposite =
            |&variable: &u32| if model.binary_search(&variable).is_ok() { -(variable as i32) } else { variable as i32 };
        match &self.view {
            // No cover contains another, so it is enough to forbid the chosen options together.
            Some(view) => option_variables(view, model).iter().map(opposite).collect(),
            None => self.used.iter().map(opposite).collect(),
        }
    }

    /// Visits each solution that `model` stands for: one for every setting of the unused variables.
    pub(super) fn expand(&self, model: &[u32], visit: &mut Visit) -> ControlFlow<()> {
        if let Some(view) = &self.view {
            return visit(view.solution(option_variables(view, model).iter().map(|variable| variable - 1)));
        }
        let fixed: Vec<u32> =
            model.iter().copied().filter(|variable| self.unused.binary_search(variable).is_err()).collect();
        let mut is_true = vec![false; self.unused.len()];
        loop {
            let extra = self.unused.iter().zip(&is_true).filter(|&(_, &value)| value).map(|(&variable, _)| variable);
            visit(Solution::TrueVariables(fixed.iter().copied().chain(extra).collect()))?;
            let Some(carry_end) = is_true.iter().position(|&value| !value) else { return ControlFlow::Continue(()) };
            is_true[..carry_end].fill(false);
            is_true[carry_end] = true;
        }
    }
}

fn option_variables<'m>(view: &View, model: &'m [u32]) -> &'m [u32] {
    &model[..model.partition_point(|&variable| variable as usize <= view.model.options.len())]
}
