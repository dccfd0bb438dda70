//! Shapes, goals and the tools for exact covers.

mod commands;
mod covers;
mod published;
mod random;
