//! One case of a problem.

use std::fmt;

use itertools::{Itertools, iproduct};
use serde::{Deserialize, Serialize};

use super::rules::longest_listed_side;
use super::{Board, Cell, Definition, Edge, Extent, Goal, Group, Map, Pieces, Problem, Region, Rules, Shape};
use crate::base::error::{Error, Result};

/// The most cells of a board that must be walked to be known: one with walls, a condition or a twist.
const MAX_WALKED_CELLS: f64 = 1e6;

/// A further condition on a solution: from `least` to `most` of these cells hold a piece, of either army.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Quota {
    /// Sorted, distinct and on the board.
    pub cells: Vec<Cell>,
    pub least: u32,
    /// At least 1, since cells that hold nothing are blocked instead.
    pub most: u32,
}

/// A problem at one size, with all that is asked of its solutions.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Puzzle {
    pub rules: Rules,
    pub n: u32,
    /// The sides that the user has given, unless all are n.
    pub sides: Option<Extent>,
    /// The cells that hold no piece and stop rides: sorted, distinct and on the board.
    pub walls: Vec<Cell>,
    pub goal: Goal,
    /// The queens that are already placed, likewise. Each may belong to either of two armies.
    pub given: Vec<Cell>,
    /// The cells that stay empty, likewise.
    pub blocked: Vec<Cell>,
    /// Sorted and distinct.
    pub quotas: Vec<Quota>,
    /// The maps that must leave a solution fixed: sorted and distinct bijections.
    pub invariant: Vec<Map>,
    /// How many queens a solution has, if the user has said.
    pub queens: Option<Pieces>,
}

impl Puzzle {
    pub(crate) fn new(rules: Rules, n: u32) -> Result<Self> {
        Self::sized(rules, n.into())
    }

    pub(crate) fn sized(rules: Rules, extent: Extent) -> Result<Self> {
        let (n, goal, (walls, given, blocked, quotas, invariant)) = (extent.n(), rules.goal(), Default::default());
        rules.check_size(n)?;
        let mut puzzle = Self { rules, n, sides: None, walls, goal, given, blocked, quotas, invariant, queens: None };
        if let Some(sides) = extent.sides() {
            puzzle.require_board(&format!("the size {extent}"))?;
            let (rules, axes) = (&puzzle.rules, puzzle.rules.shape().dimensions());
            if puzzle.has_own_sides() {
                return Err(Error::usage(format!(
                    "{rules} works out its own sides, so it takes one n and not {extent}"
                )));
            } else if sides.len() != axes {
                return Err(Error::usage(format!("{rules} has {axes} axes, but {extent} gives {} sides", sides.len())));
            }
            puzzle.sides = (!sides.iter().all_equal()).then_some(extent);
        }
        puzzle.check_board().map_err(|fault| fault.within(format_args!("{} {extent}", puzzle.rules)))?;
        Ok(puzzle)
    }

    /// Refuses a board that is too large, or empty though n is not 0. After this, each of its expressions has a value.
    fn check_board(&self) -> Result<()> {
        let formula = self.rules.variant().and_then(|variant| variant.terms().pieces.as_ref());
        formula.map(|pieces| pieces.amount(self.n, 0).map_err(|fault| fault.within("the pieces"))).transpose()?;
        if !self.needs_moves() {
            return Ok(());
        }
        self.rules.sides(self.n)?;
        let region = self.region();
        let longest = longest_listed_side(region.sides.len());
        if region.longest_side() > longest {
            return Err(Error::too_large(format!(
                "a side of {} is past the limit of {longest}",
                region.longest_side()
            )));
        } else if (!region.is_box() || self.is_twisted()) && region.volume() > MAX_WALKED_CELLS {
            let limit = format!("the limit of {MAX_WALKED_CELLS} for a board with walls, missing cells or a twist");
            return Err(Error::too_large(format!("the board's {} cells are past {limit}", region.volume())));
        } else if region.is_box() {
            return Ok(());
        }
        let meets = |cell| region.meets_condition(cell).map_err(|fault| fault.within("the cells"));
        match (region.box_cells().map(meets).fold_ok(0, |count, meets| count + usize::from(meets))?, region.condition) {
            _ if self.n == 0 => Ok(()),
            (0, Some(condition)) => Err(Error::usage(format!("the board is empty, since no cell has {condition}"))),
            (cells, _) if cells == self.walls.len() => {
                Err(Error::usage("the board is empty, since every cell is a wall"))
            }
            _ => Ok(()),
        }
    }

