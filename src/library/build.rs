//! Instances that are built in code.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::base::error::{Error, Result};
use crate::format::dimacs::MAX_VARIABLES;
use crate::model::{Bounds, Cnf, Entry, Model};
use crate::problem::{Cell, Puzzle};
use crate::question::{Instance, InstanceKind};

fn cells_at(points: impl IntoIterator<Item: AsRef<[u32]>>) -> Result<Vec<Cell>> {
    points.into_iter().map(|point| Cell::new(point.as_ref())).collect()
}

impl Instance {
    /// A formula over the variables `1..=variables`, with literals as DIMACS writes them.
    ///
    /// ```
    /// let formula = klarner::Instance::from_clauses(3, [vec![1, 2], vec![-1, -2, 3]])?;
    /// assert_eq!(klarner::count(&formula, &Default::default())?.count(), Some("5"));
    /// # Ok::<(), klarner::Error>(())
    /// ```
    pub fn from_clauses(variables: u32, clauses: impl IntoIterator<Item: IntoIterator<Item = i32>>) -> Result<Self> {
        if u64::from(variables) > MAX_VARIABLES {
            return Err(Error::too_large(format!("{variables} variables are past the limit of {MAX_VARIABLES}")));
        }
        let cnf = Cnf { variables, clauses: clauses.into_iter().collect(), ..Cnf::default() };
        match cnf.clauses.values().iter().find(|literal| !(1..=variables).contains(&literal.unsigned_abs())) {
            Some(literal) => Err(Error::usage(format!("{literal} is no literal of the variables 1 to {variables}"))),
            None => Ok(Self { kind: InstanceKind::Formula(cnf), notes: Vec::new() }),
        }
    }

    /// Keeps the solutions that `map` leaves fixed, as `--invariant` does.
    ///
    /// ```
    /// use klarner::{Instance, Problem};
    ///
    /// let symmetric = Instance::new(Problem::Queens, 12)?.invariant_under("quarter-turn")?;
    /// assert_eq!(klarner::count(&symmetric, &Default::default())?.count(), Some("8"));
    /// # Ok::<(), klarner::Error>(())
    /// ```
    pub fn invariant_under(self, map: &str) -> Result<Self> {
        self.into_puzzle()?.invariant_under(map).map(Self::from)
    }

    /// Asks for exactly this many queens, as `--queens` does.
    pub fn with_queens(self, queens: u32) -> Result<Self> {
        self.into_puzzle()?.with_queens(Some(queens)).map(Self::from)
    }

    /// Places queens on the cells with these coordinates, counted from 1.
    pub fn with_given(self, cells: impl IntoIterator<Item: AsRef<[u32]>>) -> Result<Self> {
        self.into_puzzle()?.with_cells(&cells_at(cells)?, &[]).map(Self::from)
    }

    /// Keeps the cells with these coordinates empty.
    pub fn with_blocked(self, cells: impl IntoIterator<Item: AsRef<[u32]>>) -> Result<Self> {
        self.into_puzzle()?.with_cells(&[], &cells_at(cells)?).map(Self::from)
    }

    fn into_puzzle(self) -> Result<Puzzle> {
        match self.kind {
            InstanceKind::Puzzle(puzzle) => Ok(puzzle),
            _ => Err(Error::usage("only a problem or a variant has cells")),
        }
    }
}

/// An item of an [`ExactCover`], as an option holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Item {
    number: usize,
    colour: Option<u32>,
}

impl Item {
    /// Options may share a secondary item if they give it the same colour.
    pub fn coloured(self, colour: u32) -> Self {
        Self { colour: Some(colour), ..self }
    }
}

/// Builds an exact cover. Its solutions are [`Solution::Options`](crate::Solution::Options).
///
/// ```
/// use klarner::{ExactCover, Solution};
///
/// let mut cover = ExactCover::default();
/// let (p, q, x) = (cover.primary(), cover.primary(), cover.secondary());
/// cover.option([p, x.coloured(1)]);
/// let second = cover.option([p, x.coloured(2)]);
/// let third = cover.option([q, x.coloured(2)]);
/// let outcome = klarner::solve(&cover.build()?, &Default::default())?;
/// assert_eq!(outcome.solution(), Some(&Solution::Options(vec![second, third])));
/// # Ok::<(), klarner::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct ExactCover {
    /// `None` for a secondary item.
    items: Vec<Option<Bounds>>,
    options: Vec<Vec<Item>>,
}

impl ExactCover {
    fn item(&mut self, bounds: Option<Bounds>) -> Item {
        self.items.push(bounds);
        Item { number: self.items.len() - 1, colour: None }
    }

    /// A new item that a solution uses exactly once.
    pub fn primary(&mut self) -> Item {
        self.item(Some(Bounds::ONCE))
    }

    /// A new primary item that a solution uses this many times.
    pub fn repeated(&mut self, times: RangeInclusive<u32>) -> Item {
        self.item(Some(Bounds { least: *times.start(), most: *times.end() }))
    }

    /// A new item that a solution uses at most once, or in one colour.
    pub fn secondary(&mut self) -> Item {
        self.item(None)
    }

    /// Adds an option, and returns the number by which solutions name it.
    pub fn option(&mut self, items: impl IntoIterator<Item = Item>) -> u32 {
        self.options.push(items.into_iter().collect());
        self.options.len() as u32 - 1
    }

    fn fault(&self, option: &[Item]) -> Option<&'static str> {
        let is_primary = |item: &Item| self.items[item.number].is_some();
        Some(match () {
            _ if option.iter().any(|item| item.number >= self.items.len()) => "holds an item of another cover",
            _ if !option.iter().map(|item| item.number).all_unique() => "holds an item twice",
            _ if option.iter().any(|item| is_primary(item) && item.colour.is_some()) => "colours a primary item",
            _ if !option.iter().any(is_primary) => "has no primary item",
            _ => return None,
        })
    }

    /// Fails if an option has no primary item, holds an item twice or colours a primary one.
    pub fn build(&self) -> Result<Instance> {
        let bounds = self.items.iter().flatten().copied().collect_vec();
        if let Some(Bounds { least, most }) = bounds.iter().find(|bounds| bounds.least > bounds.most) {
            return Err(Error::usage(format!("the multiplicity {least}..={most} runs backwards")));
        }
        if let Some((number, fault)) = (0..).zip(&self.options).find_map(|(number, it)| Some((number, self.fault(it)?)))
        {
            return Err(Error::usage(format!("option {number} {fault}")));
        }
        let order = (0..self.items.len()).sorted_by_key(|&number| self.items[number].is_none()).collect_vec();
        let places = (0..order.len() as u32).sorted_by_key(|&place| order[place as usize]).collect_vec();
        let colours = self.options.iter().flatten().filter_map(|item| item.colour).sorted().dedup().collect_vec();
        let entry = |&Item { number, colour }: &Item| Entry {
            item: places[number],
            colour: colour.map_or(0, |colour| colours.partition_point(|&other| other <= colour) as u32),
        };
        let model = Model {
            items: order.iter().map(|number| format!("i{number}").into()).collect(),
            primary: bounds.len(),
            bounds: if bounds.iter().all(|&bounds| bounds == Bounds::ONCE) { Vec::new() } else { bounds },
            options: self.options.iter().map(|option| option.iter().map(entry)).collect(),
            colours: colours.iter().map(|colour| colour.to_string().into()).collect(),
            ..Model::default()
        };
        Ok(Instance { kind: InstanceKind::Cover(model), notes: Vec::new() })
    }
}
