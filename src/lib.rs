//! A research harness for non-attacking queens.
