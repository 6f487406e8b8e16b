//! The Pulumi-side defaults that a correct bridge leaves out.

use crate::provider::relations::{UnknownBlock, withheld_defaults};
use crate::quirk::{Quirk, Switches};
use crate::schema::{Block, Field};
use crate::value::Value;

/// A preview cannot see into an unknown block, so it may supply what the apply then withholds.
pub fn withheld<'a>(root: &'a Block, config: &Value, switches: &Switches) -> Vec<&'a Field> {
    let [seen, foreseen] =
        [UnknownBlock::Empty, UnknownBlock::Full].map(|unknown| withheld_defaults(root, config, unknown));
    switches.choose(Quirk::ApplyPlansAgain, seen, foreseen)
}
