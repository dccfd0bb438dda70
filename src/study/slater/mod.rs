//! Slater's problem for every n: the search for the induction's certificate, and Dai and Kelly's lemmas.

mod chernoff;
mod finder;
mod lemmas;
mod patches;
mod sample;
mod weights;

pub(crate) use finder::find_certificate;
pub(crate) use lemmas::{Audit, Claim, Sampled, audit};
