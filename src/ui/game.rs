//! A game that is played by keyboard. It runs on its own thread in real time, and the page gets only what the seat senses.

use super::coaching::{self, Adapting};
use super::known::Known;
use super::staging::Staging;
use super::{Workbench, lock};
use crate::adapt::Assignment;
use crate::error::{Error, Result};
use crate::live::{Input, Key, Pilot, Player, Script, Take};
use crate::record;
use crate::setup::Setup;
use serde::Deserialize;
use serde_json::{Value, json};
use sparrer_sim::Seed;
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

const UPDATES_PER_SECOND: [f64; 2] = [1.0, 2000.0];
const WHILE_PAUSED: Duration = Duration::from_millis(15);
/// After a longer hitch it goes on from where it was, and does not rush to catch up.
const MOST_BEHIND: Duration = Duration::from_millis(50);

/// There is one game at a time.
#[derive(Default)]
pub struct Table(Mutex<(u64, Option<Arc<Mutex<Game>>>)>);

struct Game {
    setup: Setup,
    /// If the other side learns from this game: the setup with its rule base as written, and what it is to learn.
    coaching: Option<(Setup, Assignment)>,
    seed: Seed,
    seat: usize,
    script: Script,
    take: Take,
    held: BTreeSet<Key>,
    /// Pressed since the last update, so that no tap is lost between two.
    pressed: BTreeSet<Key>,
    /// `None` while it is paused.
    period: Option<Duration>,
}

#[derive(Deserialize)]
pub struct Start {
    staging: Staging,
    seat: String,
    adapt: Option<Adapting>,
}

#[derive(Deserialize)]
pub struct Keys {
    game: u64,
    held: BTreeSet<Key>,
    pressed: BTreeSet<Key>,
    /// 0 pauses it.
    updates_per_second: f64,
}

#[derive(Deserialize)]
pub struct End {
    game: u64,
    saves: bool,
}

impl Game {
    fn is_over(&self) -> bool {
        self.take.is_at_end(&self.script) || !self.take.episode.world().is_present(self.seat)
    }

    fn advance(&mut self) -> Result<bool> {
        let inputs = &mut self.script.player.as_mut().expect("a game has a player").inputs;
        let last = inputs.last().map_or(&[][..], |input| &input.keys);
        // A trigger must be seen to rise before it can act again.
        let (waiting, pressed): (BTreeSet<Key>, BTreeSet<Key>) =
            self.pressed.iter().partition(|key| key.is_trigger() && last.contains(key));
        let keys: Vec<Key> = pressed.union(&self.held).copied().collect();
        self.pressed = waiting;
        if keys != last {
            inputs.push(Input { tick: self.take.episode.tick(), keys });
        }
        self.take.advance(&self.script, &mut [])
    }
}

/// Ends with the game, or when another takes its place.
fn keep_time(game: &Weak<Mutex<Game>>) {
    let mut due = Instant::now();
    while let Some(game) = game.upgrade() {
        let mut game = lock(&game);
        if game.is_over() || (game.period.is_some() && game.advance().is_err()) {
            return;
        }
        due = (due + game.period.unwrap_or(WHILE_PAUSED) + MOST_BEHIND).max(Instant::now()) - MOST_BEHIND;
        drop(game);
        // Never for no time at all, so that the page's calls get the lock too.
        std::thread::sleep(due.saturating_duration_since(Instant::now()).max(Duration::from_micros(200)));
    }
}

impl Table {
    fn game(&self, id: u64) -> Result<Arc<Mutex<Game>>> {
        let (latest, game) = &*lock(&self.0);
        game.clone()
            .filter(|_| *latest == id)
            .ok_or_else(|| Error::new("this game has ended, or another has begun"))
    }
}

