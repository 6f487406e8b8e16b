//! What `--help` prints after the flags.

pub const OVERALL: &str = "\
Examples:
  bridgefuzz run                      a campaign on the models; needs nothing else
  bridgefuzz run --confirm            and prove each finding on the real bridge and OpenTofu
  bridgefuzz show BUG                 one of its bugs in full
  bridgefuzz explain error.txt        the known bugs that fit a user's error
  bridgefuzz replay case.json         show what each side does with a case

Exit status: 0 nothing new; 1 a new finding, a replayed divergence or a calibration mismatch; 2 bad usage or input; \
3 an engine failed or no case was compared; 130, 143 or 129 after Ctrl-C, SIGTERM or SIGHUP.";

pub const RUN: &str = "\
Examples:
  bridgefuzz run --bridge v3.137.0 --confirm --time 20m        what is broken now?
  bridgefuzz run --bridge ../bridge --against v3.137.0         did my change break something?
  bridgefuzz run --bridge v3.137.0 --guided --time 10m         which of its lines are reached?
  bridgefuzz run --bridge v3.137.0 --state-from v3.105.0       is the upgrade safe for existing stacks?
  bridgefuzz run --seed 7 --cases 1000000 --shard 2/4 --out s2 a quarter of a campaign
  tofu providers schema -json | bridgefuzz run --schema -      a real provider's resources
  bridgefuzz run --provider ../terraform-provider-mine         the same, proven on its own code";

pub const SHOW: &str = "\
Examples:
  bridgefuzz show replace-without-change
  bridgefuzz show old-default-kept.replace --in reports/nightly --issue";

pub const EXPLAIN: &str = "\
Examples:
  pulumi up 2>&1 | bridgefuzz explain -                  which known bug says this?
  bridgefuzz explain grpc.json --schema dump.json        what did the logged steps run into?
  bridgefuzz explain stack.json --schema dump.json       would a refresh or an unchanged update do harm?
  bridgefuzz explain stack.json --schema dump.json --bridge v3.137.0 --state-from v3.120.0
                                                         would an upgrade of the bridge?";

pub const REPLAY: &str = "\
Examples:
  bridgefuzz replay reports/latest/findings/old-default-kept.action --bridge ../bridge --terraform tofu
  bridgefuzz generate --cases 5 | bridgefuzz replay - --json";

pub const SHRINK: &str = "Example:\n  bridgefuzz shrink case.json --bridge v3.137.0 > small.json";

pub const BISECT: &str = "\
Examples:
  bridgefuzz bisect case.json --good v3.120.0 --bad v3.136.0              which release brought it?
  bridgefuzz bisect case.json --good v3.137.0 --bad v3.136.0              which release fixed it?
  bridgefuzz bisect case.json --good ../bridge@v3.136.0 --bad ../bridge   which commit brought it?
  bridgefuzz bisect case.json --good model@v3.120.0 --bad model@v3.136.0  at once, for a known bug";

pub const MEASURE: &str = "\
Examples:
  bridgefuzz measure ../bridge
  bridgefuzz measure v3.137.0 --into corpus/releases.json";

pub const GENERATE: &str = "Example:\n  bridgefuzz generate --cases 100 --seed 7 --sdk framework --focus null";

pub const CALIBRATE: &str = "Example:\n  bridgefuzz calibrate --cases 2000 --side pulumi --bridge v3.136.0";

pub const QUIRKS: &str = "\
Examples:
  bridgefuzz quirks old-default-kept
  bridgefuzz quirks --bridge model@v3.120.0
  bridgefuzz quirks --check --bridge ../bridge";

pub const DETECT: &str = "Example:\n  bridgefuzz detect --quirk '*default*' --seeds 5";

pub const SCORE: &str = "Example:\n  bridgefuzz score --fix 3568 --fix 3569";

pub const PREVALENCE: &str = "Example:\n  bridgefuzz prevalence aws-6.46.0.json google-7.33.0.json > prevalence.json";

pub const SPEED: &str = "Example:\n  bridgefuzz speed --cases 600 --seed 7";

pub const MERGE: &str = "Example:\n  bridgefuzz merge shards/* --out reports/nightly";

pub const COMPLETIONS: &str = "\
Examples:
  bridgefuzz completions bash > ~/.local/share/bash-completion/completions/bridgefuzz
  bridgefuzz completions fish > ~/.config/fish/completions/bridgefuzz.fish";
