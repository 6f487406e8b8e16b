//! `go.mod`.

use super::SDKV2;
use crate::audit::pin::{BRIDGE_MODULE, SDK_FORK};
use crate::engine::MODULE;
use crate::quirk::Pins;
use crate::reproduce::quoted;

pub fn go_mod(release: &str, Pins { go, sdk_fork, .. }: &Pins) -> String {
    let version = |text: &str| {
        let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-+".contains(&byte));
        if is_plain { text.to_owned() } else { quoted(text) }
    };
    let fork = sdk_fork.as_deref().map(version).map(|fork| {
        format!(
            "\n// Go ignores a dependency's own replace directives, so this is the bridge's. For another\n\
             // release or a checkout, copy the line that this prints:\n\
             //   grep 'plugin-sdk/v2 =>' \"$(go list -mod=mod -m -f '{{{{.GoMod}}}}' {BRIDGE_MODULE})\"\n\
             replace {SDKV2} => {SDK_FORK} {fork}\n"
        )
    });
    format!(
        "// To test a checkout of the bridge instead:\n\
         //   go mod edit -replace {BRIDGE_MODULE}=PATH\n\
         module {MODULE}\n\n\
         go {}\n\n\
         require {BRIDGE_MODULE} {}\n{}",
        version(go),
        version(release),
        fork.unwrap_or_default()
    )
}
