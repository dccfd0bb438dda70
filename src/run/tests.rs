//! Tests of the arithmetic behind totals and estimates.
