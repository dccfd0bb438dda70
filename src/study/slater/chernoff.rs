//! From which n the three Chernoff steps in the proof of Dai and Kelly's Lemma 3.1 hold.

/// One inequality 2·exp(−exponent) ≤ 0.01 / events, which feeds a union bound over the events.
pub(super) struct Step {
    pub(super) name: &'static str,
    pub(super) inequality: &'static str,
    exponent: fn(f64) -> f64,
    log_events: fn(f64) -> f64,
}

pub(super) const STEPS: [Step; 3] = [
    Step {
        name: "rows and columns",
        inequality: "2 exp(-5 n^(1/3) / 19) <= 0.01 / (2n)",
        exponent: |n| 5.0 * n.cbrt() / 19.0,
        log_events: |n| (2.0 * n).ln(),
    },
    Step {
        name: "diagonals",
        inequality: "2 exp(-n / 50976) <= 0.01 / (3n)",
        exponent: |n| n / 50976.0,
        log_events: |n| (3.0 * n).ln(),
    },
    Step {
        name: "large rectangles",
        inequality: "2 exp(-n^2 / 7) <= 0.01 / 4^n",
        exponent: |n| n * n / 7.0,
        log_events: |n| n * 4f64.ln(),
    },
];

impl Step {
    /// The least n from which the inequality holds for ever.
    ///
    /// In logarithms, each margin is convex (the first in n^(1/3)) and negative at n = 1. So it
    /// changes sign once, and bisection finds where.
    pub(super) fn threshold(&self) -> i64 {
        let (mut fails, mut holds) = (1, 1 << 40);
        while holds - fails > 1 {
            let middle = i64::midpoint(fails, holds);
            match self.margin(middle) >= 0.0 {
                true => holds = middle,
                false => fails = middle,
            }
        }
        holds
    }

    fn margin(&self, n: i64) -> f64 {
        (self.exponent)(n as f64) - (self.log_events)(n as f64) - 200f64.ln()
    }
}

#[cfg(test)]
mod tests {
    use super::STEPS;

    #[test]
    fn the_thresholds_are_too_clear_to_depend_on_rounding() {
        for (step, expected) in STEPS.iter().zip([364_471, 1_031_953, 13]) {
            assert_eq!(step.threshold(), expected);
            assert!(step.margin(expected) > 1e-9 && step.margin(expected - 1) < -1e-9);
        }
    }
}
