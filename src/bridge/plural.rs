//! The plural that the bridge gives the name of a list or set. It goes by the letters alone, so it
//! makes `human` into `humen`, and it is only here to match that.

use std::sync::LazyLock;

use fnv::FnvHashMap;

/// Plurals of whole names. They do not apply after an underscore.
const WHOLE_NAMES: &str = "atlas:atlases beef:beefs cafe:cafes genus:genera graffito:graffiti hoof:hoofs loaf:loaves \
    money:monies mythos:mythoi numen:numina ox:oxen penis:penises trilby:trilbys turf:turfs potato:potatoes \
    hero:heroes tooth:teeth goose:geese foot:feet";

/// Whole names that are their own plural, beyond those that the endings below leave alone.
const UNCOUNTED: &str = "amoyese bison borghese bream buffalo cantus carp chassis cod coitus congoese djinn eland elk \
    equipment faroese flounder foochowese genevese genoese gilbertese graffiti hottentotese information kiplingese \
    kongoese lucchese mackerel maltese moose nankingese nexus niasese pekingese piedmontese people pistoiese \
    portuguese rice salmon sarawakese shavese swine trout tuna vermontese wenchowese whiting wildebeest yengeese";

const UNCOUNTED_ENDINGS: [&str; 10] = ["media", "nese", "rese", "lese", "mese", "deer", "fish", "ois", "pox", "sheep"];

/// Stems whose `-us` becomes `-i`.
const LATIN_STEMS: [&str; 11] =
    ["alumn", "bacill", "cact", "foc", "fung", "nucle", "radi", "stimul", "syllab", "termin", "vir"];

/// The first ending that a name has decides: how many letters go, and what replaces them.
const ENDINGS: [(&[&str], usize, &str); 12] = [
    (&["quiz"], 0, "zes"),
    (&["mouse", "louse"], 4, "ice"),
    (&["matrix", "matrex", "vertix", "vertex", "indix", "index"], 2, "ices"),
    (&["x", "ch", "ss", "sh", "us", "alias", "buffalo", "tomato"], 0, "es"),
    (&["quy"], 1, "ies"),
    (&["ay", "ey", "iy", "oy", "uy", "yy", "ffe"], 0, "s"),
    (&["lf", "rf", "ef"], 1, "ves"),
    (&["sis", "axis", "testis"], 2, "es"),
    (&["tum", "ium"], 2, "a"),
    (&["person"], 5, "eople"),
    (&["man"], 2, "en"),
    (&["child"], 0, "ren"),
];

static BY_WHOLE_NAME: LazyLock<FnvHashMap<&str, &str>> = LazyLock::new(|| {
    let irregular = WHOLE_NAMES.split(' ').filter_map(|pair| pair.split_once(':'));
    UNCOUNTED.split(' ').map(|word| (word, word)).chain(irregular).collect()
});

/// The last letter rules out most endings, and is much cheaper to compare.
fn ends_with(name: &str, ending: &str) -> bool {
    name.as_bytes().last() == ending.as_bytes().last() && name.ends_with(ending)
}

pub fn plural(name: &str) -> String {
    let ending = |cut: usize, with: &str| [&name[..name.len() - cut], with].concat();
    if let Some(plural) = BY_WHOLE_NAME.get(name) {
        return (*plural).to_owned();
    }
    if UNCOUNTED_ENDINGS.iter().any(|end| ends_with(name, end)) {
        return name.to_owned();
    }
    if name.strip_suffix("us").is_some_and(|stem| LATIN_STEMS.iter().any(|latin| stem.ends_with(latin))) {
        return ending(2, "i");
    }
    match ENDINGS.iter().find(|(endings, ..)| endings.iter().any(|end| ends_with(name, end))) {
        Some((_, cut, with)) => ending(*cut, with),
        None if name.len() > 1 && name.ends_with('y') => ending(1, "ies"),
        None if name.len() > 2 && name.ends_with("fe") => ending(2, "ves"),
        None if name.ends_with('s') => name.to_owned(),
        None => ending(0, "s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_take_the_bridges_plurals() {
        let pairs = "rule:rules policy:policies key:keys address:addresses status:statuses tags:tags index:indices \
            foot:feet left_foot:left_foots radius:radii analysis:analyses datum:data human:humen y:ys media:media";
        for (singular, expected) in pairs.split(' ').filter_map(|pair| pair.split_once(':')) {
            assert_eq!(plural(singular), expected);
        }
    }
}
