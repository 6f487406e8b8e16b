//! Tests of the command, in one binary so that they are compiled and linked once.
#![expect(clippy::disallowed_types, clippy::disallowed_methods, reason = "the sorted module is private to the library")]

mod audit;
mod bugs;
mod campaign;
mod common;
mod corpus;
mod coverage;
mod explain;
mod faults;
mod habits;
mod history;
mod input;
mod layout;
mod lifecycle;
mod linked;
mod real_cli;
mod real_engines;
mod real_faults;
mod regressions;
mod reports;
mod score;
mod shards;
mod speed;
