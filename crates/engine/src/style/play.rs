//! How a side plays in any world: by its goals and its commands, and by how it moves if the world draws it.

use super::{Mean, Measure, Style, UPDATES_IN_A_LOOK};
use crate::runner::Spectator;
use crate::setup::Setup;
use sparrer_lang::{Role, Type};
use sparrer_world::{Entity, Episode, SeatUpdate};
use std::collections::BTreeMap;
use std::f64::consts::{PI, TAU};
use std::sync::Arc;

/// In percent of a seat's updates.
const SHARE_THAT_SHOWS: f64 = 15.0;

#[derive(PartialEq)]
enum Trait {
    Goal(String),
    Action(usize),
    /// By the action, and the argument's place. Of an angle it is the change, since a direction has no mean.
    Argument(usize, usize),
    Pace,
    Distance,
    Updates,
}

pub(super) struct Play {
    role: Arc<Role>,
    is_watched: Vec<bool>,
    traits: Vec<(Trait, Mean)>,
    /// By seat and trait.
    last_angles: BTreeMap<[usize; 2], f64>,
    last_seen: Vec<Entity>,
    updates: f64,
}

fn apart(one: &Entity, other: &Entity) -> f64 {
    libm::hypot(other.x - one.x, other.y - one.y)
}

impl Play {
    pub fn new(setup: &Setup, cast_by: &str) -> Play {
        let brain = &setup.seat_of(cast_by).unwrap_or(&setup.seats[0]).brain;
        let (goals, actions) =
            (brain.goals.iter().filter(|_| brain.goals.len() > 1), brain.role.actions.iter().enumerate());
        let own_actions =
            actions.clone().filter(|(_, action)| goals.clone().all(|goal| goal.name != action.name));
        let arguments = actions.flat_map(|(index, action)| {
            let numbers = action
                .arguments
                .iter()
                .enumerate()
                .filter(|(_, argument)| !matches!(argument.ty, Type::Handle(_)));
            numbers.map(move |(place, _)| Trait::Argument(index, place))
        });
        let traits = goals
            .clone()
            .map(|goal| Trait::Goal(goal.name.clone()))
            .chain(own_actions.map(|(index, _)| Trait::Action(index)));
        let traits = traits.chain(arguments).chain([Trait::Pace, Trait::Distance, Trait::Updates]);
        Play {
            role: brain.role.clone(),
            is_watched: setup.seats_of(cast_by),
            traits: traits.map(|it| (it, Mean::default())).collect(),
            last_angles: BTreeMap::new(),
            last_seen: Vec::new(),
            updates: 0.0,
        }
    }

    fn add(&mut self, wanted: &Trait, value: f64) {
        self.traits.iter_mut().filter(|(own, _)| own == wanted).for_each(|(_, mean)| mean.add(value));
    }

    fn unit(&self, ty: Type) -> (&str, f64) {
        let unit = self.role.usual_unit(ty).map(|unit| &self.role.units[usize::from(unit)]);
        unit.map_or(("", 1.0), |unit| (&unit.name, unit.scale))
    }

    /// With the size of its unit.
    fn describe(&self, wanted: &Trait) -> (Measure, f64) {
        let share = |name: &str, help: String| {
            (
                Measure::new(
                    name,
                    "%",
                    &help,
                    Some(SHARE_THAT_SHOWS),
                    [&format!("seldom does {name}"), &format!("often does {name}")],
                ),
                0.01,
            )
        };
        let of_type = |ty: Type, name: &str, help: &str, words: [&str; 2]| {
            (Measure::new(name, self.unit(ty).0, help, None, words), self.unit(ty).1)
        };
        match wanted {
            Trait::Goal(name) => {
                share(name, format!("The share of its updates in which the goal `{name}` runs"))
            }
            Trait::Action(index) => {
                let name = &self.role.actions[*index].name;
                share(name, format!("The share of its updates in which it issues `{name}`"))
            }
            Trait::Argument(index, place) => {
                let action = &self.role.actions[*index];
                let (argument, name) =
                    (&action.arguments[*place], format!("{}.{}", action.name, action.arguments[*place].name));
                let (help, words) = match argument.ty {
                    Type::ANGLE => {
                        ("How far this turns from one command to the next", ["steady", "swinging"])
                    }
                    _ => ("Its mean over the commands", ["low", "high"]),
                };
                of_type(
                    argument.ty,
                    &name,
                    help,
                    words.map(|word| format!("keeps {name} {word}")).each_ref().map(String::as_str),
                )
            }
            Trait::Pace => {
                of_type(Type::LENGTH, "pace", "How far it moves in an update", ["moves little", "moves much"])
            }
            Trait::Distance => of_type(
                Type::LENGTH,
                "distance_kept",
                "Its mean distance to the nearest of another side",
                ["presses close", "keeps its distance"],
            ),
            Trait::Updates => {
                of_type(Type::NUMBER, "updates", "How long an episode lasts", ["ends it soon", "plays long"])
            }
        }
    }
}

impl Spectator for Play {
    fn wants_update(&self, _: u64) -> bool {
        true
    }

    fn seat(&mut self, SeatUpdate { seat, play, trace }: SeatUpdate) {
        let Some((_, decision)) = play.filter(|_| self.is_watched[seat]) else { return };
        let issued =
            |action: usize| decision.commands.iter().rfind(|command| usize::from(command.action) == action);
        for (index, (wanted, mean)) in self.traits.iter_mut().enumerate() {
            let value = match wanted {
                Trait::Goal(name) => {
                    Some(trace.running.as_ref().is_some_and(|running| running.goal == *name).into())
                }
                Trait::Action(action) => Some(issued(*action).is_some().into()),
                Trait::Argument(action, place) => issued(*action).and_then(|command| {
                    let value = command.arguments[*place];
                    if self.role.actions[*action].arguments[*place].ty != Type::ANGLE {
                        return Some(value);
                    }
                    self.last_angles
                        .insert([seat, index], value)
                        .map(|last| ((value - last + PI).rem_euclid(TAU) - PI).abs())
                }),
                Trait::Pace | Trait::Distance | Trait::Updates => None,
            };
            value.into_iter().for_each(|value| mean.add(value));
        }
    }

    fn decided(&mut self, episode: &Episode) {
        self.updates += 1.0;
        if !episode.update().is_multiple_of(UPDATES_IN_A_LOOK) {
            return;
        }
        let entities = episode.world().picture().entities;
        let own: Vec<Entity> = entities
            .iter()
            .filter(|entity| self.is_watched.get(entity.id as usize) == Some(&true))
            .copied()
            .collect();
        for entity in &own {
            if let Some(last) = self.last_seen.iter().find(|last| last.id == entity.id) {
                self.add(&Trait::Pace, apart(last, entity) / UPDATES_IN_A_LOOK as f64);
            }
            let others = entities.iter().filter(|other| other.side.is_some() && other.side != entity.side);
            if let Some(nearest) = others.map(|other| apart(entity, other)).reduce(f64::min) {
                self.add(&Trait::Distance, nearest);
            }
        }
        self.last_seen = own;
    }
}

impl Style for Play {
    fn measures(&self) -> Vec<Measure> {
        self.traits.iter().map(|(wanted, _)| self.describe(wanted).0).collect()
    }

    fn values(&self) -> Vec<f64> {
        let value = |(wanted, mean): &(Trait, Mean)| {
            if *wanted == Trait::Updates { self.updates } else { mean.value() / self.describe(wanted).1 }
        };
        self.traits.iter().map(value).collect()
    }
}
