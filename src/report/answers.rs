//! The existence and count tables, and the b-files.

use itertools::Itertools;

use super::bfiles::{self, Term};
use super::family::{Family, Kind};
use super::ledgers::{Finding, cube_verdict};
use super::table::{Column, Table, cell, ranges, seconds, shortened};
use super::{Block, Section};
use crate::base::digest;
use crate::base::number::counted;
use crate::known::Sequence;
use crate::ledger::Reason;
use crate::problem::Puzzle;
use crate::question::{Evidence, Grounds, Mode, Status, cell_list, describe_figures};
use crate::study::conjecture::{self, prediction};

const CONJECTURE: &str = "The conjecture predicts a solution exactly when gcd(n, 210) = 1. It is false for the ordinary \
                          cube, though at no order that an exhaustive search reaches.";

/// How much of the furthest unfinished split is done.
fn progress(finding: &Finding) -> Option<String> {
    let furthest = finding.answer.unfinished.iter().max_by(|a, b| a.share.total_cmp(&b.share))?;
    Some(format!("{} done", furthest.percent()))
}

/// Why there is no answer, or with `Mode::Count`, no count.
fn why_unknown(finding: &Finding, wanted: Mode) -> String {
    let relevant = finding.setbacks.iter().filter(|&&(mode, _)| wanted == Mode::Solve || mode == wanted);
    let word = |&(_, reason): &(Mode, Reason)| if reason == Reason::Done { "no answer" } else { reason.name() };
    progress(finding).unwrap_or_else(|| relevant.map(word).unique().join(", "))
}

fn meaning(evidence: Evidence) -> String {
    let meaning = match evidence {
        Evidence::Witness => "a verified solution",
        Evidence::Lrat => "a checked proof",
        Evidence::Exhaustive => "a complete search, without a certificate",
        Evidence::Pigeonhole => "a count of the sets of cells that hold one piece at most",
        Evidence::Claimed => "the unchecked word of an outside solver",
    };
    format!("{evidence} is {meaning}")
}

fn existence_note(finding: &Finding) -> String {
    let answer = &finding.answer;
    match &finding.fault {
        Some(_) => "differs from what is known".into(),
        None if finding.evidence() == Some(Evidence::Witness) => String::new(),
        None if answer.grounds.is_some_and(|it| it.trusts_encoder) => Grounds::CAVEAT.into(),
        None if answer.status != Status::Unknown => describe_figures(&answer.figures),
        None => why_unknown(finding, Mode::Solve),
    }
}

fn existence_row(finding: &Finding) -> Vec<String> {
    let answer = &finding.answer;
    let is_settled = answer.status != Status::Unknown;
    let verdict = cube_verdict(&finding.family, answer);
    let (backend, cpu_s) = finding.found_by();
    let mut others = finding.settled_by.iter().filter(|&other| other != backend && is_settled);
    vec![
        cell(answer.question.n()),
        finding.label.clone(),
        cell(verdict.and(answer.question.n()).map(prediction)),
        answer.status.to_string(),
        cell(verdict),
        cell(finding.evidence()),
        backend.into(),
        cell((cpu_s > 0.0).then(|| seconds(cpu_s))),
        others.join(", "),
        existence_note(finding),
    ]
}

fn existence_table(family: &Family, findings: &[Finding]) -> Table {
    let mut columns = vec![Column::number("n")];
    columns.extend(["instance", "predicted", "status", "verdict", "evidence", "back end"].map(Column::text));
    columns.extend([Column::number("CPU s"), Column::text("also found by"), Column::text("notes")]);
    let evidence = findings.iter().filter_map(Finding::evidence).sorted().dedup().map(meaning).join("; ");
    let notes = [
        findings.iter().find_map(|it| cube_verdict(family, &it.answer)).map(|_| CONJECTURE.to_owned()),
        (!evidence.is_empty()).then(|| format!("Evidence: {evidence}.")),
    ];
    let (name, title) = (format!("existence-{}", family.stem()), format!("Existence: {family}"));
    Table::new(name, title, columns, findings.iter().map(existence_row).collect())
        .with_notes(notes.into_iter().flatten())
        .printed_with(|line, heading| match heading {
            "predicted" => false,
            "notes" => existence_note(&findings[line]) != describe_figures(&findings[line].answer.figures),
            _ => true,
        })
}

