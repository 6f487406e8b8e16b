//! The bridge that a provider's `go.mod` pins.

pub const BRIDGE_MODULE: &str = "github.com/pulumi/pulumi-terraform-bridge/v3";
pub const SDK_FORK: &str = "github.com/pulumi/terraform-plugin-sdk/v2";

#[derive(Debug, PartialEq, Eq)]
pub enum Pin {
    Release(String),
    /// Replaced by a folder, given from that of the `go.mod`.
    Folder(String),
    /// Replaced by another module, which bridgefuzz cannot build by its name.
    Fork(String),
}

/// `None` if the module does not require the bridge.
pub fn read_pin(go_mod: &str) -> Option<Pin> {
    let (mut section, mut required, mut replaced) = (String::new(), None, None);
    for line in go_mod.lines() {
        let words = words(line);
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let (verb, rest) = match words[..] {
            [verb, "("] | [verb @ ")"] => {
                section = if verb == ")" { String::new() } else { verb.into() };
                continue;
            }
            [verb, ref rest @ ..] if section.is_empty() => (verb, rest),
            ref rest => (section.as_str(), rest),
        };
        match (verb, rest) {
            ("require", [BRIDGE_MODULE, release]) => required = Some(Pin::Release((*release).into())),
            ("replace", [BRIDGE_MODULE, .., "=>", folder]) => replaced = Some(Pin::Folder((*folder).into())),
            ("replace", [BRIDGE_MODULE, .., "=>", BRIDGE_MODULE, release]) => {
                replaced = Some(Pin::Release((*release).into()))
            }
            ("replace", [BRIDGE_MODULE, .., "=>", fork, _]) => replaced = Some(Pin::Fork((*fork).into())),
            _ => {}
        }
    }
    required.map(|required| replaced.unwrap_or(required))
}

/// A line's words up to its comment. Quotes group them as in a shell.
fn words(line: &str) -> Vec<String> {
    let code = line.split("//").next().unwrap_or_default();
    shlex::split(&code.replace('\\', "/")).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_replacement_outranks_the_requirement() {
        let require = format!("module x\r\n\r\nrequire (\r\n\t{BRIDGE_MODULE} v3.120.0 // indirect\r\n)\r\n");
        let pin = |more: &str| read_pin(&(require.clone() + &more.replace("BRIDGE", BRIDGE_MODULE))).unwrap();
        assert_eq!(pin("exclude BRIDGE v3.1.0\n// replace BRIDGE => ../old"), Pin::Release("v3.120.0".into()));
        assert_eq!(pin("replace BRIDGE => \"../my bridge\""), Pin::Folder("../my bridge".into()));
        assert_eq!(pin("replace (\nBRIDGE v3.120.0 => BRIDGE v3.121.0\n)"), Pin::Release("v3.121.0".into()));
        assert_eq!(pin("replace BRIDGE => example.com/fork/v3 v3.0.1"), Pin::Fork("example.com/fork/v3".into()));
        assert_eq!(read_pin("module x\nrequire example.com/other v1.0.0"), None);
    }
}
