//! How a person or a learner plays a seat: its keys, and the controller that turns them into commands.
//! It reads only that seat's sensors, and gives the commands that a brain could give, so that a brain can learn from it.

mod made;
mod player;

pub use player::Player;

use crate::{Controller, Decision, Simulator, Situation, Tally, Trace};
use serde::Serialize;
use sparrer_lang::Role;
use std::sync::Arc;

/// One that a player presses.
#[derive(Clone, Serialize)]
#[non_exhaustive]
pub struct Key {
    /// As recordings have it.
    pub name: &'static str,
    /// What is written on the keys that stand for it, with spaces between.
    pub caps: &'static str,
    pub does: String,
    /// It acts once when it goes down. The others act for as long as they are held.
    pub is_trigger: bool,
}

impl Key {
    pub fn held(name: &'static str, caps: &'static str, does: impl Into<String>) -> Key {
        Key { name, caps, does: does.into(), is_trigger: false }
    }

    pub fn trigger(name: &'static str, caps: &'static str, does: &str) -> Key {
        Key { is_trigger: true, ..Key::held(name, caps, does) }
    }
}

/// Keys that belong together. Each is one part of a learner's action.
#[derive(Clone)]
pub enum Control {
    /// Less and more, with neither between them.
    Axis([Key; 2]),
    /// None of them, or one.
    Buttons(Vec<Key>),
    /// For [`Player::aim`].
    Target,
}

impl Control {
    /// For [`Keyboard::turn`].
    #[doc(hidden)]
    pub fn turning() -> Control {
        Control::Axis([Key::held("left", "← A", "turn left"), Key::held("right", "→ D", "turn right")])
    }

    #[doc(hidden)]
    pub fn keys(&self) -> Vec<Key> {
        match self {
            Control::Axis(keys) => keys.to_vec(),
            Control::Buttons(keys) => keys.clone(),
            Control::Target => vec![Key::trigger("next_target", "T", "next target")],
        }
    }
}

#[derive(Clone, Default)]
pub struct Keyboard {
    /// A key that the role does not have does nothing.
    pub down: Vec<String>,
    /// Those of the last update.
    pub earlier: Vec<String>,
    /// The id of what is aimed at.
    pub target: Option<u32>,
    /// The place of the thing to make the target at the next update.
    pub picked: Option<usize>,
}

impl Keyboard {
    pub fn is_down(&self, key: &str) -> bool {
        self.down.iter().any(|down| down == key)
    }

    pub fn is_pressed(&self, key: &str) -> bool {
        self.is_down(key) && !self.earlier.iter().any(|down| down == key)
    }

    /// -1, 0 or 1.
    pub fn axis(&self, less: &str, more: &str) -> f64 {
        f64::from(i8::from(self.is_down(more)) - i8::from(self.is_down(less)))
    }

    /// How far to the right the commanded heading leads the real one: more than an update can turn.
    pub fn turn(&self) -> f64 {
        std::f64::consts::FRAC_PI_6 * self.axis("left", "right")
    }

    /// Keeps the target among these, or goes on to the next. Gives its place.
    pub fn aim(&mut self, ids: &[u32]) -> usize {
        let picked = self.picked.take().filter(|place| *place < ids.len());
        let place = picked.or_else(|| ids.iter().position(|id| Some(*id) == self.target));
        let place =
            place.map_or(0, |place| (place + usize::from(self.is_pressed("next_target"))) % ids.len());
        self.target = ids.get(place).copied();
        place
    }
}

/// What the keys do for one seat. It must be `Clone`.
pub trait Keys: Send + dyn_clone::DynClone {
    fn controls(&self) -> Vec<Control>;
    /// Issues the actions of one update.
    fn command(&mut self, player: &mut Player);
}

dyn_clone::clone_trait_object!(Keys);

#[derive(Clone)]
pub struct Pilot {
    pub keyboard: Keyboard,
    pub keys: Box<dyn Keys>,
    role: Arc<Role>,
    tally: Tally,
}

impl Pilot {
    /// With the world's own keys for this side, or else with keys that are made from its role's actions.
    pub fn new(simulator: &Simulator, side: usize) -> Pilot {
        let role = simulator.sides[side].role.clone();
        let made = || Box::new(made::Made::new(&role, simulator.backdrop.axes)) as _;
        let keys = simulator.insights.keys(side).unwrap_or_else(made);
        Pilot { keyboard: Keyboard::default(), keys, role, tally: Tally::default() }
    }

    pub fn all_keys(&self) -> Vec<Key> {
        self.keys.controls().iter().flat_map(Control::keys).collect()
    }
}

impl Controller for Pilot {
    fn update(&mut self, situation: Situation, decision: &mut Decision, _: Option<&mut Trace>) {
        let (keyboard, commands) = (&mut self.keyboard, &mut decision.commands);
        self.keys.command(&mut Player { keyboard, senses: situation.senses, role: &self.role, commands });
        self.keyboard.earlier.clone_from(&self.keyboard.down);
    }

    fn retire(&mut self, _: Option<&mut Trace>) {}

    fn tally(&self) -> &Tally {
        &self.tally
    }
}
