//! Commands and their flags.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use clap::{ArgGroup, Args, Parser};

use super::examples;
use super::glob::Glob;
use crate::campaign::Shard;
use crate::case::Class;
use crate::engine::{EngineChoice, Lineup, Pair, ProviderChoice, TerraformChoice};
use crate::generate::Feature;
use crate::measure::bisection::BridgeAt;
use crate::measure::calibration::Side;
use crate::quirk::Release;
use crate::report::DEFAULT_FOLDER;
use crate::schema::Sdk;

/// Finds where the Pulumi Terraform bridge departs from Terraform.
#[derive(Parser)]
#[command(name = "bridgefuzz", version, after_help = examples::OVERALL)]
pub enum Command {
    /// Generate cases, run them on both sides, and report each difference once
    #[command(after_help = examples::RUN)]
    Run(Box<Run>),
    /// Print one bug of a campaign in full
    #[command(after_help = examples::SHOW)]
    Show(Show),
    /// Name the known bugs behind an error's text, a gRPC log or a stack's export
    #[command(after_help = examples::EXPLAIN)]
    Explain(Box<Explain>),
    /// Run the cases in files on both sides, and show every divergence
    #[command(after_help = examples::REPLAY)]
    Replay(Box<Replay>),
    /// Print the smallest case that keeps a case's worst divergence
    #[command(after_help = examples::SHRINK)]
    Shrink(Shrink),
    /// Find the release or commit at which a case starts or stops diverging
    #[command(after_help = examples::BISECT)]
    Bisect(Bisect),
    /// Say which known bugs a real bridge has, and add a release to the models
    #[command(after_help = examples::MEASURE)]
    Measure(Measure),
    /// Print generated cases, one to a line
    #[command(after_help = examples::GENERATE)]
    Generate(Generate),
    /// Compare each model with its real counterpart on generated cases
    #[command(after_help = examples::CALIBRATE)]
    Calibrate(Calibrate),
    /// List the known ways in which the bridge departs from Terraform
    #[command(after_help = examples::QUIRKS)]
    Quirks(Quirks),
    /// Measure how many generated cases it takes to find each quirk
    #[command(after_help = examples::DETECT)]
    Detect(Detect),
    /// Measure how long a campaign takes to catch each bug that the bridge has fixed since v3.107.0
    #[command(after_help = examples::SCORE)]
    Score(Score),
    /// Count the resources of real providers that each known bug reaches, for corpus/prevalence.json
    #[command(after_help = examples::PREVALENCE)]
    Prevalence(Prevalence),
    /// For bridgefuzz's own authors, and not stable: add to corpus/patterns.jsonl what an audit's search finds and it lacks
    #[command(hide = true)]
    Patterns(Box<Patterns>),
    /// Time the models, the real bridge and OpenTofu on the same cases
    #[command(after_help = examples::SPEED)]
    Speed(Speed),
    /// Join the results of a campaign's shards
    #[command(after_help = examples::MERGE)]
    Merge(Merge),
    /// Print a script that completes commands and flags in a shell
    #[command(after_help = examples::COMPLETIONS)]
    Completions { shell: clap_complete::Shell },
}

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
    /// Run every provider through the dynamic bridge, as `pulumi package add terraform-provider` does
    #[arg(long, conflicts_with_all = ["schema", "mapping", "provider"])]
    pub dynamic_bridge: bool,
    #[command(flatten)]
    pub provider: Provider,
}

#[derive(Args, Default)]
#[command(next_help_heading = "A real provider", group(ArgGroup::new("resources").args(["schema", "mapping", "provider"]).multiple(true)))]
pub struct Provider {
    /// Audit the resources in this output of `tofu providers schema -json`
    #[arg(long, value_name = "FILE")]
    pub schema: Option<PathBuf>,
    /// The output of `pulumi-resource-NAME -get-provider-info`, alone or beside --schema
    #[arg(long, value_name = "FILE")]
    pub mapping: Option<PathBuf>,
    /// The provider's own code: a Terraform provider's binary to ask, or a Go module or checkout to link and prove each row on
    #[arg(long, value_name = "MODULE@VERSION|CHECKOUT|BINARY")]
    pub provider: Option<ProviderChoice>,
    /// The provider's bridge-metadata.json
    #[arg(long, value_name = "FILE", requires = "resources")]
    pub metadata: Option<PathBuf>,
    /// The Pulumi provider's checkout, which has the metadata and schema.json, and pins the bridge
    #[arg(long, value_name = "DIR", requires = "resources")]
    pub provider_repo: Option<PathBuf>,
    /// Create the state under this older dump, and say whether it is safe to continue under the newer
    #[arg(long, value_name = "FILE", requires = "resources")]
    pub upgrade_from: Option<PathBuf>,
    /// Only the resources whose names match
    #[arg(long, value_name = "GLOB", requires = "resources")]
    pub resource: Option<Glob>,
}

