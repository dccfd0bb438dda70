//! `klarner report`, on real sweeps and on ledgers written by hand.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::support::{Folder, whole_ledger};

const HEADER: &str = "problem,n,mode,backend,part,parts,split_id,status,reason,count,wall_s";

fn with_ledger(rows: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.write("runs.csv", whole_ledger(&format!("{HEADER}\n{}\n", rows.join("\n"))));
    folder
}

fn with_sweep() -> Folder {
    let folder = Folder::new();
    folder.run("sweep queens,slater --n 1..6 --mode count --backend dlx,varisat --timeout 60 --out runs.csv").success();
    folder
}

/// The answers of a real sweep, with times above the timer's floor, so that there is something to plot.
fn with_slow_runs() -> Folder {
    let rows = with_sweep().rows("runs.csv").into_iter().zip(1..).map(|(row, tenths)| {
        let cells = ["problem", "n", "mode", "backend", "amo", "status", "reason", "count"].map(|it| row[it].as_str());
        format!("{},{}\n", cells.join(","), f64::from(tenths) / 10.0)
    });
    let folder = Folder::new();
    let header = "problem,n,mode,backend,amo,status,reason,count,wall_s\n";
    folder.write("runs.csv", whole_ledger(&(header.to_owned() + &rows.collect::<String>())));
    folder
}

/// Every file under `root`, by its path from there.
fn files(root: &Path) -> BTreeMap<String, Vec<u8>> {
    let (mut found, mut folders) = (BTreeMap::new(), vec![root.to_owned()]);
    while let Some(folder) = folders.pop() {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else {
                found.insert(path.strip_prefix(root).unwrap().display().to_string(), fs::read(path).unwrap());
            }
        }
    }
    found
}

fn report(folder: &Folder, arguments: &str, out: &str) -> BTreeMap<String, Vec<u8>> {
    folder.run(&format!("report {arguments} --out {out}")).success();
    files(&folder.path(out))
}

#[test]
fn a_sweep_becomes_tables_b_files_plots_and_one_page() {
    let folder = with_slow_runs();
    let written = report(&folder, "runs.csv --png --pdf", "out");
    let counts = "out/tables/counts-queens.csv";
    assert_eq!(folder.column(counts, "count"), ["1", "0", "0", "2", "10", "4"]);
    assert_eq!(folder.column(counts, "mark"), ["matches"; 6]);
    assert_eq!(folder.column(counts, "counted_by"), ["dlx, varisat"; 6]);
    assert_eq!(folder.column("out/tables/summary.csv", "unsat"), ["2, 3", "2, 3, 6"]);
    assert_eq!(folder.read("out/bfiles/b-queens.txt"), "1 1\n2 0\n3 0\n4 2\n5 10\n6 4\n");
    let latex = folder.read("out/tables/counts-queens.tex");
    assert!(
        latex.contains("{rrrll}\n\\toprule\n") && latex.contains("5 &    10 &    10 & matches & dlx, varisat \\\\")
    );
    assert!(folder.read("out/report.md").contains("| 5 |    10 |    10 | matches | dlx, varisat |"));
    for plot in ["time-queens-count", "cactus-all_problems-count", "scatter-all_problems-count-1"] {
        assert!(folder.read(&format!("out/plots/{plot}.svg")).contains("varisat"), "{plot}");
        assert!(written[&format!("plots/{plot}.png")].starts_with(b"\x89PNG"), "{plot}");
        assert!(written[&format!("plots/{plot}.pdf")].starts_with(b"%PDF-"), "{plot}");
        assert!(folder.read("out/report.tex").contains(&format!("{{plots/{plot}.pdf}}")), "{plot}");
    }
    let page = folder.read("out/report.html");
    assert_eq!(page.matches("<svg").count(), written.keys().filter(|name| name.ends_with(".svg")).count());
    // Each problem's medians are there twice: as a grid, and in full.
    let tables = written.keys().filter(|name| name.starts_with("tables/") && name.ends_with(".tex")).count();
    assert_eq!(page.matches("<table").count(), tables + 2);
    assert!(!page.contains("src=") && !page.contains("url(") && !page.replace("href=\"#", "").contains("href="));
}

