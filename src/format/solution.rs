//! Writes solutions, for files and for people. Every form of a board can be read back as a board file.

use std::io::{self, Write};

use itertools::Itertools;
use serde::{Deserialize, Serialize, Serializer};

use super::dlx;
use crate::problem::{Cell, Puzzle, Shape};
use crate::question::{Instance, InstanceKind, Solution};

/// The widest board or Latin square that is printed as a grid.
const WIDEST_GRID: u32 = 64;

/// One queen on each line.
pub(crate) fn write_cells(cells: &[Cell], out: &mut dyn Write) -> io::Result<()> {
    match cells {
        // An empty file is refused, since it is more often an accident.
        [] => writeln!(out, "[]")?,
        // These nine numbers could be a Latin square.
        [first, _, _] if first.coordinates().len() == 3 => writeln!(out, "# row column layer")?,
        _ => {}
    }
    // Formatting would take most of the time of a large board.
    let (mut line, mut digits) = (String::new(), itoa::Buffer::new());
    for cell in cells {
        line.clear();
        cell.coordinates().iter().for_each(|&place| line.extend([digits.format(place), " "]));
        line.pop();
        line.push('\n');
        out.write_all(line.as_bytes())?;
    }
    Ok(())
}

/// One army, or two under their names.
pub(crate) fn write_armies(armies: &[&[Cell]], out: &mut dyn Write) -> io::Result<()> {
    if let [cells] = armies {
        return write_cells(cells, out);
    }
    ["white", "black"]
        .iter()
        .zip(armies)
        .try_for_each(|(name, army)| writeln!(out, "{name}").and_then(|()| write_cells(army, out)))
}

/// A flat board. Its marks for a missing cell and a wall are read back as empty.
fn write_grid(puzzle: &Puzzle, armies: &[&[Cell]], out: &mut dyn Write) -> io::Result<()> {
    let (region, letters) = (puzzle.region(), if armies.len() == 2 { &['W', 'B'][..] } else { &['Q'] });
    let mark = |cell: Cell| match armies.iter().position(|army| army.binary_search(&cell).is_ok()) {
        Some(army) => letters[army],
        None if !region.has(cell) => '-',
        None if region.is_wall(cell) => '□',
        None => '.',
    };
    (1..=region.sides[0]).try_for_each(|row| {
        writeln!(out, "{}", (1..=region.sides[1]).map(|column| mark(Cell::flat(row, column))).format(" "))
    })
}

fn has_one_above_each_square(n: u32, cells: &[Cell]) -> bool {
    cells.iter().map(|cell| (cell.row(), cell.column())).eq((1..=n).cartesian_product(1..=n))
}

/// The literal of each of `variables` under an assignment.
fn literals(variables: Vec<u32>, true_variables: &[u32]) -> impl Iterator<Item = i64> {
    variables
        .into_iter()
        .map(|variable| i64::from(variable) * if true_variables.binary_search(&variable).is_ok() { 1 } else { -1 })
}

/// A solution with the instance that gives it meaning.
#[derive(Clone, Copy)]
pub(crate) struct Shown<'a> {
    pub instance: &'a Instance,
    pub solution: &'a Solution,
    /// Leaves out the variables that a DIMACS file does not show.
    pub projected: bool,
}

impl Shown<'_> {
    fn variables(&self) -> Vec<u32> {
        match &self.instance.kind {
            InstanceKind::Formula(cnf) if self.projected => cnf.shown_variables(),
            InstanceKind::Formula(cnf) => (1..=cnf.variables).collect(),
            _ => Vec::new(),
        }
    }

    /// The numbers of the chosen options, from 1, or the literals. A board has none.
    fn numbers(&self) -> Vec<i64> {
        match self.solution {
            Solution::Options(options) => options.iter().map(|&option| i64::from(option) + 1).collect(),
            Solution::TrueVariables(variables) => literals(self.variables(), variables).collect(),
            Solution::Cells(_) | Solution::Armies { .. } => Vec::new(),
        }
    }

    fn is_cover(&self) -> bool {
        matches!(self.solution, Solution::Options(_))
    }

    /// A board file, the chosen options as they stand in their file, or a `v` line of literals.
    pub(crate) fn write_plain(&self, out: &mut dyn Write) -> io::Result<()> {
        match (self.solution, &self.instance.kind) {
            (Solution::Cells(cells), _) => write_cells(cells, out),
            (Solution::Armies { white, black }, _) => write_armies(&[white, black], out),
            (Solution::Options(options), InstanceKind::Cover(model)) => {
                let mut chosen = options.iter().filter_map(|&place| model.number_at(place));
                chosen.try_for_each(|option| dlx::write_option(model, option, out))
            }
            (Solution::Options(numbers) | Solution::TrueVariables(numbers), _) => {
                writeln!(out, "v {}", literals(self.variables(), numbers).chain([0]).format(" "))
            }
        }
    }

    /// A grid, the pairs with their sums and differences, or a Latin square.
    pub(crate) fn write_readable(&self, out: &mut dyn Write) -> io::Result<()> {
        let Some(puzzle) = self.instance.puzzle() else { return self.write_plain(out) };
        let (n, armies) = (puzzle.n, self.solution.armies());
        let (cells, is_plain_cube) = (armies[0], !puzzle.needs_moves());
        // Two armies of nobody would look like one.
        let shows_armies = armies.len() == 1 || !cells.is_empty();
        let digits = |largest: u32| largest.ilog10() as usize + 1;
        match puzzle.rules.shape() {
            _ if puzzle.is_empty() => self.write_plain(out),
            Shape::Pairing => cells.iter().try_for_each(|pair| {
                let (small, large, width) = (pair.row(), pair.column(), digits(4 * n));
                writeln!(
                    out,
                    "{small:width$} {large:width$}   # sum {:width$}, difference {:width$}",
                    large + small,
                    large - small
                )
            }),
            _ if puzzle.region().longest_side() > WIDEST_GRID || !shows_armies => self.write_plain(out),
            Shape::Board => write_grid(puzzle, &armies, out),
            Shape::Cube if is_plain_cube && has_one_above_each_square(n, cells) => {
                cells.chunks(n as usize).try_for_each(|row| {
                    writeln!(out, "{}", row.iter().map(|queen| format!("{:1$}", queen.layer(), digits(n))).format(" "))
                })
            }
            Shape::Cube | Shape::Hypercube(_) => self.write_plain(out),
        }
    }
}

