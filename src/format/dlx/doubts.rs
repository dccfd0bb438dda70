//! Names that were probably not meant as items. Almost any word is a name, so a remark can turn a cover into "unsat".

use bstr::ByteSlice;
use itertools::Itertools;

use crate::format::text::quote;
use crate::model::Model;

/// What starts a remark in other formats.
const REMARKS: [&str; 4] = ["#", "%", ";", "--"];
/// What ends a line in other formats.
const ENDINGS: [&str; 4] = [";", ",", ".", "\\"];
/// What people write before a list of items.
const LABELS: [&str; 4] = ["items", "columns", "primary", "secondary"];

/// For each item, whether an option holds it.
pub(super) fn used_items(model: &Model) -> Vec<bool> {
    let mut is_used = vec![false; model.items.len()];
    model.options.values().iter().for_each(|entry| is_used[entry.item as usize] = true);
    is_used
}

/// The primary items that no option holds and one must, so that there is no solution.
pub(super) fn unused_items(model: &Model) -> Vec<usize> {
    let is_used = used_items(model);
    (0..model.primary).filter(|&item| !is_used[item] && model.bounds_of(item).least > 0).collect_vec()
}

/// What is doubtful about the names of the items, and the edit that settles it.
pub(super) fn of_names(model: &Model) -> Option<String> {
    let is_among = |words: &[&str], name: &[u8]| words.iter().any(|word| name.eq_ignore_ascii_case(word.as_bytes()));
    let is_odd = |name: &[u8]| name.first().is_some_and(u8::is_ascii_punctuation) || is_among(&LABELS, name);
    let remark = model.items.iter().position(|name| is_among(&REMARKS, name));
    let is_doubtful = |&item: &usize| is_odd(&model.items[item]) || remark.is_some_and(|start| start < item);
    if let Some(item) = unused_items(model).into_iter().find(is_doubtful) {
        let name = quote(model.items[item].as_bytes());
        return Some(format!("no option holds {name}, so it may be a remark and no item; start a remark with //"));
    }
    let last = model.items.len().checked_sub(1).filter(|&last| is_among(&ENDINGS, &model.items[last]))?;
    let ends_all = model.options.iter().all(|option| option.last().is_some_and(|entry| entry.item as usize == last));
    ends_all.then(|| format!("{} ends every line, so it may be no item; remove it", quote(&model.items[last])))
}
