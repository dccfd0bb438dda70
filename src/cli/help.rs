//! The layout of the help: commands in groups, options under headings, and a `-h` that fits on one screen.

use clap::{Arg, Command};
use itertools::Itertools;

const GROUPS: [(&str, &str); 3] = [
    ("Commands that search", "solve count list maximize minimize approximate sample growth problems"),
    ("Commands for batches and files", "sweep estimate merge compare report encode decode verify draw completions"),
    ("Commands for single theorems", "probe counterexample slater exile lean"),
];

/// Each heading, with the options that `-h` shows, and those that only `--help` adds.
const HEADINGS: [(&str, &str, &str); 4] = [
    ("The question", "mode goal given queens", "blocked walls invariant orbits base layout read-as"),
    (
        "The search",
        "backend amo seed certify error",
        "solver symmetry implied vectors runs proof proof-format repetitions",
    ),
    ("Parts and resuming", "", "part split shard also-done rerun-stale skip-after-timeout"),
    ("Limits", "jobs threads timeout", "memory"),
];

/// A command with fewer of those options reads well as one list.
const FEWEST_UNDER_HEADINGS: usize = 6;

/// Its heading, and whether `-h` leaves it out.
fn place(argument: &Arg) -> Option<(&'static str, bool)> {
    let is_in = |names: &str| names.split(' ').any(|name| argument.get_long() == Some(name));
    let (heading, _, rare) = HEADINGS.into_iter().find(|(_, common, rare)| is_in(common) || is_in(rare))?;
    Some((heading, is_in(rare)))
}

fn under_heading(argument: Arg) -> Arg {
    match place(&argument) {
        Some((heading, is_rare)) => argument.help_heading(heading).hide_short_help(is_rare),
        None => argument,
    }
}

fn with_headings(command: Command) -> Command {
    let has_many = command.get_arguments().filter_map(place).count() >= FEWEST_UNDER_HEADINGS;
    let command = if has_many { command.mut_args(under_heading) } else { command };
    command.mut_subcommands(with_headings)
}

pub(super) fn laid_out(program: Command) -> Command {
    let line = |name: &str| Some(format!("  {name:<15} {}\n", program.find_subcommand(name)?.get_about()?));
    let style = program.get_styles().get_header();
    let group = |(heading, names): (&str, &str)| {
        format!("{style}{heading}:{style:#}\n{}\n", names.split(' ').filter_map(line).join(""))
    };
    let groups = GROUPS.map(group).concat();
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{groups}{style}Options:{style:#}\n{{options}}{{after-help}}"
    );
    with_headings(program.help_template(template))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_in_one_group() {
        let program = super::super::definition(&super::super::COMMANDS);
        let visible = program.get_subcommands().filter(|command| !command.is_hide_set()).map(Command::get_name);
        itertools::assert_equal(visible.sorted(), GROUPS.iter().flat_map(|(_, names)| names.split(' ')).sorted());
    }
}
