//! The `[growth]` table of an experiment.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;

#[derive(Clone, Debug, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The most nodes in a champion that is grown with no sketch; or the most that a search adds to a sketch with open goals
    #[default(60)]
    #[schemars(range(min = 5, max = 2000))]
    pub max_nodes: usize,
    /// The shapes that race, of `sums`, `products`, `rules`, `memory`, `headings`, `sparse`, `goals` and `trees`. Empty means all that suit the role
    pub shapes: Vec<Shape>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    Sums,
    Products,
    Rules,
    Memory,
    Headings,
    Sparse,
    Goals,
    Trees,
    #[serde(skip_deserializing)]
    Given,
}

impl Shape {
    pub const ALL: [Shape; 8] = [
        Shape::Sums,
        Shape::Products,
        Shape::Rules,
        Shape::Memory,
        Shape::Headings,
        Shape::Sparse,
        Shape::Goals,
        Shape::Trees,
    ];

    /// Its name, and what it is.
    pub fn in_words(self) -> [&'static str; 2] {
        match self {
            Shape::Sums => ["sums", "weighted sums of the senses"],
            Shape::Products => ["products", "weighted sums of the senses and their products"],
            Shape::Rules => ["rules", "a few rules, each with a weighted sum as its condition"],
            Shape::Memory => ["memory", "weighted sums of the senses and of how they change"],
            Shape::Headings => ["headings", "angles that are reckoned from headings that it senses"],
            Shape::Sparse => ["sparse", "sums that are bred term by term"],
            Shape::Goals => ["goals", "goals that are bred with their conditions and steps"],
            Shape::Trees => ["trees", "free expressions"],
            Shape::Given => ["given", "what it was given, bred on"],
        }
    }
}
