//! The paper's figures of single hunts: living sheep over time, and tracks.

use crate::Replay;
use crate::plot::{Axis, Plot, colour, legend, lines};
use maud::{Markup, html};

/// The corners of the staircase of living sheep.
fn staircase(replay: &Replay) -> Vec<[f64; 2]> {
    let mut ends: Vec<usize> = replay
        .tracks
        .iter()
        .filter(|track| track.shape == "sheep".into())
        .map(|track| track.first + track.frames())
        .collect();
    ends.sort_unstable();
    let mut living = ends.len() as f64;
    let mut corners = vec![[0.0, living]];
    for time in ends.iter().filter_map(|end| replay.times.get(*end)) {
        corners.extend([[*time, living], [*time, living - 1.0]]);
        living -= 1.0;
    }
    corners.extend(replay.times.last().map(|end| [*end, living]));
    corners
}

pub(crate) fn living_sheep(replays: &[Replay]) -> Markup {
    let series: Vec<_> = replays.iter().map(|replay| (replay.title.as_str(), staircase(replay))).collect();
    let most =
        |part: usize| series.iter().flat_map(|line| &line.1).map(|point| point[part]).fold(0.0, f64::max);
    lines(
        "Living sheep over time",
        &Plot::new(Axis::counting("tick", most(0)), Axis::counting("living sheep", most(1))),
        &series,
    )
}

pub(crate) fn tracks(replay: &Replay) -> Markup {
    let paths = [
        ("wolf", colour(1), replay.path("wolf".into())),
        ("herd's centroid", colour(0), replay.path("herd".into())),
    ];
    let [width, height] = replay.backdrop.board.unwrap_or_default();
    // One extent for both axes keeps the board's shape.
    let extent =
        || paths.iter().flat_map(|path| path.2.iter().flatten().copied()).chain([0.0, width, height]);
    let plot = Plot::square(Axis::over("x (px)", extent()), Axis::over("y (px)", extent()).reversed());
    let board = [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height], [0.0, 0.0]];
    let drawn = html! {
        path.board d=(plot.path(&board)) {}
        g.thin { @for (_, colour, path) in &paths { (plot.line(path, colour)) } }
        @for (_, colour, path) in &paths {
            @if let (Some(start), Some(end)) = (path.first(), path.last()) {
                @let ([x, y], [end_x, end_y]) = (plot.at(*start), plot.at(*end));
                circle.marker cx=(x) cy=(y) r="6" fill=(colour) {}
                path.marker d={ "M" (end_x) " " (end_y - 8.0) "l8 8l-8 8l-8 -8z" } fill=(colour) {}
            }
        }
    };
    html! { figure { figcaption { (replay.title) } (plot.draw("Tracks", drawn)) (legend(paths.iter().map(|path| (path.0, path.1)))) } }
}
