//! Cubes against the gcd(n, 210) conjecture: the project's own, and new ones from the back end `borders`.

use crate::backend::borders::{Search, Stage};
use crate::base::error::{Error, Result};
use crate::problem::has_klarner_cube;
use crate::verify::counterexample::bordered::{Certificate, Cube, check};

/// The project's least counterexample, which [`find`] made.
pub(crate) const BUILT_IN: &str = include_str!("../../../data/counterexample.txt");

/// Checks the project's own counterexample, and gives its order.
pub(crate) fn checked_order() -> Result<u64> {
    Ok(checked(&BUILT_IN.parse()?)?.n as u64)
}

/// The cube of a certificate, if no queen attacks another and the conjecture allows no cube of its order.
pub(crate) fn checked(certificate: &Certificate) -> Result<Cube> {
    let cube = Cube::new(certificate).map_err(Error::failed)?;
    check(&cube).map_err(Error::failed)?;
    if has_klarner_cube(certificate.order) {
        let n = cube.n;
        return Err(Error::failed(format!("n^2 queens fit, but gcd({n}, 210) = 1, so this is no counterexample")));
    }
    Ok(cube)
}

/// A certificate that has been checked.
pub(crate) fn find(search: &Search, report: &dyn Fn(u64, Stage)) -> Result<Certificate> {
    let found = search.run(report);
    let Some(certificate) = found.certificate else {
        let (n, tries) = (search.shape.order(), found.tries);
        let best =
            found.fewest_vacancies.map(|count| format!(", and the best left {count} vacant layers on each axis"));
        let best = best.unwrap_or_default();
        return Err(Error::failed(format!("order {n} is unknown: all {tries} tries failed{best}; try another --seed")));
    };
    checked(&certificate).map_err(|fault| fault.within("the search left a fault"))?;
    Ok(certificate)
}
