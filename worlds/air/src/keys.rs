//! A fighter's keys.

use sparrer_world::{Control, Key, Keys, Player};

/// While a key is held, the commanded speed and altitude lead the real ones by this much, in metres per second and metres.
const SPEED_LEAD: f64 = 25.0;
const ALTITUDE_LEAD: f64 = 300.0;

#[derive(Clone, Default)]
pub struct FighterKeys {
    is_locking: bool,
    /// The speed that it holds, through turns too.
    speed: Option<f64>,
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

    fn command(&mut self, player: &mut Player) {
        let [heading, speed, altitude] =
            ["self.heading", "self.speed", "self.altitude"].map(|name| player.sensor(name));
        let throttle = player.axis("slower", "faster");
        self.speed = (throttle == 0.0).then_some(self.speed.unwrap_or(speed));
        let speed = self.speed.unwrap_or(speed + throttle * SPEED_LEAD);
        player.issue("fly", &[heading + player.turn(), speed]);
        player.issue("climb_to", &[altitude + player.axis("dive", "climb") * ALTITUDE_LEAD]);

        // A person can aim at any contact, and answers for it.
        let lists = ["hostiles", "unknowns", "neutrals", "allies"].map(|name| player.items(name, "locked"));
        let (contacts, locks): (Vec<u32>, Vec<f64>) = lists.into_iter().flatten().unzip();
        let earlier = player.target();
        let has_lock = locks.get(player.aim(&contacts)).is_some_and(|locked| *locked != 0.0);
        // A shot with no lock begins one, and must be asked for again.
        let fires = player.is_pressed("fire");
        self.is_locking =
            fires || player.is_pressed("lock") || (self.is_locking && player.target() == earlier);
        if let Some(target) = player.target().map(f64::from) {
            if self.is_locking {
                player.issue("lock", &[target]);
            }
            if has_lock && fires {
                player.issue("fire", &[target]);
            }
        }
        let nearest =
            player.items("sites", "range").into_iter().min_by(|one, other| one.1.total_cmp(&other.1));
        if let Some((site, _)) = nearest.filter(|_| player.is_pressed("strike")) {
            player.issue("strike", &[site.into()]);
        }
    }
}
