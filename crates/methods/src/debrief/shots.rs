//! Follows each weapon from its launch to its end, and says why it hit or missed.

use super::wording::{Moment, Wording, degrees, range};
use sparrer_view::{Shot, ShotResult};
use sparrer_world::{Entity, Event, EventKind, Shape};
use std::f64::consts::FRAC_PI_2;

pub(super) struct Flight {
    pub shot: Shot,
    pub launch: Event,
    /// As they were at the launch.
    pub shooter: Option<Entity>,
    target: Option<Entity>,
    /// When the target first pointed away from where it was fired from.
    turned_at: Option<f64>,
}

impl Flight {
    pub fn begin(launch: Event, [shooter, target]: [Option<Entity>; 2], words: &Wording) -> Flight {
        let both = shooter.as_ref().zip(target.as_ref());
        let shot = Shot {
            time: launch.time,
            shooter: words.name(launch.actor, shooter.map(|shooter| shooter.shape)),
            side: shooter.map(|shooter| words.side_of(&shooter)),
            target: target.map(|target| words.name_of(&target)),
            range: both.map(|(shooter, target)| range(shooter, target)),
            aspect: both
                .filter(|(_, target)| target.shape != Shape::Site)
                .map(|(shooter, target)| words.off_nose(target, shooter)),
            result: ShotResult::Unknown,
            ended: None,
            why: "The recording does not say how it ended.".into(),
            seat: launch.actor as usize,
        };
        Flight { shot, launch, shooter, target, turned_at: None }
    }

    /// A side's `shots` leave out its bombs, and what its sites fire.
    pub fn counts_as_shot(&self) -> bool {
        self.launch.kind == EventKind::Shot && self.shooter.is_none_or(|shooter| shooter.shape != Shape::Site)
    }

    /// Where the target's owner decides, a kill follows the hit, and names no weapon.
    pub fn is_ended_by(&self, event: &Event) -> bool {
        let is_open = self.shot.ended.is_none()
            || (self.shot.result == ShotResult::Hit && event.kind == EventKind::Kill);
        let is_own = (self.launch.actor, self.launch.target) == (event.actor, event.target);
        is_open && event.weapon.map_or(is_own, |weapon| self.launch.weapon == Some(weapon))
    }

    pub fn watch(&mut self, now: &Moment, words: &Wording) {
        let both = self.shooter.zip(now.entity(self.launch.target));
        let has_turned = both.is_some_and(|(shooter, target)| words.off_nose(&target, &shooter) > FRAC_PI_2);
        self.turned_at = self.turned_at.or(has_turned.then_some(now.time));
    }

    /// What the target did about it.
    fn defence(&self, words: &Wording) -> String {
        let Some(target) = self.shot.target.as_ref().filter(|_| self.shot.aspect.is_some()) else {
            return String::new();
        };
        match self.turned_at {
            _ if self.shot.aspect > Some(FRAC_PI_2) => format!(" {target} was already pointing away."),
            Some(time) => format!(
                " {target} had turned away {} after the launch.",
                words.duration(time - self.launch.time)
            ),
            None => format!(" {target} had not turned away."),
        }
    }

    /// `last` is the moment before the event, and `now` the one after it.
    pub fn end(&mut self, event: &Event, [last, now]: [&Moment; 2], words: &Wording) {
        let (flown, defence) =
            (words.duration(self.shot.ended.unwrap_or(event.time) - self.launch.time), self.defence(words));
        let (shooter, target) = (&self.shot.shooter, self.shot.target.as_deref().unwrap_or("its target"));
        let is_gone = |id: u32| now.entity(id).is_none();
        let short =
            self.launch.weapon.and_then(|weapon| last.entity(weapon)).zip(last.entity(self.launch.target));
        let short = short
            .map(|(weapon, target)| format!(", {} short", words.length(range(&weapon, &target))))
            .unwrap_or_default();
        let is_at_once = event.time == self.launch.time && words.neutrals.is_none();
        (self.shot.result, self.shot.why) = match event.kind {
            EventKind::HitCover => (ShotResult::Miss, format!("The cover of {target} stopped it.")),
            EventKind::Kill | EventKind::Hit if is_at_once => {
                let (result, verb) = if event.kind == EventKind::Kill {
                    (ShotResult::Kill, "brought down")
                } else {
                    (ShotResult::Hit, "wounded")
                };
                let victim = words.name(event.target, last.entity(event.target).map(|victim| victim.shape));
                let way = if event.target == self.launch.target { "" } else { ", who was in the way" };
                (result, format!("It {verb} {victim}{way}."))
            }
            EventKind::Miss if is_at_once => (ShotResult::Miss, "It went wide.".into()),
            EventKind::Kill => (ShotResult::Kill, format!("It reached {target} after {flown}.{defence}")),
            EventKind::Hit => (
                ShotResult::Hit,
                format!("It reached {target} after {flown}, but no loss was reported.{defence}"),
            ),
            EventKind::Outrun => (ShotResult::Outrun, format!("It was spent after {flown}{short}.{defence}")),
            EventKind::Unsupported => {
                let cause = match now.entity(self.launch.actor).zip(now.entity(self.launch.target)) {
                    _ if is_gone(self.launch.actor) => "had been lost".into(),
                    Some((own, other)) if own.shape != Shape::Site => {
                        format!(
                            "had lost {target} from its sensors, {} off its nose",
                            degrees(words.off_nose(&own, &other))
                        )
                    }
                    _ => format!("had lost {target} from its sensors"),
                };
                (
                    ShotResult::Unsupported,
                    format!("It still needed guiding after {flown}, but {shooter} {cause}."),
                )
            }
            _ if self.target.is_some() && is_gone(self.launch.target) => {
                (ShotResult::Miss, format!("{target} was gone before it arrived."))
            }
            _ if words.neutrals.is_some() => {
                (ShotResult::Miss, format!("It ended after {flown}{short}, with no kill.{defence}"))
            }
            _ => (
                ShotResult::Miss,
                format!("It went past {target} after {flown}, and did not destroy it.{defence}"),
            ),
        };
        self.shot.ended.get_or_insert(event.time);
    }
}