#[test]
fn existence_rests_on_a_verified_solution_even_where_there_is_a_count() {
    let folder = Folder::new();
    folder.run("sweep queens --n 5 --mode count --backend dlx --out runs.csv").success();
    folder.run("sweep queens --n 5 --backend construct --out runs.csv").success();
    folder.run("report runs.csv --out out").success();
    let row = &folder.rows("out/tables/existence-queens.csv")[0];
    assert_eq!([&row["evidence"], &row["back_end"], &row["also_found_by"]], ["witness", "construct", "dlx"]);
    assert_eq!(folder.column("out/tables/counts-queens.csv", "counted_by"), ["dlx"]);
}

#[test]
fn the_same_rows_give_the_same_bytes_in_any_order_and_after_a_spreadsheet() {
    let folder = with_sweep();
    let expected = report(&folder, "runs.csv", "first");
    let text = folder.read("runs.csv");
    let (header, rows) = text.split_once('\n').unwrap();
    let backwards: Vec<&str> = rows.lines().rev().collect();
    folder.write("late.csv", format!("{header}\n{}\n", backwards[..9].join("\n")));
    folder.write("deep/early.csv", format!("{header}\n{}\n", backwards[7..].join("\n")));
    assert!(report(&folder, "late.csv deep/early.csv", "second") == expected);
    assert!(report(&folder, "deep/early.csv runs.csv late.csv", "third") == expected);

    let mut sheet = String::from("\u{feff}My runs;;\r\n\r\n");
    for record in csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes()).records() {
        let local =
            |cell: &str| if cell.parse::<f64>().is_ok() { cell.replace('.', ",") } else { format!("\"{cell}\"") };
        let cells: Vec<String> = record.unwrap().iter().rev().map(local).collect();
        sheet += &format!("{};remark\r\n;;;\r\n", cells.join(";"));
    }
    assert!(report(folder.write("sheet.csv", sheet), "sheet.csv", "fourth") == expected);
}

#[test]
fn a_count_that_a_spreadsheet_rounded_is_refused_by_row() {
    let folder = with_ledger(&["queens,8,count,a,,,,sat,done,92,1", "queens,21,count,a,,,,sat,done,3.15E+11,1"]);
    folder.refuses("report runs.csv --out out", 1, "line 3: column count: '3.15E+11' was rounded");
    assert!(!folder.path("out").exists());
}

#[test]
fn a_count_that_differs_from_the_known_term_is_marked_and_fails() {
    let folder = with_ledger(&[
        "latin3d,12,solve,a,,,,unsat,done,,1",
        "latin3d,13,count,a,,,,sat,done,625,1",
        "latin3d,17,count,a,,,,sat,done,9999,1",
    ]);
    folder.refuses("report runs.csv --out out", 1, "give 625, but the literature has 624; see a (runs.csv, line 3)");
    assert_eq!(folder.column("out/tables/counts-latin3d.csv", "mark"), ["matches", "differs", "new"]);
    assert_eq!(folder.read("out/bfiles/b-latin3d.txt"), "12 0\n");
    assert!(folder.read("out/report.html").contains("Failure: latin3d 13"));
}

#[test]
fn cubes_are_set_against_the_conjecture() {
    let folder = with_ledger(&[
        "latin3d,17,solve,a,,,,sat,done,,1",
        "latin3d,18,solve,a,,,,sat,done,,1",
        "latin3d,20,solve,a,,,,unknown,timeout,,1",
    ]);
    folder.run("report runs.csv --out out").success();
    assert_eq!(folder.column("out/tables/existence-latin3d.csv", "verdict"), ["agrees", "counterexample", "open"]);
    assert!(folder.read("out/report.md").contains("Counterexample: latin3d 18"));
    with_ledger(&["latin3d,19,solve,a,,,,unsat,done,,1"]).refuses("report runs.csv --out out", 1, "Klarner's formula");
}