fn count_row(finding: &Finding) -> Vec<String> {
    let answer = &finding.answer;
    let known = finding.known.as_ref().map(|(_, term)| term);
    let mark = match (&answer.count, known) {
        _ if finding.fault.is_some() => "differs",
        (None, _) => "",
        (Some(_), Some(_)) => "matches",
        (Some(_), None) if finding.is_past_known() => "new",
        (Some(_), None) => "",
    };
    let (count, counted_by, note) = match &answer.count {
        Some(count) => {
            let note = match answer.grounds {
                Some(Grounds { evidence: Evidence::Claimed, .. }) => "claimed, not checked",
                Some(Grounds { trusts_encoder: true, .. }) => Grounds::CAVEAT,
                _ => "",
            };
            (count.to_string(), finding.counted_by.join(", "), note.into())
        }
        None => (Status::Unknown.to_string(), String::new(), why_unknown(finding, Mode::Count)),
    };
    vec![cell(answer.question.n()), finding.label.clone(), count, cell(known), mark.into(), counted_by, note]
}

fn count_table(family: &Family, counts: &[&Finding]) -> Table {
    let mut columns = vec![Column::number("n"), Column::text("instance")];
    columns.extend(["count", "known"].map(Column::number));
    columns.extend(["mark", "counted by", "notes"].map(Column::text));
    let shipped = Sequence::counting(&counts[0].answer.question).map(|sequence| sequence.credit);
    let credits = counts.iter().filter_map(|finding| Some(finding.known.as_ref()?.0.as_str())).chain(shipped);
    let source = match credits.unique().join(", and ").as_str() {
        "" => "klarner has no known terms for this family.".into(),
        credits => format!("Known terms: {credits}. A count is new if its n is past their end."),
    };
    let rows = counts.iter().map(|finding| count_row(finding)).collect();
    Table::new(format!("counts-{}", family.stem()), format!("Counts: {family}"), columns, rows).with_notes([source])
}

/// One for each sequence. Counts with given or blocked cells make one if they have the same cells, or the same files.
fn b_files(family: &Family, counts: &[&Finding]) -> Vec<Block> {
    let cells_of = |finding: &Finding| {
        let puzzle = finding.answer.question.puzzle();
        let listed = |it: &Puzzle| {
            let walls = if it.walls.is_empty() { String::new() } else { format!(", walls {}", cell_list(&it.walls)) };
            format!("given {}, blocked {}{walls}", cell_list(&it.given), cell_list(&it.blocked))
        };
        let cells = finding.cell_files.clone().or_else(|| puzzle.map(listed)).filter(|_| family.kind == Kind::Cells);
        // The first side is n, so boards whose other sides agree make a sequence.
        let sides = puzzle.and_then(|it| Some(format!("nx{}, ", it.sides.as_ref()?.sides()?[1..].iter().format("x"))));
        sides.into_iter().chain(cells).collect::<String>()
    };
    let sequences = counts.iter().copied().into_group_map_by(|finding| cells_of(finding));
    let (stem, is_alone) = (family.stem(), sequences.len() == 1);
    let blocks = |(cells, counts): (String, Vec<&Finding>)| {
        let name = if is_alone { format!("b-{stem}") } else { format!("b-{stem}_{:.8}", digest::of_bytes(&cells)) };
        let legend = (!is_alone).then(|| Block::Note(format!("{name} is for {}.", shortened(&cells, 80))));
        let offset = counts.iter().find_map(|finding| finding.known_span.as_ref().map(|span| *span.start()));
        legend.into_iter().chain(bfiles::blocks(name, counts.into_iter().filter_map(term).collect(), offset))
    };
    let sequences = sequences.into_iter().filter(|_| family.kind != Kind::LooseFiles);
    sequences.sorted_by(|a, b| a.0.cmp(&b.0)).flat_map(blocks).collect()
}

fn term(Finding { answer, fault, .. }: &Finding) -> Option<Term> {
    let value = answer.count.as_ref().filter(|_| fault.is_none()).map(ToString::to_string);
    let is_claimed = answer.grounds.is_some_and(|grounds| grounds.evidence == Evidence::Claimed);
    Some(Term { n: answer.question.n()?, value, is_claimed })
}

