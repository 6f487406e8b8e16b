//! Finding a program that the user has installed.

use std::env::{self, consts::EXE_SUFFIX};
use std::path::{self, Path, PathBuf};

use super::EngineError;

/// The absolute path of a program given as a path, or as a name to look for on `PATH`.
pub(super) fn locate(given: &Path, remedy: &str) -> Result<PathBuf, EngineError> {
    let (found, problem) = if given.components().count() == 1 {
        let file = format!("{}{EXE_SUFFIX}", given.display());
        let directories = env::var_os("PATH").unwrap_or_default();
        let mut candidates = env::split_paths(&directories).map(|directory| directory.join(&file));
        (candidates.find(|candidate| is_program(candidate)), "is not on PATH")
    } else {
        (is_program(given).then(|| given.to_owned()), "is not a program")
    };
    found
        .and_then(|found| path::absolute(found).ok())
        .ok_or_else(|| EngineError(format!("`{}` {problem}: {remedy}", given.display())))
}

#[cfg(unix)]
fn is_program(path: &Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.permissions().mode() & 0o111 != 0)
}

#[cfg(not(unix))]
fn is_program(path: &Path) -> bool {
    path.is_file()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_program_says_what_to_do() {
        for missing in ["no-such-tofu", "./no/such/tofu", "."] {
            assert!(locate(missing.as_ref(), "install it").unwrap_err().0.ends_with(": install it"), "{missing}");
        }
    }

    #[test]
    fn a_path_is_taken_as_it_is() {
        let program = env::current_exe().unwrap();
        assert_eq!(locate(&program, "").unwrap(), program);
    }
}
