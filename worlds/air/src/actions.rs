//! The fighter's actions, each with what it does and how it ends. They only move controls; all tactics are in brains.

use crate::fight::Air;
use crate::geometry::{FT, KT, NM, bearing, ground_range, right_of};
use crate::warning::Lock;
use crate::weapon::Guidance;
use glam::DVec3;
use sparrer_lang::Ends;
use sparrer_world::{Arguments, Command, Decision, Status};

pub(crate) struct Action {
    pub name: &'static str,
    pub arguments: &'static [(&'static str, &'static str)],
    pub help: &'static str,
    pub ends: Ends,
    apply: fn(&mut Air, usize, &Arguments),
    pub status: fn(&Air, usize, &Arguments) -> Status,
}

const NEVER_ENDS: fn(&Air, usize, &Arguments) -> Status = |_, _, _| Status::Active;

fn completed_if(holds: bool, otherwise: Status) -> Status {
    if holds { Status::Completed } else { otherwise }
}

pub(crate) fn command(name: &str, arguments: &[f64]) -> Command {
    let action = ACTIONS.iter().position(|action| action.name == name).expect("a fighter has this action");
    Command::new(action as u16, arguments)
}

pub(crate) const ACTIONS: &[Action] = &[
    Action {
        name: "fly",
        arguments: &[("heading", "angle"), ("speed", "speed")],
        help: "Take this heading and speed. Never completes",
        ends: Ends::Never,
        apply: |air, id, &[heading, speed, ..]| air.steer(id, heading, speed),
        status: NEVER_ENDS,
    },
    Action {
        name: "fly_to",
        arguments: &[("place", "place")],
        help: "Cruise to the place, at its altitude. Completes on arrival",
        ends: Ends::Completed,
        apply: |air, id, &[place, ..]| {
            let way = air.way_to_place(id, place);
            air.steer(id, bearing(way), air.settings.aircraft.cruise_speed_kt * KT);
            air.aircraft[id].controls.altitude = air.aircraft[id].position().z + way.z;
        },
        status: |air, id, &[place, ..]| {
            completed_if(
                ground_range(air.way_to_place(id, place)) <= air.settings.aircraft.arrival_nm * NM,
                Status::Active,
            )
        },
    },
    Action {
        name: "climb_to",
        arguments: &[("altitude", "length")],
        help: "Climb or dive. Completes at that height, or as near to it as the aircraft can fly",
        ends: Ends::Completed,
        apply: |air, id, &[altitude, ..]| air.aircraft[id].controls.altitude = air.flyable(altitude),
        status: |air, id, &[altitude, ..]| {
            completed_if((air.aircraft[id].position().z - air.flyable(altitude)).abs() <= FT, Status::Active)
        },
    },
    Action {
        name: "pursue",
        arguments: &[("target", "contact")],
        help: "Point at the contact, at pursuit speed. Never completes",
        ends: Ends::Never,
        apply: |air, id, &[target, ..]| {
            if let Some(track) = air.knowledge(id).track(target as u32).map(|track| track.at(air.time())) {
                let heading = bearing(track.position - air.aircraft[id].position());
                air.steer(id, heading, air.settings.aircraft.pursuit_speed_kt * KT);
            }
        },
        status: NEVER_ENDS,
    },
    Action {
        name: "keep_formation",
        arguments: &[],
        help: "Fly to my slot beside the leader, if I know where it is. Never completes",
        ends: Ends::Never,
        apply: |air, id, _| air.keep_formation(id),
        status: NEVER_ENDS,
    },
    Action {
        name: "lock",
        arguments: &[("target", "contact")],
        help: "Completes when locked; the lock then stays until it breaks or another is begun. Fails outside the radar's cone",
        ends: Ends::CompletedOrFailed,
        apply: |air, id, &[target, ..]| {
            let (since, lock) = (air.time() + air.fumble(id), &mut air.aircraft[id].lock);
            *lock = lock.filter(|lock| lock.target == target as u32).or(Some(Lock {
                target: target as u32,
                since,
                is_held: false,
            }));
        },
        status: |air, id, &[target, ..]| match air.aircraft[id]
            .lock
            .filter(|lock| lock.target == target as u32)
        {
            Some(lock) => completed_if(lock.is_held, Status::Active),
            None => Status::Failed,
        },
    },
    Action {
        name: "fire",
        arguments: &[("target", "contact")],
        help: "Completes on launch. Fails without a lock or a missile",
        ends: Ends::CompletedOrFailed,
        apply: |air, id, &[target, ..]| air.fire(id, target as u32),
        status: |air, id, &[target, ..]| {
            completed_if(air.aircraft[id].fired_at == Some(target as u32), Status::Failed)
        },
    },
    Action {
        name: "strike",
        arguments: &[("target", "site")],
        help: "Completes on release. Fails out of range, or without a bomb",
        ends: Ends::CompletedOrFailed,
        apply: |air, id, &[target, ..]| air.strike(id, target as u32),
        status: |air, id, &[target, ..]| {
            completed_if(air.aircraft[id].struck_at == Some(target as u32), Status::Failed)
        },
    },
];

