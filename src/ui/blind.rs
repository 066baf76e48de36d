//! A blind test: played games and brains' play in a random order. The page is sent only what moved where,
//! and learns which was which after the last guess.

use super::playback::{Playback, open_recording};
use super::runs::{About, Run};
use super::simulation::Simulation;
use super::{Workbench, lock};
use crate::built_in::Category;
use crate::error::{Error, Result};
use crate::live::{Change, Edit, Loaded, Script};
use crate::record::{Lines, Stored};
use serde::Deserialize;
use serde_json::{Value, json};
use sparrer_sim::Seed;
use sparrer_sim::stats::Summary;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::Mutex;

const MOST_GAMES: usize = 50;

/// There is one test at a time.
#[derive(Default)]
pub struct Tests(Mutex<Test>);

#[derive(Default)]
struct Test {
    id: u64,
    /// With none, each seat has the brain that its scenario gave it.
    brain: Option<Loaded>,
    clips: Vec<Clip>,
    /// True for a person.
    guesses: Vec<bool>,
}

#[derive(Clone)]
struct Clip {
    game: String,
    /// The start from which a brain plays the same seat, or `None` for the game itself.
    seed: Option<Seed>,
}

#[derive(Deserialize)]
pub struct Start {
    games: Vec<String>,
    brain: Option<String>,
}

#[derive(Deserialize)]
pub struct Which {
    test: u64,
}

#[derive(Deserialize)]
pub struct Guess {
    test: u64,
    clip: usize,
    is_person: bool,
}

/// Each game is matched by one clip of a brain, from another start so that the two cannot be laid side by side.
/// Games that share a start have clips that share one, or the repeats would give the games away.
pub fn start(bench: &Workbench, Start { games, brain }: Start) -> Result<Value> {
    if !(1..=MOST_GAMES).contains(&games.len()) {
        return Err(Error::new(format!("a blind test takes 1 to {MOST_GAMES} games")));
    }
    let brain = brain.map(|name| Loaded::new(bench.root.source(Category::Brain, &name)?)).transpose()?;
    // Now, since an error about one clip would give it away.
    let starts = games.iter().map(|game| {
        stand_in(bench, game, &brain, Seed(0))?;
        Ok(Lines::open(&bench.root.file(game)?, game.as_ref())?.1.seed)
    });
    let starts: Vec<Seed> = starts.collect::<Result<_>>()?;
    let luck = Seed(RandomState::new().hash_one(()));
    let pairs = games.iter().zip(starts).flat_map(|(game, start)| {
        [None, Some(luck.at(start.0))].map(|seed| Clip { game: game.clone(), seed })
    });
    let mut clips: Vec<(Clip, u64)> =
        pairs.zip((0..).map(|index| luck.derive("order").at(index).0)).collect();
    clips.sort_by_key(|(_, place)| *place);
    let test = &mut *lock(&bench.blind.0);
    *test = Test {
        id: test.id + 1,
        brain,
        clips: clips.into_iter().map(|(clip, _)| clip).collect(),
        guesses: Vec::new(),
    };
    Ok(json!({ "test": test.id, "clips": test.clips.len() }))
}

/// A brain in the player's seat, and that seat. If the game was ended early, so is this.
fn stand_in(
    bench: &Workbench,
    game: &str,
    brain: &Option<Loaded>,
    seed: Seed,
) -> Result<(Simulation, usize)> {
    let (setup, played) = Stored::read(&bench.root.file(game)?, game)?.staging()?;
    let player = played.player.filter(|_| played.changes.is_empty());
    let seat =
        player.ok_or_else(|| Error::about(Path::new(game), "this is not a game as somebody played it"))?.id;
    let changes =
        brain.iter().map(|brain| Edit { tick: 0, seats: vec![seat], change: Change::Brain(brain.clone()) });
    let script = Script { player: None, changes: changes.collect(), ..played };
    script.check(&setup)?;
    Ok((Simulation::new(String::new(), setup, seed, script), seat))
}

fn with_test<T>(bench: &Workbench, id: u64, work: impl FnOnce(&mut Test) -> Result<T>) -> Result<T> {
    let test = &mut *lock(&bench.blind.0);
    if test.id == id && test.guesses.len() < test.clips.len() {
        work(test)
    } else {
        Err(Error::new("this test is over"))
    }
}

/// Starts a run of the next clip.
pub fn clip(bench: &Workbench, Which { test }: Which) -> Result<u64> {
    let (number, clip, brain) = with_test(bench, test, |test| {
        Ok((test.guesses.len() + 1, test.clips[test.guesses.len()].clone(), test.brain.clone()))
    })?;
    let (simulated, seat) = stand_in(bench, &clip.game, &brain, clip.seed.unwrap_or(Seed(0)))?;
    let mut run: Box<dyn Run> = match clip.seed {
        Some(_) => Box::new(simulated),
        None => open_recording(&bench.root.file(&clip.game)?, &clip.game, &bench.stop)?,
    };
    while !run.about().is_complete {
        bench.stop.check()?;
        run.extend()?;
    }
    let tape = run.tape().clone().anonymous(format!("Clip {number}"));
    Ok(bench.runs.add(Box::new(Playback::new(tape, About { player: Some(seat), ..About::default() }))))
}

/// After the last guess, gives the score and what each clip was.
pub fn guess(bench: &Workbench, Guess { test, clip, is_person }: Guess) -> Result<Option<Value>> {
    with_test(bench, test, |test| {
        if clip != test.guesses.len() {
            return Err(Error::new("this clip has had its guess, or has not been shown"));
        }
        test.guesses.push(is_person);
        Ok((test.guesses.len() == test.clips.len()).then(|| score(test)))
    })
}

fn score(test: &Test) -> Value {
    let clips = || test.clips.iter().zip(&test.guesses);
    let right = clips().filter(|(clip, guess)| clip.seed.is_none() == **guess).count();
    let rows = clips().map(|(clip, guess)| json!({ "game": clip.game, "is_person": clip.seed.is_none(), "guessed_person": guess }));
    json!({ "right": right, "interval": Summary::of_rate(right, test.clips.len()).interval(), "clips": rows.collect::<Value>() })
}
