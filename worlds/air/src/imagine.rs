//! What a pilot supposes that a contact senses. It is made from the pilot's own readings and has no way to the world.
//! Hostiles are taken to fly the default aircraft, and to have fired when their model says that they would.

use crate::actions::ACTIONS;
use crate::equipment::{self, Equipment};
use crate::geometry::{KT, Motion, NM, ahead, ground_range, quick_bearing};
use crate::readings::{self, CONTACT, Contact, FRIEND, Friend, OWN, Own, Place};
use crate::settings::{PERIOD, Settings};
use crate::warning::Warning;
use glam::DVec3;
use sparrer_lang::{Imagination, Readings, Role};
use sparrer_world::{Reading, Senses};
use std::sync::LazyLock;

static USUAL: LazyLock<Settings> = LazyLock::new(Settings::default);
static USUAL_EQUIPMENT: LazyLock<Equipment> = LazyLock::new(|| equipment::of(&USUAL));

/// The id under which contacts are imagined to track the pilot, who is not told its own.
const ME: u32 = u32::MAX >> 1;
/// Rules of thumb: how fast a missile closes, how far apart a formation flies, and how long fuel lasts in a fight.
const MISSILE_CLOSURE: f64 = 2000.0 * KT;
const FORMATION_SPAN: f64 = 40.0 * NM;
const FUEL_S: f64 = 1500.0;
/// Beyond so many, the contact that has been out of sight for longest is forgotten.
const MOST_REMEMBERED: usize = 64;

#[derive(Clone, Copy)]
struct Body {
    id: u32,
    motion: Motion,
    heading: f64,
}

#[derive(Clone)]
struct Foe {
    body: Body,
    listed_at: f64,
    first_seen: Body,
    missiles: u32,
    /// Its target, and when it began.
    lock: Option<(u32, f64)>,
    /// When the missile that flies at it will warn it.
    warned_at: Option<f64>,
}

#[derive(Clone, Copy)]
struct Shot {
    shooter: u32,
    target: u32,
    fired_at: f64,
    seeks_at: f64,
}

#[derive(Clone, Default)]
pub(crate) struct OtherSide {
    now: f64,
    /// In the order in which they were first seen. A leader flies in front, so that stands for their ranks.
    foes: Vec<Foe>,
    /// The pilot and its friends, each with when a hostile radar last had it.
    ours: Vec<(Body, f64)>,
    shots: Vec<Shot>,
}

fn offset<T>(fields: &[Reading<T>], name: &str) -> usize {
    fields.iter().position(|field| field.name == name).expect("the role has this field")
}

/// Where a body's fields lie among those of a thing.
fn offsets<T>(fields: &[Reading<T>], prefix: &str) -> [usize; 5] {
    ["x", "y", "altitude", "heading", "speed"].map(|name| offset(fields, &format!("{prefix}{name}")))
}

static BODIES: LazyLock<[[usize; 5]; 3]> =
    LazyLock::new(|| [offsets(OWN, "self."), offsets(FRIEND, ""), offsets(CONTACT, "")]);
static MISSILE_AT_IT: LazyLock<[usize; 2]> =
    LazyLock::new(|| ["engaged", "supported"].map(|name| offset(CONTACT, name)));

impl Body {
    fn read(id: u32, fields: &[f64], offsets: [usize; 5]) -> Body {
        let [x, y, z, heading, speed] = offsets.map(|at| fields[at]);
        Body {
            id,
            motion: Motion { position: DVec3::new(x, y, z), velocity: ahead(heading) * speed },
            heading,
        }
    }

    fn way_to(&self, other: &Body) -> DVec3 {
        other.motion.position - self.motion.position
    }

    fn has_on_radar(&self, other: &Body) -> bool {
        static COSINE: LazyLock<f64> = LazyLock::new(|| libm::cos(USUAL.radar.cone_deg.to_radians()));
        let (way, velocity) = (self.way_to(other), self.motion.velocity);
        way.length() <= USUAL.radar.range_nm * NM
            && way.dot(velocity) >= *COSINE * ground_range(way) * velocity.length()
    }
}

fn time_to_seek(way: DVec3) -> f64 {
    (way.length() - USUAL.missile.seeker_nm * NM).max(0.0) / MISSILE_CLOSURE
}

