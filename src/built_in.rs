//! The files of `library/`, embedded in the program.

use std::fmt;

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

macro_rules! built_ins {
    ($($category:ident $folder:literal $extension:literal: $($name:literal),+;)+) => {
        pub const ALL: &[BuiltIn] = &[$($(BuiltIn {
            category: Category::$category,
            name: $name,
            text: include_str!(concat!("../library/", $folder, "/", $name, ".", $extension)),
        },)+)+];
    };
}

built_ins! {
    Scenario "scenarios" "toml": "hunt", "air", "duel", "strike", "patrol", "sweep", "escort", "recon";
    Brain "brains" "spar": "chaser", "raider", "wolf-sketch", "wolf-memory-sketch", "flock", "still", "flee", "dodger", "sheep-sketch", "fighter", "fighter-paper", "fighter-rules", "ace",
        "patrol", "sweep", "escort", "recon", "beliefs", "mind-reader", "state-machine", "network", "network-sketch", "network-3d", "network-3d-sketch";
    Experiment "experiments" "toml": "hunt", "hunt-deep", "hunt-paper", "hunt-sensors", "hunt-rivals", "air", "air-rivals", "beliefs", "network";
}

pub fn of(category: Category) -> impl Iterator<Item = &'static BuiltIn> {
    ALL.iter().filter(move |built_in| built_in.category == category)
}

impl BuiltIn {
    /// The comment on its first line.
    pub fn summary(&self) -> &'static str {
        self.text.lines().next().unwrap_or_default().trim_start_matches("# ")
    }
}
