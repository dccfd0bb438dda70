//! Who takes part: a back end with one setting of its options. Seeds and repetitions are samples of it.

use foldhash::{HashMap, HashSet};
use itertools::Itertools;

use super::{Mixed, Run};
use crate::job;
use crate::model::encode::Amo;
use crate::question::{Effect, OnOff, Setting, Switch};
use crate::report::ledgers::Setup;
use crate::report::table::cell;

/// Sorts runs into entrants. A switch counts only if it did something in one of that back end's runs, so that the
/// same search is never ranked against itself.
pub(super) struct Sorter<'a> {
    effects: HashMap<&'a str, [Effect; Switch::ALL.len()]>,
    /// The back ends that have a run whose seed chose its order.
    shuffling: HashSet<&'a str>,
    mixed: Mixed,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Options<'a> {
    backend: &'a str,
    /// What was in force for each of [`Switch::ALL`], if anything.
    settings: [Option<Setting>; Switch::ALL.len()],
    certify: bool,
    /// Whether it stands beside shuffled runs, and is from before seeds shuffled.
    is_unshuffled: bool,
    /// An outside solver's command and version.
    solver: Option<[&'a str; 2]>,
    setup: Option<&'a Setup>,
}

impl<'a> Sorter<'a> {
    pub(super) fn new(runs: impl Iterator<Item = Run<'a>>, mixed: Mixed) -> Self {
        let (mut effects, mut shuffling) = (HashMap::default(), HashSet::default());
        for Run { row, .. } in runs {
            shuffling.extend(row.shuffle.then_some(row.backend()));
            let strongest = effects.entry(row.backend()).or_insert([Effect::None; Switch::ALL.len()]);
            for (strongest, switch) in
                strongest.iter_mut().zip(Switch::ALL.iter().copied()).filter(|(known, _)| !known.is_followed())
            {
                // A back end that this build lacks is taken at its word.
                let unknown = || Effect::heeded_if(!row.backend_used.is_empty() && switch.is_set(&row.request));
                *strongest = job::effect(row, switch).unwrap_or_else(unknown).max(*strongest);
            }
        }
        Self { effects, shuffling, mixed }
    }

    pub(super) fn options(&self, Run { row, setup, .. }: Run<'a>) -> Options<'a> {
        let (effects, asked, method) = (self.effects[row.backend()], row.asked, &row.request.method);
        let setting = |place: usize| match (effects[place], Switch::ALL[place]) {
            (_, Switch::Seed) => None,
            (Effect::Heeded | Effect::Shuffles, switch) => Some(asked[switch as usize]),
            (Effect::AlwaysOn, _) => Some(Setting::ON),
            (Effect::None, switch) => (switch == Switch::Threads).then_some(Setting::Number(1)),
        };
        Options {
            backend: row.backend(),
            settings: std::array::from_fn(setting),
            certify: method.certify,
            is_unshuffled: !row.shuffle && self.shuffling.contains(row.backend()) && job::would_shuffle(row),
            solver: method.solver.as_deref().map(|command| [command, row.program_version()]),
            setup: Some(setup).filter(|_| self.mixed == Mixed::Rivals),
        }
    }
}

impl Options<'_> {
    /// Each thing that may tell entrants apart beside their back end and encoding, as the word before it and its value.
    fn general(&self) -> Vec<(String, String)> {
        let named = Switch::ALL.iter().zip(self.settings).filter(|(switch, _)| **switch != Switch::Amo);
        let switches =
            named.map(|(it, setting)| (format!("{it} "), cell(setting.filter(|it| !it.is_left_to_machine()))));
        let others = [
            ("certify ", OnOff::from(self.certify).to_string()),
            ("build ", cell(self.setup.map(|setup| &setup.build))),
            ("on ", cell(self.setup.map(|setup| &setup.cpu))),
        ];
        switches.chain(others.map(|(lead, value)| (lead.into(), value))).collect()
    }

    fn encoding(&self) -> Option<Amo> {
        if let Some(Setting::Amo(amo)) = self.settings[Switch::Amo as usize] { Some(amo) } else { None }
    }
}

pub(crate) struct Entrant {
    pub backend: String,
    pub encoding: Option<Amo>,
    /// Only those that tell it from the others.
    pub options: String,
}

/// Whether `name` is the back end, alone or with this encoding, as in `cadical/pairwise`.
pub(super) fn is_named(backend: &str, encoding: Option<Amo>, name: &str) -> bool {
    let named = name.strip_prefix(backend).and_then(|rest| rest.strip_prefix('/'));
    name == backend || named.is_some_and(|named| Some(named) == encoding.map(Amo::name))
}

impl Entrant {
    pub(crate) fn answers_to(&self, name: &str) -> bool {
        is_named(&self.backend, self.encoding, name)
    }

    pub(crate) fn label(&self) -> String {
        let name = self.encoding.map_or_else(|| self.backend.clone(), |amo| format!("{}/{amo}", self.backend));
        if self.options.is_empty() { name } else { format!("{name}, {}", self.options) }
    }
}

/// `all` is sorted, so that each back end's entrants stand together.
pub(super) fn name_all(all: &[Options]) -> Vec<Entrant> {
    let general = all.iter().map(Options::general).collect_vec();
    let values = |place: usize| general.iter().map(move |options| &options[place].1).filter(|value| !value.is_empty());
    let varying = (0..general.first().map_or(0, Vec::len)).filter(|&place| !values(place).all_equal()).collect_vec();
    let mut entrants = Vec::new();
    for namesakes in all.chunk_by(|a, b| a.backend == b.backend) {
        let solver_varies =
            [0, 1].map(|place| !namesakes.iter().map(|options| options.solver.unwrap_or_default()[place]).all_equal());
        for options in namesakes {
            let general = varying.iter().map(|&place| &general[entrants.len()][place]);
            let general = general.filter(|(_, value)| !value.is_empty()).map(|(lead, value)| format!("{lead}{value}"));
            let solver = options.solver.into_iter().flatten().zip(solver_varies);
            let solver = solver.filter(|&(text, varies)| varies && !text.is_empty());
            let order = options.is_unshuffled.then(|| "never shuffled".into());
            let words = general.chain(solver.map(|(text, _)| text.to_string())).chain(order).join(", ");
            entrants.push(Entrant { backend: options.backend.into(), encoding: options.encoding(), options: words });
        }
    }
    entrants
}
