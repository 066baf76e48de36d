//! The keys of a person on foot. The arrows point on the map, and a soldier faces its target while it fires.

use crate::geometry::{Point, bearing};
use crate::person::{JOG, SPRINT};
use sparrer_world::{Control, Key, Keys, Player};
use std::f64::consts::FRAC_PI_4;

#[derive(Clone)]
pub struct FootKeys {
    pub is_armed: bool,
}

impl Keys for FootKeys {
    fn controls(&self) -> Vec<Control> {
        let mut controls = vec![
            Control::Axis([Key::held("left", "← A", "go left"), Key::held("right", "→ D", "go right")]),
            Control::Axis([Key::held("up", "↑ W", "go up"), Key::held("down", "↓ S", "go down")]),
            Control::Axis([
                Key::held("look_left", "Q", "turn left"),
                Key::held("look_right", "E", "turn right"),
            ]),
            Control::Buttons(vec![Key::held("run", "X", "run"), Key::held("crouch", "C", "crouch")]),
        ];
        controls.extend(match self.is_armed {
            true => vec![
                Control::Target,
                Control::Buttons(vec![
                    Key::held("fire", "Space", "fire at it"),
                    Key::trigger("reload", "R", "reload"),
                ]),
            ],
            false => vec![Control::Buttons(vec![
                Key::held("shout", "Space", "shout"),
                Key::trigger("leave", "L", "leave, at an exit"),
            ])],
        });
        controls
    }

    fn command(&mut self, player: &mut Player) {
        let way = Point::new(player.axis("left", "right"), player.axis("up", "down"));
        if way != Point::ZERO {
            let usual = if self.is_armed { JOG } else { player.sensor("self.pace") };
            player.issue("walk", &[bearing(way), if player.is_down("run") { SPRINT } else { usual }]);
        }
        let turn = player.axis("look_left", "look_right");
        if turn != 0.0 {
            player.issue("face", &[player.sensor("self.heading") + turn * FRAC_PI_4]);
        }
        if player.is_down("crouch") {
            player.issue("crouch", &[]);
        }
        if self.is_armed { fight(player) } else { flee(player) }
    }
}

fn fight(player: &mut Player) {
    let known = player.items("opponents", "seen");
    let is_seen = |id: Option<u32>| known.iter().any(|(own, seen)| Some(*own) == id && *seen == 1.0);
    // While any opponent is in sight, the target is one of those.
    let nearest = known.first().map(|(id, _)| *id);
    let ids: Vec<u32> =
        known.iter().map(|(id, _)| *id).filter(|id| is_seen(Some(*id)) || !is_seen(nearest)).collect();
    player.aim(&ids);
    if let Some(target) = player.target() {
        if is_seen(Some(target)) {
            player.issue("report", &[target.into()]);
        }
        if player.is_down("fire") {
            player.issue("fire", &[target.into()]);
        }
    }
    if player.is_pressed("reload") || player.sensor("self.rounds") == 0.0 {
        player.issue("reload", &[]);
    }
}

fn flee(player: &mut Player) {
    if player.is_down("shout") {
        player.issue("shout", &[1.0]);
    }
    if player.is_pressed("leave") {
        player.issue("leave", &[]);
    }
}