#[test]
fn rows_that_disagree_write_nothing() {
    let folder = with_ledger(&["queens,40,count,a,,,,sat,done,5,1", "queens,40,count,b,,,,sat,done,6,1"]);
    folder.refuses("report runs.csv --out out", 1, "a (runs.csv, line 2) counts 5, but b (runs.csv, line 3) counts 6");
    assert!(!folder.path("out").exists());
}

#[test]
fn an_unfinished_split_reads_unknown_with_its_share_in_every_table() {
    let folder = with_ledger(&[
        "latin3d,16,count,a,0,2,x,unsat,done,0,1",
        "latin3d,16,count,b,1,2,x,unsat,done,0,1",
        "latin3d,17,count,a,0,2,y,sat,done,7,1",
        "latin3d,18,count,a,0,4,z,unsat,done,0,1",
        "latin3d,18,count,a,1,4,z,unknown,timeout,,1",
    ]);
    folder.run("report runs.csv --out out").success();
    let column = |table: &str, name| folder.column(&format!("out/tables/{table}.csv"), name);
    assert_eq!(column("existence-latin3d", "status"), ["unsat", "sat", "unknown"]);
    assert_eq!(column("existence-latin3d", "notes"), ["", "", "25.0% done"]);
    assert_eq!(column("counts-latin3d", "count"), ["0", "unknown", "unknown"]);
    assert_eq!(column("counts-latin3d", "counted_by"), ["a+b", "", ""]);
    assert_eq!(column("counts-latin3d", "notes"), ["", "50.0% done", "25.0% done"]);
    assert_eq!(column("summary", "unknown"), ["18 (25.0% done)"]);
    assert_eq!(column("summary", "count_unknown"), ["17 (50.0% done), 18 (25.0% done)"]);
    assert_eq!(folder.read("out/bfiles/b-latin3d.txt"), "16 0\n");
}

#[test]
fn a_b_file_stops_at_the_first_gap() {
    for fifth in ["queens,5,count,a,,,,unknown,timeout,,1", "queens,5,solve,a,,,,sat,done,,1"] {
        let folder = with_ledger(&["queens,4,count,a,,,,sat,done,2,1", fifth, "queens,6,count,a,,,,sat,done,4,1"]);
        folder.run("report runs.csv --out out").success();
        assert_eq!(folder.read("out/bfiles/b-queens.txt"), "4 2\n");
    }
}

#[test]
fn given_cells_files_and_orbits_never_fill_the_plain_table() {
    let folder = Folder::new();
    folder.write("corner.txt", "1 1\n").write("mine-4.dlx", "a b\na\n");
    for instance in ["queens --n 5", "queens --n 4 --given corner.txt", "queens --n 6 --orbits"] {
        folder.run(&format!("sweep {instance} --mode count --out runs.csv")).success();
    }
    folder.run("sweep --files 'mine-{n}.dlx' --name queens --n 4 --mode count --out runs.csv").success();
    folder.run("report runs.csv --out out").success();
    for (family, terms) in [("", "5 10\n"), ("_cells", "4 0\n"), ("_orbits", "6 1\n"), ("_files", "4 0\n")] {
        assert_eq!(folder.read(&format!("out/bfiles/b-queens{family}.txt")), terms);
    }
    assert_eq!(folder.column("out/tables/existence-queens.csv", "n"), ["5"]);
    assert_eq!(folder.column("out/tables/counts-queens_files.csv", "mark"), [""]);
    assert!(folder.column("out/tables/existence-queens_cells.csv", "instance")[0].starts_with("given (1 1) ["));
}

