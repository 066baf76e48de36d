//! The controller of a seat that is played by keyboard. It reads only that seat's sensors, and gives the commands
//! that a brain could give, so that a brain can learn from it.

use serde::{Deserialize, Serialize};
use sparrer_files::{Error, Result};
use sparrer_lang::Role;
use sparrer_world::{Command, Controller, Decision, Senses, Situation, Tally, Trace};
use std::sync::Arc;

/// While a turn is held, the commanded heading leads the real one by this much: more than an update can turn.
const LEAD: f64 = std::f64::consts::FRAC_PI_6;
/// The same for a fighter's speed and altitude, in metres per second and metres.
const SPEED_LEAD: f64 = 25.0;
const ALTITUDE_LEAD: f64 = 300.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Key {
    Left,
    Right,
    Faster,
    Slower,
    Climb,
    Dive,
    NextTarget,
    Lock,
    Fire,
    Strike,
}

impl Key {
    /// It acts once when it goes down. The others act for as long as they are held.
    pub fn is_trigger(self) -> bool {
        matches!(self, Key::NextTarget | Key::Lock | Key::Fire | Key::Strike)
    }
}

#[derive(Clone)]
pub struct Pilot {
    role: Arc<Role>,
    pub keys: Vec<Key>,
    /// The contact that locks and shots are for.
    pub target: Option<u32>,
    /// The place in `hostiles` of the contact to make the target at the next update.
    picked: Option<usize>,
    earlier_keys: Vec<Key>,
    is_locking: bool,
    /// The speed that it holds, through turns too.
    speed: Option<f64>,
    tally: Tally,
}

impl Pilot {
    pub const ROLES: [&str; 2] = ["wolf", "fighter"];

    pub fn new(role: &Arc<Role>) -> Result<Pilot> {
        if !Self::ROLES.contains(&role.name()) {
            return Err(Error::new(format!("the role `{}` cannot be played by keyboard", role.name())));
        }
        let (keys, earlier_keys, tally) = Default::default();
        Ok(Pilot {
            role: role.clone(),
            keys,
            target: None,
            picked: None,
            earlier_keys,
            is_locking: false,
            speed: None,
            tally,
        })
    }

    /// Those that do something. A role with one action can only turn.
    pub fn keys(role: &Role) -> &'static [Key] {
        use Key::*;
        if role.actions.len() == 1 {
            &[Left, Right]
        } else {
            &[Left, Right, Faster, Slower, Climb, Dive, NextTarget, Lock, Fire, Strike]
        }
    }

    /// For a learner, whose every choice stands alone: a trigger acts even if it was down before.
    pub fn press_afresh(&mut self, keys: impl Iterator<Item = Key>, target: Option<usize>) {
        self.earlier_keys.clear();
        self.keys.clear();
        self.keys.extend(keys);
        self.picked = target;
    }

    fn is_down(&self, key: Key) -> bool {
        self.keys.contains(&key)
    }

    fn is_pressed(&self, key: Key) -> bool {
        self.is_down(key) && !self.earlier_keys.contains(&key)
    }

    /// -1, 0 or 1.
    fn axis(&self, less: Key, more: Key) -> f64 {
        f64::from(i8::from(self.is_down(more)) - i8::from(self.is_down(less)))
    }

    fn read(&self, senses: &Senses, name: &str) -> f64 {
        senses.readings[usize::from(self.role.sensor(name).expect("the role has this sensor").slot)]
    }

    /// The id of each item of a list, with one of its fields.
    fn list(&self, senses: &Senses, name: &str, field: &str) -> Vec<(u32, f64)> {
        let index = self.role.lists.iter().position(|list| list.0 == name).expect("the role has this list");
        let kind = &self.role.kinds[usize::from(self.role.lists[index].1)];
        let field =
            1 + kind.fields.iter().position(|known| known.name == field).expect("its items have this field");
        let items = senses.readings[senses.lists[index].clone()].chunks(kind.width());
        items.map(|item| (item[0] as u32, item[field])).collect()
    }

    fn command(&self, name: &str, arguments: &[f64]) -> Command {
        let action = self.role.actions.iter().position(|action| action.name == name);
        Command::new(action.expect("the role has this action") as u16, arguments)
    }

    fn fly(&mut self, senses: &Senses, heading: f64, commands: &mut Vec<Command>) {
        let (speed, throttle) = (self.read(senses, "self.speed"), self.axis(Key::Slower, Key::Faster));
        let held = self.speed.take().unwrap_or(speed);
        self.speed = (throttle == 0.0).then_some(held);
        commands.push(self.command("fly", &[heading, self.speed.unwrap_or(speed + throttle * SPEED_LEAD)]));
        let climb = self.axis(Key::Dive, Key::Climb);
        commands
            .push(self.command("climb_to", &[self.read(senses, "self.altitude") + climb * ALTITUDE_LEAD]));
    }

    fn fight(&mut self, senses: &Senses, commands: &mut Vec<Command>) {
        let hostiles = self.list(senses, "hostiles", "locked");
        let picked = self.picked.take().filter(|place| *place < hostiles.len());
        let place = picked.or_else(|| hostiles.iter().position(|(id, _)| Some(*id) == self.target));
        let place =
            place.map_or(0, |place| (place + usize::from(self.is_pressed(Key::NextTarget))) % hostiles.len());
        let target = hostiles.get(place).map(|(id, _)| *id);
        let has_lock = hostiles.get(place).is_some_and(|(_, locked)| *locked != 0.0);
        // A shot with no lock begins one, and must be asked for again.
        let asks = self.is_pressed(Key::Lock) || self.is_pressed(Key::Fire);
        self.is_locking = asks || (self.is_locking && target == self.target);
        self.target = target;
        if let Some(target) = target.map(f64::from) {
            commands.extend(self.is_locking.then(|| self.command("lock", &[target])));
            commands
                .extend((has_lock && self.is_pressed(Key::Fire)).then(|| self.command("fire", &[target])));
        }
        if self.is_pressed(Key::Strike) {
            let nearest = self
                .list(senses, "sites", "range")
                .into_iter()
                .min_by(|one, other| one.1.total_cmp(&other.1));
            commands.extend(nearest.map(|(site, _)| self.command("strike", &[site.into()])));
        }
    }
}

impl Controller for Pilot {
    fn update(
        &mut self,
        Situation { senses, .. }: Situation,
        decision: &mut Decision,
        _: Option<&mut Trace>,
    ) {
        let heading = self.read(senses, "self.heading") + LEAD * self.axis(Key::Left, Key::Right);
        if self.role.name() == "wolf" {
            decision.commands.push(self.command("steer", &[heading]));
        } else {
            self.fly(senses, heading, &mut decision.commands);
            self.fight(senses, &mut decision.commands);
        }
        self.earlier_keys.clone_from(&self.keys);
    }

    fn retire(&mut self, _: Option<&mut Trace>) {}

    fn tally(&self) -> &Tally {
        &self.tally
    }

    fn fork(&self) -> Box<dyn Controller> {
        Box::new(self.clone())
    }
}
