//! Sweeps under limits: their ledgers, their processes, and their parts.

mod doubts;
mod edits;
mod interface;
mod ledgers;
mod limits;
mod manual;
mod merging;
mod outputs;
mod plans;
mod processes;
mod saving;
mod surroundings;
mod switches;
mod variants;

use std::time::{Duration, Instant};

/// Waits for something that another process does. The bound is far above any load, and only ends a failing test.
fn eventually(what: &str, mut happened: impl FnMut() -> bool) {
    let start = Instant::now();
    while !happened() {
        assert!(start.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}