    /// The sorted union of the `earlier` cells and the new, which must be on the board.
    fn united(&self, cells: &[Cell], earlier: &[Cell]) -> Result<Vec<Cell>> {
        let definition = (!cells.is_empty()).then(|| self.definition());
        match cells.iter().find(|&&cell| !definition.as_ref().is_some_and(|it| it.has_cell(self.n, cell))) {
            Some(cell) => Err(Error::input(format!("{cell} is not a cell of {} {}", self.rules, self.extent()))),
            None => Ok(cells.iter().chain(earlier).copied().sorted_unstable().dedup().collect()),
        }
    }

    fn with_no_piece_on_a_wall(self) -> Result<Self> {
        match self.walls.iter().find(|wall| self.given.binary_search(wall).is_ok()) {
            Some(cell) => Err(Error::input(format!("{cell} is a wall, which holds no piece, and is also given"))),
            None => Ok(self),
        }
    }

    /// Adds these cells.
    pub(crate) fn with_cells(self, given: &[Cell], blocked: &[Cell]) -> Result<Self> {
        let (given, blocked) = (self.united(given, &self.given)?, self.united(blocked, &self.blocked)?);
        Self { given, blocked, ..self }.with_no_piece_on_a_wall()
    }

    pub(crate) fn with_quota(mut self, cells: &[Cell], least: u32, most: u32) -> Result<Self> {
        if least > most {
            return Err(Error::usage(format!("a limit from {least} to {most} runs backwards")));
        } else if most == 0 {
            return self.with_cells(&[], cells);
        }
        let cells = self.united(cells, &[])?;
        // One that asks for more than there are stays impossible, and small.
        let (least, most) = (least.min(cells.len() as u32 + 1), most.min(cells.len() as u32));
        self.quotas.push(Quota { cells, least, most: most.max(least).max(1) });
        self.quotas.sort_unstable();
        self.quotas.dedup();
        Ok(self)
    }

    /// Adds these walls.
    pub(crate) fn with_walls(self, walls: &[Cell]) -> Result<Self> {
        if walls.is_empty() {
            return Ok(self);
        }
        self.require_board("--walls")?;
        let rules = self.rules.variant().map_or_else(|| self.rules.clone(), |it| Rules::Variant(it.among_walls()));
        let walled = Self { walls: self.united(walls, &self.walls)?, rules, ..self };
        walled.check_board()?;
        walled.with_no_piece_on_a_wall()
    }

    pub(crate) fn with_goal(self, goal: Option<Goal>) -> Result<Self> {
        let Some(goal) = goal.filter(|&goal| goal != self.goal) else { return Ok(self) };
        self.require_board("--goal")?;
        let aimed = Self { goal, ..self };
        aimed.check_board().map(|()| aimed)
    }

    fn require_board(&self, option: &str) -> Result<()> {
        let advice = if self.rules == Problem::Slater { "; its boards are those of reflecting" } else { "" };
        match self.rules.shape() {
            Shape::Pairing => {
                Err(Error::usage(format!("{option} needs a board, and {} is a pairing{advice}", self.rules)))
            }
            _ => Ok(()),
        }
    }

    /// Adds the map that `text` gives.
    pub(crate) fn invariant_under(mut self, text: &str) -> Result<Self> {
        self.require_board("--invariant")?;
        let map = Map::parse(text, self.rules.shape().dimensions(), self.sides.is_none() && !self.has_own_sides())?;
        if !self.is_empty() {
            map.check_bijection(&self.region())?;
        }
        self.invariant = self.invariant.into_iter().chain([map]).sorted().dedup().collect();
        Ok(self)
    }

    pub(crate) fn with_queens(self, queens: Option<Pieces>) -> Result<Self> {
        queens.as_ref().map_or(Ok(()), |_| self.require_board("--queens"))?;
        if let Some(Pieces::Formula(formula)) = &queens {
            formula.amount(self.n, 0).map_err(|fault| fault.within("--queens"))?;
        }
        Ok(Self { queens, ..self })
    }

    /// The same board and goal, with so many queens.
    pub(crate) fn with_exactly(&self, queens: u32) -> Self {
        Self { queens: Some(Pieces::Exactly(queens)), ..self.clone() }
    }

    pub(crate) fn extent(&self) -> Extent {
        self.sides.unwrap_or(self.n.into())
    }

    fn has_own_sides(&self) -> bool {
        self.rules.variant().is_some_and(|variant| !variant.terms().sides.is_empty())
    }

