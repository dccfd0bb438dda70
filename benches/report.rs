//! `report` and `compare` on made-up ledgers of 100,000 rows, beside the time to only split the same file into cells.

mod support;

use std::path::Path;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use sha2::{Digest, Sha256};
use support::{Bench, Target, klarner};

const ROWS: usize = 100_000;
const BACKENDS: [&str; 5] = ["cadical", "varisat", "dlx", "cover", "local"];

/// The cells in which row `index` differs from a real one.
type Shape = fn(usize) -> Vec<(&'static str, String)>;

/// Many runs of each instance: 200 sizes of 2 problems, on 5 back ends, with 50 seeds.
fn repeated(index: usize) -> Vec<(&'static str, String)> {
    vec![
        ("backend", BACKENDS[index % 5].into()),
        ("seed", (index / 5 % 50).to_string()),
        ("problem", ["queens", "slater"][index / 250 % 2].into()),
        ("n", (8 + index / 500).to_string()),
    ]
}

/// The longest tables: every row is an instance of its own.
fn distinct(index: usize) -> Vec<(&'static str, String)> {
    vec![("n", (8 + index).to_string())]
}

/// One search in as many parts as there are rows.
fn split(index: usize) -> Vec<(&'static str, String)> {
    vec![
        ("n", "30".into()),
        ("mode", "count".into()),
        ("count", "1000".into()),
        ("part", index.to_string()),
        ("parts", ROWS.to_string()),
        ("split_id", "made-up".into()),
    ]
}

/// Copies the one row of `sample` over and over, so that every column is as full as in real use.
fn write_ledger(sample: &Path, shape: Shape, rows: usize, path: &Path) -> csv::Result<()> {
    let mut reader = csv::Reader::from_path(sample)?;
    let header = reader.headers()?.clone();
    let real = reader.records().next().expect("the sweep wrote a row")?;
    let (mut writer, mut random) = (csv::Writer::from_path(path)?, ChaCha8Rng::seed_from_u64(0));
    writer.write_record(&header)?;
    for index in 0..rows {
        let seconds = 10f64.powf(random.random_range(-3.0..1.5)).to_string();
        let mut changed = shape(index);
        changed.extend([("wall_s", seconds.clone()), ("cpu_s", seconds), ("backend_used", "made-up".into())]);
        // A changed row would fail its check, so the copies are of format 4.
        changed.extend([("check", String::new()), ("format", "4".into())]);
        let cell = |name: &str, usual: &str| {
            changed.iter().find(|cell| cell.0 == name).map_or(usual.into(), |cell| cell.1.clone())
        };
        let digest = Sha256::digest(format!("{} {}\n\n\n", cell("problem", "slater"), cell("n", "8")));
        changed.push(("instance_sha256", hex::encode(digest)));
        let change = |name| changed.iter().find(|(column, _)| *column == name).map(|(_, cell)| cell.as_str());
        writer.write_record(header.iter().zip(&real).map(|(name, cell)| change(name).unwrap_or(cell)))?;
    }
    Ok(writer.flush()?)
}

fn main() -> csv::Result<()> {
    let (mut bench, folder) = (Bench::from_args(), tempfile::tempdir()?);
    let [sample, ledger, out] = ["sample.csv", "ledger.csv", "report"].map(|name| folder.path().join(name));
    let [sample_name, ledger_name, out_name] =
        [&sample, &ledger, &out].map(|path| path.to_str().expect("a UTF-8 path"));
    klarner(&["sweep", "slater", "--n", "8", "--timeout", "60", "--out", sample_name]);
    let report = || klarner(&["report", ledger_name, "--out", out_name]);

    for (name, shape) in [("repeated runs", repeated as Shape), ("distinct instances", distinct), ("parts", split)] {
        write_ledger(&sample, shape, ROWS / 10, &ledger)?;
        let tenth = bench.time(&format!("report, 10,000 {name}"), report);
        write_ledger(&sample, shape, ROWS, &ledger)?;
        let whole = bench.time(&format!("report, 100,000 {name}"), report);
        let cells = || csv::Reader::from_path(&ledger).map(|mut reader| reader.records().count());
        let baseline = bench.time(&format!("csv crate, 100,000 {name}"), cells);
        bench.figure(&format!("`report` on 100,000 {name}, in seconds"), whole, Target::AtMost(10.0));
        bench.figure(
            &format!("`report` on 100,000 {name}, over splitting them into cells"),
            whole / baseline,
            Target::None,
        );
        bench.figure(&format!("`report` on 100,000 {name}, over 10,000"), whole / tenth, Target::None);
    }
    write_ledger(&sample, repeated, ROWS, &ledger)?;
    let compare = bench.time("compare, 100,000 repeated runs", || klarner(&["compare", ledger_name]));
    bench.figure("`compare` on 100,000 repeated runs, in seconds", compare, Target::None);
    bench.finish();
    Ok(())
}
