//! One hunt. In each tick the wolf turns and moves, all sheep move, and those within reach are caught.

use crate::herd::Herd;
use crate::lanes::VectorPath;
use crate::role::{WOLF, wolf_role};
use crate::settings::{Settings, Start};
use rand::RngExt;
use sparrer_lang::angle;
use sparrer_sim::{Backdrop, BadSetting, Command, Decision, Digest, Entity, Event, Scenario, Seed, Senses};
use sparrer_sim::{Shape, Side, Status, World};
use std::f64::consts::PI;

pub struct HuntScenario {
    settings: Settings,
    path: VectorPath,
    sides: [Side; 1],
}

impl HuntScenario {
    pub fn new(settings: Settings, path: VectorPath) -> Result<Self, BadSetting> {
        if settings.sheep.start_square > settings.board.width.min(settings.board.height) {
            let message = format!("a square of {} does not fit on the board", settings.sheep.start_square);
            return Err(BadSetting { key: "sheep.start_square".into(), message });
        }
        let wolf = Side {
            name: "wolf".into(),
            role: wolf_role(),
            seats: 0..1,
            default_brain: "chaser",
            metric: "ticks".into(),
            higher_is_better: false,
        };
        Ok(HuntScenario { settings, path, sides: [wolf] })
    }

    fn place_wolf(&self, seed: Seed) -> Wolf {
        let Settings { wolf, board, .. } = &self.settings;
        if wolf.start == Start::Fixed {
            return Wolf {
                x: wolf.start_x,
                y: wolf.start_y,
                heading: angle::norm(wolf.start_heading),
                aim: None,
            };
        }
        let mut rng = seed.derive("wolf").rng();
        let [x, y, heading] = [board.width, board.height, 2.0 * PI].map(|size| size * rng.random::<f64>());
        Wolf { x, y, heading: heading - PI, aim: None }
    }

    fn place_herd(&self, seed: Seed) -> Herd {
        let Settings { sheep, board, .. } = &self.settings;
        let seed = if sheep.start == Start::Fixed { Seed(sheep.start_seed.into()) } else { seed };
        let mut rng = seed.derive("herd").rng();
        let mut along = |size: f64| (size / 2.0 + sheep.start_square * (rng.random::<f64>() - 0.5)) as f32;
        Herd::new(
            &(0..sheep.count)
                .map(|_| [along(board.width), along(board.height), 0.0, 0.0])
                .collect::<Vec<_>>(),
        )
    }
}

impl Scenario for HuntScenario {
    fn sides(&self) -> &[Side] {
        &self.sides
    }

    fn metrics(&self) -> Vec<String> {
        ["ticks", "sheep_left", "mean_range"].map(String::from).into()
    }

    fn tick_length(&self) -> f64 {
        1.0
    }

    fn tick_limit(&self) -> u64 {
        self.settings.tick_limit
    }

    fn backdrop(&self) -> Backdrop {
        let board = &self.settings.board;
        Backdrop { world: "hunt".into(), board: Some([board.width, board.height]), ..Backdrop::default() }
    }

