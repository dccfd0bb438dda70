//! Chooses the parts of a search that saves itself as it goes, so that each takes about the same time.

use crate::question::Part;

/// How long a part should search.
const AIM_S: f64 = 20.0;
/// The first part is smaller, so that something is saved soon.
const FIRST_AIM_S: f64 = 2.0;
/// A part is given up, and split, when it has taken this many times the aim and is not half done.
const PATIENCE: f64 = 2.5;
/// Each part repeats the set-up, so it should search this many times as long.
const SET_UPS_PER_PART: f64 = 8.0;
/// What a search that reports no progress is taken to have done when it is given up.
const SILENT_SHARE: f64 = 1.0 / 32.0;

pub(super) struct Pace {
    /// The parts that are left. The next is the last.
    left: Vec<Part>,
    /// No part is split once it has one subproblem.
    subproblems: u64,
    /// What the whole search would take at the latest pace.
    whole_s: Option<f64>,
    aim_s: f64,
}

impl Pace {
    pub(super) fn new(mut left: Vec<Part>, whole_s: Option<f64>) -> Self {
        left.sort_by_key(|part| part.of);
        Self { left, subproblems: Part::MAX_PARTS / 2, whole_s, aim_s: FIRST_AIM_S }
    }

    pub(super) fn limit_to(&mut self, subproblems: u64) {
        self.subproblems = subproblems.min(self.subproblems);
    }

    fn can_split(&self, part: Part) -> bool {
        part.index + part.of < self.subproblems
    }

    pub(super) fn is_done(&self) -> bool {
        self.left.is_empty()
    }

    /// Whether the search is past trying to end in one piece.
    pub(super) fn is_splitting(&self) -> bool {
        self.whole_s.is_some() || self.left != [Part::WHOLE]
    }

    pub(super) fn next(&mut self) -> Option<Part> {
        let mut part = self.left.pop()?;
        while self.can_split(part) && self.whole_s.is_some_and(|whole_s| whole_s / part.of as f64 > self.aim_s) {
            self.left.push(Part { index: part.index + part.of, of: 2 * part.of });
            part.of *= 2;
        }
        Some(part)
    }

    /// Whether `part`, which has done `share` of its work in `elapsed_s`, should be split instead of waited for.
    pub(super) fn is_too_slow(&self, part: Part, elapsed_s: f64, share: Option<f64>) -> bool {
        let is_hopeless =
            share.is_some_and(|share| elapsed_s > self.aim_s && elapsed_s / share > 4.0 * PATIENCE * self.aim_s);
        self.can_split(part)
            && (is_hopeless || elapsed_s > PATIENCE * self.aim_s && share.is_none_or(|share| share < 0.5))
    }

    /// Goes by a search of `part` that has done `share` of its work in `elapsed_s`.
    pub(super) fn expect(&mut self, part: Part, elapsed_s: f64, share: Option<f64>) {
        self.whole_s = Some(elapsed_s / share.unwrap_or(SILENT_SHARE) * part.of as f64);
    }

    pub(super) fn give_up(&mut self, part: Part, elapsed_s: f64, share: Option<f64>) {
        self.expect(part, elapsed_s, share);
        self.left.push(part);
    }

    pub(super) fn finish(&mut self, part: Part, set_up_s: f64, search_s: f64) {
        // Parts differ, so one quick part does not make the next much larger.
        self.whole_s = Some((search_s * part.of as f64).max(self.whole_s.unwrap_or(0.0) / 2.0));
        self.aim_s = (2.0 * self.aim_s).min(AIM_S).max(SET_UPS_PER_PART * set_up_s);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ledger::tiling::Tiling;

    /// Plays a search whose subproblems take these times, and that is killed after `budget` parts.
    fn play(costs: &[f64], finished: &mut Vec<(Part, f64)>, budget: usize) {
        let mut pace = Pace::new(Tiling::by_halves(finished.iter().map(|&(part, _)| part)).missing(), None);
        pace.limit_to(costs.len() as u64);
        for _ in 0..budget {
            let Some(part) = pace.next() else { return };
            let cost: f64 = part.take(costs).sum();
            let mut seconds = (1..).map(f64::from).take_while(|&elapsed_s| elapsed_s < cost);
            match seconds.find(|&elapsed_s| pace.is_too_slow(part, elapsed_s, Some(elapsed_s / cost))) {
                Some(elapsed_s) => pace.give_up(part, elapsed_s, Some(elapsed_s / cost)),
                None => {
                    pace.finish(part, 0.01, cost);
                    finished.push((part, cost));
                }
            }
        }
    }

    #[test]
    fn the_parts_take_each_subproblem_once_and_none_is_long_however_often_the_search_is_killed() {
        let costs: Vec<f64> = (0..5000).map(|number| if number % 64 == 5 { 9.0 } else { 0.5 }).collect();
        for budget in [3, 10, usize::MAX] {
            let mut finished = Vec::new();
            while !Tiling::of(finished.iter().map(|&(part, _)| part), 1).is_whole() {
                play(&costs, &mut finished, budget);
            }
            assert!((0..5000).all(|number| finished.iter().filter(|(part, _)| part.holds(number)).count() == 1));
            assert!(finished[0].1 <= 10.0 && finished.iter().all(|&(_, cost)| cost <= 100.0), "{finished:?}");
            assert!(budget < usize::MAX || finished.len() < 500, "{}", finished.len());
        }
    }
}