impl OtherSide {
    fn way_to_nearest_of_ours(&self, from: &Body) -> DVec3 {
        let ways = self.ours.iter().map(|(ours, _)| from.way_to(ours));
        ways.min_by(|one, other| one.length_squared().total_cmp(&other.length_squared())).unwrap_or_default()
    }

    fn note_contact(&mut self, item: &[f64]) {
        let (now, body) = (self.now, Body::read(item[0] as u32, &item[1..], BODIES[2]));
        let [is_engaged, is_supported] = MISSILE_AT_IT.map(|at| item[1 + at] != 0.0);
        let if_fired_now = now + time_to_seek(self.way_to_nearest_of_ours(&body));
        let index = self.foes.iter().position(|foe| foe.body.id == body.id).unwrap_or_else(|| {
            let missiles = USUAL.blue.missiles;
            self.foes.push(Foe {
                body,
                listed_at: now,
                first_seen: body,
                missiles,
                lock: None,
                warned_at: None,
            });
            self.foes.len() - 1
        });
        let foe = &mut self.foes[index];
        (foe.body, foe.listed_at) = (body, now);
        foe.warned_at = match foe.warned_at {
            _ if !is_engaged => None,
            _ if is_supported => Some(now + PERIOD),
            known => known.or(Some(if_fired_now)),
        };
    }

    fn sense_contact(&self, foe: &Foe, (ours, seen_at): &(Body, f64), senses: &mut Senses) {
        let (way, own_id) = (foe.body.way_to(ours), foe.body.id);
        let shots = || self.shots.iter().filter(|shot| shot.target == ours.id);
        let has_locked = |foe: &Foe| foe.lock.is_some_and(|lock| lock.0 == ours.id);
        let contact = Contact {
            motion: ours.motion,
            way,
            heading: ours.heading,
            bearing: quick_bearing(way),
            age: self.now - seen_at,
            is_locked: has_locked(foe),
            is_supported: shots().any(|shot| shot.shooter == own_id && self.now < shot.seeks_at),
            is_engaged: shots().next().is_some(),
            is_claimed: self.foes.iter().any(|other| other.body.id != own_id && has_locked(other)),
        };
        senses.thing(ours.id, CONTACT, &contact);
    }

    fn sense(&self, foe: &Foe, senses: &mut Senses) -> Option<u32> {
        let (now, body) = (self.now, &foe.body);
        let formation = || {
            let is_near = |other: &&Foe| body.way_to(&other.body).length() <= FORMATION_SPAN;
            self.foes.iter().filter(|other| other.listed_at == now).filter(is_near)
        };
        let as_friend = |other: &Foe| Friend {
            motion: other.body.motion,
            way: body.way_to(&other.body),
            heading: other.body.heading,
            is_threatened: other.warned_at.is_some(),
        };
        let mut tracked: Vec<_> =
            self.ours.iter().filter(|ours| now - ours.1 <= USUAL.radar.coast_s).collect();
        tracked.sort_by(|one, other| body.way_to(&one.0).length().total_cmp(&body.way_to(&other.0).length()));
        let rank = formation().take_while(|other| other.body.id != body.id).count();
        let own = Own {
            motion: body.motion,
            heading: body.heading,
            speed: body.motion.velocity.length(),
            fuel: (1.0 - now / FUEL_S).max(0.0),
            missiles: foe.missiles,
            bombs: 0,
            supporting: self
                .shots
                .iter()
                .filter(|shot| shot.shooter == body.id && now < shot.seeks_at)
                .count(),
            wingmen: if rank == 0 { formation().count().saturating_sub(1) } else { 0 },
            rank,
            contacts: tracked.len(),
        };
        senses.begin(now, PERIOD, 0.5);
        senses.read(OWN, &own);
        senses.readings.extend(*USUAL_EQUIPMENT);
        let leader = formation().next().filter(|_| rank > 0);
        match leader {
            Some(leader) => senses.thing(leader.body.id, FRIEND, &as_friend(leader)),
            None => senses.unknown(FRIEND),
        }
        let is_painted = self.ours.iter().any(|(ours, _)| ours.has_on_radar(body));
        let warnings = [foe.warned_at.is_some_and(|time| time <= now), foe.warned_at.is_some(), is_painted];
        let danger = self.way_to_nearest_of_ours(body);
        readings::sense_warnings(warnings.map(|is_heard| is_heard.then(|| Warning::from(danger))), senses);
        // It patrols along the line on which it was first seen, and its home lies behind that.
        let (origin, course) = (foe.first_seen.motion.position, ahead(foe.first_seen.heading));
        for (id, miles) in (0..).zip([30.0, 0.0, -100.0, 80.0]) {
            let position = origin + course * miles * NM;
            senses.thing(id, readings::PLACE, &Place { position, way: position - body.motion.position });
        }
        readings::sense_hostiles(senses, |senses| {
            tracked.iter().for_each(|ours| self.sense_contact(foe, ours, senses));
        });
        senses.list(|senses| {
            let others = formation().filter(|other| other.body.id != body.id);
            others.for_each(|other| senses.thing(other.body.id, FRIEND, &as_friend(other)));
        });
        // Nothing is imagined of sites, or of contacts that are not hostile.
        (0..4).for_each(|_| senses.list(|_| {}));
        leader.map(|leader| leader.body.id)
    }
}

