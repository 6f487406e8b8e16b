//! `go.mod`, and what else depends on the release of the bridge.

use crate::reproduce::quoted;

const BRIDGE: &str = "github.com/pulumi/pulumi-terraform-bridge/v3";
const SDK: &str = "github.com/hashicorp/terraform-plugin-sdk/v2";
const SDK_FORK: &str = "github.com/pulumi/terraform-plugin-sdk/v2";

/// From the `go.mod` of some releases: the minor version, the version of Go, and that of the SDK's fork.
const PINS: [(u32, &str, &str); 5] = [
    (60, "1.18", "v2.0.0-20230710100801-03a71d0fca3d"),
    (74, "1.20", "v2.0.0-20240202163305-e2a20ae13ef9"),
    (105, "1.22.3", "v2.0.0-20250221232320-8d4cfd37a3cd"),
    (120, "1.24.7", "v2.0.0-20250923233607-7f1981c8674a"),
    (136, "1.25.11", "v2.0.0-20260318212141-5525259d096b"),
];

/// What has no minor version counts as newer than any that has.
fn minor(release: &str) -> u32 {
    release.split('.').nth(1).and_then(|minor| minor.parse().ok()).unwrap_or(u32::MAX)
}

pub fn planning_is_opt_in(release: &str) -> bool {
    (74..91).contains(&minor(release))
}

/// Later releases keep an alias there, so a test for an older one still compiles against them.
pub fn host_client_is_in_pkg(release: &str) -> bool {
    minor(release) < 136
}

pub fn go_mod(release: &str) -> String {
    let (_, go, fork) = PINS.iter().rfind(|(since, ..)| *since <= minor(release)).unwrap_or(&PINS[0]);
    let is_version = release.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-+".contains(&byte));
    let release = if is_version { release.to_owned() } else { quoted(release) };
    format!(
        "// To test a checkout of the bridge instead:\n\
         //   go mod edit -replace {BRIDGE}=PATH\n\
         module repro\n\n\
         go {go}\n\n\
         require {BRIDGE} {release}\n\n\
         // Go ignores a dependency's own replace directives. If the bridge does not compile with this\n\
         // version of the fork, copy the one that this prints:\n\
         //   grep 'plugin-sdk/v2 =>' \"$(go list -mod=mod -m -f '{{{{.GoMod}}}}' {BRIDGE})\"\n\
         replace {SDK} => {SDK_FORK} {fork}\n"
    )
}
