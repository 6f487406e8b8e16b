//! Reports: views of a campaign's results, for people and for programs.

mod about;
mod commands;
mod coverage;
mod explanation;
mod facts;
mod files;
mod folder;
mod html;
mod issue;
mod junit;
mod markdown;
mod markup;
pub mod measurements;
mod misspelt;
mod page;
mod replay;
mod resources;
mod sections;
mod sheet;
mod summary;
mod terminal;
mod todo;
mod verdict;

pub use explanation::{Explanation, Trial};
pub use files::{ISSUE_FILE, SHARD_FILE, SHEETS_FILE, SUMMARY_FILE, VIEWS, files, pretty, shard_file};
pub use folder::{Folder, write_json};
pub use markup::{printable, printable_lines};
pub use replay::Replayed;
pub use sheet::Sheet;
pub use terminal::{Detail, campaign_text};

/// Where a campaign writes, and `show` reads, unless they are told otherwise.
pub const DEFAULT_FOLDER: &str = "reports/latest";
