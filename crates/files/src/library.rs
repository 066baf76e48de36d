//! The scenarios, brains and experiments that a bare name stands for.

use std::fmt;
use std::sync::OnceLock;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Category {
    Scenario,
    Brain,
    Experiment,
}

impl Category {
    pub const ALL: [Category; 3] = [Category::Scenario, Category::Brain, Category::Experiment];

    pub fn extension(self) -> &'static str {
        if self == Category::Brain { "spar" } else { "toml" }
    }
}

impl fmt::Display for Category {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&format!("{self:?}").to_lowercase())
    }
}

pub struct BuiltIn {
    pub category: Category,
    pub name: &'static str,
    pub text: &'static str,
}

/// Embeds the files of these names in the calling crate's folder `library`.
#[macro_export]
macro_rules! library {
    ($($category:ident $folder:literal $extension:literal: $($name:literal),+;)+) => {
        &[$($($crate::library::BuiltIn {
            category: $crate::library::Category::$category,
            name: $name,
            text: include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/library/", $folder, "/", $name, ".", $extension)),
        },)+)+]
    };
}

/// What the program knows by name. Until it has said so, it knows nothing.
pub struct Library {
    pub files: Vec<&'static BuiltIn>,
    /// The text of a file that is made when it is asked for.
    pub made: fn(Category, &str) -> Option<String>,
    /// Help for a name that leads nowhere in this program, but would in another.
    pub elsewhere: fn(&str) -> Option<String>,
}

pub static LIBRARY: OnceLock<Library> = OnceLock::new();

pub fn all() -> impl Iterator<Item = &'static BuiltIn> {
    LIBRARY.get().into_iter().flat_map(|library| library.files.iter().copied())
}

pub fn of(category: Category) -> impl Iterator<Item = &'static BuiltIn> {
    all().filter(move |built_in| built_in.category == category)
}

impl BuiltIn {
    /// The comment on its first line.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("# ")
    }
}
