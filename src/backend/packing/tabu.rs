//! Tabu search for a heavy independent set: add a free vertex, or else swap one in for no more than its own weight.

use itertools::Itertools;
use rand::RngExt;
use rand_chacha::ChaCha8Rng;

use super::graph::Graph;
use crate::base::ragged::Ragged;
use crate::base::watch;

/// A vertex that was put out stays out for this many steps, and up to as many more.
const TENURE: u64 = 6;
/// A kick takes the least attacked of up to this many vertices.
const KICK_SAMPLE: usize = 64;
/// Added to the loss of a chosen vertex, which keeps it off the list of moves.
const CHOSEN: i32 = 1 << 30;

/// The vertices that few of a board's queens attack, numbered afresh. Inside a good pattern every cell has many
/// attackers, so a search that keeps to these is several times as fast.
pub(super) struct Fringe {
    vertices: Vec<u32>,
    weights: Vec<i32>,
    rivals: Ragged<u32>,
    start: Vec<u32>,
}

impl Fringe {
    /// `board` must be independent.
    pub fn new(graph: &Graph, board: &[u32], most_attackers: u32) -> Self {
        let mut attackers = vec![0; graph.len()];
        board.iter().flat_map(|&vertex| &graph.rivals[vertex as usize]).for_each(|&it| attackers[it as usize] += 1);
        let vertices = (0..graph.len() as u32).filter(|&it| attackers[it as usize] <= most_attackers).collect_vec();
        let mut numbers = vec![None; graph.len()];
        (0..).zip(&vertices).for_each(|(number, &vertex)| numbers[vertex as usize] = Some(number));
        let renumbered = |vertex: &u32| numbers[*vertex as usize];
        Self {
            weights: vertices.iter().map(|&vertex| graph.weight(vertex) as i32).collect(),
            rivals: vertices.iter().map(|&it| graph.rivals[it as usize].iter().filter_map(renumbered)).collect(),
            start: board.iter().filter_map(renumbered).collect(),
            vertices,
        }
    }
}

pub(super) struct Tabu<'a> {
    fringe: &'a Fringe,
    /// For each vertex, the weight of its chosen rivals less its own: what the board would lose by taking it.
    loss: Vec<i32>,
    /// The exclusive or of the numbers of its chosen rivals, which names a lone one.
    attackers: Vec<u32>,
    /// Every vertex whose loss is not positive, and some whose loss has risen since.
    moves: Vec<u32>,
    is_listed: Vec<bool>,
    barred_until: Vec<u64>,
    chosen: Vec<u32>,
    /// Where each chosen vertex stands among them.
    places: Vec<usize>,
    weight: i32,
    step: u64,
    /// How many vertices it has looked at.
    work: usize,
}

impl<'a> Tabu<'a> {
    pub fn new(fringe: &'a Fringe) -> Self {
        let size = fringe.vertices.len();
        let mut tabu = Self {
            fringe,
            loss: fringe.weights.iter().map(|weight| -weight).collect(),
            attackers: vec![0; size],
            moves: (0..size as u32).collect(),
            is_listed: vec![true; size],
            barred_until: vec![0; size],
            chosen: Vec::new(),
            places: vec![0; size],
            weight: 0,
            step: 0,
            work: 0,
        };
        fringe.start.iter().for_each(|&vertex| tabu.add(vertex));
        tabu
    }

    fn add(&mut self, vertex: u32) {
        let (weight, rivals) = (self.fringe.weights[vertex as usize], &self.fringe.rivals[vertex as usize]);
        for &rival in rivals {
            self.loss[rival as usize] += weight;
            self.attackers[rival as usize] ^= vertex;
        }
        self.loss[vertex as usize] += CHOSEN;
        self.places[vertex as usize] = self.chosen.len();
        self.chosen.push(vertex);
        self.weight += weight;
        self.work += 2 * rivals.len() + self.moves.len();
    }

    fn lower(&mut self, vertex: u32, by: i32) {
        let loss = &mut self.loss[vertex as usize];
        *loss -= by;
        if *loss <= 0 && !std::mem::replace(&mut self.is_listed[vertex as usize], true) {
            self.moves.push(vertex);
        }
    }