impl Imagination for OtherSide {
    fn observe(&mut self, readings: &[f64], lists: &[std::ops::Range<usize>]) {
        let now = readings[0];
        self.now = now;
        let friends = readings[lists[1].clone()].chunks_exact(1 + FRIEND.len());
        let ours = [Body::read(ME, &readings[Role::COMMON_SLOTS..], BODIES[0])]
            .into_iter()
            .chain(friends.map(|item| Body::read(item[0] as u32, &item[1..], BODIES[1])));
        let seen_at = |id| self.ours.iter().find(|old| old.0.id == id).map_or(f64::NEG_INFINITY, |old| old.1);
        self.ours = ours.map(|body| (body, seen_at(body.id))).collect();
        readings[lists[0].clone()].chunks_exact(1 + CONTACT.len()).for_each(|item| self.note_contact(item));
        while self.foes.len() > MOST_REMEMBERED {
            let stalest = self.foes.iter().enumerate().min_by(|a, b| a.1.listed_at.total_cmp(&b.1.listed_at));
            self.foes.remove(stalest.map_or(0, |(index, _)| index));
        }
        for (ours, seen_at) in &mut self.ours {
            if self.foes.iter().any(|foe| foe.listed_at == now && foe.body.has_on_radar(ours)) {
                *seen_at = now;
            }
        }
        let find = |id: u32| self.ours.iter().map(|ours| &ours.0).find(|ours| ours.id == id);
        for foe in &mut self.foes {
            let holds = |target: &Body| foe.listed_at == now && foe.body.has_on_radar(target);
            foe.lock = foe.lock.filter(|lock| find(lock.0).is_some_and(holds));
        }
        self.shots.retain(|shot| now - shot.fired_at < USUAL.missile.life_s && find(shot.target).is_some());
    }

    fn imagine(&self, id: u32, into: &mut Readings) -> Option<u32> {
        let foe = self.foes.iter().find(|foe| foe.body.id == id)?;
        let (readings, lists) = std::mem::take(into);
        let mut senses = Senses { readings, lists, ..Senses::default() };
        let leader = self.sense(foe, &mut senses);
        *into = (senses.readings, senses.lists);
        leader
    }

    fn act(&mut self, id: u32, action: u16, arguments: &[f64]) -> bool {
        let (now, target) = (self.now, arguments[0] as u32);
        let Some(foe) = self.foes.iter_mut().find(|foe| foe.body.id == id) else { return false };
        let aimed_at = self.ours.iter().find(|ours| ours.0.id == target).map(|ours| ours.0);
        match (ACTIONS[usize::from(action)].name, aimed_at) {
            ("lock", Some(_)) => {
                let since = foe.lock.filter(|lock| lock.0 == target).map_or(now, |lock| lock.1);
                foe.lock = Some((target, since));
                now + PERIOD - since >= USUAL.radar.lock_s
            }
            ("fire", Some(ours)) if foe.missiles > 0 => {
                foe.missiles -= 1;
                let seeks_at = now + time_to_seek(foe.body.way_to(&ours));
                self.shots.push(Shot { shooter: id, target, fired_at: now, seeks_at });
                true
            }
            ("climb_to", _) => (foe.body.motion.position.z - arguments[0]).abs() < 100.0,
            _ => false,
        }
    }
}
