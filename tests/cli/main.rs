//! Tests of the command, in one binary so that they are compiled and linked once.

mod audit;
mod bugs;
mod campaign;
mod common;
mod corpus;
mod faults;
mod habits;
mod input;
mod real_engines;
mod real_faults;
mod regressions;
mod reports;
mod shards;
mod speed;
