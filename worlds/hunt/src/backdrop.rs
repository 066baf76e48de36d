//! How a hunt is shown.

use crate::settings::Settings;
use sparrer_world::{Axes, Backdrop, Cockpit, Dial, Glyph, Look};

pub fn of(Settings { board, .. }: &Settings) -> Backdrop {
    let look = |shape, glyph, colour| Look::new(shape, glyph).colour(colour);
    let sheep = look("sheep", Glyph::Dot, "#f4f1e6")
        .radius(4.0)
        .plain()
        .counted_as("living sheep")
        .sensed_as("nearest");
    Backdrop {
        axes: Axes::SCREEN,
        looks: vec![
            Look {
                standing: Some(["{count} sheep left".into(), "all caught in {time} ticks".into()]),
                ..sheep
            },
            look("herd", Glyph::Ring, "#7cc4ff").plain().tracked_as("herd's centroid").sensed_as("herd"),
            look("wolf", Glyph::Arrow, "#ff9d47").tracked_as("wolf").sensed_as("wolf"),
        ],
        pace: Some(60.0),
        trail: Some(120.0),
        // For the wolf's turns.
        room: Some(0.12 * board.width.min(board.height)),
        cockpit: Cockpit {
            dials: vec![Dial::new("to the herd", "herd.range", (" px", 1.0))],
            ..Cockpit::default()
        },
        ..Backdrop::board([0.0; 2], [board.width, board.height])
    }
}
