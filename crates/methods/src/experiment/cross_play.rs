//! Plays early and late members of both halls of fame against each other, to tell progress from going round in circles.

use super::arena::HallOfFame;
use sparrer_engine::runner::play_each;
use sparrer_engine::setup::Setup;
use sparrer_files::{Result, Stop, csv_line};
use sparrer_lang::Brain;
use sparrer_view::CrossPlay;
use sparrer_world::Seed;
use sparrer_world::stats::mean;
use std::sync::Arc;

/// Of each hall, besides its baseline and its champion.
const GENERATIONS: usize = 5;

/// Each hall is that of its `rival`, and the first is the experiment's own side. They play the training scenario.
pub fn play(
    halls: [HallOfFame; 2],
    champions: [&Arc<Brain>; 2],
    starts: &[Seed],
    stop: &Stop,
) -> Result<CrossPlay> {
    let (experiment, last) = (halls[0].rival, halls[0].bests.len() - 1);
    // Closer together at first, where most changes.
    let mut generations: Vec<usize> =
        (0..GENERATIONS).map(|step| last * step * step / (GENERATIONS - 1).pow(2)).collect();
    generations.dedup();
    let count = generations.len() + 2;
    let cast = |setup: &Setup, side: usize, player: usize| match player {
        0 => halls[side].cast(setup, 0),
        _ if player == count - 1 => setup.with_variant(
            &halls[side].rival.side,
            &halls[side].rival.seat(setup).source,
            champions[side],
        ),
        _ => halls[side].cast(setup, 1 + generations[player - 1]),
    };
    let cell = |row: usize, column: usize| {
        let setup = cast(&cast(&experiment.training, 0, row), 1, column);
        let outcomes =
            play_each(&starts.iter().map(|seed| (&setup, *seed)).collect::<Vec<_>>(), stop, |_| {})?;
        Ok(outcomes.iter().map(|outcome| experiment.fitness.value(&outcome.metrics)).collect())
    };
    let values =
        (0..count).map(|row| (0..count).map(|column| cell(row, column)).collect()).collect::<Result<_>>()?;
    let players = halls.map(|HallOfFame { rival: side, .. }| {
        let evolved = generations.iter().map(|generation| format!("generation {}", generation + 1));
        [side.seat(&side.baseline).source.name.clone()]
            .into_iter()
            .chain(evolved)
            .chain(["champion".into()])
            .collect()
    });
    Ok(CrossPlay {
        sides: halls.map(|hall| hall.rival.side.clone()),
        players,
        is_maximized: experiment.fitness.is_maximized(),
        values,
    })
}

pub fn to_csv(table: &CrossPlay) -> String {
    let corner = format!("{} against {}", table.sides[0], table.sides[1]);
    let mut bytes = csv_line([&corner].into_iter().chain(&table.players[1]));
    for (name, row) in table.players[0].iter().zip(&table.values) {
        bytes.extend(csv_line(
            [name.clone()].into_iter().chain(row.iter().map(|values| mean(values).to_string())),
        ));
    }
    String::from_utf8(bytes).expect("the cells are text")
}
