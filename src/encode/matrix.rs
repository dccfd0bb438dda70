//! A model as a matrix for Dancing Links.

use crate::model::Model;
use crate::model::split::Residual;
use crate::ragged::Ragged;

/// What is left of a model without colours once some options are chosen. Columns count from 1, as in Knuth's papers.
pub(crate) struct Matrix {
    pub primary: usize,
    pub secondary: usize,
    pub rows: Ragged<usize>,
    /// The option that each row stands for.
    pub options: Vec<u32>,
}

impl Matrix {
    pub(crate) fn after(model: &Model, chosen: &[u32]) -> Self {
        let residual = Residual::after(model, chosen);
        let open: Vec<usize> = (0..model.items.len()).filter(|&item| residual.is_open(item)).collect();
        let mut column_of = vec![0; model.items.len()];
        (1..).zip(&open).for_each(|(column, &item)| column_of[item] = column);
        let options: Vec<u32> = (0..)
            .zip(model.options.iter())
            .filter(|(_, entries)| residual.allows(entries))
            .map(|(option, _)| option)
            .collect();
        let row = |&option: &u32| model.options[option as usize].iter().map(|entry| column_of[entry.item as usize]);
        let primary = open.partition_point(|&item| item < model.primary);
        Self { primary, secondary: open.len() - primary, rows: options.iter().map(row).collect(), options }
    }
}
