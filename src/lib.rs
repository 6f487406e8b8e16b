//! Fuzzing and differential testing of the Pulumi Terraform bridge.

mod bridge;
mod case;
mod engine;
mod generate;
mod proposal;
mod provider;
mod pulumi;
mod quirk;
mod schema;
mod shrink;
mod terraform;
mod value;