/// In JSON: a list of cells, two such lists by their colours, a list of option numbers from 1, or of literals.
impl Serialize for Shown<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.solution {
            Solution::Cells(cells) => cells.serialize(serializer),
            Solution::Armies { white, black } => serializer.collect_map([("white", white), ("black", black)]),
            Solution::Options(_) | Solution::TrueVariables(_) => self.numbers().serialize(serializer),
        }
    }
}

/// A verified solution. That of a file leaves a worker as text, since the file stays behind.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Found {
    Solution(Solution),
    Text(Text),
}

/// What [`Shown`] gives for the solution of a file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Text {
    /// Each character stands for one byte.
    plain: String,
    numbers: Vec<i64>,
    is_cover: bool,
}

impl Found {
    /// In the form that can be printed without the file that `instance` came from.
    pub(crate) fn portable(instance: &Instance, solution: Solution, projected: bool) -> Self {
        if instance.puzzle().is_some() {
            return Self::Solution(solution);
        }
        let (shown, mut plain) = (Shown { instance, solution: &solution, projected }, Vec::new());
        shown.write_plain(&mut plain).expect("a vector takes any bytes");
        let plain = plain.into_iter().map(char::from).collect();
        Self::Text(Text { plain, numbers: shown.numbers(), is_cover: shown.is_cover() })
    }

    pub(crate) fn into_solution(self) -> Option<Solution> {
        if let Self::Solution(solution) = self { Some(solution) } else { None }
    }

    /// Only text does without its `instance`.
    pub(crate) fn printable<'a>(&'a self, instance: Option<&'a Instance>, projected: bool) -> Option<Printable<'a>> {
        Some(match self {
            Self::Solution(solution) => Printable::Shown(Shown { instance: instance?, solution, projected }),
            Self::Text(text) => Printable::Text(text),
        })
    }
}

/// A solution that was found here, or in a worker.
#[derive(Clone, Copy)]
pub(crate) enum Printable<'a> {
    Shown(Shown<'a>),
    Text(&'a Text),
}

impl Printable<'_> {
    pub(crate) fn write_plain(&self, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Shown(shown) => shown.write_plain(out),
            Self::Text(text) => out.write_all(&text.plain.chars().map(|byte| byte as u8).collect_vec()),
        }
    }

    /// The number of each chosen option with its items, or each literal with none.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (i64, Vec<String>)> {
        let (numbers, is_cover) = match self {
            Self::Shown(shown) => (shown.numbers(), shown.is_cover()),
            Self::Text(text) => (text.numbers.clone(), text.is_cover),
        };
        let items = if is_cover { self.items() } else { vec![Vec::new(); numbers.len()] };
        numbers.into_iter().zip(items)
    }

    /// The items of each chosen option of an exact cover, with any colours.
    pub(crate) fn items(&self) -> Vec<Vec<String>> {
        let mut plain = Vec::new();
        self.write_plain(&mut plain).expect("a vector takes any bytes");
        let items = |line: &str| line.split(' ').filter(|word| !word.starts_with('|')).map(String::from).collect();
        String::from_utf8_lossy(&plain).lines().map(items).collect()
    }

    pub(crate) fn write_readable(&self, out: &mut dyn Write) -> io::Result<()> {
        if let Self::Shown(shown) = self { shown.write_readable(out) } else { self.write_plain(out) }
    }
}

impl Serialize for Printable<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Shown(shown) => shown.serialize(serializer),
            Self::Text(text) => text.numbers.serialize(serializer),
        }
    }
}
