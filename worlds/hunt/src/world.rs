//! One hunt. In each tick the wolf turns and moves, all sheep move, and those within reach are caught.
//! Seat 0 is the wolf. Sheep with seats decide after it, and see where its move takes it, as the paper's herd does.

use crate::herd::Herd;
use crate::kernel::Kernel;
use crate::role::{SHEEP, SHEEP_OPTIONAL, SheepView, WOLF, WOLF_OPTIONAL, Way, length, slot, way};
use crate::settings::Settings;
use sparrer_lang::angle;
use sparrer_world::{Action, Decision, Digest, Entity, Failure, Phase, Picture, Senses, World};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub(crate) struct Wolf {
    pub x: f64,
    pub y: f64,
    pub heading: f64,
    /// The heading that it was last told to take.
    pub aim: Option<f64>,
}

impl Wolf {
    pub fn place(&self) -> [f64; 2] {
        [self.x, self.y]
    }

    fn place_among_sheep(&self) -> [f32; 2] {
        [self.x as f32, self.y as f32]
    }
}

#[derive(Clone)]
pub(crate) struct Hunt {
    pub settings: Arc<Settings>,
    kernel: Arc<Kernel>,
    pub wolf: Wolf,
    pub herd: Herd,
    /// The wolf after this tick's move, once it has decided, if there are seated sheep to see it.
    planned: Option<Wolf>,
    /// The velocity that each seated sheep was last told to take.
    velocities: Vec<[f32; 2]>,
    tick: u64,
    last_catch: u64,
    summed_range: f64,
}

impl Hunt {
    pub fn new(
        settings: Arc<Settings>,
        kernel: Arc<Kernel>,
        wolf: Wolf,
        herd: Herd,
        seated_sheep: usize,
    ) -> Hunt {
        let velocities = vec![[0.0; 2]; seated_sheep];
        Hunt {
            settings,
            kernel,
            wolf,
            herd,
            planned: None,
            velocities,
            tick: 0,
            last_catch: 0,
            summed_range: 0.0,
        }
    }

    pub fn centroid(&self) -> [f64; 2] {
        self.herd.centroid.map(f64::from)
    }

    pub fn to_herd(&self) -> Way {
        way(self.wolf.place(), self.centroid())
    }

    pub fn to_nearest(&self) -> Way {
        way(self.wolf.place(), self.herd.nearest(self.wolf.place(), None).unwrap_or(self.centroid()))
    }

    pub fn to_corner(&self, from: [f64; 2]) -> Way {
        self.settings.board.to_corner(from)
    }

    fn moved_wolf(&self) -> Wolf {
        let (Wolf { x, y, heading, aim }, settings) = (self.wolf, &self.settings.wolf);
        let turn = aim.map_or(0, |aim| settings.turn_toward(heading, aim));
        let heading = angle::norm(heading + f64::from(turn) * settings.turn);
        let (sin, cos) = libm::sincos(heading);
        Wolf { x: x + settings.speed * cos, y: y + settings.speed * sin, heading, aim }
    }

    fn sense_as_sheep(&self, row: usize, senses: &mut Senses) {
        const NEAREST: u128 = 1 << slot(SHEEP, "nearest.bearing") | 1 << slot(SHEEP, "nearest.range");
        const FLOCK: u128 = 1 << slot(SHEEP, "flock.heading") | 1 << slot(SHEEP, "flock.speed");
        let is_wanted = |slots: u128| senses.unread.slots & slots != slots;
        let (place, board) = (self.herd.place(row), &self.settings.board);
        let wolf = self.planned.unwrap_or(self.wolf);
        let nearest = is_wanted(NEAREST).then(|| self.herd.nearest(place, Some(row))).flatten();
        let flock = is_wanted(FLOCK).then(|| self.herd.urge(row, &self.kernel, wolf.place_among_sheep()));
        let view = SheepView {
            place,
            wolf: way(place, wolf.place()),
            herd: way(place, self.centroid()),
            nearest: nearest.map_or([board.width, board.height], |other| way(place, other)),
            corner: self.to_corner(place),
            flock: flock.unwrap_or_default(),
        };
        senses.read_wanted(SHEEP, &view);
        senses.read_wanted(SHEEP_OPTIONAL, self);
    }

