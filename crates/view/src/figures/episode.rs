//! The figures of single episodes that a backdrop asks for: how many of a shape there are over time, and tracks.

use crate::Replay;
use crate::page::card;
use crate::plot::{Axis, Plot, colour, legend, lines};
use maud::{Markup, html};
use sparrer_world::{Backdrop, Shape};

const MOST_TRACKS: usize = 8;

/// The corners of the staircase of their number.
fn staircase(replay: &Replay, shape: Shape) -> Vec<[f64; 2]> {
    let mut changes = vec![0.0; replay.frames() + 1];
    for track in replay.tracks.iter().filter(|track| track.shape == shape) {
        changes[track.first] += 1.0;
        changes[track.first + track.frames()] -= 1.0;
    }
    let (mut corners, mut count) = (vec![[0.0, changes[0]]], changes[0]);
    for (time, change) in replay.times.iter().zip(changes).skip(1).filter(|(_, change)| *change != 0.0) {
        corners.extend([[*time, count], [*time, count + change]]);
        count += change;
    }
    corners.extend(replay.times.last().map(|end| [*end, count]));
    corners
}

/// A card for each shape that is counted, with a line for each replay.
pub(crate) fn counts(replays: &[Replay], caption: &str) -> Vec<Markup> {
    let Some(Backdrop { looks, time_unit, .. }) = replays.first().map(|replay| &replay.backdrop) else {
        return Vec::new();
    };
    let cards = looks.iter().filter_map(|look| {
        let name = look.counted_as.as_ref()?;
        let series: Vec<_> =
            replays.iter().map(|replay| (replay.title.as_str(), staircase(replay, look.shape))).collect();
        let along = |part: usize| series.iter().flat_map(|line| &line.1).map(move |point| point[part]);
        let plot =
            Plot::new(Axis::over(time_unit, along(0)), Axis::counting(name, along(1).fold(0.0, f64::max)));
        let (first, rest) = name.split_at(name.chars().next()?.len_utf8());
        let title = format!("{}{rest} over time", first.to_uppercase());
        Some(card(&title, caption, lines(&title, &plot, &series)))
    });
    cards.collect()
}

/// One card, if any shape is tracked.
pub(crate) fn tracks(replays: &[Replay], caption: &str) -> Option<Markup> {
    replays.first()?.backdrop.looks.iter().find(|look| look.tracked_as.is_some())?;
    let figures = html! { div.pair[replays.len() > 1] { @for replay in replays { (tracks_of(replay)) } } };
    Some(card("Tracks", format!("{caption} A circle is the start, and a diamond the end.").trim(), figures))
}

fn tracks_of(replay: &Replay) -> Markup {
    let Backdrop { looks, board, corner: [left, low], length_units, axes, .. } = &replay.backdrop;
    let (unit, size) =
        length_units.first().map_or((String::new(), 1.0), |(name, size)| (format!(" ({name})"), *size));
    let in_units =
        |path: Vec<[f64; 2]>| -> Vec<_> { path.into_iter().map(|at| at.map(|part| part / size)).collect() };
    let mut paths = Vec::new();
    for (look, name) in looks.iter().filter_map(|look| Some((look, look.tracked_as.as_ref()?))) {
        let tracks: Vec<_> =
            replay.tracks.iter().filter(|track| track.shape == look.shape).take(MOST_TRACKS).collect();
        for track in &tracks {
            let seat = replay.minds.get(track.id as usize).filter(|_| tracks.len() > 1);
            paths.push((
                seat.map_or(name, |mind| &mind.seat.name).as_str(),
                colour(paths.len()),
                in_units(replay.path(track)),
            ));
        }
    }
    let corners =
        |[width, height]: [f64; 2]| [[0.0, 0.0], [width, 0.0], [width, height], [0.0, height], [0.0, 0.0]];
    let board = in_units(board.iter().copied().flat_map(corners).map(|[x, y]| [left + x, low + y]).collect());
    // One extent for both axes keeps the ground's shape.
    let extent = || paths.iter().flat_map(|path| &path.2).chain(&board).flatten().copied();
    let up = Axis::over(&format!("y{unit}"), extent());
    let plot = Plot::square(
        Axis::over(&format!("x{unit}"), extent()),
        if axes.y_is_down { up.reversed() } else { up },
    );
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
