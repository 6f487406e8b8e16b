//! Fuzzing and differential testing of the Pulumi Terraform bridge.

mod case;
mod engine;
mod pulumi;
mod schema;
mod value;
