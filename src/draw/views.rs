//! The views of a finite board: which suit which problem, and how large a board each takes.

use std::f64::consts::TAU;
use std::path::Path;

use itertools::Itertools;

use super::canvas::{Format, save, save_animation};
use super::perspective::{STILL_ANGLE, perspective};
use super::{arcs, cube, flat, hexagons};
use crate::base::error::{Error, Result};
use crate::base::names::named_enum;
use crate::base::number::counted;
use crate::ledger::optima::describe_value;
use crate::problem::{Cell, Edge, Goal, Problem, Puzzle, Shape, slater};
use crate::verify::{self, board::Fault};

/// One turn of the rotating cube.
const FRAMES: u32 = 36;
const MILLISECONDS_PER_FRAME: u32 = 140;

named_enum! {
    /// What a picture of a finite board shows.
    pub(crate) enum View as "view" {
        Board = "board",
        Strip = "strip",
        Arcs = "arcs",
        Square = "square",
        Slices = "slices",
        Perspective = "perspective",
        Rotating = "rotating",
    }
}

impl View {
    /// The view `wanted`, or else the usual one, if it suits the problem and the file's format.
    fn choose(wanted: Option<Self>, puzzle: &Puzzle, format: Format) -> Result<Self> {
        // The other views show nothing but queens at peace on a whole square or cube.
        let (rules, has_more_to_show) = (&puzzle.rules, puzzle.needs_moves() || !puzzle.blocked.is_empty());
        let suitable: &[Self] = match (rules.built_in(), rules.shape()) {
            (_, Shape::Board) if has_more_to_show => &[Self::Board],
            (_, Shape::Cube) if has_more_to_show => &[Self::Slices],
            (Some(Problem::Reflecting), _) => &[Self::Strip, Self::Board, Self::Arcs],
            (Some(Problem::Slater), _) => &[Self::Arcs, Self::Strip, Self::Board],
            (_, Shape::Board) => &[Self::Board],
            (_, Shape::Pairing) => &[Self::Arcs],
            (_, Shape::Hypercube(_)) => &[Self::Slices],
            // Its pieces may stand above each other, where a square would show only one.
            (_, Shape::Cube) if rules.variant().is_some_and(|variant| !variant.movement().is_rook_along(2)) => {
                &[Self::Slices, Self::Perspective, Self::Rotating][..2 + usize::from(format == Format::Gif)]
            }
            (_, Shape::Cube) if format == Format::Gif => {
                &[Self::Rotating, Self::Square, Self::Slices, Self::Perspective]
            }
            (_, Shape::Cube) => &[Self::Square, Self::Slices, Self::Perspective],
        };
        match wanted.unwrap_or(suitable[0]) {
            view if suitable.contains(&view) => Ok(view),
            Self::Rotating if rules.shape() == Shape::Cube && format != Format::Gif => {
                Err(Error::usage("the rotating view needs a .gif file"))
            }
            view => {
                Err(Error::usage(format!("{rules} has no {view} view; choose from {}", suitable.iter().format(", "))))
            }
        }
    }

    /// Past this n the marks would run together.
    fn largest_n(self, shape: Shape) -> u32 {
        match self {
            Self::Slices if shape.dimensions() > 3 => [16, 8, 5][shape.dimensions() - 4],
            Self::Board => 100_000,
            Self::Strip | Self::Arcs => 2000,
            Self::Square => 400,
            Self::Perspective => 128,
            Self::Slices | Self::Rotating => 64,
        }
    }
}

/// A solution to draw, or a part of one.
pub(crate) struct Figure<'a> {
    pub puzzle: &'a Puzzle,
    pub armies: &'a [&'a [Cell]],
    pub title: Option<&'a str>,
}

