//! Keys that are made from a role's actions. An action is issued while its key is held, and other keys give its arguments.

use super::{Control, Key, Keyboard, Keys, Player};
use crate::{Axes, Command, Senses};
use itertools::Itertools;
use sparrer_lang::{Binding, Role, Type};
use std::sync::Arc;

/// One for each action, while they last.
const BUTTONS: &str = "1234567890QEGZXCVBNM";
/// Less and more, for an action's first number, its second, and so on.
const LEVERS: [[&str; 2]; 5] = [["S", "W"], ["F", "R"], ["H", "Y"], ["J", "U"], ["K", "I"]];
const ARROWS: [[(&str, &str); 2]; 2] = [[("left", "← A"), ("right", "→ D")], [("down", "↓"), ("up", "↑")]];

/// Where an argument comes from.
enum Source {
    Direction,
    Thing(u16),
    /// Its place among the levers, and its value with less, neither and more.
    Lever(usize, [f64; 3]),
}

#[derive(Clone)]
pub struct Made {
    role: Arc<Role>,
    axes: Axes,
    /// For each action.
    sources: Arc<[Vec<Source>]>,
    /// The action that is issued while no action's key is held: the first that other keys steer.
    usual: Option<usize>,
    /// The slot of `self.heading`. With it the arrows turn, and without it they point.
    heading: Option<usize>,
}

/// A number goes over the usual range of a sensor that is like it.
fn levels(role: &Role, Binding { name, ty }: &Binding) -> [f64; 3] {
    let own = role.sensors.iter().skip(Role::COMMON_SLOTS);
    let alike = own.filter(|sensor| sensor.ty == *ty && sensor.range.is_some());
    let named = alike.clone().find(|sensor| sensor.name.ends_with(name));
    let range = named.or(alike.clone().find(|_| *ty != Type::NUMBER)).and_then(|sensor| sensor.range);
    let [low, high] = range.unwrap_or([-1.0, 1.0]);
    if *ty == Type::Bool { [0.0, 0.0, 1.0] } else { [low, low.midpoint(high), high] }
}

impl Made {
    pub fn new(role: &Arc<Role>, axes: Axes) -> Made {
        let of_action = |arguments: &[Binding]| {
            let mut levers = 0..;
            let is_direction =
                |name: &str| ["heading", "bearing", "direction"].iter().any(|it| name.ends_with(it));
            let sources = arguments.iter().map(|argument| match argument.ty {
                Type::ANGLE if is_direction(&argument.name) => Source::Direction,
                Type::Handle(kind) => Source::Thing(kind),
                _ => Source::Lever(levers.next().unwrap_or_default(), levels(role, argument)),
            });
            sources.collect()
        };
        let sources: Arc<[Vec<_>]> = role.actions.iter().map(|action| of_action(&action.arguments)).collect();
        let usual = sources.iter().position(|own| own.iter().any(|it| !matches!(it, Source::Thing(_))));
        let heading = role.sensor("self.heading").filter(|it| it.ty == Type::ANGLE).map(|it| it.slot.into());
        Made { role: role.clone(), axes, sources, usual, heading }
    }

    /// Each action's index and key. The usual action needs none if it is the only one.
    fn buttons(&self) -> impl Iterator<Item = (usize, &'static str)> + use<> {
        let count = if self.sources.len() == 1 && self.usual.is_some() { 0 } else { self.sources.len() };
        (0..count.min(BUTTONS.len())).map(|action| (action, &BUTTONS[action..=action]))
    }

    /// Left and right are as the map shows them.
    fn direction(&self, keyboard: &Keyboard, senses: &Senses) -> Option<f64> {
        let ([zero, quarter], up) = (self.axes.headings, if self.axes.y_is_down { -1.0 } else { 1.0 });
        if let Some(slot) = self.heading {
            let clockwise = up * (zero[1] * quarter[0] - zero[0] * quarter[1]).signum();
            return Some(senses.readings[slot] + clockwise * keyboard.turn());
        }
        let [x, y] = [keyboard.axis("left", "right"), up * keyboard.axis("down", "up")];
        let [along, across] = [zero, quarter].map(|step| x * step[0] + y * step[1]);
        (x != 0.0 || y != 0.0).then(|| libm::atan2(across, along))
    }

    /// The kind and id of each sensed thing that some action can take.
    fn things(&self, senses: &Senses) -> Vec<(u16, u32)> {
        let is_taken =
            |kind| self.sources.iter().flatten().any(|it| matches!(it, Source::Thing(of) if *of == kind));
        let known = senses.things(&self.role).filter(|(kind, id)| is_taken(*kind) && *id >= 0.0);
        known.map(|(kind, id)| (kind, id as u32)).unique().collect()
    }
}

impl Keys for Made {
    fn controls(&self) -> Vec<Control> {
        let (mut controls, sources) = (Vec::new(), || self.sources.iter().flatten());
        if sources().any(|source| matches!(source, Source::Direction)) {
            let point = |pair: [_; 2]| pair.map(|(name, caps)| Key::held(name, caps, format!("head {name}")));
            controls = self
                .heading
                .map_or(ARROWS.map(point).map(Control::Axis).into(), |_| vec![Control::turning()]);
        }
        for (lever, pair) in LEVERS.into_iter().enumerate() {
            let arguments =
                self.role.actions.iter().flat_map(|it| it.arguments.iter().map(move |one| (&it.name, one)));
            let tell = |level: usize| {
                let mut told = arguments.clone().zip(sources()).filter_map(|((action, argument), source)| {
                    let Source::Lever(own, levels) = source else { return None };
                    let value = self.role.show(levels[level], argument.ty);
                    (*own == lever).then(|| format!("{action}: {} {value}", argument.name))
                });
                told.join("; ")
            };
            let keys = [0, 1].map(|end| Key::held(pair[end], pair[end], tell(2 * end)));
            controls.extend((!keys[0].does.is_empty()).then_some(Control::Axis(keys)));
        }
        controls
            .extend(sources().any(|source| matches!(source, Source::Thing(_))).then_some(Control::Target));
        let buttons = self.buttons().map(|(action, key)| {
            let when = if Some(action) == self.usual { ", as when none is held" } else { "" };
            Key::held(key, key, format!("{}{when}", self.role.actions[action].name))
        });
        controls.extend(self.buttons().next().map(|_| Control::Buttons(buttons.collect())));
        controls
    }

    fn command(&mut self, Player { keyboard, senses, commands, .. }: &mut Player) {
        let things = self.things(senses);
        let target = things.get(keyboard.aim(&things.iter().map(|thing| thing.1).collect::<Vec<_>>()));
        let mut held = self.buttons().filter(|(_, key)| keyboard.is_down(key)).map(|button| button.0);
        // An action is not issued while it lacks an argument.
        commands.extend(held.next().or(self.usual).into_iter().chain(held).filter_map(|action| {
            let mut command = Command::new(action as u16, &[]);
            for (source, argument) in self.sources[action].iter().zip(&mut command.arguments) {
                *argument = match source {
                    Source::Direction => self.direction(keyboard, senses).filter(|way| way.is_finite())?,
                    Source::Thing(kind) => {
                        target.into_iter().chain(&things).find(|it| it.0 == *kind)?.1.into()
                    }
                    Source::Lever(lever, levels) => {
                        levels[LEVERS.get(*lever).map_or(1.0, |[less, more]| 1.0 + keyboard.axis(less, more))
                            as usize]
                    }
                };
            }
            Some(command)
        }));
    }
}
