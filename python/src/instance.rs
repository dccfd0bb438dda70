//! Building instances, and all that needs no search.

use std::path::PathBuf;

use klarner::{ExactCover, Item, ReadAs, Settings, Variant};
use pyo3::prelude::*;

use crate::search::Options;
use crate::values::{GivenSolution, guarded, solution_to_python};
use crate::waiting::wait_for;

type Cells = Vec<Vec<u32>>;
/// The number of an item, with any colour.
type Entry = (usize, Option<u32>);

#[pyclass(frozen, module = "klarner._klarner")]
pub struct Instance(pub klarner::Instance);

fn built(py: Python, build: impl FnOnce() -> klarner::Result<klarner::Instance> + Send) -> PyResult<Instance> {
    py.detach(|| guarded(build)).map(Instance)
}

#[pymethods]
impl Instance {
    #[staticmethod]
    fn named(py: Python, name: &str, size: Vec<u32>) -> PyResult<Self> {
        built(py, || klarner::Instance::named(name, &size))
    }

    #[staticmethod]
    fn of_variant(py: Python, text: &str, size: Vec<u32>) -> PyResult<Self> {
        built(py, || klarner::Instance::of_variant(&text.parse::<Variant>()?, size[0])?.with_sides(&size))
    }

    #[staticmethod]
    fn of_file(py: Python, path: PathBuf, read_as: Option<&str>) -> PyResult<Self> {
        built(py, || match read_as.map(str::parse::<ReadAs>).transpose()? {
            Some(kind) => klarner::Instance::from_file_as(&path, kind),
            None => klarner::Instance::from_file(&path),
        })
    }

    #[staticmethod]
    fn of_clauses(py: Python, variables: u32, clauses: Vec<Vec<i32>>) -> PyResult<Self> {
        built(py, || klarner::Instance::from_clauses(variables, clauses))
    }

    /// A secondary item has no bounds.
    #[staticmethod]
    fn of_cover(
        py: Python,
        items: Vec<(String, Option<(u32, u32)>)>,
        options: Vec<Vec<Entry>>,
        costs: Option<Vec<u32>>,
    ) -> PyResult<Self> {
        built(py, || {
            let mut cover = ExactCover::default();
            let mut add = |(name, bounds): &(String, Option<(u32, u32)>)| {
                let item =
                    if let Some((least, most)) = *bounds { cover.repeated(least..=most) } else { cover.secondary() };
                cover.name(item, name);
                item
            };
            let made: Vec<Item> = items.iter().map(&mut add).collect();
            for (number, option) in options.iter().enumerate() {
                let entries =
                    option.iter().map(|&(item, colour)| colour.map_or(made[item], |it| made[item].coloured(it)));
                match &costs {
                    _ if option.iter().all(|&(item, _)| items[item].1.is_none()) => cover.skip_option(),
                    Some(costs) => _ = cover.option_with_cost(entries, costs[number]),
                    None => _ = cover.option(entries),
                }
            }
            cover.build()
        })
    }

    fn with_terms(&self, py: Python, goal: Option<&str>, queens: Option<&str>, maps: Vec<String>) -> PyResult<Self> {
        built(py, || {
            let aimed = goal.iter().try_fold(self.0.clone(), |instance, goal| instance.with_goal(goal.parse()?))?;
            let counted = queens.into_iter().try_fold(aimed, klarner::Instance::with_queens_as)?;
            maps.iter().try_fold(counted, |instance, map| instance.invariant_under(map))
        })
    }

    fn with_cells(&self, py: Python, given: Cells, blocked: Cells, walls: Cells) -> PyResult<Self> {
        built(py, || self.0.clone().with_given(given)?.with_blocked(blocked)?.with_walls(walls))
    }

    fn with_files(
        &self,
        py: Python,
        given: Option<PathBuf>,
        blocked: Option<PathBuf>,
        walls: Option<PathBuf>,
    ) -> PyResult<Self> {
        built(py, || self.0.clone().with_board_files(given.as_deref(), blocked.as_deref(), walls.as_deref()))
    }

    fn with_options(&self, py: Python, given: Vec<u32>, blocked: Vec<u32>) -> PyResult<Self> {
        built(py, || self.0.clone().with_options(&given, &blocked))
    }

    fn limit(&self, py: Python, cells: Cells, least: u32, most: u32) -> PyResult<Self> {
        built(py, || self.0.clone().limit(cells, least..=most))
    }

    fn title(&self) -> String {
        match (self.0.digest(), self.0.variables()) {
            (Some(_), _) => self.0.to_string(),
            (None, Some(_)) => "a formula".into(),
            (None, None) => "an exact cover".into(),
        }
    }

    fn digest(&self) -> Option<String> {
        self.0.digest()
    }

    fn variables(&self) -> Option<u32> {
        self.0.variables()
    }

    fn verify(&self, py: Python, solution: GivenSolution) -> PyResult<()> {
        py.detach(|| guarded(|| klarner::verify(&self.0, &solution.of(&self.0)?)))
    }

    fn draw(
        &self,
        py: Python,
        solution: GivenSolution,
        path: PathBuf,
        view: Option<&str>,
        title: Option<&str>,
    ) -> PyResult<()> {
        py.detach(|| guarded(|| klarner::draw(&self.0, &solution.of(&self.0)?, path, view, title)))
    }

    /// Returns the text, unless it goes to a file.
    fn encode(&self, py: Python, as_dlx: bool, options: Options, path: Option<PathBuf>) -> PyResult<Option<String>> {
        let write: fn(&_, &Settings, &mut dyn std::io::Write) -> _ =
            if as_dlx { klarner::write_dlx } else { klarner::write_dimacs };
        py.detach(|| {
            guarded(|| {
                let (settings, mut text) = (options.settings()?, Vec::new());
                match path {
                    Some(path) => klarner::write_file(path, |out| write(&self.0, &settings, out)).map(|()| None),
                    None => write(&self.0, &settings, &mut text).map(|()| Some(String::from_utf8_lossy(&text).into())),
                }
            })
        })
    }

    /// The constant, its error, and whether it is a theorem.
    fn growth(&self, py: Python) -> PyResult<(f64, f64, bool)> {
        let growth = wait_for(
            py,
            |_| Ok(()),
            |cancel| klarner::Search::new(&Settings::default()).cancelled_by(cancel).growth(&self.0),
        )?;
        Ok((growth.alpha(), growth.error(), growth.is_theorem()))
    }
}

#[pyfunction]
pub fn decode<'py>(py: Python<'py>, cnf: &str, true_variables: Vec<u32>) -> PyResult<Bound<'py, PyAny>> {
    solution_to_python(py, &py.detach(|| guarded(|| klarner::decode(cnf, &true_variables)))?)
}
