//! The lines of a variant. A move runs straight over the board's mirror images, and is folded back onto the board.

use std::ops::RangeInclusive;

use itertools::{Either, Itertools, iproduct};

use super::moves::forwards;
use super::{Edge, Movement, Step};
use crate::problem::{Line, LinesThrough, Load, grid};

/// Where a move has got to.
enum Landing {
    /// The rank of a cell, and the step as the mirrors have turned it.
    Cell(usize, Step),
    Strip,
    Off,
}

impl Edge {
    fn is_mirror(self) -> bool {
        !matches!(self, Self::Plain | Self::Wrap)
    }

    /// Where `place` lies on an axis of n cells, with the strips at 0 and n + 1, and whether the axis is reversed there.
    fn fold(self, n: i64, place: i64) -> Option<(i64, bool)> {
        let within =
            |range: RangeInclusive<i64>, place, is_reversed| range.contains(&place).then_some((place, is_reversed));
        match self {
            Self::Plain => within(1..=n, place, false),
            Self::Wrap => Some(((place - 1).rem_euclid(n) + 1, false)),
            Self::MirrorLow => within(0..=n, place.abs(), place < 0),
            Self::MirrorHigh => within(1..=n + 1, n + 1 - (n + 1 - place).abs(), place > n + 1),
            Self::Mirror => {
                let past_high_strip = place.rem_euclid(2 * (n + 1)) - (n + 1);
                Some((n + 1 - past_high_strip.abs(), past_high_strip > 0))
            }
        }
    }
}

struct Board<'a> {
    movement: &'a Movement,
    n: u32,
}

impl Board<'_> {
    fn landing(&self, from: usize, step: &Step, times: i64) -> Landing {
        let (n, start) = (i64::from(self.n), grid::cell_at(self.n, step.len(), from));
        let start = start.coordinates();
        let (mut rank, mut turned, mut is_strip) = (0, Step::new(), false);
        for (axis, &change) in step.iter().enumerate() {
            let unfolded = i64::from(start[axis]) + times * i64::from(change);
            let Some((place, is_reversed)) = self.movement.edges[axis].fold(n, unfolded) else { return Landing::Off };
            is_strip |= place == 0 || place == n + 1;
            rank = rank * n + place - 1;
            turned.push(if is_reversed { -change } else { change });
        }
        if is_strip { Landing::Strip } else { Landing::Cell(rank as usize, turned) }
    }

    /// The cells that `ride` reaches from `from` either way, each with the direction that it has there.
    fn track(&self, from: usize, ride: &Step) -> Vec<(usize, Step)> {
        let mut track = vec![(from, ride.clone())];
        for sign in [1, -1] {
            for times in 1.. {
                match self.landing(from, ride, sign * times) {
                    Landing::Cell(rank, turned) if rank == from && turned == *ride => return track,
                    Landing::Cell(rank, turned) => track.push((rank, forwards(turned))),
                    Landing::Strip => {}
                    Landing::Off => break,
                }
            }
        }
        track
    }

    /// How many pieces a full board has on a track of `length` cells, which is one of `tracks` of its ride.
    fn load(&self, ride: &Step, length: usize, tracks: usize) -> Load {
        let (n, rooks) =
            (self.n as usize, (0..ride.len()).filter(|&axis| self.movement.is_rook_along(axis)).collect_vec());
        // The rook's lines that cross it hold n pieces, and so do its n copies along them.
        let fills_plane = length == n && rooks.iter().any(|&axis| ride[axis] == 0);
        // Without a mirror, the tracks are disjoint. There may be no more of them than pieces.
        let fills_board =
            !rooks.is_empty() && !meets_mirror(self.movement, ride) && tracks == n.pow(ride.len() as u32 - 1);
        match () {
            _ if is_rook(ride) => Load::ExactlyOne,
            _ if may_be_implied(self.movement, ride) && (fills_plane || fills_board) => Load::Implied,
            _ => Load::AtMostOne,
        }
    }
}

fn is_rook(ride: &Step) -> bool {
    ride.iter().map(|change| change.abs()).sum::<i32>() == 1
}

fn edges_met(movement: &Movement, step: &Step) -> impl Iterator<Item = Edge> {
    movement.edges.iter().zip(step).filter(|&(_, &change)| change != 0).map(|(&edge, _)| edge)
}

fn meets_mirror(movement: &Movement, step: &Step) -> bool {
    edges_met(movement, step).any(Edge::is_mirror)
}

