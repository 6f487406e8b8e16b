//! Reads a campaign's views as their readers would, and checks that none has markup from a user.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::Value;

use crate::common::{bridgefuzz, corpus, read_json};

/// Each line would end one kind of quotation, or begin markup.
const HOSTILE: &str = include_str!("../../browser/hostile.txt");
/// As `HOSTILE`, of what cannot be seen.
const UNSEEN: &str = "\u{1b}[31m\u{7}\r\u{85}\u{202e}\u{ffff}";
/// The parts of `HOSTILE` that no quoting changes.
pub const VISIBLE: [&str; 5] = ["</script><img src=x onerror=alert(1)>", "]]>", "${var}", "```", "../../up"];

pub fn hostile() -> String {
    format!("{HOSTILE}{UNSEEN}")
}

/// A folder of reports, and what was printed as it was written.
pub struct Reports {
    pub folder: PathBuf,
    pub printed: String,
    pub status: i32,
}

impl Reports {
    /// The command runs in `home`, and writes to `out` within it.
    pub fn of(home: &Path, arguments: &[&str], out: &str) -> Self {
        let output = bridgefuzz().current_dir(home).args(arguments).args(["--out", out]).output().unwrap();
        let status = output.status.code().unwrap();
        assert_ne!(status, 2, "{}", String::from_utf8_lossy(&output.stderr));
        Self { folder: home.join(out), printed: String::from_utf8(output.stdout).unwrap(), status }
    }

    /// A campaign on one witness, whose shard is edited and then merged.
    pub fn edited(home: &Path, witness: &str, edit: impl FnOnce(&mut Value)) -> Self {
        let case = corpus().join(format!("witnesses/{witness}.json"));
        let run =
            ["run", "--cases=1", "--seed=1", "--features=computed", "--shard=1/1", "--corpus", case.to_str().unwrap()];
        let file = Self::of(home, &run, "shard").folder.join("shard.json");
        let mut shard = read_json(&file);
        edit(&mut shard);
        fs::write(file, shard.to_string()).unwrap();
        Self::of(home, &["merge", "shard", "--full"], "merged")
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.folder.join(name)).unwrap()
    }

    /// Each test that did not pass, and the name of the element that says so.
    pub fn junit(&self) -> Vec<(String, String)> {
        let text = self.read("junit.xml");
        let document = roxmltree::Document::parse(&text).unwrap();
        let tests = document.descendants().filter(|node| node.has_tag_name("testcase"));
        let verdict = |test: roxmltree::Node| {
            Some((test.attribute("name").unwrap().into(), test.first_element_child()?.tag_name().name().into()))
        };
        tests.filter_map(verdict).collect()
    }

    /// Checks that no view has gained markup, and returns the text that each shows.
    pub fn inert_views(&self) -> Vec<(String, String)> {
        let summary = read_json(&self.folder.join("summary.json"));
        let mut views = vec![("the terminal".to_owned(), self.printed.clone())];
        let cases = summary["findings"].as_array().unwrap().iter().map(|finding| finding["case"].as_str().unwrap());
        let descriptions = cases.map(|case| case.replace("case.json", "description.md"));
        let audit = summary.get("resources").map(|_| "resources.md");
        for name in
            ["junit.xml", "report.html", "report.md"].into_iter().chain(audit).map(String::from).chain(descriptions)
        {
            let source = self.read(&name);
            let shown = match name.as_str() {
                "junit.xml" => junit_text(&source),
                "report.html" => page_text(&source),
                _ => markdown_text(&source),
            };
            views.push((name, shown));
        }
        for (name, shown) in &views {
            assert!(!shown.contains(|unseen: char| !unseen.is_ascii_graphic() && UNSEEN.contains(unseen)), "{name}");
        }
        assert!(!self.printed.lines().any(|line| line.starts_with("# heading")), "{}", self.printed);
        views
    }

    /// Every view is inert, and these show the hostile text.
    pub fn assert_text_in(&self, names: &[&str]) {
        let views = self.inert_views();
        for name in names {
            let (_, shown) = views.iter().find(|(view, _)| view.ends_with(name)).expect(name);
            VISIBLE.iter().for_each(|part| assert!(shown.contains(part), "{name} lacks {part}:\n{shown}"));
        }
    }
}

fn junit_text(source: &str) -> String {
    let document = roxmltree::Document::parse(source).unwrap();
    let ours = ["testsuites", "testsuite", "testcase", "failure", "error", "skipped", "system-out"];
    let mut text = String::new();
    for node in document.descendants().filter(|node| node.is_element()) {
        assert!(ours.contains(&node.tag_name().name()), "{node:?}");
        text.extend(node.attributes().map(|attribute| attribute.value()).chain(node.text()));
    }
    text
}

fn markdown_text(source: &str) -> String {
    let mut text = String::new();
    for event in Parser::new_ext(source, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH)
    {
        match event {
            Event::Text(words) | Event::Code(words) => text += &words,
            Event::Html(html) => {
                let is_ours = html.starts_with("<details><summary>") && html.ends_with("</summary>\n");
                assert!(is_ours && !html.contains("script") || &*html == "</details>\n", "{html}");
            }
            Event::Start(Tag::Link { dest_url, .. }) => {
                assert!(dest_url.starts_with('#') || dest_url.starts_with("https://github.com/"), "{dest_url}");
            }
            Event::Start(Tag::Heading { .. }) => text.push('\n'),
            Event::InlineHtml(_)
            | Event::InlineMath(_)
            | Event::Start(Tag::Image { .. } | Tag::Emphasis | Tag::Strikethrough) => {
                panic!("{event:?} in\n{source}")
            }
            _ => {}
        }
    }
    assert!(!text.lines().any(|line| line.starts_with("heading")), "{source}");
    text
}

/// `tests/browser` checks the same in Chromium.
fn page_text(source: &str) -> String {
    assert_eq!(["<script", "</script", "<img"].map(|tag| source.matches(tag).count()), [1, 1, 0]);
    for address in source.split(" href=\"").skip(1) {
        assert!(
            ["#", "data:,\"", "https://github.com/"].iter().any(|start| address.starts_with(start)),
            "{address:.80}"
        );
    }
    [("&#60;", "<"), ("&#62;", ">")]
        .iter()
        .fold(source.into(), |text: String, (entity, plain)| text.replace(entity, plain))
}
