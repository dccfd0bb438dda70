//! How many nodes lay below the recent nodes that had a shortcut, which tells whether the next one is worth taking.

/// It is kept for one subproblem, so that what it says does not depend on the threads.
#[derive(Default)]
pub(super) struct SubtreeSizes {
    /// For each depth, a running mean.
    means: Vec<Option<u64>>,
    /// The depths on the path that have asked, with the nodes up to there.
    open: Vec<(usize, u64)>,
}

impl SubtreeSizes {
    /// The walk has come to `depth` after so many nodes, so all that was that deep is finished.
    #[inline]
    pub fn arrive(&mut self, depth: usize, nodes: u64) {
        while let Some((depth, before)) = self.open.pop_if(|(asked, _)| *asked >= depth) {
            let below = nodes - before;
            self.means[depth] = Some(self.means[depth].map_or(below, |mean| (3 * mean + below) / 4));
        }
    }

    /// A guess at the nodes below this one. The first at each depth is taken to have plenty.
    pub fn expect(&mut self, depth: usize, nodes: u64) -> u64 {
        self.means.resize(self.means.len().max(depth + 1), None);
        self.open.push((depth, nodes));
        self.means[depth].unwrap_or(u64::MAX)
    }
}
