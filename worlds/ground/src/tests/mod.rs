//! Tests that look inside an episode. Those that play whole brains are in the workspace's `tests/worlds`.

mod fighting;
mod walking;

use crate::geometry::Point;
use crate::map::{Block, Cell, Grid, cell_at};
use crate::roles;
use crate::settings::Settings;
use crate::state::{Ground, Scenario};
use sparrer_files::{Document, Source};
use sparrer_world::{Action, ActionStatus, Command, parse_role};
use std::sync::{Arc, LazyLock};

fn ground(settings: &str, seed: u64) -> Ground {
    let document = Document::parse(&Source::named("test", settings)).unwrap();
    let scenario = Scenario::new(&mut document.read::<Settings>().unwrap(), &document, &mut Vec::new());
    Ground::new(&Arc::new(scenario.unwrap()), seed).unwrap()
}

type Order<'a> = (usize, &'a str, Vec<f64>);

/// One update. Gives how each action fared.
fn step(ground: &mut Ground, orders: &[Order]) -> Vec<ActionStatus> {
    static BLANK: LazyLock<Action> =
        LazyLock::new(|| Action::of(0, &Command::new(0, &[]), &parse_role(&roles::SOLDIER).unwrap()));
    let action = |(seat, name, arguments): &Order| {
        let mut action = BLANK.clone();
        (action.seat, action.name, action.arguments) = (*seat, name.to_string(), arguments.clone());
        action
    };
    let mut actions: Vec<Action> = orders.iter().map(action).collect();
    ground.advance(&mut actions);
    actions.iter().map(|action| action.status).collect()
}

/// By clipping the line to each cell in turn, which shares no code with the grid's own lines.
fn crosses(grid: &Grid, from: Point, to: Point, blocks: impl Fn(Cell) -> bool) -> bool {
    let cells = Block { low: cell_at(from.min(to)), high: cell_at(from.max(to)) + 1 }.cells();
    cells.filter(|cell| blocks(grid.get(*cell))).any(|cell| {
        let area = Block::new(cell, glam::IVec2::ONE).area().grown(-1e-6);
        let [one, other] = [area.low, area.high].map(|corner| (corner - from) / (to - from));
        one.min(other).max_element().max(0.0) <= one.max(other).min_element().min(1.0)
    })
}

fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(23),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Default::default()
    }
}
