//! What the catalogue says of a quirk, and the macro that reads its entries.

use super::Profile;
use crate::case::Class;

pub struct About {
    /// The class of a divergence that has no value to tell its class by, such as a crash.
    pub class: Class,
    /// No bridge could avoid it.
    pub inherent: bool,
    /// The profiled releases that have it, oldest first. A past fault has none.
    pub releases: &'static [Profile],
    pub explanation: &'static str,
    pub advice: &'static str,
    pub upstream: Option<&'static str>,
}

/// An entry holds for every release unless it lists some, as in `bug [V3_120]`.
macro_rules! catalog {
    ($($quirk:ident {
        $class:ident, $kind:ident $([$($release:ident),*])?,
        $explanation:literal, $advice:literal $(, $upstream:literal)?
    })*) => {
        /// When a divergence needs several quirks at once, the last of them here is its cause. So
        /// broad quirks come first, and the narrow ones that build on them later.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(strum::VariantArray, strum::IntoStaticStr, strum::EnumString)]
        #[strum(serialize_all = "kebab-case")]
        pub enum Quirk {
            $($quirk,)*
        }

        impl Quirk {
            pub fn about(self) -> About {
                match self {
                    $(Self::$quirk => About {
                        class: Class::$class,
                        inherent: catalog!(@inherent $kind),
                        releases: catalog!(@releases $([$($release),*])?),
                        explanation: $explanation,
                        advice: $advice,
                        upstream: None$(.or(Some($upstream)))?,
                    },)*
                }
            }
        }
    };
    (@inherent inherent) => { true };
    (@inherent bug) => { false };
    (@releases) => { Profile::RELEASES };
    (@releases [$($release:ident),*]) => { &[$(Profile::$release),*] };
}

pub(super) use catalog;