fn family_section(findings: &[Finding], is_comparison: bool) -> Section {
    let family = &findings[0].family;
    let mut blocks = Vec::new();
    if !family.orbits {
        // The summary or the counts then say as much.
        let is_counted = |it: &Finding| it.was_counted && cube_verdict(family, &it.answer).is_none();
        let is_spare = is_comparison || findings.iter().all(is_counted);
        blocks.push((if is_spare { Block::SpareTable } else { Block::Table })(existence_table(family, findings)));
    }
    if family.orbits || findings.iter().any(|finding| finding.was_counted) {
        // A refutation is a count of 0, even if no run set out to count.
        let is_listed = |finding: &&Finding| family.orbits || finding.was_counted || finding.answer.count.is_some();
        let counts = findings.iter().filter(is_listed).collect_vec();
        blocks.push(Block::Table(count_table(family, &counts)));
        blocks.extend(b_files(family, &counts));
    }
    Section { title: family.to_string(), blocks }
}

/// The sizes of these findings, each unfinished split with its share. Where n names no instance, their number.
fn sizes(chosen: Vec<&Finding>, n_names_instance: bool, shows_progress: bool) -> String {
    let share = |finding: &Finding| progress(finding).filter(|_| shows_progress);
    let (under_way, rest): (Vec<&Finding>, Vec<&Finding>) =
        chosen.into_iter().partition(|found| share(found).is_some());
    let mut pieces = match rest.len() {
        _ if n_names_instance => ranges(rest.iter().filter_map(|finding| finding.answer.question.n())),
        0 => Vec::new(),
        count => vec![counted(count, "instance")],
    };
    for finding in under_way {
        let name =
            if n_names_instance { cell(finding.answer.question.n()) } else { finding.answer.question.to_string() };
        pieces.push(format!("{name} ({})", cell(share(finding))));
    }
    pieces.join(", ")
}

fn summary_row(findings: &[Finding]) -> Vec<String> {
    let all_sizes = || findings.iter().map(|finding| finding.answer.question.n());
    let n_names_instance = all_sizes().all(|n| n.is_some()) && all_sizes().all_unique();
    let those = |shows_progress: bool, test: &dyn Fn(&Finding) -> bool| {
        sizes(findings.iter().filter(|finding| test(finding)).collect(), n_names_instance, shows_progress)
    };
    let has_counts = findings.iter().any(|finding| finding.was_counted);
    vec![
        findings[0].family.to_string(),
        those(false, &|finding| finding.answer.status == Status::Sat),
        those(false, &|finding| finding.answer.status == Status::Unsat),
        those(true, &|finding| finding.answer.status == Status::Unknown),
        those(false, &|finding| has_counts && finding.answer.count.is_some()),
        those(true, &|finding| finding.was_counted && finding.answer.count.is_none()),
    ]
}

/// A line for each failure, and one for all the counterexamples.
pub(super) fn alarms(findings: &[Finding]) -> Vec<Block> {
    let refutes = |Finding { answer, fault, .. }: &&Finding| {
        fault.is_none() && answer.status == Status::Sat && answer.question.puzzle().is_some_and(conjecture::forbids)
    };
    let cubes = findings.iter().filter(refutes).map(|finding| &finding.answer.question).collect_vec();
    let against = cubes.split_first().map(|(first, others)| match others.len() {
        0 => format!("Counterexample: {first} has a solution, against the conjecture."),
        more => format!("Counterexample: {first} and {more} more have solutions, against the conjecture."),
    });
    let failures = findings.iter().filter_map(|finding| Some(format!("Failure: {}.", finding.fault.as_ref()?)));
    failures.chain(against).map(Block::Alarm).collect()
}

/// A summary, and then one section for each family.
pub(super) fn sections(findings: &[Finding], is_comparison: bool) -> Vec<Section> {
    if findings.is_empty() {
        return Vec::new();
    }
    let families = || findings.chunk_by(|a, b| a.family == b.family);
    let columns = ["problem", "sat", "unsat", "unknown", "counted", "count unknown"].map(Column::text).into();
    let table = Table::new("summary", "The sizes n, by their answer", columns, families().map(summary_row).collect());
    let summary = Section { title: "Summary".into(), blocks: vec![Block::Table(table)] };
    [summary].into_iter().chain(families().map(|findings| family_section(findings, is_comparison))).collect()
}
