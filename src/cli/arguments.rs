//! Commands and their flags.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser};
use globset::Glob;

use crate::campaign::calibration::Side;
use crate::case::Class;
use crate::engine::{BridgeChoice, Pair};
use crate::generate::Feature;
use crate::schema::Sdk;

/// Finds where the Pulumi Terraform bridge departs from Terraform.
#[derive(Parser)]
#[command(name = "bridgefuzz", version, after_help = EXIT_STATUS)]
pub enum Command {
    /// Generate cases, run them on both sides, and report each difference once
    Run(Run),
    /// Run the cases in files on both sides, and show every divergence
    Replay(Replay),
    /// Print the smallest case that keeps a case's worst divergence
    Shrink(Shrink),
    /// Print generated cases, one to a line
    Generate(Generate),
    /// Compare each model with its real counterpart on generated cases
    Calibrate(Calibrate),
    /// List the known ways in which the bridge departs from Terraform
    Quirks(Quirks),
}

const EXIT_STATUS: &str = "Exit status: 0 nothing new; 1 a new finding, a replayed divergence or a calibration \
    mismatch; 2 bad usage or input; 3 an engine failed or no case was compared.";

/// Which cases to generate.
#[derive(Args)]
pub struct Cases {
    /// Makes the cases repeatable [default: random]
    #[arg(long)]
    pub seed: Option<u64>,
    /// Only resources of this SDK
    #[arg(long)]
    pub sdk: Option<Sdk>,
    /// Steer the generator toward this class of divergence
    #[arg(long, value_name = "CLASS")]
    pub focus: Option<Class>,
    /// Use no features but these, beyond plain types and `up` steps (summary.json names them all)
    #[arg(long, value_delimiter = ',', value_name = "LIST", hide_possible_values = true)]
    pub features: Option<Vec<Feature>>,
    /// Make values for the real resources in this output of `tofu providers schema -json`
    #[arg(long, value_name = "FILE")]
    pub schema: Option<PathBuf>,
    /// Only the real resources whose names match
    #[arg(long, value_name = "GLOB", requires = "schema")]
    pub resource: Option<Glob>,
}

#[derive(Args)]
pub struct Jobs {
    /// The number of workers [default: one for each core]
    #[arg(long, short, value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

#[derive(Args)]
pub struct Run {
    /// Stop after this many cases
    #[arg(long, value_name = "N", conflicts_with = "time")]
    pub cases: Option<NonZeroU64>,
    /// Stop searching after this long, such as 90s or 10m
    #[arg(long, value_parser = humantime::parse_duration, default_value = "9s")]
    pub time: Duration,
    /// Prove each finding on the real bridge and OpenTofu
    #[arg(long)]
    pub confirm: bool,
    /// The folder for summary.json and the findings' cases
    #[arg(long, value_name = "DIR", default_value = "reports/latest")]
    pub out: PathBuf,
    #[command(flatten)]
    pub pair: Pair,
    #[command(flatten)]
    pub source: Cases,
    #[command(flatten)]
    pub jobs: Jobs,
}

#[derive(Args)]
pub struct Replay {
    /// Files of one case or several; - is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Print a line of JSON for each case, with both traces
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub pair: Pair,
}

#[derive(Args)]
pub struct Shrink {
    /// A file of one case; - is standard input
    pub file: PathBuf,
    #[command(flatten)]
    pub pair: Pair,
}

#[derive(Args)]
pub struct Generate {
    /// How many cases to print
    #[arg(long, value_name = "N", default_value_t = 10)]
    pub cases: u64,
    #[command(flatten)]
    pub source: Cases,
}

#[derive(Args)]
pub struct Calibrate {
    /// How many cases to compare
    #[arg(long, value_name = "N", default_value = "500")]
    pub cases: NonZeroU64,
    /// Only this side's model
    #[arg(long)]
    pub side: Option<Side>,
    /// Shrink only the first N mismatches of each side, and save the others as generated
    #[arg(long, value_name = "N")]
    pub shrink_limit: Option<usize>,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    /// The folder for the mismatches
    #[arg(long, value_name = "DIR", default_value = "reports/latest/mismatches")]
    pub out: PathBuf,
    #[command(flatten)]
    pub pair: Pair,
    #[command(flatten)]
    pub source: Cases,
    #[command(flatten)]
    pub jobs: Jobs,
}

#[derive(Args)]
pub struct Quirks {
    /// Whose quirks: model or model@ideal
    #[arg(long, default_value = "model")]
    pub bridge: BridgeChoice,
    /// Print a line of JSON for each quirk
    #[arg(long)]
    pub json: bool,
}

impl Jobs {
    pub fn count(&self) -> usize {
        self.jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get), usize::from)
    }
}
