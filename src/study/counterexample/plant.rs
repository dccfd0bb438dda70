//! Chooses the four trades that clear the hole, so that one frame can hold all the points that they take out.
//!
//! The layer 0 stays. Splits take out the layers ±q and ±2q. A layer in the middle third is never harmless, so a move
//! first carries ±3q along their L_3 line, and a third split takes them out where they land.

use std::iter::from_fn;

use itertools::Itertools;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::plane::{Plane, Point};
use super::sieve::{Footprint, sieve};
use super::trade::{MOVE, SPLIT, Shape, Trade};
use super::vacancies::{LAST_SITES, Vacancies, site};

/// How many splits are listed for each target.
const LISTED: usize = 60_000;
/// How many lengths of a shift one run of the sieve tries.
const RUN: i64 = 1 << 14;

/// Trades that fit together.
pub(super) struct Planted<'a> {
    pub trades: Vec<Trade>,
    /// The points that the splits bring in. Each shares its L_3 line with a *partner* in the frame.
    pub sharing: Vec<Point>,
    pub vacancies: Vacancies<'a>,
}

/// The fourth trade would fit beside three given ones about once in 10¹¹ tries. So the splits are listed apart, each beside
/// the move alone, and the lists are searched for three that fit together.
///
/// Gives up if the move turns out to be a poor one.
pub(super) fn plant<'a>(plane: &'a Plane, rng: &mut impl RngExt) -> Option<Planted<'a>> {
    let (moved, _) = trades(&MOVE, plane.hole(3), &Vacancies::new(plane), rng).next()?;
    let (landing, vacancies) = (moved.landing(plane)?, Vacancies::new(plane).with(&moved.taken)?);
    let lists = [1, 2].map(|j| trades(&SPLIT, plane.hole(j), &vacancies, rng).take(LISTED).collect_vec());
    trades(&SPLIT, landing, &vacancies, rng).take(LISTED).find_map(|(middle, footprint)| {
        let [firsts, seconds] =
            lists.each_ref().map(|list| list.iter().filter(|(_, other)| footprint.misses(other)).collect_vec());
        let pairs = firsts.iter().cartesian_product(&seconds);
        let mut fitting = pairs.filter(|((_, first), (_, second))| first.misses(second));
        fitting.find_map(|((first, _), (second, _))| place(&moved, [&middle, first, second], &vacancies))
    })
}

/// Trades that take out `target` and fit the vacancies. If there are any, they never end.
fn trades(
    shape: &Shape,
    target: Point,
    vacancies: &Vacancies,
    rng: &mut impl RngExt,
) -> impl Iterator<Item = (Trade, Footprint)> {
    let plane = vacancies.plane;
    let residues = lengths_mod_7(shape, target, plane);
    let runs = from_fn(move || {
        let &(a, b) = residues.choose(rng)?;
        Some((plane.join(a, rng.random_range(1..plane.q)), b, rng.random_range(0..plane.q - RUN)))
    });
    runs.flat_map(move |(a, b, first)| {
        let trade = move |t: i64| shape.trade(plane, target, [a, plane.join(b, t)]);
        let found = sieve(vacancies, move |t| trade(t).taken, first..first + RUN);
        let on_target = found.filter(move |&(_, factor)| plane.times(factor, target) == target);
        on_target.filter_map(move |(t, factor)| {
            let trade = trade(t).times(plane, factor);
            Footprint::of(plane, &trade.taken).map(|footprint| (trade, footprint))
        })
    })
}

/// The lengths of the two shifts, mod 7, that leave the last sites empty for the exact cover.
fn lengths_mod_7(shape: &Shape, target: Point, plane: &Plane) -> Vec<(i64, i64)> {
    let spares = |&(a, b): &(i64, i64)| {
        shape.trade(plane, target, [a, b]).taken.iter().all(|&point| !LAST_SITES.contains(&site(point)))
    };
    (0..7).cartesian_product(0..7).filter(spares).collect()
}

/// Scales each split to where it can be harmless. The move goes with the first, which takes out its landing.
fn place<'a>(moved: &Trade, splits: [&Trade; 3], vacancies: &Vacancies<'a>) -> Option<Planted<'a>> {
    let plane = vacancies.plane;
    let vacancies = splits.iter().try_fold(vacancies.clone(), |left, split| left.with(&split.taken))?;
    let multipliers: Vec<i64> = splits.iter().map(|split| best_multiplier(split, &vacancies)).collect::<Option<_>>()?;
    let mut trades = splits.iter().zip(&multipliers).map(|(split, &by)| split.times(plane, by)).collect_vec();
    let sharing = trades.iter().flat_map(|split| split.given.clone()).collect();
    trades.push(moved.times(plane, multipliers[0]));
    Some(Planted { trades, sharing, vacancies })
}

/// The partners that the frame already has must be harmless, and the others should have as much choice as can be.
fn best_multiplier(split: &Trade, Vacancies { plane, members, .. }: &Vacancies) -> Option<i64> {
    let pairs = split.given.iter().cartesian_product(members);
    let pairs = pairs.filter_map(|(&point, &member)| Some((point, plane.partner(point, member)?))).collect_vec();
    let least_choice = |by: i64| {
        let mut choices = split.given.iter().map(|&point| plane.harmless_partners(plane.times(by, point)));
        choices.try_fold(i64::MAX, |least, choice| (choice > 0).then(|| least.min(choice)))
    };
    let harmless =
        |&(_, by): &(i64, i64)| pairs.iter().all(|&(a, b)| plane.harmless(plane.times(by, a), plane.times(by, b)));
    plane.multipliers().filter_map(|by| Some((least_choice(by)?, by))).filter(harmless).max().map(|(_, by)| by)
}