/// It begins paused.
pub fn start(bench: &Workbench, Start { staging, seat: name, adapt }: Start) -> Result<Value> {
    let setup = Setup::new(&staging.scenario(&bench.root)?)?;
    let seat = setup.seats.iter().position(|seat| seat.name == name);
    let seat = seat.ok_or_else(|| Error::new(format!("there is no seat `{name}`")))?;
    let coaching =
        adapt.map(|adapt| Ok((setup.clone(), adapt.assignment(&bench.root, &setup, seat)?))).transpose()?;
    let setup = coaching
        .as_ref()
        .map_or(Ok(setup), |(written, assignment)| coaching::cast(&bench.root, written, assignment))?;
    let script =
        Script { player: Some(Player { id: seat, seat: name, inputs: Vec::new() }), ..Script::default() };
    script.check(&setup)?;
    let (side, mut backdrop) = (setup.seats[seat].side, setup.scenario.backdrop());
    // They hold the other side's sites and stations.
    backdrop.marks.clear();
    let names: Vec<&String> = setup.seats.iter().map(|seat| &seat.name).collect();
    let mut answer = json!({ "backdrop": backdrop, "side": side, "names": names, "period": setup.seats[seat].brain.role.table.period });
    let (take, held, pressed) = (Take::new(&setup, staging.seed, &script), BTreeSet::new(), BTreeSet::new());
    let game = Arc::new(Mutex::new(Game {
        setup,
        coaching,
        seed: staging.seed,
        seat,
        script,
        take,
        held,
        pressed,
        period: None,
    }));
    let weak = Arc::downgrade(&game);
    std::thread::spawn(move || keep_time(&weak));
    let table = &mut *lock(&bench.game.0);
    *table = (table.0 + 1, Some(game));
    answer["game"] = table.0.into();
    Ok(answer)
}

/// Takes the keys, and gives what the seat senses now; or nothing, once the game is over.
pub fn keys(bench: &Workbench, keys: Keys) -> Result<Option<Value>> {
    let game = bench.game.game(keys.game)?;
    let game = &mut *lock(&game);
    let [slowest, fastest] = UPDATES_PER_SECOND;
    game.period = (keys.updates_per_second > 0.0)
        .then(|| Duration::from_secs(1).div_f64(keys.updates_per_second.clamp(slowest, fastest)));
    game.held = keys.held;
    game.pressed.extend(keys.pressed);
    let mut episode = game.take.episode.clone();
    let target = episode.controller_as::<Pilot>(game.seat).and_then(|pilot| pilot.target);
    let situation = episode.into_situation(game.seat).filter(|_| !game.is_over());
    let role = &game.setup.seats[game.seat].brain.role;
    Ok(situation.map(|situation| json!({ "known": Known::of(role, &situation.senses), "target": target })))
}

/// If the player was lost, the others fight on to the end in the recording.
pub fn end(bench: &Workbench, End { game: id, saves }: End) -> Result<Option<Value>> {
    let game = bench.game.game(id)?;
    let game = &mut *lock(&game);
    // A second call that waited for the first must not save it, or learn from it, again.
    bench.game.game(id)?;
    if !game.is_over() {
        game.script.last_tick = Some(game.take.episode.tick());
    }
    let save = || {
        let stem = game.setup.name.rsplit('/').next().unwrap_or_default().trim_end_matches(".toml");
        let path = bench.root.new_name("games", stem, ".jsonl")?;
        let played = record::save(&[&path], &game.setup, game.seed, &game.script, &bench.stop)?;
        let was_lost = !game.take.episode.world().is_present(game.seat);
        let adapted = game.coaching.as_ref().map(|(written, assignment)| match game.script.last_tick {
            Some(_) => "The opponent learned nothing, because the game was not played to its end.".into(),
            None => coaching::learn(&bench.root, written, assignment, &played),
        });
        let (name, result) = (bench.root.name_of(&path), played.to_json(&game.setup));
        let breaches: Vec<&String> = played.breaches.iter().map(|breach| &breach.text).collect();
        Ok(
            json!({ "name": name, "result": result, "was_lost": was_lost, "breaches": breaches, "adapted": adapted }),
        )
    };
    // A game that could not be saved stays, so that it can be tried again.
    let saved = saves.then(save).transpose()?;
    let table = &mut *lock(&bench.game.0);
    table.1.take_if(|_| table.0 == id);
    Ok(saved)
}