    fn timed_out(&self) -> bool {
        let Settings { tick_limit, patience, .. } = *self.settings;
        self.herd.living() > 0
            && (self.tick >= tick_limit || (patience > 0 && self.tick - self.last_catch >= patience))
    }

    fn row_of(&self, seat: usize) -> Option<usize> {
        self.herd.row_of(seat.checked_sub(1)? as u32)
    }
}

impl World for Hunt {
    fn is_present(&self, seat: usize) -> bool {
        seat == 0 || self.row_of(seat).is_some()
    }

    fn sense(&mut self, senses: &mut Senses) -> Result<(), Failure> {
        self.sense_faultlessly(senses.seat(), senses);
        Ok(())
    }

    fn sense_faultlessly(&self, seat: usize, senses: &mut Senses) -> bool {
        if let Some(row) = self.row_of(seat) {
            self.sense_as_sheep(row, senses);
        } else {
            senses.read_wanted(WOLF, self);
            senses.read_wanted(WOLF_OPTIONAL, self);
        }
        true
    }

    fn act(&mut self, seat: usize, decision: &Decision) -> bool {
        if seat == 0 {
            // With no command the aim is kept; with one that was not finite, the wolf goes straight.
            let kept = self.wolf.aim.filter(|_| decision.withheld == 0);
            self.wolf.aim = decision.commands.last().map(|steer| steer.arguments[0]).or(kept);
            self.planned = (!self.velocities.is_empty()).then(|| self.moved_wolf());
            self.herd.forget_plan();
        } else if let Some(run) = decision.commands.last() {
            let (sin, cos) = libm::sincos(run.arguments[0]);
            let speed = run.arguments[1].clamp(0.0, self.settings.sheep.max_speed);
            self.velocities[seat - 1] = [cos, sin].map(|part| (speed * part) as f32);
        }
        true
    }

    fn step(&mut self, _: &mut [Action]) -> Result<Phase, Failure> {
        self.summed_range += length(self.to_herd());
        self.wolf = self.planned.take().unwrap_or_else(|| self.moved_wolf());
        let (wolf, living) = (self.wolf.place_among_sheep(), self.herd.living());
        if self.velocities.is_empty() {
            self.herd.flock(&self.kernel, wolf);
        } else {
            self.herd.run(&self.velocities, &self.settings.board);
        }
        self.herd.settle(&self.settings, self.kernel.path, wolf);
        self.tick += 1;
        if self.herd.living() < living {
            self.last_catch = self.tick;
        }
        Ok(match self.herd.living() {
            0 => Phase::Ended,
            _ if self.timed_out() => Phase::TimedOut,
            _ => Phase::Running,
        })
    }

    fn measure(&mut self) -> Result<Vec<f64>, Failure> {
        let ticks = if self.timed_out() { self.settings.tick_limit } else { self.tick };
        let (left, all) = (self.herd.living() as f64, self.settings.sheep.count as f64);
        Ok(vec![ticks as f64, left, self.summed_range / self.tick as f64, all - left])
    }

    fn draw(&self, picture: &mut Picture) {
        let (Wolf { x, y, heading, .. }, speed) = (self.wolf, self.settings.wolf.speed);
        picture.entities.push(Entity::new(0, "wolf", [x, y]).side(0).heading(heading).speed(speed));
        picture.entities.push(Entity::new(1 + self.settings.sheep.count, "herd", self.centroid()));
        picture.entities.extend(self.herd.sheep().map(|(id, sheep)| {
            let [x, y, vx, vy] = sheep.map(f64::from);
            let (heading, speed) = (libm::atan2(vy, vx), libm::hypot(vx, vy));
            Entity::new(1 + id as usize, "sheep", [x, y]).side(1).heading(heading).speed(speed)
        }));
    }

    fn digest(&self, digest: &mut Digest) -> bool {
        digest.numbers([self.wolf.x, self.wolf.y, self.wolf.heading]);
        digest.numbers(self.herd.sheep().flat_map(|(_, sheep)| sheep.map(f64::from)));
        true
    }

    fn copy(&self) -> Option<Box<dyn World>> {
        Some(Box::new(self.clone()))
    }
}
