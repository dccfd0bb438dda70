//! Commands, flags, exit codes and JSON fields. More of each may come.

use serde_json::Value;

use super::{copy_of, pins};

/// The parser stops at the first argument that it cannot take, so reaching `--help` shows that it took the rest.
#[test]
fn every_flag_is_still_taken_with_each_of_its_values() {
    let folder = copy_of("inputs");
    folder.run("solve --nonesuch --help").code(2);
    folder.run("solve --amo nonesuch --help").code(2);
    for (command, flags) in pins(include_str!("flags.txt")) {
        for flag in flags.split("; ") {
            let (name, values) = flag.split_once(' ').unwrap_or((flag, ""));
            for value in values.split('|') {
                folder.run(&format!("{command} {name} {value} --help")).code(0);
            }
        }
    }
}

/// Later lines use the files that earlier ones wrote.
#[test]
fn commands_keep_their_exit_codes_and_plain_answers() {
    let folder = copy_of("inputs");
    for (arguments, expected) in pins(include_str!("exits.txt")) {
        let (code, start) = expected.split_once(' ').unwrap_or((expected, ""));
        let printed = folder.output(arguments, code.parse().unwrap()).replace('\n', " / ");
        assert!(printed.starts_with(start), "`{arguments}` printed {printed}");
    }
}

/// Insists that `found` has the fields and types of `shape`, which names each type and shows one entry of each list.
fn check_shape(shape: &Value, found: &Value, place: &str) {
    match (shape, found) {
        (Value::Object(fields), Value::Object(found)) => fields.iter().for_each(|(name, shape)| {
            let place = format!("{place} .{name}");
            check_shape(shape, found.get(name).unwrap_or_else(|| panic!("{place} is missing")), &place);
        }),
        (Value::Array(shapes), Value::Array(found)) if found.len() >= shapes.len() => {
            shapes.iter().zip(found).for_each(|(shape, found)| check_shape(shape, found, place));
        }
        (Value::Null, Value::Null) => {}
        (_, Value::Bool(_)) if shape == "boolean" => {}
        (_, Value::String(_)) if shape == "string" => {}
        (_, Value::Number(number)) if shape == "number" || (shape == "integer" && !number.is_f64()) => {}
        _ => panic!("{place} should be {shape}, but is {found}"),
    }
}

#[test]
fn json_keeps_its_fields_and_their_types() {
    let folder = copy_of("inputs");
    for (arguments, shape) in pins(include_str!("json.txt")) {
        let printed = folder.command(arguments).output().unwrap();
        let first = String::from_utf8_lossy(&printed.stdout).lines().next().map(serde_json::from_str);
        let found = first.and_then(Result::ok).unwrap_or_else(|| panic!("`{arguments}` gave {printed:?}"));
        check_shape(&serde_json::from_str(shape).unwrap(), &found, arguments);
    }
}
