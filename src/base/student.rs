//! Student's t distribution.

/// Its 97.5% point, by Fisher's series in 1/`freedom`. The last term is fitted, so that one degree of freedom is right.
pub(crate) fn t_975(freedom: f64) -> f64 {
    [1.406081, 1.589534, 2.555850, 2.822499, 2.372272, 1.959964].iter().fold(0.0, |sum, term| sum / freedom + term)
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_is_within_a_third_of_a_percent_of_the_tables() {
        for (freedom, tabled) in [(1.0, 12.7062), (2.0, 4.3027), (3.0, 3.1824), (7.0, 2.3646), (39.0, 2.0227)] {
            assert!((super::t_975(freedom) / tabled - 1.0).abs() < 0.0033, "{freedom}");
        }
    }
}
