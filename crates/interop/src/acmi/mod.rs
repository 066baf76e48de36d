//! Tacview's text format, ACMI 2: reading anybody's, writing ours, and serving it live.

mod lines;
mod read;
mod telemetry;
mod write;

pub use read::read;
pub(crate) use read::read_zip;
pub use telemetry::Host;
pub use write::{Pilot, Writer, Zip};

const FILE_TYPE: &str = "FileType=text/acmi/tacview";
