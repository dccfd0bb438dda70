//! A `split_id` keeps its subproblems for good, or old and new parts would add up to a wrong total.

use itertools::Itertools;

use super::{copy_of, pins};

fn check_parts(table: &str) {
    let folder = copy_of("inputs");
    for (arguments, expected) in pins(table) {
        let (split_id, parts, counts) = expected.splitn(3, ' ').collect_tuple().unwrap();
        for (part, count) in counts.split(' ').enumerate() {
            let arguments = format!("count {arguments} --part {part}/{parts}");
            let answer = folder.json(&arguments, 0);
            // Most parts of a cube hold no solution, so their anchors tell them apart.
            let anchors = answer["details"].get("anchors").map(|anchors| format!("+{anchors}")).unwrap_or_default();
            assert_eq!(answer["split_id"], split_id, "{arguments}");
            assert_eq!(format!("{}{anchors}", answer["count"].as_str().unwrap()), count, "{arguments}");
        }
    }
}

#[test]
fn every_part_keeps_its_count() {
    check_parts(include_str!("parts.txt"));
}

/// Above 262,144 nodes, `cover` cuts its tree by an estimate that it draws with a shuffle.
#[test]
fn the_parts_of_a_large_tree_keep_their_counts() {
    check_parts(include_str!("large-parts.txt"));
}

/// `packing` mirrors its tree only in `solve`, so that partition has no counts.
#[test]
fn every_solved_part_keeps_its_answer() {
    let folder = copy_of("inputs");
    for (arguments, expected) in pins(include_str!("solved-parts.txt")) {
        let (split_id, parts, answers) = expected.split(' ').collect_tuple().unwrap();
        for (part, has_solution) in answers.chars().enumerate() {
            let code = if has_solution == 'y' { 10 } else { 20 };
            let answer = folder.json(&format!("solve {arguments} --part {part}/{parts}"), code);
            assert_eq!(answer["split_id"], split_id, "{arguments}");
        }
    }
}
