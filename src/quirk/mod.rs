//! Quirks: the named ways in which a real bridge departs from Terraform.
//!
//! Each is a switch at the place in the translator, or in the Pulumi engine, where it happens.

mod about;
mod catalog;
mod history;
mod profile;
mod release;
mod switches;

pub use about::{Kind, Location};
pub use catalog::Quirk;
pub use history::{BuildTag, History, Lifetime, Measured, Pins};
pub use profile::Profile;
pub use release::Release;
pub use switches::{Answers, SwitchedMemo, Switches};

pub type QuirkSet = enumset::EnumSet<Quirk>;
