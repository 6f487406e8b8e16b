//! Reports: views of a campaign's results, for people and for programs.

pub mod calibration;
mod description;
pub mod detection;
mod facts;
mod files;
mod folder;
mod html;
mod junit;
mod markdown;
mod markup;
pub mod quirks;
mod replay;
mod resources;
pub mod speed;
mod summary;
mod terminal;

pub use files::{SHARD_FILE, SUMMARY_FILE, VIEWS, files, shard_file};
pub use folder::{Folder, write_json};
pub use markup::printable;
pub use replay::Replayed;
pub use terminal::campaign_text;
