//! The tests of the command and the public interface. They are one crate, since each further one must be linked.

mod batch;
mod compare;
mod conformance;
mod cube;
mod draw;
mod engines;
mod estimates;
mod exile;
mod files;
mod goals;
mod layout;
mod proofs;
mod publishing;
mod release;
mod report;
mod slater;
mod support;