#[derive(Args)]
pub struct Jobs {
    /// The number of workers [default: one for each core]
    #[arg(long, short, value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

#[derive(Args)]
pub struct Output {
    /// The folder for the reports and the findings' reproducers
    #[arg(long, value_name = "DIR", default_value = DEFAULT_FOLDER)]
    pub out: PathBuf,
    /// Print every bug with all its findings, and not only what is new
    #[arg(long)]
    pub full: bool,
}

#[derive(Args)]
pub struct Run {
    /// Stop after this many generated cases; 0 runs only those of --corpus
    #[arg(long, value_name = "N", conflicts_with = "time")]
    pub cases: Option<u64>,
    /// Stop searching after this long, such as 90s or 10m [default: 9s; on the models, an audit takes the cases that it needs]
    #[arg(long, value_parser = humantime::parse_duration)]
    pub time: Option<Duration>,
    /// Prove each finding on the real bridge and OpenTofu, and on the Pulumi CLI if it is installed
    #[arg(long)]
    pub confirm: bool,
    /// A TOML list of findings to live with, each with a reason and a link
    #[arg(long, value_name = "FILE")]
    pub accept: Option<PathBuf>,
    /// Run the cases in these files and folders before the generated ones
    #[arg(long, value_name = "PATH", num_args = 1..)]
    pub corpus: Vec<PathBuf>,
    /// Steer by what cases reach in a real bridge, above all what differs from --against, and report that
    #[arg(long, conflicts_with_all = ["schema", "mapping", "provider", "dynamic_bridge"])]
    pub guided: bool,
    /// Run only the Kth of N parts of the campaign, for `merge` to join; needs --seed
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
    /// First prove that a planted fault is found, shrunk and reported
    #[arg(long)]
    pub canary: bool,
    /// Run each finding's Go test on the real bridge
    #[arg(long, conflicts_with = "shard")]
    pub go_tests: bool,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub lineup: Lineup,
    #[command(flatten)]
    pub jobs: Jobs,
    #[command(flatten)]
    pub source: Cases,
}

#[derive(Args)]
pub struct Show {
    /// The ID of a bug, or of one of its findings
    #[arg(value_name = "BUG")]
    pub id: String,
    /// The campaign's folder [default: reports/latest]
    #[arg(long = "in", value_name = "DIR")]
    pub folder: Option<PathBuf>,
    /// Print its issue text, in Markdown
    #[arg(long)]
    pub issue: bool,
}

#[derive(Args)]
pub struct Explain {
    /// What the Pulumi CLI printed, a log of PULUMI_DEBUG_GRPC, or the output of `pulumi stack export`; - is standard input
    pub file: PathBuf,
    /// Print the bugs' IDs as JSON, the likeliest first
    #[arg(long)]
    pub json: bool,
    /// The folder for the findings of a log or an export
    #[arg(long, value_name = "DIR", default_value = DEFAULT_FOLDER)]
    pub out: PathBuf,
    #[command(flatten)]
    pub lineup: Lineup,
    #[command(flatten)]
    pub jobs: Jobs,
    #[command(flatten)]
    pub provider: Provider,
}

#[derive(Args)]
pub struct Replay {
    /// Files of one case or several, folders of them, or the folder of a finding or a campaign; - is standard input
    #[arg(required = true, value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Print a line of JSON for each case, with both traces
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub lineup: Lineup,
    #[command(flatten)]
    pub provider: Provider,
}

#[derive(Args)]
pub struct Shrink {
    /// A file of one case, or the folder of a finding; - is standard input
    pub file: PathBuf,
    #[command(flatten)]
    pub lineup: Lineup,
}

#[derive(Args)]
pub struct Bisect {
    /// A file of one case, the folder of a finding, or a known finding's ID; - is standard input
    pub file: PathBuf,
    /// A bridge without the divergence: a release, model@RELEASE, a checkout, or CHECKOUT@REVISION. To find a fix, the newer one
    #[arg(long, value_name = "BRIDGE")]
    pub good: BridgeAt,
    /// A bridge with the divergence
    #[arg(long, value_name = "BRIDGE")]
    pub bad: BridgeAt,
    /// The Terraform side: model, tofu, terraform, or the path of a binary of either
    #[arg(long, default_value = "model")]
    pub terraform: TerraformChoice,
    /// Print the answer as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Measure {
    /// Releases, checkouts, or CHECKOUT@REVISION, oldest first
    #[arg(required = true, value_name = "BRIDGE")]
    pub bridges: Vec<BridgeAt>,
    /// Add each to this history of releases, which in bridgefuzz's repository is corpus/releases.json
    #[arg(long, value_name = "FILE")]
    pub into: Option<PathBuf>,
}

#[derive(Args)]
pub struct Generate {
    /// How many cases to print
    #[arg(long, value_name = "N", default_value_t = 10)]
    pub cases: u64,
    /// Print the case for each of a differential fuzz target's inputs, in these files or folders
    #[arg(long, value_name = "PATH", num_args = 1.., requires = "sdk")]
    #[arg(conflicts_with_all = ["cases", "seed", "focus", "features", "dynamic_bridge", "schema", "mapping", "provider"])]
    pub from_bytes: Vec<PathBuf>,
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
    /// Also compare the engine model with this Pulumi CLI: pulumi, or its path [default: pulumi, for --side engine]
    #[arg(long)]
    pub engine: Option<EngineChoice>,
    #[command(flatten)]
    pub jobs: Jobs,
    #[command(flatten)]
    pub source: Cases,
}

#[derive(Args)]
pub struct Quirks {
    /// Only these, in full; a finding's ID stands for its quirk
    #[arg(value_name = "NAME")]
    pub names: Vec<String>,
    /// Replay each quirk's witnesses on the bridge, and say which are fixed there
    #[arg(long)]
    pub check: bool,
    /// Also those of other releases, and the past faults that no release here has
    #[arg(long)]
    pub all: bool,
    /// Print a line of JSON for each quirk
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub pair: Pair,
}

#[derive(Args)]
pub struct Detect {
    /// Only the quirks whose names match
    #[arg(long, value_name = "GLOB")]
    pub quirk: Option<Glob>,
    /// Use the seeds from 1 to this
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u16).range(1..))]
    pub seeds: u16,
    /// Give up on a seed after this many cases
    #[arg(long, value_name = "N", default_value = "100000")]
    pub cases: NonZeroU64,
    /// Print a line of JSON for each quirk
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub jobs: Jobs,
}

