//! Says that the chosen options hold an item between u and v times.
//!
//! Counts are unary: literal i of one is true exactly if it is above i. They are added in a tree, as in Bailleux and
//! Boufkhad's totalizer (2003). Long ones go through Batcher's odd-even merge, as in the cardinality networks of Asín,
//! Nieuwenhuis, Oliveras and Rodríguez-Carbonell (2011), so n options take O(n log² v) clauses.
//! Where that would still be too many, the options are added in binary.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use itertools::{Itertools, iproduct};

use super::amo::{Amo, any_of, at_most_one};
use super::binary;
use crate::model::{Bounds, Cnf, Model, Size};

/// Two counts are added directly if the product of their lengths is at most this.
const DIRECT_UP_TO: usize = 400;

/// `column` has each option of `item`, in order, as often as it holds the item.
pub(super) fn within_bounds(cnf: &mut Cnf, model: &Model, item: usize, column: &[(u32, u32)], amo: Amo) {
    let Bounds { least, most } = model.bounds_of(item);
    let (least, most) = (least as usize, most as usize);
    let weighted = column.iter().map(|&(option, _)| option).dedup_with_count().collect_vec();
    if most == 1 {
        // `rival_groups` relies on this, so here it must not rest on a count by groups.
        at_most_one(cnf, &weighted.iter().map(|&(_, option)| option as i32 + 1).collect_vec(), amo);
    }
    if least == 1 {
        cnf.clauses.push(weighted.iter().map(|&(_, option)| option as i32 + 1));
    }
    if least <= 1 && most >= column.len() {
        return;
    }
    let counts = rival_groups(model, &weighted).iter().map(|group| count_of_rivals(cnf, group)).collect_vec();
    let greatest: usize = counts.iter().map(Vec::len).sum();
    if least > greatest {
        return cnf.clauses.push([]);
    }
    if Size::is_counted_in_binary(greatest as f64, most as u32) {
        return binary::within_bounds(cnf, counts.concat(), least, most);
    }
    let total = sum(cnf, &counts, if most < greatest { most + 1 } else { least });
    total.iter().take(least).for_each(|&above| cnf.clauses.push([above]));
    total.iter().skip(most).for_each(|&above| cnf.clauses.push([-above]));
}

/// Splits (weight, option) pairs into few groups, of which a solution has at most one option each. So a board's pieces
/// are counted row by row, and the solver need not find out for itself that n rows hold at most n.
fn rival_groups(model: &Model, weighted: &[(usize, u32)]) -> Vec<Vec<(usize, u32)>> {
    let mut sharers: BTreeMap<u32, Vec<usize>> = BTreeMap::new();
    for (place, &(_, option)) in weighted.iter().enumerate() {
        let entries = model.options[option as usize].iter();
        for entry in entries.filter(|entry| entry.colour == 0 && model.bounds_of(entry.item as usize).most == 1) {
            sharers.entry(entry.item).or_default().push(place);
        }
    }
    let mut largest: BinaryHeap<_> = sharers.iter().map(|(&item, places)| (places.len(), Reverse(item))).collect();
    let (mut left, mut groups) = (weighted.iter().copied().map(Some).collect_vec(), Vec::new());
    while let Some((size, Reverse(item))) = largest.pop() {
        match sharers[&item].iter().filter(|&&place| left[place].is_some()).count() {
            0 => {}
            now if now < size => largest.push((now, Reverse(item))),
            _ => groups.push(sharers[&item].iter().filter_map(|&place| left[place].take()).collect()),
        }
    }
    groups.into_iter().chain(left.into_iter().flatten().map(|alone| vec![alone])).collect()
}

/// The weight of the one option that is chosen, or 0.
fn count_of_rivals(cnf: &mut Cnf, group: &[(usize, u32)]) -> Vec<i32> {
    let mut count = Vec::new();
    for weight in group.iter().map(|&(weight, _)| weight).sorted_unstable().dedup() {
        let as_heavy = group.iter().filter(|member| member.0 >= weight).map(|&(_, option)| option as i32 + 1);
        count.resize(weight, any_of(cnf, &as_heavy.collect_vec()));
    }
    count
}

