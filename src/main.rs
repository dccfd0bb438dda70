//! The `klarner` command.

fn main() -> std::process::ExitCode {
    klarner::command_line()
}
