//! Counts literals with adders, as in Warners (1998). That propagates less than a unary count, but it is linear.

use std::collections::VecDeque;

use itertools::Itertools;

use crate::model::Cnf;

/// Says that between `least` and `most` of the `literals` are true. There must be at least `least`.
pub(super) fn within_bounds(cnf: &mut Cnf, literals: Vec<i32>, least: usize, most: usize) {
    debug_assert!(least <= literals.len());
    let most = most.min(literals.len());
    let digits = sum(cnf, literals);
    at_least(cnf, &digits, least);
    // Complementing both numbers turns their order round.
    at_least(cnf, &digits.iter().map(|digit| -digit).collect_vec(), !most);
}

/// The binary digits of the number of true literals, the lowest first.
fn sum(cnf: &mut Cnf, literals: Vec<i32>) -> Vec<i32> {
    let (mut digits, mut column) = (Vec::new(), VecDeque::from(literals));
    while !column.is_empty() {
        let mut carries = VecDeque::new();
        while column.len() > 1 {
            let inputs = column.drain(..column.len().min(3)).collect_vec();
            let [digit, carry] = add(cnf, &inputs);
            column.push_back(digit);
            carries.push_back(carry);
        }
        digits.push(column[0]);
        column = carries;
    }
    digits
}

/// The digit and the carry of two or three literals.
fn add(cnf: &mut Cnf, inputs: &[i32]) -> [i32; 2] {
    let [digit, carry] = [cnf.new_variable(), cnf.new_variable()];
    for values in 0..1_u32 << inputs.len() {
        let other_values = (0..).zip(inputs).map(|(at, &input)| if values >> at & 1 == 1 { -input } else { input });
        cnf.clauses.push(other_values.chain([if values.count_ones() % 2 == 1 { digit } else { -digit }]));
    }
    for [a, b] in inputs.iter().array_combinations() {
        cnf.clauses.push([-a, -b, carry]);
    }
    for all_but_one in inputs.iter().copied().combinations(inputs.len() - 1) {
        cnf.clauses.push(all_but_one.into_iter().chain([-carry]));
    }
    [digit, carry]
}

/// Each 1 of `number` is a 1 of the digits too, unless they have a higher 1 where it has a 0.
fn at_least(cnf: &mut Cnf, digits: &[i32], number: usize) {
    let is_one = |place: &usize| number >> place & 1 == 1;
    for place in (0..digits.len()).filter(is_one) {
        let higher_zeros = (place + 1..digits.len()).filter(|place| !is_one(place));
        cnf.clauses.push(higher_zeros.chain([place]).map(|place| digits[place]));
    }
}

#[cfg(test)]
mod tests {
    use itertools::iproduct;
    use varisat::{ExtendFormula, Lit, Solver};

    use super::*;
    use crate::model::encode::{Amo, clause_estimate, to_cnf};
    use crate::model::{Bounds, Entry, Model, Size};

    #[test]
    fn a_count_is_allowed_exactly_within_its_bounds() {
        let lit = |literal: i32| Lit::from_dimacs(literal as isize);
        for (size, least, slack) in iproduct!(1..=9, 0..=9, [0, 1, 3, 20]).filter(|(size, least, _)| least <= size) {
            let (mut cnf, mut solver) = (Cnf { variables: size as u32, ..Cnf::default() }, Solver::new());
            within_bounds(&mut cnf, (1..=size as i32).collect(), least, least + slack);
            cnf.clauses.iter().for_each(|clause| solver.add_clause(&clause.iter().copied().map(lit).collect_vec()));
            for (chosen, shift) in iproduct!(0..=size, 0..size) {
                solver.assume(&(0..size).map(|at| Lit::from_index((at + shift) % size, at < chosen)).collect_vec());
                let is_within = (least..=least + slack).contains(&chosen);
                assert_eq!(solver.solve().unwrap(), is_within, "{chosen} of {size} from {least} with {slack}");
            }
        }
    }

    #[test]
    fn a_long_count_takes_a_few_clauses_for_each_option_as_its_estimate_says() {
        let (options, bounds) = (vec![[Entry::plain(0)]; 50_000].into_iter().collect(), vec![Bounds::exactly(30_000)]);
        let model = Model { items: vec!["a".into()], primary: 1, bounds, options, ..Model::default() };
        let clauses = to_cnf(&model, Amo::Sequential).clauses.len();
        assert!(clauses < 15 * 50_000, "{clauses}");
        assert!(clause_estimate(Size::of_model(&model), Amo::Sequential).0 >= clauses as f64);
    }
}
