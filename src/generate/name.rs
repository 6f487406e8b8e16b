//! Names of fields and keys of maps.

use super::Feature;
use super::around::Around;
use super::dice::Dice;
use crate::schema::{Field, ID};
use crate::value::Text;

pub const TIMEOUTS: &str = "timeouts";
/// Words that mean something to Pulumi or to a language that it generates.
pub const LOADED_WORDS: [&str; 5] = ["urn", "type", "class", "default", "name"];
/// SDKv2 mistakes this key for a path when a map of non-strings also has its first part.
pub const AMBIGUOUS_KEY: &str = "a.b";

#[rustfmt::skip]
const PLAIN: [&str; 24] = [
    "zone", "rule", "port", "tag", "peer", "item", "mode", "size", "policy", "address", "authority", "status",
    "disk_size", "node_pool", "host_name", "labels", "subnet_ids", "key", "value", "spec", "env", "data", "index",
    "allow_http_traffic",
];
const WITH_DIGITS: [&str; 5] = ["a_1", "ipv6", "s3_key", "port_80", "tls_1_2"];
const PLURALS: [(&str, &str); 8] = [
    ("rule", "rules"),
    ("port", "ports"),
    ("tag", "tags"),
    ("policy", "policies"),
    ("address", "addresses"),
    ("authority", "authorities"),
    ("node_pool", "node_pools"),
    ("label", "labels"),
];
/// No other two names here have the same camel case.
const NAMESAKES: [(&str, &str); 3] = [("a_1", "a1"), ("port_80", "port80"), ("ipv6", "ipv_6")];
const PLAIN_KEYS: [&str; 3] = ["k", "a", "b"];
const ODD_KEYS: [&str; 10] =
    [AMBIGUOUS_KEY, "x.y", "disk_size", "diskSize", "rule", "rules", "id", "two words", "v${x}", "say \"hi\""];

/// A name that no sibling has, if any is left.
pub fn for_field(dice: &mut Dice, siblings: &[Field], around: Around) -> Option<Text> {
    let is_free = |name: &&str| siblings.iter().all(|sibling| sibling.name != *name);
    let one_of_a_pair = |dice: &mut Dice, pairs: &[(&'static str, &'static str)]| {
        let mut both_ways = dice.rotated(pairs).flat_map(|&(one, other)| [(one, other), (other, one)]);
        let partner = both_ways.find(|(taken, partner)| !is_free(taken) && is_free(partner));
        partner.map_or_else(|| dice.pick(pairs).0, |(_, partner)| partner)
    };
    let special = if dice.has(Feature::CollidingNames) && dice.percent(20) {
        Some(one_of_a_pair(dice, &NAMESAKES))
    } else if dice.uses(Feature::PluralSiblings) {
        Some(one_of_a_pair(dice, &PLURALS))
    } else if dice.uses(Feature::OddName) {
        let pool = if dice.percent(50) { &LOADED_WORDS } else { &WITH_DIGITS };
        Some(dice.pick(pool))
    } else if around.depth > 0 && dice.uses(Feature::DeclaredId) {
        Some(ID)
    } else if around.depth > 0 && dice.uses(Feature::Timeouts) {
        Some(TIMEOUTS)
    } else {
        None
    };
    special.filter(is_free).or_else(|| dice.rotated(&PLAIN).copied().find(is_free)).map(Text::new_static)
}

pub fn is_plural(name: &str) -> bool {
    PLURALS.iter().any(|&(_, many)| many == name)
}

pub fn key(dice: &mut Dice) -> Text {
    Text::new_static(if dice.uses(Feature::OddKey) { dice.pick(&ODD_KEYS) } else { dice.pick(&PLAIN_KEYS) })
}

pub fn plain_keys() -> impl Iterator<Item = Text> {
    PLAIN_KEYS.into_iter().map(Text::new_static)
}

pub fn letters() -> impl Iterator<Item = Text> {
    ('a'..='z').map(|letter| letter.to_string().into())
}
