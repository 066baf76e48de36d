//! How a hunt is shown.

use crate::settings::Settings;
use sparrer_world::{Axes, Backdrop, Glyph, Look};

pub fn of(settings: &Settings) -> Backdrop {
    Backdrop {
        world: "hunt".into(),
        axes: Axes::SCREEN,
        looks: vec![
            Look::new("sheep", Glyph::Dot).radius(4.0).plain().counted_as("living sheep"),
            Look::new("herd", Glyph::Ring).colour("#7cc4ff").plain().tracked_as("herd's centroid"),
            Look::new("wolf", Glyph::Arrow).tracked_as("wolf"),
        ],
        colours: vec!["#ff9d47".into(), "#f4f1e6".into()],
        pace: Some(60.0),
        trail: Some(120.0),
        ..Backdrop::board([0.0; 2], [settings.board.width, settings.board.height])
    }
}
