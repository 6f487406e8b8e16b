//! The names by which OpenTofu knows the providers, and the cases of a run.

use std::fmt::Display;

use strum::VariantArray;

use crate::schema::Sdk;

const CASE_INFIX: &str = "case";

/// The providers are attached rather than installed, so this host is never contacted.
pub(super) fn provider_source(name: impl Display) -> String {
    format!("bridgefuzz.invalid/probe/{name}")
}

/// The resource type of the case at a position in a run, and the stem of its file.
pub(super) fn type_name(sdk: Sdk, position: usize) -> String {
    format!("{sdk}_{CASE_INFIX}{position}")
}

/// The provider of a case that has one to itself. A provider's name has no underscores.
pub(super) fn provider_name(type_name: &str) -> String {
    type_name.replace('_', "-")
}

/// The position of the first case whose type a text names.
pub(super) fn position_in(text: &str) -> Option<usize> {
    text.match_indices(CASE_INFIX).find_map(|(start, _)| {
        let after = &text[start + CASE_INFIX.len()..];
        let digits = after.split(|character: char| !character.is_ascii_digit()).next()?;
        Sdk::VARIANTS.iter().find(|sdk| {
            text[..start].strip_suffix(['_', '-']).is_some_and(|before| before.ends_with(&sdk.to_string()))
        })?;
        digits.parse().ok()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_case_is_found_in_addresses_files_and_prose() {
        assert_eq!(position_in(&type_name(Sdk::Framework, 12)), Some(12));
        assert_eq!(position_in("sdkv2_case3.tf"), Some(3));
        assert_eq!(position_in("snake_case7 is wrong in sdkv2_case40.this"), Some(40));
        assert_eq!(position_in("sdkv2_case"), None);
    }
}
