//! The calls that start, steer and end games. Each game is kept as a draft until it is saved or discarded,
//! so it goes on after a reload, in another tab, or after the server has been killed.

use super::drafts::Drafts;
use super::game::{Controls, Game, Progress, Start, keep_time};
use super::registry::{Registry, new_id};
use super::{Workbench, lock};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sparrer_files::{Error, Result, Stop};
use std::sync::{Arc, Mutex};

/// In memory. Any other is played again from its draft when it is wanted.
const MOST_GAMES: usize = 8;

#[derive(Default)]
pub struct Games {
    open: Registry<OpenGame, MOST_GAMES>,
    /// Held while a draft is read, written or removed, so that no game that has ended comes back.
    turn: Mutex<()>,
}

#[derive(derive_more::AsMut)]
struct OpenGame {
    #[as_mut]
    game: Game,
    /// The tab that took it up last, which alone can steer it.
    holder: Option<u64>,
    /// The tick up to which its draft goes.
    kept_until: u64,
}

#[derive(Serialize, Deserialize)]
struct Draft {
    game: u64,
    progress: Progress,
}

#[derive(Deserialize)]
pub struct Which {
    game: u64,
}

#[derive(Deserialize)]
pub struct Keys {
    game: u64,
    holder: Option<u64>,
    #[serde(flatten)]
    controls: Controls,
}

#[derive(Deserialize)]
pub struct End {
    game: u64,
    saves: bool,
}

fn drafts(bench: &Workbench) -> Drafts<'_> {
    Drafts { root: &bench.root, kind: "game" }
}

fn has_ended() -> Error {
    Error::new("this game has ended")
}

fn run(bench: &Workbench, id: u64, game: Game) -> Arc<Mutex<OpenGame>> {
    let open = bench.games.open.insert(id, OpenGame { kept_until: game.tick(), game, holder: None });
    let weak = Arc::downgrade(&open);
    std::thread::spawn(move || keep_time(&weak));
    open
}

fn open_or_from_draft(bench: &Workbench, id: u64) -> Result<Arc<Mutex<OpenGame>>> {
    if let Some(open) = bench.games.open.get(id) {
        return Ok(open);
    }
    let draft: Draft = drafts(bench).read(&id.to_string()).ok_or_else(has_ended)?;
    Ok(run(bench, id, Game::from_progress(&bench.root, draft.progress, &bench.stop)?))
}

fn for_page(id: u64, open: &OpenGame) -> Value {
    let mut answer = open.game.opening();
    (answer["game"], answer["holder"]) = (id.into(), open.holder.into());
    answer
}

pub fn start(bench: &Workbench, start: Start) -> Result<Value> {
    let id = new_id();
    Ok(for_page(id, &lock(&run(bench, id, Game::new(&bench.root, start, &bench.stop)?))))
}

/// Pauses it, and takes it from any other tab.
pub fn resume(bench: &Workbench, Which { game: id }: Which) -> Result<Value> {
    let _turn = lock(&bench.games.turn);
    let open = open_or_from_draft(bench, id)?;
    let open = &mut *lock(&open);
    open.game.pause();
    open.holder = Some(new_id());
    Ok(for_page(id, open))
}

pub fn keys(bench: &Workbench, Keys { game, holder, controls }: Keys) -> Result<Option<Value>> {
    let open = bench.games.open.get(game).ok_or_else(has_ended)?;
    let open = &mut *lock(&open);
    if open.holder != holder {
        return Err(Error::new("this game goes on in another tab"));
    }
    Ok(open.game.steer(controls))
}

/// A game that could not be saved stays, so that it can be tried again.
pub fn end(bench: &Workbench, End { game: id, saves }: End) -> Result<Option<Value>> {
    let _turn = lock(&bench.games.turn);
    let finish = || lock(&*open_or_from_draft(bench, id)?).game.finish(&bench.root, &bench.stop);
    let saved = saves.then(finish).transpose()?;
    bench.games.open.remove(id);
    // A draft that stays is only offered again, and must not hide that the game was saved.
    drafts(bench).remove(&id.to_string()).or_else(|error| if saves { Ok(()) } else { Err(error) })?;
    Ok(saved)
}

/// Those that have a draft.
pub fn unfinished(bench: &Workbench) -> Value {
    let games = drafts(bench).read_all().into_iter().map(|Draft { game, progress }| {
        let Start { staging, seat, .. } = progress.start;
        json!({ "game": game, "seat": seat, "scenario": staging.scenario, "seed": staging.seed })
    });
    games.collect()
}

/// Brings each game's draft up to date. One that cannot be written is tried again the next time.
pub fn keep_drafts(bench: &Workbench) {
    let _turn = lock(&bench.games.turn);
    for (id, open) in bench.games.open.all() {
        let progress = {
            let open = &mut *lock(&open);
            (open.game.tick() > open.kept_until).then(|| open.game.progress())
        };
        let Some(draft) = progress.map(|progress| Draft { game: id, progress }) else { continue };
        if drafts(bench).write(&id.to_string(), &draft).is_ok() {
            lock(&open).kept_until = draft.progress.tick;
        }
    }
}

/// For when the server stops. A draft needs the files to stay as they are, and a recording does not.
/// Says what became of each game that has been played since it was opened.
pub fn record_unfinished(bench: &Workbench) -> Vec<String> {
    bench.games.open.all().iter().for_each(|(_, open)| lock(open).game.pause());
    keep_drafts(bench);
    let recorded = bench.games.open.all().into_iter().filter_map(|(_, open)| {
        let game = &mut lock(&open).game;
        game.has_advanced().then(|| game.record(&bench.root, &Stop::default()))
    });
    let notes = recorded.map(|recorded| match recorded {
        Ok((name, _)) => format!("The game under way is saved as {name}, and can go on at the next start."),
        Err(error) => format!("The game under way was not saved: {}.", error.in_short()),
    });
    notes.collect()
}