    fn is_twisted(&self) -> bool {
        self.rules.variant().is_some_and(|variant| variant.movement().edges.contains(&Edge::Twist))
    }

    /// Whether its board may be other than a whole square or cube of side n, or has a twist.
    pub(crate) fn is_shaped(&self) -> bool {
        let has_condition = self.rules.variant().is_some_and(|variant| variant.terms().cells.is_some());
        self.sides.is_some() || !self.walls.is_empty() || self.has_own_sides() || has_condition || self.is_twisted()
    }

    /// Whether only its pieces' moves can state it.
    pub(crate) fn needs_moves(&self) -> bool {
        self.is_shaped() || self.goal != Goal::Independent
    }

    /// The cells of its board. A pairing has no use for it.
    pub(crate) fn region(&self) -> Region<'_> {
        let sides = match self.sides.as_ref().and_then(Extent::sides) {
            Some(sides) => sides.into(),
            None => self.rules.sides(self.n).expect("a puzzle has tried its sides").into(),
        };
        let condition = self.rules.variant().and_then(|variant| variant.terms().cells.as_ref());
        Region { sides, n: self.n, condition, walls: &self.walls }
    }

    /// Its pieces' moves on its region. It must not be a pairing.
    pub(crate) fn board(&self) -> Board<'_> {
        let movement = self.rules.movement().expect("only a pairing has no moves");
        Board { movement, region: self.region(), is_shaped: self.is_shaped() }
    }

    /// Its cells and lines.
    pub(crate) fn definition(&self) -> Box<dyn Definition + '_> {
        match self.rules.built_in().filter(|_| !self.is_shaped()) {
            Some(problem) => problem.definition(),
            None => Box::new(self.board()),
        }
    }

    /// The maps that take its solutions to solutions, cells and imposed symmetries aside.
    pub(crate) fn group(&self) -> Result<Group> {
        if self.needs_moves() { self.board().symmetries().map(Group::Listed) } else { Ok(self.definition().group()) }
    }

    /// The goal, if it or that of the rules is not the usual one.
    pub(crate) fn stated_goal(&self) -> Option<Goal> {
        [self.goal, self.rules.goal()].iter().any(|&goal| goal != Goal::Independent).then_some(self.goal)
    }

    /// Whether its board has no cell, as at n = 0.
    pub(crate) fn is_empty(&self) -> bool {
        self.n == 0 && self.region().box_cells().all(|cell| !self.region().has(cell))
    }

    pub(crate) fn wants_best(&self) -> bool {
        self.queens == Some(Pieces::Best)
    }

    /// Whether its name, n and conditions leave something unsaid: its cells, its walls or its sides.
    pub(crate) fn is_one_of_many(&self) -> bool {
        self.has_cells() || !self.walls.is_empty() || self.sides.is_some()
    }

    /// Whether it has given or blocked cells, or a quota on some.
    pub(crate) fn has_cells(&self) -> bool {
        !self.given.is_empty() || !self.blocked.is_empty() || !self.quotas.is_empty()
    }

    /// Whether the problem's symmetries take its solutions to solutions.
    pub(crate) fn keeps_symmetries(&self) -> bool {
        !self.has_cells() && self.invariant.is_empty()
    }

    /// Whether it is the problem as it stands.
    pub(crate) fn is_plain(&self) -> bool {
        !self.is_one_of_many() && self.invariant.is_empty() && self.queens.is_none() && self.goal == self.rules.goal()
    }

    /// How many queens a solution has, if the user has given a number or a formula.
    pub(crate) fn asked_pieces(&self) -> Option<u32> {
        match self.queens.as_ref()? {
            Pieces::Exactly(number) => Some(*number),
            Pieces::Formula(formula) => formula.amount(self.n, 0).ok(),
            Pieces::Best => None,
        }
    }

    /// How many queens a solution has, or each of its armies. The best number is not known here.
    pub(crate) fn pieces(&self) -> u32 {
        let of_rules = || self.rules.variant()?.terms().pieces.as_ref()?.amount(self.n, 0).ok();
        self.asked_pieces().or_else(of_rules).unwrap_or_else(|| {
            let region = self.region();
            region.sides.iter().sorted().rev().skip(1).product()
        })
    }

    /// Whether its lines fix the number of queens. If not, no line need hold one, and the model counts them.
    pub(crate) fn fills_lines(&self) -> bool {
        self.goal == Goal::Independent
            && !self.wants_best()
            && self.definition().rook_lines(self.n) == Some(self.pieces())
    }

    /// Symmetry breaking rests on lines that hold exactly one queen.
    pub(crate) fn may_break_symmetry(&self) -> bool {
        self.keeps_symmetries() && self.fills_lines()
    }

    fn is_built_in(&self) -> bool {
        self.rules.built_in().is_some() && !self.is_shaped()
    }

    /// Whether it asks for n² queens in one of the two built-in cubes.
    pub(crate) fn is_full_cube(&self) -> bool {
        self.n > 0 && self.is_built_in() && self.rules.shape() == Shape::Cube && self.fills_lines()
    }

    /// Whether [`Self::cells_left`] holds all that the given queens leave to search.
    pub(crate) fn is_completion(&self) -> bool {
        let has_only_cells = self.invariant.is_empty() && self.quotas.is_empty();
        !self.given.is_empty() && self.is_built_in() && self.fills_lines() && has_only_cells
    }

    /// How many queens are not given.
    pub(crate) fn queens_left(&self) -> u32 {
        self.pieces().saturating_sub(self.given.len() as u32)
    }

    /// The maps, as ledgers and digests hold them.
    pub(crate) fn maps(&self) -> String {
        self.invariant.iter().join(" ")
    }

    /// What it asks beyond the problem and its cells, in words that follow its name.
    pub(crate) fn conditions(&self) -> String {
        let goal = self.stated_goal().map(|goal| format!(" {goal}"));
        let queens = self.queens.as_ref().map(|queens| match queens {
            Pieces::Best => format!(
                " with {}",
                self.rules.pieces(if self.goal.needs_domination() { "the fewest" } else { "the most" })
            ),
            number => format!(" with {}", self.rules.pieces(number)),
        });
        let maps = (!self.invariant.is_empty()).then(|| format!(" invariant under {}", self.maps()));
        let quotas = match self.quotas.len() {
            0 => None,
            1 => Some(" under a limit".into()),
            several => Some(format!(" under {several} limits")),
        };
        [goal, queens, maps, quotas].into_iter().flatten().collect()
    }

    /// In increasing order, the cells that share no row, column or number with a given queen.
    pub(crate) fn cells_left(&self) -> Vec<Cell> {
        let (Self { rules, n, given, .. }, definition) = (self, self.definition());
        let free = |cells: &[Cell], axis: fn(Cell) -> u32| unused(*n, cells.iter().copied().map(axis));
        match rules.shape() {
            Shape::Board => {
                iproduct!(free(given, Cell::row), free(given, Cell::column)).map(|(i, j)| Cell::flat(i, j)).collect()
            }
            Shape::Pairing => {
                let numbers = unused(2 * n, given.iter().flat_map(|pair| [pair.row(), pair.column()]));
                let pairs = numbers.into_iter().array_combinations().map(|[small, large]| Cell::flat(small, large));
                pairs.filter(|&pair| definition.has_cell(*n, pair)).collect()
            }
            Shape::Cube => {
                let in_plane = |row: u32| {
                    let rest = &given[given.partition_point(|cell| cell.row() < row)..];
                    let plane = &rest[..rest.partition_point(|cell| cell.row() == row)];
                    iproduct!(free(plane, Cell::column), free(plane, Cell::layer))
                        .map(move |(j, k)| Cell::solid(row, j, k))
                };
                (1..=*n).flat_map(in_plane).collect()
            }
            Shape::Hypercube(_) => definition.cells(*n),
        }
    }
}

/// The numbers from 1 to `last` that are not among `used`.
fn unused(last: u32, used: impl Iterator<Item = u32>) -> Vec<u32> {
    let mut is_used = vec![false; last as usize + 1];
    used.for_each(|number| is_used[number as usize] = true);
    (1..=last).filter(|&number| !is_used[number as usize]).collect()
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}{}", self.rules, self.extent(), self.conditions())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn at_n_0_a_condition_may_leave_no_cell_but_must_have_a_value() {
        let at_0 = |cells: &str| {
            let text = format!("dimensions = 2\nmoves = ['rook']\nsides = ['n + 1', 'n + 1']\ncells = '{cells}'");
            Puzzle::new(Rules::Variant(text.parse().unwrap()), 0)
        };
        assert!(at_0("x < n").unwrap().is_empty());
        assert!(at_0("x % n == 0").unwrap_err().to_string().contains("divides by 0 at n = 0"));
    }
}
