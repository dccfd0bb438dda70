//! Counts cubes with the plain search that checks the `layers` back end.
//!
//! `cargo run --release --example plain_cubes -- 15` takes a few minutes.

#[path = "../tests/cube/plain.rs"]
mod plain;

use std::process::ExitCode;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(|argument| argument.parse()).collect::<Vec<_>>()[..] {
        [Ok(n @ 1..=31)] => {
            println!("{}", plain::Plain { n, wraps: false }.count_cubes());
            ExitCode::SUCCESS
        }
        _ => {
            eprintln!("usage: plain_cubes N, with N from 1 to 31");
            ExitCode::from(2)
        }
    }
}
