//! Completes the frame around the planted trades: first their partners, then orbits at random, and an exact cover last.

use itertools::{Itertools, iproduct};
use rand::RngExt;

use super::plane::{LineOrbit, Point, STEEPEST};
use super::plant::Planted;
use super::sieve::sieve;
use super::vacancies::{LAST_SITES, Site, Vacancies, sites};

/// The exact cover that is left: choose among the `options` so that each of the `items` is met once.
pub(super) struct Remainder {
    /// A point of each orbit that is already in the frame.
    pub members: Vec<Point>,
    pub items: Vec<LineOrbit>,
    pub options: Vec<Point>,
}

pub(super) fn fill(Planted { sharing, vacancies, .. }: &Planted, rng: &mut impl RngExt) -> Remainder {
    let plane = vacancies.plane;
    let mut left = vacancies.clone();
    let early_sites = sites().filter(|site| !LAST_SITES.contains(site)).collect_vec();
    // An orbit that cannot be found here is left to the exact cover.
    let mut pick = |allowed: &Vacancies, site| options(allowed, sharing, site, rng.random_range(0..plane.q)).next();
    for (orbit, &site) in iproduct!(sharing.iter().filter_map(|&point| plane.line_orbit(STEEPEST, point)), &early_sites)
    {
        if left.is_free(orbit) && left.room(site) > 0 {
            left = left.with(pick(&left.only(orbit), site).as_slice()).expect("the sieve has passed it");
        }
    }
    for &site in &early_sites {
        for _ in 0..left.room(site) {
            left = left.with(pick(&left, site).as_slice()).expect("the sieve has passed it");
        }
    }
    let open_sites = sites().filter(|&site| left.room(site) > 0);
    Remainder {
        items: left.free_orbits().collect(),
        options: open_sites.flat_map(|site| options(&left, sharing, site, 0)).collect(),
        members: left.members,
    }
}

/// A point of each orbit over the site that fits the vacancies, and is harmless wherever it is a partner.
fn options(vacancies: &Vacancies, sharing: &[Point], (y, f): Site, first_slope: i64) -> impl Iterator<Item = Point> {
    let plane = vacancies.plane;
    let of_slope = move |slope: i64| plane.point(plane.join(y, 1), plane.join(f, slope));
    let ranges = [first_slope..plane.q, 0..first_slope].into_iter();
    let found = ranges.flat_map(move |slopes| sieve(vacancies, move |slope| vec![of_slope(slope)], slopes));
    found.map(move |(slope, factor)| plane.times(factor, of_slope(slope))).filter(move |&member| {
        sharing.iter().all(|&point| plane.partner(point, member).is_none_or(|partner| plane.harmless(point, partner)))
    })
}