impl Figure<'_> {
    /// Writes the picture. Its notes say that the pieces meet their goal, so that is checked first.
    pub(crate) fn save(&self, wanted: Option<View>, path: &Path) -> Result<()> {
        let Self { puzzle, armies, title } = *self;
        let view = View::choose(wanted, puzzle, Format::of(path)?)?;
        let (rules, n, cells) = (&puzzle.rules, puzzle.n, armies[0]);
        let (largest, side) = (view.largest_n(rules.shape()), puzzle.region().longest_side());
        if puzzle.is_empty() {
            return Err(Error::usage(format!("{puzzle} has no cell to draw")));
        } else if side > largest {
            return Err(Error::too_large(format!("n = {side} is past the limit of {largest} for the {view} view")));
        }
        verify::board::check_placement(puzzle, armies).map_err(|fault| {
            let is_attack =
                matches!(fault, Fault::Attack { .. }) && puzzle.stated_goal().is_none() && rules.movement().is_some();
            let hint = if is_attack { "; pass --goal if they need not be independent" } else { "" };
            Error::failed(format!("this is no placement for {puzzle}: {fault}{hint}"))
        })?;
        let title = &title.map_or_else(|| self.plain_title(), str::to_owned);
        let flat = |mapped: Problem, map: fn(u32, Cell) -> Cell| -> Vec<_> {
            let cells = cells.iter().map(|&cell| if *rules == mapped { map(n, cell) } else { cell });
            cells.map(|cell| (cell.row() as usize, cell.column() as usize)).collect()
        };
        let queens = || flat(Problem::Slater, slater::queen_of);
        let pairs = || flat(Problem::Reflecting, slater::pair_of);
        let n = n as usize;
        let solid: Vec<_> = cells.iter().map(|cell| cell.signed().map(|index| index as usize)).collect();
        let scene = match view {
            View::Board if *rules == Problem::Slater => {
                let queens = cells.iter().map(|&pair| slater::queen_of(puzzle.n, pair)).collect_vec();
                let puzzle = &Puzzle::new(Problem::Reflecting.into(), puzzle.n)?;
                flat::board(title, "", &Figure { puzzle, armies: &[&queens], title: None })
            }
            View::Board if hexagons::suits(puzzle) => hexagons::board(title, &self.note(), self),
            View::Board => flat::board(title, &self.note(), self),
            View::Strip => flat::strip(title, n, &queens()),
            View::Arcs => arcs::arcs(title, n, &pairs()),
            View::Square => cube::latin_square(title, n, &solid),
            View::Slices => cube::slices(title, &self.marks(), self),
            View::Perspective => perspective(title, n, &solid, STILL_ANGLE, 760.0),
            View::Rotating => {
                let angles = (0..FRAMES).map(|frame| STILL_ANGLE + TAU * f64::from(frame) / f64::from(FRAMES));
                let frames = angles.map(|angle| perspective(title, n, &solid, angle, 420.0));
                return save_animation(frames, MILLISECONDS_PER_FRAME, path);
            }
        };
        save(&scene, path)
    }

    fn note(&self) -> String {
        format!("{} {}", self.edges(), self.marks()).trim().into()
    }

    /// What the goal is, and what the marks mean.
    fn marks(&self) -> String {
        let goal = match self.puzzle.goal {
            Goal::Independent => None,
            Goal::Dominating => Some("Every cell is taken or attacked."),
            Goal::IndependentDominating => Some("Every cell is taken or attacked, and no piece attacks another."),
            Goal::Peaceable => Some("No piece attacks one of the other colour."),
        };
        let walls = (!self.puzzle.walls.is_empty()).then_some("A dark cell is a wall.");
        let blocked = (!self.puzzle.blocked.is_empty()).then_some("A crossed cell is blocked.");
        [goal, walls, blocked].into_iter().flatten().join(" ")
    }

    /// What the edges do, which the squares cannot show. The name of a whole built-in board says that.
    fn edges(&self) -> String {
        let words = |(edge, [low, high]): (&Edge, [&str; 2])| match edge {
            Edge::Plain => None,
            Edge::Wrap => Some(format!("The {low} and {high} edges are joined.")),
            Edge::Twist => Some(format!("The {low} and {high} edges are joined with a twist.")),
            Edge::MirrorLow => Some(format!("The {low} edge is a mirror.")),
            Edge::MirrorHigh => Some(format!("The {high} edge is a mirror.")),
            Edge::Mirror => Some(format!("The {low} and {high} edges are mirrors.")),
        };
        let Self { puzzle, .. } = self;
        let movement = puzzle.rules.movement().filter(|_| puzzle.rules.variant().is_some() || puzzle.needs_moves());
        let edges = movement.into_iter().flat_map(|movement| &movement.edges);
        edges.zip([["top", "bottom"], ["left", "right"]]).filter_map(words).join(" ")
    }

    fn plain_title(&self) -> String {
        let (puzzle, cells) = (self.puzzle, self.armies[0]);
        let (rules, n, shape) = (&puzzle.rules, puzzle.n, puzzle.rules.shape());
        if puzzle.needs_moves() {
            let size = puzzle.sides.map_or_else(|| format!("n = {n}"), |sides| sides.to_string().replace('x', " × "));
            return format!("{rules}, {size}: {}", describe_value(Some(puzzle), cells.len() as u64));
        } else if rules.variant().is_some() {
            return format!("{rules}, n = {n}: {}", counted(cells.len(), "piece"));
        }
        let needed = (n as usize).pow(shape.dimensions() as u32 - 1);
        let noun = if shape == Shape::Pairing { "pair" } else { "queen" };
        let part = if cells.len() == needed { String::new() } else { format!("{} of ", cells.len()) };
        format!("{rules}, n = {n}: {part}{}", counted(needed, noun))
    }
}