    fn remove(&mut self, vertex: u32, dice: &mut ChaCha8Rng) {
        let (fringe, place) = (self.fringe, self.places[vertex as usize]);
        let weight = fringe.weights[vertex as usize];
        for &rival in &fringe.rivals[vertex as usize] {
            self.lower(rival, weight);
            self.attackers[rival as usize] ^= vertex;
        }
        self.lower(vertex, CHOSEN);
        self.chosen.swap_remove(place);
        self.chosen.get(place).inspect(|&&moved| self.places[moved as usize] = place);
        self.weight -= weight;
        self.barred_until[vertex as usize] = self.step + TENURE + dice.random_range(0..=TENURE);
    }

    /// Takes `vertex`, and puts out its rivals.
    fn swap_in(&mut self, vertex: u32, dice: &mut ChaCha8Rng) {
        let (weights, rivals) = (&self.fringe.weights, &self.fringe.rivals[vertex as usize]);
        self.add(vertex);
        while let against @ 1.. = self.loss[vertex as usize] - CHOSEN + weights[vertex as usize] {
            let is_chosen = |other: &u32| self.loss[*other as usize] > CHOSEN / 2;
            let attacker = match against {
                1 => self.attackers[vertex as usize],
                _ => rivals.iter().copied().find(is_chosen).expect("an attacker"),
            };
            self.remove(attacker, dice);
        }
    }

    /// A random one of the moves that lose the least and are not barred.
    fn best_move(&mut self, dice: &mut ChaCha8Rng) -> Option<u32> {
        let (loss, is_listed) = (&self.loss, &mut self.is_listed);
        self.moves.retain(|&vertex| {
            is_listed[vertex as usize] = loss[vertex as usize] <= 0;
            is_listed[vertex as usize]
        });
        let salt: u32 = dice.random::<u32>() | 1;
        let allowed = self.moves.iter().filter(|&&vertex| self.barred_until[vertex as usize] <= self.step);
        let shuffled = |vertex: u32| (vertex ^ salt).wrapping_mul(salt).rotate_left(15).wrapping_mul(0x9e37_79b1);
        allowed.min_by_key(|&&vertex| (loss[vertex as usize], shuffled(vertex))).copied()
    }

    fn kick(&self, dice: &mut ChaCha8Rng) -> Option<u32> {
        let sample = std::iter::repeat_with(|| dice.random_range(0..self.loss.len())).take(KICK_SAMPLE);
        let losing = sample.filter(|&vertex| (1..CHOSEN / 2).contains(&self.loss[vertex]));
        let least = losing.take_while_inclusive(|&vertex| self.loss[vertex] > self.fringe.weights[vertex]);
        least.min_by_key(|&vertex| self.loss[vertex]).map(|vertex| vertex as u32)
    }

    /// The last of the heaviest sets that it meets, and about how many nanoseconds that took. It kicks once in about
    /// `calm` steps, and stops at `enough`, or after `patience` steps without a gain.
    pub fn run(mut self, patience: u64, calm: u32, enough: u32, dice: &mut ChaCha8Rng) -> (Vec<u32>, u64) {
        let (mut best, mut best_weight, mut end) = (self.chosen.clone(), self.weight, patience);
        while self.step < end && (self.weight as u32) < enough {
            watch::checkpoint();
            self.step += 1;
            let best_move = self.best_move(dice);
            let gains = best_move.is_some_and(|vertex| self.loss[vertex as usize] < 0);
            let next = best_move.filter(|_| gains || !dice.random_ratio(1, calm)).or_else(|| self.kick(dice));
            let Some(next) = next else { continue };
            if self.weight == best_weight && self.loss[next as usize] > 0 {
                best.clone_from(&self.chosen);
            }
            self.swap_in(next, dice);
            if self.weight > best_weight {
                (best_weight, end) = (self.weight, self.step + patience);
            }
        }
        let best = if self.weight == best_weight { self.chosen } else { best };
        let vertices = best.iter().map(|&vertex| self.fringe.vertices[vertex as usize]).collect();
        (vertices, 100 * self.step + 2 * self.work as u64)
    }
}
