//! The fuzz targets. `fuzz/` only hands them libFuzzer's inputs, so `cargo test` can replay those too.

mod differential;
mod failure;
pub(crate) mod names;
pub(crate) mod readers;
pub(crate) mod round_trip;
#[cfg(test)]
mod tests;

use std::sync::LazyLock;
use std::{panic, process};

use strum::VariantArray;

use crate::case::Case;
use crate::generate::{from_fuzz_input, random_fuzz_input};
use crate::quirk::QuirkSet;
use crate::schema::Sdk;
use differential::Subject;
use failure::Failure;

const FRESH_ONE_IN: u32 = 16;

/// Named as in `fuzz/` and in `corpus/fuzz/`.
#[derive(Clone, Copy, Debug, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Target {
    DifferentialSdkv2,
    DifferentialFramework,
    RoundTrip,
    Names,
    ReadCases,
    ReadDump,
    ReadMetadata,
    ReadMapping,
    ReadGoMod,
    ReadAccept,
    ReadShard,
}

/// Whether a law holds, or else how it is broken.
pub(crate) type Law = Result<(), String>;

static SUBJECT: LazyLock<Subject> = LazyLock::new(|| {
    // libfuzzer-sys aborts in its panic hook, before the case that panicked could be saved.
    drop(panic::take_hook());
    Subject::from_environment().unwrap_or_else(|error| {
        eprintln!("error: {error}");
        process::exit(2)
    })
});

impl Target {
    /// On a failure, prints and saves the case and aborts, whereupon libFuzzer saves the input.
    pub fn fuzz(self, input: &[u8]) {
        if let Err(failure) = self.check(input, &SUBJECT) {
            failure.report(&SUBJECT.bridge);
            process::abort();
        }
    }

    fn check(self, input: &[u8], subject: &Subject) -> Result<(), Box<Failure>> {
        let generated = |sdk| from_fuzz_input(input, sdk).case;
        let nothing_new = |case: &Case| subject.shows_nothing_new(case);
        let usable = |case| hold(case, |case| readers::is_usable(case, subject));
        let caseless = |reason| Failure { reason, case: None }.into();
        match self {
            Self::DifferentialSdkv2 => hold(generated(Sdk::Sdkv2), nothing_new),
            Self::DifferentialFramework => hold(generated(Sdk::Framework), nothing_new),
            Self::RoundTrip => Sdk::VARIANTS.iter().try_for_each(|&sdk| {
                hold(generated(sdk), |case| round_trip::values_come_back(case, QuirkSet::default()))
            }),
            Self::Names => Sdk::VARIANTS.iter().filter_map(|&sdk| names::case(input, sdk)).try_for_each(|case| {
                hold(case, |case| names::lead_back_to_their_fields(case).and_then(|()| nothing_new(case)))
            }),
            Self::ReadCases => readers::cases(input).into_iter().try_for_each(usable),
            Self::ReadDump => readers::dump(input).into_iter().try_for_each(usable),
            Self::ReadMetadata => readers::metadata(input).into_iter().try_for_each(usable),
            Self::ReadMapping => readers::mapping(input).into_iter().try_for_each(usable),
            Self::ReadGoMod => readers::pins_one_bridge(input).map_err(caseless),
            Self::ReadAccept => readers::accept_list(input).map_or(Ok(()), readers::are_sound).map_err(caseless),
            Self::ReadShard => readers::shard(input).map_or(Ok(()), readers::can_be_reported).map_err(caseless),
        }
    }
}

/// Mutation alone would take long to grow a first input with all its parts. So now and then this puts a
/// random one in the buffer, and gives its length.
pub fn start_afresh(buffer: &mut [u8], seed: u32) -> Option<usize> {
    let input = seed.is_multiple_of(FRESH_ONE_IN).then(|| random_fuzz_input(seed.into()))?;
    buffer.get_mut(..input.len())?.copy_from_slice(&input);
    Some(input.len())
}

/// A panic breaks any law.
fn hold(case: Case, law: impl FnOnce(&Case) -> Law) -> Result<(), Box<Failure>> {
    let verdict = panic::catch_unwind(panic::AssertUnwindSafe(|| law(&case)));
    verdict
        .unwrap_or_else(|_| Err("bridgefuzz itself panics".into()))
        .map_err(|reason| Failure { reason, case: Some(case) }.into())
}
