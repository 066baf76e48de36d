//! A fighter's keys.

use crate::actions::command;
use crate::role::fighter_role;
use sparrer_lang::Role;
use sparrer_world::{Command, Control, Key, Keyboard, Keys, Senses};

/// While a key is held, the commanded speed and altitude lead the real ones by this much, in metres per second and metres.
const SPEED_LEAD: f64 = 25.0;
const ALTITUDE_LEAD: f64 = 300.0;

#[derive(Clone, Default)]
pub struct FighterKeys {
    is_locking: bool,
    /// The speed that it holds, through turns too.
    speed: Option<f64>,
}

/// The ids of a list's items, and one of their fields.
fn list(role: &Role, senses: &Senses, name: &str, field: &str) -> (Vec<u32>, Vec<f64>) {
    let index = role.lists.iter().position(|list| list.0 == name).expect("the role has this list");
    let kind = &role.kinds[usize::from(role.lists[index].1)];
    let field = 1 + kind.fields.iter().position(|known| known.name == field).expect("it has this field");
    let items = senses.readings[senses.lists[index].clone()].chunks(kind.width());
    items.map(|item| (item[0] as u32, item[field])).unzip()
}

impl Keys for FighterKeys {
    fn controls(&self) -> Vec<Control> {
        vec![
            Control::turning(),
            Control::Axis([Key::held("slower", "↓", "slower"), Key::held("faster", "↑", "faster")]),
            Control::Axis([Key::held("dive", "S", "dive"), Key::held("climb", "W", "climb")]),
            Control::Target,
            Control::Buttons(vec![
                Key::trigger("lock", "L", "lock it"),
                Key::trigger("fire", "Space", "fire, once locked"),
                Key::trigger("strike", "B", "bomb the nearest site"),
            ]),
        ]
    }

    fn command(&mut self, keyboard: &mut Keyboard, senses: &Senses, commands: &mut Vec<Command>) {
        let role = fighter_role();
        let [heading, speed, altitude] = ["self.heading", "self.speed", "self.altitude"]
            .map(|name| senses.readings[usize::from(role.sensor(name).expect("it has this sensor").slot)]);
        let throttle = keyboard.axis("slower", "faster");
        self.speed = (throttle == 0.0).then_some(self.speed.unwrap_or(speed));
        let speed = self.speed.unwrap_or(speed + throttle * SPEED_LEAD);
        commands.push(command("fly", &[heading + keyboard.turn(), speed]));
        commands.push(command("climb_to", &[altitude + keyboard.axis("dive", "climb") * ALTITUDE_LEAD]));

        // A person can aim at any contact, and answers for it.
        let lists =
            ["hostiles", "unknowns", "neutrals", "allies"].map(|name| list(&role, senses, name, "locked"));
        let (contacts, locks): (Vec<u32>, Vec<f64>) =
            lists.into_iter().flat_map(|(ids, locks)| ids.into_iter().zip(locks)).unzip();
        let earlier = keyboard.target;
        let has_lock = locks.get(keyboard.aim(&contacts)).is_some_and(|locked| *locked != 0.0);
        // A shot with no lock begins one, and must be asked for again.
        let fires = keyboard.is_pressed("fire");
        self.is_locking =
            fires || keyboard.is_pressed("lock") || (self.is_locking && keyboard.target == earlier);
        if let Some(target) = keyboard.target.map(f64::from) {
            commands.extend(self.is_locking.then(|| command("lock", &[target])));
            commands.extend((has_lock && fires).then(|| command("fire", &[target])));
        }
        if keyboard.is_pressed("strike") {
            let (sites, ranges) = list(&role, senses, "sites", "range");
            let nearest = sites.into_iter().zip(ranges).min_by(|one, other| one.1.total_cmp(&other.1));
            commands.extend(nearest.map(|(site, _)| command("strike", &[site.into()])));
        }
    }
}