/// From the leader to the slot of this rank: by turns right and left, further out and a little back.
pub(crate) fn slot_offset(rank: usize, nose: DVec3, spacing: f64) -> DVec3 {
    let hand = if rank % 2 == 1 { 1.0 } else { -1.0 };
    (right_of(nose) * hand - nose / 2.0) * spacing * rank.div_ceil(2) as f64
}

impl Air {
    pub fn apply(&mut self, id: usize, decision: &Decision) {
        let own = &mut self.aircraft[id];
        (own.fired_at, own.struck_at) = (None, None);
        let is_locking =
            decision.commands.iter().any(|command| ACTIONS[usize::from(command.action)].name == "lock");
        own.lock = own.lock.filter(|lock| lock.is_held || is_locking);
        for command in &decision.commands {
            (ACTIONS[usize::from(command.action)].apply)(self, id, &command.arguments);
        }
    }

    fn steer(&mut self, id: usize, heading: f64, speed: f64) {
        let controls = &mut self.aircraft[id].controls;
        (controls.heading, controls.speed) = (crate::geometry::compass(heading), speed);
    }

    fn flyable(&self, altitude: f64) -> f64 {
        altitude.clamp(0.0, self.settings.aircraft.ceiling_ft * FT)
    }

    fn way_to_place(&self, id: usize, place: f64) -> DVec3 {
        let knowledge = self.knowledge(id);
        knowledge.formation.places[place as usize] - knowledge.own.position()
    }

    fn keep_formation(&mut self, id: usize) {
        /// It aims where its slot will be after this long, and makes up a gap over the same time.
        const LOOK_AHEAD: f64 = 20.0;
        let knowledge = self.knowledge(id);
        let Some(leader) = knowledge.leader() else { return };
        let nose = leader.velocity.with_z(0.0).normalize_or(DVec3::Y);
        let slot =
            leader.position + slot_offset(knowledge.rank(), nose, self.settings.formation.spacing_nm * NM);
        let way = slot + leader.velocity * LOOK_AHEAD - knowledge.own.position();
        // A wingman that is ahead of its slot slows down and waits for it, instead of turning round.
        let least_ahead = leader.velocity.length() * LOOK_AHEAD / 2.0;
        let is_near = ground_range(way) < 8.0 * least_ahead;
        let way = if is_near { way + nose * (least_ahead - way.dot(nose)).max(0.0) } else { way };
        let speed = (ground_range(way) / LOOK_AHEAD).min(leader.velocity.length() * 1.3);
        self.steer(id, bearing(way), speed);
        self.aircraft[id].controls.altitude = self.flyable(leader.position.z);
    }

    fn fire(&mut self, id: usize, target: u32) {
        let own = &mut self.aircraft[id];
        if own.missiles > 0 && own.locked_target() == Some(target) && own.fired_at.is_none() {
            own.missiles -= 1;
            own.fired_at = Some(target);
            let (side, motion) = (own.side, own.motion);
            self.launch(side, id as u32, target, motion, Guidance::Supported);
        }
    }

    fn strike(&mut self, id: usize, target: u32) {
        let range = ground_range(self.site(target).position - self.aircraft[id].position());
        let own = &mut self.aircraft[id];
        if own.bombs > 0 && range <= self.settings.site.strike_nm * NM && own.struck_at.is_none() {
            own.bombs -= 1;
            own.struck_at = Some(target);
            let (side, motion) = (own.side, own.motion);
            self.launch(side, id as u32, target, motion, Guidance::Gliding);
        }
    }
}
