//! What a command-line tool is expected to do.

use crate::common::*;
use predicates::prelude::*;
use predicates::str::contains;

fn printed(arguments: &[&str]) -> String {
    String::from_utf8(bridgefuzz().args(arguments).assert().success().get_output().stdout.clone()).unwrap()
}

#[test]
fn every_command_has_an_example_in_its_help() {
    let help = printed(&["--help"]);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let commands: Vec<_> =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect();
    assert!(commands.len() >= 9);
    for command in commands {
        let help = printed(&[command, "--help"]);
        assert!(help.split_once("\nExample").unwrap().1.contains(&format!("bridgefuzz {command}")), "{help}");
    }
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(printed(&["completions", shell]).contains("state-from"), "{shell}");
    }
}

#[test]
fn colour_is_for_terminals() {
    let replay = |variables: &[(&str, &str)]| {
        let mut command = bridgefuzz();
        command.env_remove("CLICOLOR_FORCE").env_remove("NO_COLOR").envs(variables.iter().copied());
        command.arg("replay").arg(case_file("null-id")).assert().code(1)
    };
    replay(&[]).stdout(contains("\x1b[").not());
    replay(&[("CLICOLOR_FORCE", "1")]).stdout(contains("\x1b["));
    replay(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]).stdout(contains("\x1b[").not());
}

#[test]
fn a_filter_that_matches_nothing_gets_a_warning() {
    let out = tempfile::tempdir().unwrap();
    let filters = ["--sdk", "sdkv2", "--features", "dynamic", "--focus", "secret"];
    let assert =
        bridgefuzz().args(["run", "--cases", "20", "--seed", "1", "--out"]).arg(out.path()).args(filters).assert();
    assert
        .stderr(contains("no case used the feature dynamic"))
        .stderr(contains("no case diverged in the class secret"));
}
