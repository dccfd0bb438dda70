//! Writes a report into a folder, and takes away what an earlier report left there. It touches no other file.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::io::{BufWriter, Write};
use std::path::{Component, Path};

use itertools::Itertools;
use rayon::prelude::*;

use super::plot::{Chart, Plot};
use super::render::{self, html, latex, markdown};
use super::table::Table;
use super::{Block, Report};
use crate::base::digest;
use crate::base::error::{Error, InFile, Result};
use crate::draw::canvas::{self, Format};
use crate::format::draft;
use crate::format::output::{self, write_file};

pub(crate) const PAGE: &str = "report.html";
/// Lists the report's files, in the form that `sha256sum --check` reads.
const MANIFEST: &str = "report.sha256";
const MANIFEST_HEAD: &str = "# klarner report, format 1";

pub(super) fn table_path(table: &Table, extension: &str) -> String {
    format!("tables/{}.{extension}", table.name)
}

pub(super) fn plot_path(plot: &Plot, extension: &str) -> String {
    format!("plots/{}.{extension}", plot.name)
}

pub(super) fn b_file_path(name: &str) -> String {
    format!("bfiles/{name}.txt")
}

/// What is written beside the files that every report has.
#[derive(Clone, Copy)]
pub(crate) struct Forms {
    pub png: bool,
    /// Also the paper that includes them.
    pub pdf: bool,
    /// Whether SVG and PNG plots have their titles. PDF never has.
    pub titles: bool,
}

/// Writes the content of one file.
type Writer<'a> = Box<dyn Fn(&mut dyn Write) -> Result<()> + Sync + 'a>;

fn writer<'a>(content: impl Fn(&mut dyn Write) -> Result<()> + Sync + 'a) -> Writer<'a> {
    Box::new(content)
}

fn files(report: &Report, forms: Forms) -> BTreeMap<String, Writer<'_>> {
    let mut files = BTreeMap::from([
        (PAGE.to_owned(), writer(|out| html::write(report, out))),
        ("report.md".to_owned(), writer(|out| markdown::write(report, out))),
    ]);
    files.extend(forms.pdf.then(|| ("report.tex".to_owned(), writer(|out| latex::write_paper(report, out)))));
    for block in report.sections.iter().flat_map(|section| &section.blocks) {
        match block {
            Block::Table(table) | Block::Appendix(table) | Block::SpareTable(table) => {
                files.insert(table_path(table, "csv"), writer(|out| render::csv(table, out)));
                files.insert(table_path(table, "tex"), writer(|out| latex::write(table, out)));
            }
            Block::Plot(plot) | Block::SparePlot(plot) => {
                let formats =
                    [("svg", Format::Svg, true), ("png", Format::Png, forms.png), ("pdf", Format::Pdf, forms.pdf)];
                for (extension, format, _) in formats.into_iter().filter(|&(.., is_wanted)| is_wanted) {
                    let chart = Chart { plot, has_title: forms.titles && extension != "pdf" };
                    files.insert(plot_path(plot, extension), writer(move |out| canvas::write(&chart, format, out)));
                }
            }
            Block::BFile { name, terms } => {
                files.insert(b_file_path(name), writer(|out| Ok(out.write_all(terms.as_bytes())?)));
            }
            Block::Note(_) | Block::Alarm(_) => {}
        }
    }
    files
}

/// The digest and name of each file that an earlier report wrote into `folder`.
fn read_manifest(folder: &Path) -> Result<Vec<(String, String)>> {
    let path = folder.join(MANIFEST);
    let text = if path.exists() { fs::read_to_string(&path).in_file(&path)? } else { MANIFEST_HEAD.into() };
    let lines = text.strip_prefix(MANIFEST_HEAD).ok_or_else(|| not_ours(&path))?.lines();
    Ok(lines.filter_map(|line| line.split_once("  ")).map(|(sum, name)| (sum.into(), name.into())).collect())
}

fn write_manifest<'a>(folder: &Path, entries: impl IntoIterator<Item = &'a (String, String)>) -> Result<()> {
    let lines = entries.into_iter().map(|(sum, name)| format!("{sum}  {name}\n")).join("");
    write_file(&folder.join(MANIFEST), |out| Ok(write!(out, "{MANIFEST_HEAD}\n{lines}")?))
}

fn not_ours(path: &Path) -> Error {
    let path = path.display();
    Error::usage(format!(
        "this would replace {path}, which is not as `report` left it; move it, or choose another --out"
    ))
}

/// A staged file need not outlast the process.
fn write_unsynced(path: &Path, content: &Writer) -> Result<()> {
    fs::create_dir_all(output::folder_of(path))?;
    let mut out = BufWriter::new(fs::File::create(path)?);
    content(&mut out)?;
    Ok(out.flush()?)
}

/// Returns how many files were written. If one would replace a file of the user's, none is.
pub(crate) fn write(report: &Report, folder: &Path, forms: Forms) -> Result<usize> {
    if folder.exists() && !folder.is_dir() {
        return Err(Error::usage(format!("{} is a file, and --out takes a folder", folder.display())));
    }
    let (files, earlier, stage) = (files(report, forms), read_manifest(folder)?, draft::scratch_folder()?);
    let is_earlier: HashSet<_> = earlier.iter().collect();
    let entry = |root: &Path, name: &str| -> Result<(String, String)> {
        let path = root.join(name);
        Ok((digest::of_file(&path).in_file(&path)?, name.into()))
    };
    let mut entries = Vec::new();
    output::check(&folder.join(MANIFEST))?;
    let staged: Vec<_> =
        files.par_iter().map(|(name, content)| write_unsynced(&stage.path().join(name), content)).collect();
    for (name, staged) in files.keys().zip(staged) {
        staged.in_file(&stage.path().join(name))?;
        let (new, path) = (entry(stage.path(), name)?, folder.join(name));
        output::check(&path)?;
        let there = path.exists().then(|| entry(folder, name)).transpose()?;
        if there.as_ref().is_some_and(|there| *there != new && !is_earlier.contains(there)) {
            return Err(not_ours(&path));
        }
        entries.push((new.clone(), there != Some(new)));
    }

    // Whenever this is stopped, every file that is there is in the manifest.
    write_manifest(folder, earlier.iter().chain(entries.iter().map(|(entry, _)| entry)))?;
    for ((_, name), _) in entries.iter().filter(|(_, has_changed)| *has_changed) {
        let mut staged = fs::File::open(stage.path().join(name))?;
        write_file(&folder.join(name), |out| Ok(std::io::copy(&mut staged, out).map(drop)?))?;
    }
    let is_inside = |name: &str| Path::new(name).components().all(|step| matches!(step, Component::Normal(_)));
    for old @ (_, name) in earlier.iter().filter(|(_, name)| !files.contains_key(name) && is_inside(name)) {
        let path = folder.join(name);
        if path.is_file() && output::check(&path).is_ok() && entry(folder, name)? == *old {
            fs::remove_file(&path).in_file(&path)?;
        }
    }
    ["", "tables", "plots", "bfiles"].into_iter().for_each(|inner| draft::clear_abandoned(&folder.join(inner)));
    write_manifest(folder, entries.iter().map(|(entry, _)| entry))?;
    Ok(files.len() + 1)
}
