//! Patterns for names, with `*`, `?`, `[a-z]` and `{one,other}`.

use std::str::FromStr;

#[derive(Clone)]
pub struct Glob(String);

impl Glob {
    pub fn matches(&self, name: &str) -> bool {
        fast_glob::glob_match(as_one_part(&self.0), as_one_part(name))
    }
}

/// Names are no paths, so a `*` must not stop at a slash.
fn as_one_part(text: &str) -> String {
    text.replace('/', "\0")
}

impl FromStr for Glob {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        fast_glob::validate(text).map_err(|error| error.to_string())?;
        Ok(Self(text.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_whole_names() {
        let matches = |pattern: &str, name| pattern.parse::<Glob>().unwrap().matches(name);
        assert!(matches("aws_{s3,lb}_*", "aws_s3_bucket") && matches("aws_[a-s]?_*", "aws_s3_a/b"));
        assert!(!matches("aws_s3", "aws_s3_bucket") && !matches("aws_[!s]*", "aws_s3"));
        assert!(["aws_[", "aws_{a"].iter().all(|pattern| pattern.parse::<Glob>().is_err()));
    }
}
