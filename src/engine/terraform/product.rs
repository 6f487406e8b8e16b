//! Finds the binary of OpenTofu or HashiCorp Terraform, and asks which it is.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::case::{Case, NotCompared, Step};
use crate::engine::child::{command_without_settings, output_of, tail};
use crate::engine::locate::locate;
use crate::engine::{EngineError, Skipped};
use crate::schema::{Block, Mode};
use crate::value::{Literal, Literals, Phase};

const REMEDY: &str =
    "install OpenTofu (https://opentofu.org/docs/intro/install/), or give the path of its binary to --terraform";
/// OpenTofu's first. Both products have import blocks by then.
const OLDEST: (u32, u32) = (1, 6);
const FIRST_WITH_WRITE_ONLY: (u32, u32) = (1, 11);

#[derive(Clone, Debug)]
pub struct TerraformBinary {
    pub(super) path: PathBuf,
    product: Product,
    version: String,
    numbers: (u32, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
enum Product {
    OpenTofu,
    Terraform,
}

impl TerraformBinary {
    pub fn find(name_or_path: &Path) -> Result<Self, EngineError> {
        let path = locate(name_or_path, REMEDY)?;
        let refuse = |cause: &str| EngineError(format!("cannot use {}: {cause}", path.display()));
        let mut command = command_without_settings(&path);
        let asked = output_of(command.arg("version").env("CHECKPOINT_DISABLE", "1"), 1.0);
        let (_, printed) = asked.map_err(|error: io::Error| refuse(&error.to_string()))?;
        let (product, version, numbers) = read_version(&printed).ok_or_else(|| {
            refuse(&format!("its `version` names neither OpenTofu nor Terraform:\n{}", tail(&printed)))
        })?;
        if numbers < OLDEST {
            return Err(refuse(&format!(
                "it is {product} {version}, and bridgefuzz needs {}.{} or later",
                OLDEST.0, OLDEST.1
            )));
        }
        Ok(Self { path, product, version: version.into(), numbers })
    }

    /// Why it cannot judge a case.
    pub(super) fn refusal(&self, case: &Case) -> Option<Skipped> {
        let has_write_only = || case.schemas.iter().any(|schema| schema.root.any(&|field| field.write_only));
        let has_unknown_element = |step: &Step| holds_unknown_element(&case.schema_of(step).root, &step.config);
        // An older one stores a write-only field like any other, and says nothing.
        let (reason, cause) = if self.numbers < FIRST_WITH_WRITE_ONLY && has_write_only() {
            (NotCompared::TerraformTooOld, format!("{self} has no write-only fields"))
        } else if self.product == Product::Terraform && case.steps.iter().any(has_unknown_element) {
            (NotCompared::ProductsDiffer, NotCompared::ProductsDiffer.to_string())
        } else {
            return None;
        };
        Some(Skipped { reason, cause })
    }
}

/// Whether a collection of nested attributes has an unknown object. OpenTofu proposes that as it is, and Terraform as an
/// object whose attributes are unknown.
fn holds_unknown_element(block: &Block, config: &Literals) -> bool {
    let nested = block.fields.iter().filter(|field| field.mode != Mode::Plain);
    nested.filter_map(|field| Some((field, field.ty.nested()?, config.get(&field.name)?))).any(
        |(field, inner, value)| {
            let is_or_holds = |object: &Literal| match object.during(Phase::Preview) {
                Literal::Unknown => field.ty.element().is_some(),
                Literal::Map(entries) => holds_unknown_element(inner, entries),
                _ => false,
            };
            match (field.ty.element(), value.during(Phase::Preview)) {
                (None, _) => is_or_holds(value),
                (_, Literal::List(items)) => items.iter().any(is_or_holds),
                (_, Literal::Map(entries)) => entries.values().any(is_or_holds),
                _ => false,
            }
        },
    )
}

/// Such as "OpenTofu 1.11.5".
impl fmt::Display for TerraformBinary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.product, self.version)
    }
}

fn read_version(printed: &str) -> Option<(Product, &str, (u32, u32))> {
    printed.lines().find_map(|line| {
        let (product, version) = line.trim().split_once(" v")?;
        let mut numbers = version.split('.').map(|number| number.parse().ok());
        Some((product.parse().ok()?, version, (numbers.next()??, numbers.next()??)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_version_is_found_among_a_wrappers_lines() {
        let read = |printed| read_version(printed).map(|(product, version, _)| (product, version));
        assert_eq!(read("[command]tofu-bin version\nOpenTofu v1.9.1\non linux"), Some((Product::OpenTofu, "1.9.1")));
        assert_eq!(read("Terraform v1.15.5-dev\r\n"), Some((Product::Terraform, "1.15.5-dev")));
        assert_eq!(read("Terraform version unknown"), None);
    }
}
