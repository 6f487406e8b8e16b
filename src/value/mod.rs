//! The three shapes a value takes: as a case writes it ([`Literal`]), as Terraform and its
//! providers hold it ([`Value`]), and as Pulumi holds it ([`Property`]).

mod content;
mod finder;
mod literal;
mod lookup;
mod memo;
mod number;
mod path;
mod property;
mod quoted;
mod set_order;
mod shared;
mod terraform;

pub use content::Content;
pub use finder::{Finder, correspond};
pub use literal::{Literal, Literals, Phase};
pub use lookup::{compare_names, position_of};
pub use memo::Memo;
pub use number::Number;
pub use path::{Path, Segment};
pub use property::{Properties, Property, RAW_STATE_KEY, is_bridge_key};
pub use quoted::quoted;
pub use shared::Shared;
pub use terraform::Value;

/// Names and string values. They are short and cloned often, so they are stored inline.
pub type Text = smol_str::SmolStr;

const UNKNOWN_KEY: &str = "$unknown";
const TYPED_NULL_KEY: &str = "$null";
const SECRET_KEY: &str = "$secret";

/// Serialises one of the `{"$marker": payload}` objects.
fn marker<S: serde::Serializer>(serializer: S, key: &str, payload: &impl serde::Serialize) -> Result<S::Ok, S::Error> {
    serializer.collect_map([(key, payload)])
}

/// The type of a typed null, as cty's JSON for it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NullType(Text);

impl NullType {
    pub fn new(cty_type: &serde_json::Value) -> Self {
        Self(cty_type.to_string().into())
    }

    pub fn to_json(&self) -> serde_json::Value {
        self.0.parse().expect("it was made from JSON")
    }
}