    fn start(&self, seed: Seed) -> Box<dyn World> {
        let (wolf, herd, settings) = (self.place_wolf(seed), self.place_herd(seed), self.settings.clone());
        Box::new(Hunt { settings, path: self.path, wolf, herd, tick: 0, last_catch: 0, summed_range: 0.0 })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Wolf {
    pub x: f64,
    pub y: f64,
    pub heading: f64,
    /// The heading that it was last told to take.
    aim: Option<f64>,
}

#[derive(Clone)]
pub(crate) struct Hunt {
    settings: Settings,
    path: VectorPath,
    pub wolf: Wolf,
    herd: Herd,
    tick: u64,
    last_catch: u64,
    summed_range: f64,
}

impl Hunt {
    pub fn centroid(&self) -> [f64; 2] {
        self.herd.centroid.map(f64::from)
    }

    pub fn bearing(&self) -> f64 {
        libm::atan2(self.centroid()[1] - self.wolf.y, self.centroid()[0] - self.wolf.x)
    }

    pub fn range(&self) -> f64 {
        let (dx, dy) = (self.centroid()[0] - self.wolf.x, self.centroid()[1] - self.wolf.y);
        (dx * dx + dy * dy).sqrt()
    }

    /// With no command the aim is kept; with one that was not finite, the wolf goes straight.
    fn aim_after(&self, decision: &Decision) -> Option<f64> {
        let kept = self.wolf.aim.filter(|_| decision.withheld == 0);
        decision.commands.last().map(|steer| steer.arguments[0]).or(kept)
    }

    /// -1, 0 or 1.
    fn turn_toward(&self, aim: Option<f64>) -> i8 {
        let off = aim.map_or(0.0, |aim| angle::dist(self.wolf.heading, aim));
        let within = self.settings.wolf.straight_within;
        i8::from(off > within) - i8::from(off < -within)
    }
}

impl World for Hunt {
    fn is_present(&self, _: usize) -> bool {
        true
    }

    fn sense(&self, _: usize, senses: &mut Senses) {
        senses.read(WOLF, self);
    }

    fn status(&self, _: usize, _: &Command) -> Status {
        Status::Active
    }

    fn act(&mut self, _: usize, decision: &Decision) {
        self.wolf.aim = self.aim_after(decision);
    }

    fn effect(&self, decision: &Decision) -> Option<u64> {
        Some(self.turn_toward(self.aim_after(decision)) as u64)
    }

    fn step(&mut self) {
        self.summed_range += self.range();
        let turn = f64::from(self.turn_toward(self.wolf.aim)) * self.settings.wolf.turn;
        let wolf = &mut self.wolf;
        wolf.heading = angle::norm(wolf.heading + turn);
        let (sin, cos) = libm::sincos(wolf.heading);
        wolf.x += self.settings.wolf.speed * cos;
        wolf.y += self.settings.wolf.speed * sin;

        let living = self.herd.living();
        self.herd.step(&self.settings, self.path, [wolf.x as f32, wolf.y as f32]);
        self.tick += 1;
        if self.herd.living() < living {
            self.last_catch = self.tick;
        }
    }

    fn is_over(&self) -> bool {
        self.herd.living() == 0 || self.timed_out()
    }

    fn timed_out(&self) -> bool {
        let Settings { tick_limit, patience, .. } = self.settings;
        self.herd.living() > 0
            && (self.tick >= tick_limit || (patience > 0 && self.tick - self.last_catch >= patience))
    }

    fn measure(&self) -> Vec<f64> {
        let ticks = if self.timed_out() { self.settings.tick_limit } else { self.tick };
        vec![ticks as f64, self.herd.living() as f64, self.summed_range / self.tick as f64]
    }

    fn draw(&self, entities: &mut Vec<Entity>) {
        let (Wolf { x, y, heading, .. }, speed) = (self.wolf, self.settings.wolf.speed);
        entities.push(Entity {
            id: 0,
            shape: Shape::Wolf,
            side: Some(0),
            x,
            y,
            heading,
            speed,
            ..Entity::default()
        });
        let [x, y] = self.centroid();
        entities.push(Entity { id: 1, shape: Shape::Herd, x, y, ..Entity::default() });
        entities.extend(self.herd.sheep().map(|(id, sheep)| {
            let [x, y, vx, vy] = sheep.map(f64::from);
            let (heading, speed) = (libm::atan2(vy, vx), libm::hypot(vx, vy));
            Entity { id: 2 + id, shape: Shape::Sheep, x, y, heading, speed, ..Entity::default() }
        }));
    }

    fn events(&self) -> &[Event] {
        &[]
    }

    fn digest(&self, digest: &mut Digest) {
        digest.numbers([self.wolf.x, self.wolf.y, self.wolf.heading]);
        digest.numbers(self.herd.sheep().flat_map(|(_, sheep)| sheep.map(f64::from)));
    }

    fn fork(&self) -> Box<dyn World> {
        Box::new(self.clone())
    }
}
