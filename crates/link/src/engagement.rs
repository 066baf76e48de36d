//! Follows who met whom, to tell whether an exercise's result is our doing. Only then can an opponent adapt to it.

use sparrer_world::{Allegiance, Entity, Event, EventKind, OutsideUpdate, Shape};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Engagement {
    /// The ids of our aircraft and sites.
    ours: BTreeSet<u32>,
    /// The keys of the hostile ones, by the ids that they have had last.
    keys: BTreeMap<u32, u64>,
    /// When each of the others was last heard of.
    heard: BTreeMap<u64, f64>,
    /// Those that we have locked or fired at, or that have fired at us.
    opponents: BTreeSet<u64>,
    shot_down: usize,
    out_of_fuel: usize,
    kills: usize,
    /// The others' losses that no weapon of ours had reached.
    lost_elsewhere: usize,
}

impl Engagement {
    pub fn hear(&mut self, time: f64, incoming: &[OutsideUpdate]) {
        for update in incoming {
            if let OutsideUpdate::Seen(sighting) = update
                && sighting.shape != Shape::Missile
                && sighting.allegiance == Allegiance::Hostile
            {
                self.heard.insert(sighting.key, time);
            }
        }
    }

    /// The world after a tick, and that tick's events.
    pub fn watch(&mut self, entities: &[Entity], events: &[Event]) {
        for entity in entities.iter().filter(|entity| entity.shape != Shape::Missile) {
            match entity.outside {
                Some(key) if self.heard.contains_key(&key) => drop(self.keys.insert(entity.id, key)),
                None if entity.side.is_some() => drop(self.ours.insert(entity.id)),
                _ => drop(self.keys.remove(&entity.id)),
            }
        }
        let locks =
            entities.iter().filter(|entity| entity.outside.is_none()).filter_map(|entity| entity.target);
        self.opponents.extend(locks.filter_map(|id| self.keys.get(&id)));
        for Event { kind, actor, target, .. } in events {
            match (kind, self.ours.contains(actor), self.ours.contains(target)) {
                (EventKind::Shot | EventKind::Strike, ..) => {
                    self.opponents.extend([actor, target].into_iter().filter_map(|id| self.keys.get(id)));
                }
                (EventKind::OutOfFuel, ..) => self.out_of_fuel += 1,
                (EventKind::Kill, _, true) => self.shot_down += 1,
                (EventKind::Kill, ..) if !self.keys.contains_key(target) => {}
                (EventKind::Kill, true, false) => self.kills += 1,
                (EventKind::Kill, false, false) => self.lost_elsewhere += 1,
                _ => {}
            }
        }
    }

    /// Why the result says nothing of how we fought, if so. `whole_until` is the time that a run which was not ended early
    /// has reached, less the silence that is usual.
    pub fn why_no_lesson(&self, whole_until: Option<f64>) -> Option<&'static str> {
        // A side has won if it has lost the smaller share.
        let ours_lost = (self.shot_down + self.out_of_fuel) * self.heard.len();
        let result = |theirs_lost: usize| ours_lost.cmp(&(theirs_lost * self.ours.len()));
        let has_stayed =
            |key: &u64| self.heard.get(key).zip(whole_until).is_some_and(|(heard, end)| *heard >= end);
        let has_losses = self.kills + self.shot_down > 0;
        if self.heard.is_empty() || (self.opponents.is_empty() && !has_losses) {
            Some("there was no fight")
        } else if result(self.kills) != result(self.kills + self.lost_elsewhere) {
            Some("losses that we did not cause decided it")
        } else if !has_losses && !self.opponents.iter().any(has_stayed) {
            Some("the fight was broken off before anyone fell")
        } else {
            None
        }
    }
}
