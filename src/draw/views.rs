//! The views of a finite board: which suit which problem, and how large a board each takes.

use std::f64::consts::TAU;
use std::path::Path;

use itertools::Itertools;

use super::canvas::{Format, save, save_animation};
use super::perspective::{STILL_ANGLE, perspective};
use super::{arcs, cube, flat};
use crate::base::error::{Error, Result};
use crate::base::names::named_enum;
use crate::problem::{Cell, Edge, Problem, Rules, Shape, slater};
use crate::verify;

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
    pub(crate) fn choose(wanted: Option<Self>, rules: &Rules, format: Format) -> Result<Self> {
        let suitable: &[Self] = match (rules.built_in(), rules.shape()) {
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
    pub rules: &'a Rules,
    pub n: u32,
    pub cells: &'a [Cell],
    pub title: Option<&'a str>,
}

impl Figure<'_> {
    /// Writes the picture. Its notes say that no queen attacks another, so that is checked first.
    pub(crate) fn save(&self, view: View, path: &Path) -> Result<()> {
        let Self { rules, n, cells, title } = *self;
        let largest = view.largest_n(rules.shape());
        if n > largest {
            return Err(Error::too_large(format!("n = {n} is past the limit of {largest} for the {view} view")));
        }
        verify::board::check_partial(rules, n, cells)
            .map_err(|fault| Error::failed(format!("this is no placement for {rules} {n}: {fault}")))?;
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
            View::Board => flat::board(title, &self.edges(), n, &queens()),
            View::Strip => flat::strip(title, n, &queens()),
            View::Arcs => arcs::arcs(title, n, &pairs()),
            View::Square => cube::latin_square(title, n, &solid),
            View::Slices => cube::slices(title, n, rules.shape().dimensions(), cells),
            View::Perspective => perspective(title, n, &solid, STILL_ANGLE, 760.0),
            View::Rotating => {
                let angles = (0..FRAMES).map(|frame| STILL_ANGLE + TAU * f64::from(frame) / f64::from(FRAMES));
                let frames = angles.map(|angle| perspective(title, n, &solid, angle, 420.0));
                return save_animation(frames, MILLISECONDS_PER_FRAME, path);
            }
        };
        save(&scene, path)
    }

    /// What a variant's edges do, which the squares cannot show.
    fn edges(&self) -> String {
        let words = |(edge, [low, high]): (&Edge, [&str; 2])| match edge {
            Edge::Plain => None,
            Edge::Wrap => Some(format!("The {low} and {high} edges are joined.")),
            Edge::MirrorLow => Some(format!("The {low} edge is a mirror.")),
            Edge::MirrorHigh => Some(format!("The {high} edge is a mirror.")),
            Edge::Mirror => Some(format!("The {low} and {high} edges are mirrors.")),
        };
        let edges = self.rules.variant().into_iter().flat_map(|variant| &variant.movement().edges);
        edges.zip([["top", "bottom"], ["left", "right"]]).filter_map(words).join(" ")
    }

    fn plain_title(&self) -> String {
        let Self { rules, n, cells, .. } = *self;
        let shape = rules.shape();
        if rules.variant().is_some() {
            return format!("{rules}, n = {n}: {} piece{}", cells.len(), if cells.len() == 1 { "" } else { "s" });
        }
        let needed = (n as usize).pow(shape.dimensions() as u32 - 1);
        let noun = if shape == Shape::Pairing { "pair" } else { "queen" };
        let plural = if needed == 1 { "" } else { "s" };
        let part = if cells.len() == needed { String::new() } else { format!("{} of ", cells.len()) };
        format!("{rules}, n = {n}: {part}{needed} {noun}{plural}")
    }
}
