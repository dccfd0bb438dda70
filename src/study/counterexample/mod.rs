//! Finds a cube of n² queens whose order n = 7q is a multiple of 7, against the gcd(n, 210) conjecture.
//!
//! It plants trades that clear the hole, builds a frame around them, and ends with an exact cover.
//! docs/counterexample.md has the method. Nothing here is trusted: `verify::counterexample` checks the result.

mod frame;
mod plane;
mod plant;
mod sieve;
#[cfg(test)]
mod tests;
mod trade;
mod vacancies;

use std::ops::RangeInclusive;

use itertools::Itertools;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use self::frame::Remainder;
use self::plane::{CLASSES, DIRECTIONS, Plane, Point};
use self::trade::Trade;
use crate::backend::plain_cover;
use crate::base::error::{Error, Result};
use crate::model::{Entry, Model};
use crate::verify::counterexample::{Certificate, Piece};

/// The project's own counterexample, which `find` wrote.
pub(crate) const BUILT_IN: &str = include_str!("../../../data/counterexample.txt");

/// Checks the project's own counterexample, and gives its order.
pub(crate) fn checked_order() -> Result<u64> {
    let certificate = BUILT_IN.parse()?;
    let cube = crate::verify::counterexample::Cube::new(&certificate).map_err(Error::failed)?;
    crate::verify::counterexample::check(&cube).map_err(Error::failed)?;
    Ok(cube.n)
}

/// The orders that may be asked for. Below them the exact cover is hopeless, and above them n² would overflow.
const ORDERS: RangeInclusive<u64> = 30_000_000..=2_000_000_000;

/// A certificate for the least suitable n from `order` on. It depends on the seed, and not on the threads.
pub(crate) fn find(order: u64, seed: u64, threads: usize, progress: &dyn Fn(String)) -> Result<Certificate> {
    if !ORDERS.contains(&order) {
        return Err(Error::usage(format!("the order must lie in {}..{}", ORDERS.start(), ORDERS.end())));
    }
    let plane = Plane::at_least(order);
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let report = |step: &str| progress(format!("n = {}: {step}", plane.n));
    loop {
        report("planting the trades");
        let Some(planted) = plant::plant(&plane, &mut rng) else { continue };
        report("filling the frame");
        let remainder = frame::fill(&planted, &mut rng);
        report(&format!("exact cover of {} items by {} options", remainder.items.len(), remainder.options.len()));
        if let Some(chosen) = cover(&plane, &remainder, threads)? {
            return Ok(certificate(&plane, &[remainder.members, chosen].concat(), &planted.trades));
        }
    }
}

/// The options that complete the frame, if any do.
fn cover(plane: &Plane, Remainder { items, options, .. }: &Remainder, threads: usize) -> Result<Option<Vec<Point>>> {
    let entry = |direction: usize, point: Point| {
        let item = plane.line_orbit(direction, point).and_then(|orbit| items.binary_search(&orbit).ok());
        Entry::plain(item.expect("an option has only free lines") as u32)
    };
    let model = Model {
        items: (0..items.len()).map(|item| item.to_string().into()).collect(),
        primary: items.len(),
        options: options.iter().map(|&point| (0..DIRECTIONS.len()).map(move |d| entry(d, point))).collect(),
        ..Model::default()
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(32 << 20).build();
    let pool = pool.map_err(|error| Error::failed(format!("cannot start threads: {error}")))?;
    let chosen = pool.install(|| plain_cover(&model))?;
    Ok(chosen.map(|chosen| chosen.into_iter().sorted().map(|option| options[option as usize]).collect()))
}

/// Each orbit of the frame is two pieces, and each point that a trade brings in and no other takes out is a layer.
fn certificate(plane: &Plane, frame: &[Point], trades: &[Trade]) -> Certificate {
    let with_negative = |&point: &Point| [point, plane.times(-1, point)];
    let pieces = frame.iter().flat_map(with_negative).map(|Point { y, f }| {
        let class = plane.power(y, (plane.q - 1) / CLASSES as i64);
        ((y as u64 % 7, class as u64), Piece { residue: f as u64 % 7, slope: plane.divide(f, y) as u64 })
    });
    let targets: Vec<Point> = trades.iter().map(|trade| &trade.target).flat_map(with_negative).collect();
    let given = trades.iter().flat_map(|trade| &trade.given).flat_map(with_negative);
    Certificate {
        prime: plane.q as u64,
        classes: CLASSES as u64,
        shift: (0, 0),
        pieces: pieces.collect(),
        layers: given.filter(|point| !targets.contains(point)).map(|Point { y, f }| (y as u64, f as u64)).collect(),
    }
}
