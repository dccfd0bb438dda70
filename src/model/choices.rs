//! Given and blocked options: from a user's exact cover to the one whose solutions honour them.

use bstr::BString;
use itertools::Itertools;

use super::{Bounds, Entry, Model};

impl Model {
    /// The options are named by their places in the file, sorted and distinct, and they keep those places.
    pub(crate) fn with_choices(self, given: &[u32], blocked: &[u32]) -> Self {
        let (added, place) = (given.len(), |option: usize| self.place_of(option as u32));
        let kept =
            (0..self.options.len()).filter(|&option| blocked.binary_search(&place(option)).is_err()).collect_vec();
        let entries = |&option: &usize| {
            let own = given.binary_search(&place(option)).ok().map(|item| Entry::plain(item as u32));
            own.into_iter().chain(self.options[option].iter().map(|it| Entry { item: it.item + added as u32, ..*it }))
        };
        let mut prefixes = (1..).map(|length| "G".repeat(length));
        let prefix =
            prefixes.find(|it| !self.items.iter().any(|name| name.starts_with(it.as_bytes()))).unwrap_or_default();
        let names = (1..=added).map(|number| BString::from(format!("{prefix}{number}")));
        Self {
            items: names.chain(self.items.iter().cloned()).collect(),
            primary: added + self.primary,
            bounds: [&vec![Bounds::ONCE; if self.has_multiplicities() { added } else { 0 }][..], &self.bounds].concat(),
            options: kept.iter().map(entries).collect(),
            colours: self.colours.clone(),
            dropped: self.dropped.iter().merge(blocked).copied().dedup().collect(),
            costs: kept.iter().filter_map(|&option| self.costs.get(option).copied()).collect(),
            given: added + self.given,
            blocked: self.options.len() - kept.len() + self.blocked,
        }
    }
}
