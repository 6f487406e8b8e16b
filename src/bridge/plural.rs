//! The plural that the bridge gives the name of a list or set. It goes by the letters alone, so it makes `human` into
//! `humen`, and it is only here to match that.
//!
//! The facts are those of github.com/pulumi/inflector, a fork of Akeda Bagus's gedex/inflector (BSD 2-Clause), which the
//! bridge uses. Of its irregular words, only those that could name a field are here: it also knows animals and peoples.
//!
//! Upstream: `terraformToPulumiName` in bridge `pkg/tfbridge/internal/naming/naming.go`.

/// Whole names, which are regular after an underscore.
const IRREGULAR: [(&str, &str); 6] = [
    ("atlas", "atlases"),
    ("chassis", "chassis"),
    ("equipment", "equipment"),
    ("information", "information"),
    ("nexus", "nexus"),
    ("people", "people"),
];

/// The first ending that a name has decides: how many letters go, and what replaces them.
const ENDINGS: [(&[&str], usize, &str); 14] = [
    (&["media"], 0, ""),
    (&["focus", "radius", "terminus", "virus"], 2, "i"),
    (&["quiz"], 0, "zes"),
    (&["mouse"], 4, "ice"),
    (&["matrix", "vertex", "index"], 2, "ices"),
    (&["x", "ch", "ss", "sh", "us", "alias"], 0, "es"),
    (&["quy"], 1, "ies"),
    (&["ay", "ey", "iy", "oy", "uy", "yy", "ffe"], 0, "s"),
    (&["lf", "rf", "ef"], 1, "ves"),
    (&["sis"], 2, "es"),
    (&["tum", "ium"], 2, "a"),
    (&["person"], 5, "eople"),
    (&["man"], 2, "en"),
    (&["child"], 0, "ren"),
];

/// The last letter rules out most endings, and is much cheaper to compare.
fn ends_with(name: &str, ending: &str) -> bool {
    name.as_bytes().last() == ending.as_bytes().last() && name.ends_with(ending)
}

pub fn plural(name: &str) -> String {
    let ending = |cut: usize, with: &str| [&name[..name.len() - cut], with].concat();
    if let Some((_, plural)) = IRREGULAR.iter().find(|(whole, _)| *whole == name) {
        return (*plural).to_owned();
    }
    match ENDINGS.iter().find(|(endings, ..)| endings.iter().any(|end| ends_with(name, end))) {
        Some((_, cut, with)) => ending(*cut, with),
        None if name.len() > 1 && name.ends_with('y') => ending(1, "ies"),
        None if name.len() > 2 && name.ends_with("fe") => ending(2, "ves"),
        None if name.ends_with('s') => name.to_owned(),
        None => ending(0, "s"),
    }
}

/// Of a name that is a plural already. Only the regular endings are here.
pub fn singular(name: &str) -> String {
    let has = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    let (cut, with) = match () {
        () if has(&["sses", "uses", "xes", "ches", "shes", "aliases"]) => (2, ""),
        () if has(&["ies"]) => (3, "y"),
        () if has(&["s"]) && !has(&["ss", "us", "alias"]) => (1, ""),
        () => (0, ""),
    };
    [&name[..name.len() - cut], with].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_take_the_bridges_plurals() {
        let pairs = "rule:rules policy:policies key:keys address:addresses status:statuses tags:tags index:indices \
            equipment:equipment old_equipment:old_equipments radius:radii analysis:analyses datum:data human:humen y:ys media:media";
        for (singular, expected) in pairs.split(' ').filter_map(|pair| pair.split_once(':')) {
            assert_eq!(plural(singular), expected);
        }
    }

    #[test]
    fn regular_plurals_have_their_singulars() {
        for name in ["rule", "policy", "key", "address", "status", "prefix", "alias"] {
            assert_eq!([singular(&plural(name)), singular(name)], [name, name]);
        }
    }
}
