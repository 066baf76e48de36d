//! What a side takes a contact for. It is unknown until it has been near, watched or locked for long enough, or has fired.
//! What one pilot has found out, its whole side knows, and never forgets.

use crate::fight::Air;
use crate::geometry::NM;
use crate::settings::{NEUTRAL, PERIOD};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Identity {
    Hostile,
    Unknown,
    Neutral,
    Friendly,
}

/// What one side has made of one aircraft so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scrutiny {
    pub is_identified: bool,
    watched_s: f64,
    /// The tick at which it was last on radar.
    watched_at: u64,
}

impl Air {
    pub fn identity(&self, side: usize, id: u32) -> Identity {
        match self.aircraft[id as usize].side {
            _ if self.scrutiny.get(id as usize).is_some_and(|by| !by[side].is_identified) => {
                Identity::Unknown
            }
            NEUTRAL => Identity::Neutral,
            its if its == side => Identity::Friendly,
            _ => Identity::Hostile,
        }
    }

    pub fn give_away(&mut self, id: u32) {
        self.scrutiny.get_mut(id as usize).into_iter().flatten().for_each(|by| by.is_identified = true);
    }

    pub fn run_identification(&mut self) {
        let (now, settings, radar) = (self.time(), &self.settings.identification, &self.settings.radar);
        for own in self.aircraft[..self.seated].iter().filter(|own| own.is_alive) {
            for track in own.tracks.iter().filter(|track| now - track.time < radar.scan_s) {
                let scrutiny = &mut self.scrutiny[track.id as usize][own.side];
                if std::mem::replace(&mut scrutiny.watched_at, self.tick) < self.tick {
                    scrutiny.watched_s += PERIOD;
                }
                let lock = own.lock.filter(|lock| lock.is_held && lock.target == track.id);
                scrutiny.is_identified |= scrutiny.watched_s >= settings.watch_s
                    || track.motion.position.distance(own.position()) <= settings.range_nm * NM
                    || lock.is_some_and(|lock| now - lock.since - radar.lock_s >= settings.lock_s);
            }
        }
    }
}
