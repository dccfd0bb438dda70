//! One piece of the plain search, with a limit on its nodes.

use std::ops::ControlFlow::{self, Continue};

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::luby;
use crate::backend::cover::meter::{Meter, Work};
use crate::backend::cover::split::Subproblem;
use crate::backend::cover::state::State;
use crate::backend::cover::walk::Walk;
use crate::backend::scheduler::{Outlet, Tally};
use crate::base::watch;

/// A shortcut ends at the first cover, or before it holds up the restarts.
const SHORTCUT_LIMIT: Tally = Tally { solutions: 1, nodes: 1 << 16 };

pub(super) enum Attempt {
    /// The whole tree in a random order, from this stream of the seed.
    Restart(u64),
    /// A subproblem `floor` options deep, from the end of its path on.
    Slice { subproblem: Subproblem, floor: usize },
}

pub(super) enum End {
    Found(Vec<u32>),
    /// A restart has seen the whole tree.
    Refuted,
    /// A restart has used its nodes, or a subproblem is finished.
    Over,
    Paused(Attempt),
}

pub(super) struct Report {
    pub work: Work,
    pub end: End,
}

impl Attempt {
    /// Restarts follow Luby's sequence, in units that let them reach the bottom of the tree.
    pub fn most_nodes(&self, max_depth: usize) -> u64 {
        let units = match self {
            Self::Restart(restart) => luby(restart + 1),
            Self::Slice { .. } => 16,
        };
        (2 * max_depth as u64 + 256) * units
    }

    /// Breaks if the report is no longer wanted.
    pub fn make<S: State>(
        self,
        walk: &mut Walk<S>,
        seed: u64,
        max_depth: usize,
        outlet: &mut Outlet<Report>,
    ) -> ControlFlow<(), Report> {
        let limit = self.most_nodes(max_depth);
        let (mut dice, floor, share) = match self {
            Self::Restart(restart) => {
                let mut dice = ChaCha8Rng::seed_from_u64(seed);
                dice.set_stream(restart);
                walk.enter(&[]);
                (Some(dice), 0, 0.0)
            }
            Self::Slice { subproblem: Subproblem { path, share }, floor } => {
                walk.resume(&path, floor);
                (None, floor, share)
            }
        };
        let mut meter = Meter::default();
        let end = loop {
            meter.add(1, walk.state.ticks());
            outlet.poll()?;
            let Some(item) = walk.state.best_item(dice.as_mut()) else { break End::Found(walk.path().to_vec()) };
            let has_shortcut = dice.is_none() && walk.state.shortcut_cost(item).is_some();
            let below = has_shortcut.then(|| walk.state.shortcut(SHORTCUT_LIMIT, &mut meter));
            if below.is_none_or(|below| below.reaches(SHORTCUT_LIMIT)) {
                walk.fork(item, dice.as_mut());
            }
            match (walk.step(), &dice) {
                (true, _) if meter.total().nodes < limit => {}
                (true, None) => {
                    let subproblem = Subproblem { path: walk.path().to_vec(), share };
                    break End::Paused(Self::Slice { subproblem, floor });
                }
                (true, Some(_)) => break End::Over,
                (false, Some(_)) => break End::Refuted,
                (false, None) => {
                    watch::advance(share);
                    break End::Over;
                }
            }
        };
        Continue(Report { work: meter.total(), end })
    }
}
