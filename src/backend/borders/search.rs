//! The stages in order, and further tries when one gets stuck.

use std::fmt;

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::bias::Bias;
use super::draft::Draft;
use super::fibre::Fibre;
use super::finish::Finish;
use super::shape::Shape;
use super::walk::{FLOORS, PAIRS_PER_FLOOR, Walk};
use super::{plane, tight};
use crate::base::watch;
use crate::verify::counterexample::bordered::Certificate;

/// About one try in four fails at once, in a tight place. In reach, few fail later.
pub(crate) const TRIES: u64 = 24;

/// The certificate depends on nothing else.
#[derive(Clone, Copy)]
pub(crate) struct Search {
    pub shape: Shape,
    pub seed: u64,
    /// Multiplies the work of each stage.
    pub effort: usize,
    pub tries: u64,
}

/// How far a try has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Plane,
    TightPlaces,
    Walk { border: usize, vacancies: usize },
    Finish { border: usize, vacancies: usize },
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plane => write!(f, "choosing the plane"),
            Self::TightPlaces => write!(f, "filling the tight places"),
            Self::Walk { border, vacancies } => write!(f, "walking on border {}, {vacancies} vacant", border + 1),
            Self::Finish { border, vacancies } => write!(f, "switching on border {}, {vacancies} vacant", border + 1),
        }
    }
}

#[derive(Default)]
pub(crate) struct Found {
    /// Nothing has checked it yet.
    pub certificate: Option<Certificate>,
    pub tries: u64,
    /// How many misfits have been looked at.
    pub nodes: u64,
    /// The fewest vacancies on each axis of the last border that any try has left.
    pub fewest_vacancies: Option<usize>,
}

impl Search {
    pub(crate) fn new(shape: Shape, seed: u64) -> Self {
        Self { shape, seed, effort: shape.usual_effort(), tries: TRIES }
    }

    /// `report` hears the number of the try, from 1, and its stage.
    pub(crate) fn run(&self, report: &dyn Fn(u64, Stage)) -> Found {
        let (fibre, mut found) = (Fibre::new(self.shape.fibre), Found::default());
        while found.certificate.is_none() && found.tries < self.tries {
            let mut rng = ChaCha8Rng::seed_from_u64(self.seed);
            rng.set_stream(found.tries);
            found.tries += 1;
            let number = found.tries;
            found.certificate = self.try_once(&fibre, &mut rng, &mut found, &|stage| report(number, stage));
        }
        found
    }

    fn try_once(
        &self,
        fibre: &Fibre,
        rng: &mut ChaCha8Rng,
        found: &mut Found,
        report: &dyn Fn(Stage),
    ) -> Option<Certificate> {
        let Self { shape, effort, .. } = *self;
        report(Stage::Plane);
        let torus = plane::choose(shape, fibre, effort, rng);
        let (mut draft, bias) = (Draft::new(&torus), Bias::new(shape));
        report(Stage::TightPlaces);
        tight::fill(&mut draft, rng).then_some(())?;

        // The walk and the finish of a border take about as long as each other.
        let share = 0.5 / shape.borders as f64;
        for border in 0..shape.borders {
            let mut walk = Walk::new(&draft, border, &bias);
            for floor in FLOORS {
                report(Stage::Walk { border, vacancies: walk.vacancies() });
                walk.run(&mut draft, effort * PAIRS_PER_FLOOR, floor, rng);
                watch::advance(share / FLOORS.len() as f64);
            }
            let (mut finish, stalled_at) = (Finish::new(border, effort), walk.vacancies());
            while let vacancies @ 1.. = walk.vacancies() {
                report(Stage::Finish { border, vacancies });
                if !finish.advance(&mut draft, &mut walk, rng) {
                    break;
                }
                watch::advance(share * (vacancies - walk.vacancies()) as f64 / stalled_at as f64);
            }
            found.nodes += finish.nodes as u64;
            if border + 1 == shape.borders {
                found.fewest_vacancies = found.fewest_vacancies.into_iter().chain([walk.vacancies()]).min();
            }
            (walk.vacancies() == 0).then_some(())?;
        }
        Some(draft.certificate())
    }
}