/// Whether a counting argument may show that some tracks of `ride` are full.
pub(super) fn may_be_implied(movement: &Movement, ride: &Step) -> bool {
    let crosses_rook = (0..ride.len()).any(|axis| ride[axis] == 0 && movement.is_rook_along(axis));
    !is_rook(ride) && (crosses_rook || edges_met(movement, ride).any(|edge| edge == Edge::Wrap))
}

/// The lines through each cell, by its rank. Those of one cell are in the order of their numbers.
struct Table {
    lines: Vec<Vec<Line>>,
    count: i64,
}

impl Table {
    fn add<'a>(&mut self, load: Load, family: char, cells: impl IntoIterator<Item = &'a usize>) {
        self.count += 1;
        cells.into_iter().for_each(|&rank| self.lines[rank].push(load.line(family, self.count)));
    }

    fn share_line(&self, first: usize, second: usize) -> bool {
        let merged = self.lines[first].iter().merge_join_by(&self.lines[second], |a, b| a.number.cmp(&b.number));
        merged.into_iter().any(|line| line.is_both())
    }

    fn add_rides(&mut self, board: &Board) {
        let (rides, cells) = (&board.movement.rides, self.lines.len());
        let mut is_walked = vec![vec![false; cells]; rides.len()];
        for (number, ride) in rides.iter().enumerate() {
            let mut tracks = Vec::new();
            for from in 0..cells {
                if is_walked[number][from] {
                    continue;
                }
                // After a bounce, the piece may have no such direction. There it is attacked, and does not attack back.
                let role = |(rank, direction): (usize, Step)| match rides.binary_search(&direction) {
                    Ok(number) => {
                        is_walked[number][rank] = true;
                        Either::Left(rank)
                    }
                    Err(_) => Either::Right(rank),
                };
                let (riders, targets): (Vec<_>, Vec<_>) = board.track(from, ride).into_iter().partition_map(role);
                let riders = riders.into_iter().sorted_unstable().dedup().collect_vec();
                let targets = targets.into_iter().unique().filter(|rank| riders.binary_search(rank).is_err());
                tracks.push((targets.collect_vec(), riders));
            }
            for (targets, riders) in &tracks {
                if targets.is_empty() {
                    let family = if is_rook(ride) { 'r' } else { 'd' };
                    self.add(board.load(ride, riders.len(), tracks.len()), family, riders);
                }
                targets.iter().for_each(|target| self.add(Load::AtMostOne, 'o', riders.iter().chain([target])));
            }
        }
    }

    fn add_leaps(&mut self, board: &Board) {
        let pair = |(from, leap, sign)| match board.landing(from, leap, sign) {
            Landing::Cell(to, _) if to != from && !self.share_line(from, to) => Some([from.min(to), from.max(to)]),
            _ => None,
        };
        let pairs = iproduct!(0..self.lines.len(), &board.movement.leaps, [1, -1]).filter_map(pair).sorted_unstable();
        pairs.dedup().for_each(|pair| self.add(Load::AtMostOne, 'j', &pair));
    }
}

pub(super) fn table(movement: &Movement, n: u32) -> LinesThrough {
    let mut table = Table { lines: vec![Vec::new(); (n as usize).pow(movement.dimensions() as u32)], count: 0 };
    table.add_rides(&Board { movement, n });
    table.add_leaps(&Board { movement, n });
    Box::new(move |cell| table.lines[grid::rank(n, cell)].clone())
}

/// About how many lines pass through a cell.
pub(super) fn per_cell(movement: &Movement, n: u32) -> f64 {
    let of_ride = |ride: &Step| {
        let mirrors = (0..ride.len()).filter(|&axis| movement.edges[axis].is_mirror());
        let bounced =
            |axis| forwards((0..).zip(ride).map(|(at, &change)| if at == axis { -change } else { change }).collect());
        let is_closed = edges_met(movement, ride).all(|edge| matches!(edge, Edge::Wrap | Edge::Mirror));
        match mirrors.map(bounced).all(|step| movement.is_ride(&step)) {
            true => 1.0,
            false if is_closed && edges_met(movement, ride).contains(&Edge::Wrap) => f64::from(n).powi(2),
            false => 2.0 * f64::from(n),
        }
    };
    movement.rides.iter().map(of_ride).sum::<f64>() + 2.0 * movement.leaps.len() as f64
}