#[test]
fn users_text_stays_text_and_stays_in_the_folder() {
    let row = |(n, backend)| format!("../../<i>&up,{n},count,{backend},,,,sat,done,1,{n}");
    let rows: Vec<String> = itertools::iproduct!(1..=3, ["=1+1", r"[x](y)|\input{z}%<b>"]).map(row).collect();
    let folder = with_ledger(&rows.iter().map(String::as_str).collect::<Vec<_>>());
    let written = report(&folder, "runs.csv", "a/b/out");
    assert_eq!(files(&folder.path("")).len(), written.len() + 1);
    let with = |ending: &str| {
        let chosen = written.iter().filter(|(name, _)| name.ends_with(ending));
        chosen.map(|(_, bytes)| String::from_utf8_lossy(bytes)).collect::<String>()
    };
    for text in [".html", ".svg", ".md"].map(with) {
        assert!(text.contains("&lt;i&gt;&amp;up") && text.contains("%&lt;b&gt;"));
        assert!(!text.contains("<i>") && !text.contains("<b>"));
    }
    assert!(with(".md").contains(r"\[x\](y)\|\\input{z}"));
    assert!(
        with(".tex").contains(r"{[}x](y)\textbar{}\textbackslash{}input\{z\}\%") && !with(".tex").contains(r"\input")
    );
    assert!(with(".csv").contains(",'=1+1,") && !with(".csv").contains(",=") && !with(".csv").contains("\n="));
}

#[test]
fn a_new_report_takes_away_only_what_the_last_one_wrote_and_nobody_changed() {
    let folder = with_sweep();
    report(&folder, "runs.csv", "out");
    folder.write("out/plots/mine.svg", "mine").write("out/tables/scores-queens-count.tex", "edited");
    let (mut again, fresh) =
        (report(&folder, "runs.csv --no-timings", "out"), report(&folder, "runs.csv --no-timings", "new"));
    assert_eq!(again.remove("plots/mine.svg").unwrap(), b"mine");
    assert_eq!(again.remove("tables/scores-queens-count.tex").unwrap(), b"edited");
    assert!(again == fresh && !fresh.keys().any(|name| name.starts_with("plots")));
}

#[test]
fn a_report_can_be_narrowed_and_its_titles_left_out() {
    let folder = with_slow_runs();
    let written = report(&folder, "runs.csv --problem slater --n 4..6 --no-titles", "out");
    assert!(!written.keys().any(|name| name.contains("queens")));
    assert_eq!(folder.read("out/bfiles/b-slater.txt"), "4 2\n5 4\n6 0\n");
    let plot = folder.read("out/plots/time-slater-count.svg");
    assert!(plot.contains("wall seconds") && !plot.contains("Time to"));
}

#[test]
fn latex_has_n_in_italics_dashes_aligned_points_and_the_best_in_bold() {
    let times = [(8, "a", 0.5), (9, "a", 120.0), (10, "a", 130.0), (8, "b", 1.5), (9, "b", 2.5), (10, "b", 3.5)];
    let rows = times.map(|(n, backend, time)| format!("queens,{n},solve,{backend},,,,sat,done,,{time}"));
    let folder = with_ledger(&rows.each_ref().map(String::as_str));
    report(&folder, "runs.csv", "out");
    let words =
        |table: &str| folder.read(&format!("out/tables/{table}.tex")).split_whitespace().collect::<Vec<_>>().join(" ");
    let expected = r"$n$ & b & a \\ \midrule 8 & 1.50 & \textbf{0.500} \\ 9 & \textbf{2.50} & 120\phantom{.000} \\";
    assert!(words("medians-queens-solve").contains(expected), "{}", words("medians-queens-solve"));
    assert!(words("summary").contains("8--10") && words("scores-queens-solve").contains("(wall s)"));
}

#[test]
fn the_scatter_plots_can_be_chosen() {
    let folder = with_slow_runs();
    report(&folder, "runs.csv --versus varisat/pairwise,dlx", "out");
    assert!(folder.read("out/report.md").contains("count queens: dlx against varisat/pairwise"));
    folder.refuses("report runs.csv --out out --versus dlx,varisat/product", 2, "no comparison scores both");
}

#[test]
fn a_ledger_is_never_written_over() {
    let folder = with_ledger(&["queens,4,solve,a,,,,sat,done,,1"]);
    let ledger = folder.read("runs.csv");
    folder.write("tables/summary.csv", &ledger);
    folder.refuses("report tables/summary.csv --out .", 2, "would replace the ledger");
    folder.refuses("report runs.csv --out runs.csv", 2, "takes a folder");
    assert_eq!([folder.read("tables/summary.csv"), folder.read("runs.csv")], [ledger.clone(), ledger]);
}
