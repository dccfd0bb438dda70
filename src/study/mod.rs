//! Questions that the searches are put to.

pub(crate) mod probe;
pub(crate) mod slater;