/// The first `length` literals of the sum.
fn sum(cnf: &mut Cnf, counts: &[Vec<i32>], length: usize) -> Vec<i32> {
    if counts.len() <= 1 {
        return counts.iter().flatten().copied().take(length).collect();
    }
    let (left, right) = counts.split_at(counts.len() / 2);
    let (left, right) = (sum(cnf, left, length), sum(cnf, right, length));
    add(cnf, &left, &right, length)
}

fn add(cnf: &mut Cnf, a: &[i32], b: &[i32], length: usize) -> Vec<i32> {
    let (a, b) = (&a[..a.len().min(length)], &b[..b.len().min(length)]);
    match a.len() * b.len() {
        0 => [a, b].concat(),
        1..=DIRECT_UP_TO => add_directly(cnf, a, b, length),
        _ => {
            let [upper_half, lower_half] = [0, 1].map(|start| {
                let [a, b] = [a, b].map(|count| count.iter().copied().skip(start).step_by(2).collect_vec());
                add(cnf, &a, &b, length / 2 + 1 - start)
            });
            // The halves differ by 0, 1 or 2, so taken in turn they are in order but for neighbours.
            let rest = upper_half[1..].iter().interleave(&lower_half).copied().collect_vec();
            let rest = rest.chunks(2).flat_map(|pair| add(cnf, &pair[..1], &pair[1..], 2));
            [upper_half[0]].into_iter().chain(rest).take(length).collect()
        }
    }
}

fn add_directly(cnf: &mut Cnf, a: &[i32], b: &[i32], length: usize) -> Vec<i32> {
    let total = (0..length.min(a.len() + b.len())).map(|_| cnf.new_variable()).collect_vec();
    let is_below = |count: &[i32], value: usize| value.checked_sub(1).map(|last| -count[last]);
    for (i, j) in iproduct!(0..=a.len(), 0..=b.len()) {
        if let Some(&reached) = (i + j).checked_sub(1).and_then(|last| total.get(last)) {
            cnf.clauses.push([is_below(a, i), is_below(b, j), Some(reached)].into_iter().flatten());
        }
        if let Some(&passed) = total.get(i + j) {
            cnf.clauses.push([a.get(i).copied(), b.get(j).copied(), Some(-passed)].into_iter().flatten());
        }
    }
    total
}

#[cfg(test)]
mod tests {
    use rand::seq::SliceRandom;
    use rand::{RngExt, SeedableRng};
    use varisat::{ExtendFormula, Lit, Solver};

    use crate::model::encode::{Amo, to_cnf};
    use crate::model::{Bounds, Entry, Model};

    #[test]
    fn a_weighted_sum_is_allowed_exactly_within_its_bounds() {
        let mut dice = rand_chacha::ChaCha8Rng::seed_from_u64(16);
        for size in (0..120).step_by(3) {
            let weights: Vec<usize> = (0..size).map(|_| dice.random_range(1..=1 + size % 4)).collect();
            let least = dice.random_range(0..=weights.iter().sum::<usize>() as u32 + 1);
            let bounds = Bounds { least, most: least + dice.random_range(0..4) * dice.random_range(0..9) };
            let options = weights.iter().map(|&weight| vec![Entry::plain(0); weight]).collect();
            let model =
                Model { items: vec!["a".into()], primary: 1, bounds: vec![bounds], options, ..Model::default() };
            let (cnf, mut solver) = (to_cnf(&model, Amo::Pairwise), Solver::new());
            for clause in cnf.clauses.iter() {
                solver.add_clause(&clause.iter().map(|&it| Lit::from_dimacs(it as isize)).collect::<Vec<_>>());
            }
            let mut order: Vec<usize> = (0..size).collect();
            for chosen in 0..=size {
                order.shuffle(&mut dice);
                let literals = order.iter().enumerate().map(|(at, &option)| Lit::from_index(option, at < chosen));
                solver.assume(&literals.collect::<Vec<_>>());
                let total = order[..chosen].iter().map(|&option| weights[option] as u32).sum();
                let is_within = (bounds.least..=bounds.most).contains(&total);
                assert_eq!(solver.solve().unwrap(), is_within, "{total} of {size} options in {bounds:?}");
            }
        }
    }
}