#[derive(Args)]
pub struct Score {
    /// Only the fixes with these pull requests
    #[arg(long, value_name = "NUMBER", value_delimiter = ',')]
    pub fix: Vec<u32>,
    /// Use only these releases, and for each fix the nearest on either side
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub releases: Vec<Release>,
    /// The seed of the generated cases
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// Steer by what cases reach in the release with the bug, as `run --guided` does
    #[arg(long)]
    pub guided: bool,
    /// Give up on a fix after this much CPU time
    #[arg(long, value_parser = humantime::parse_duration, default_value = "5m")]
    pub time: Duration,
    /// The folder for each fix's result, from which a later run goes on
    #[arg(long, value_name = "DIR", default_value = "reports/latest/score")]
    pub out: PathBuf,
    /// Print a line of JSON for each fix
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Prevalence {
    /// Outputs of `tofu providers schema -json`, each named for its provider, such as aws-6.46.0.json
    #[arg(required = true, value_name = "FILE")]
    pub dumps: Vec<PathBuf>,
    /// The number of cases for each audit [default: as many as it needs]
    #[arg(long, value_name = "N")]
    pub cases: Option<NonZeroU64>,
    #[command(flatten)]
    pub jobs: Jobs,
}

#[derive(Args)]
pub struct Patterns {
    /// The patterns so far
    #[arg(long, value_name = "FILE")]
    pub into: PathBuf,
    /// The number of cases [default: as many as the audit needs]
    #[arg(long, value_name = "N")]
    pub cases: Option<u64>,
    #[command(flatten)]
    pub pair: Pair,
    #[command(flatten)]
    pub source: Cases,
}

#[derive(Args)]
pub struct Speed {
    /// The number of generated cases
    #[arg(long, value_name = "N", default_value = "300")]
    pub cases: NonZeroU64,
    /// The seed of those cases
    #[arg(long, default_value_t = 7)]
    pub seed: u64,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub pair: Pair,
}

#[derive(Args)]
pub struct Merge {
    /// The --out folder of every shard
    #[arg(required = true, value_name = "DIR")]
    pub folders: Vec<PathBuf>,
    #[command(flatten)]
    pub output: Output,
}

impl Jobs {
    pub fn count(&self) -> usize {
        self.jobs.map_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get), usize::from)
    }
}
