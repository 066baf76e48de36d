//! Moves the aircraft that follow paths. Each goes where it went and reacts to nothing, but can be shot down.

use crate::fight::Air;
use sparrer_world::EventKind;

impl Air {
    /// An aircraft comes in as its path begins, and leaves as that ends. It is lost only if it was in the recording.
    pub fn follow_paths(&mut self) {
        let (now, paths) = (self.time(), self.paths.clone());
        for (id, path) in paths.iter() {
            let [first, last] = path.span();
            let begins = first <= now && (self.tick == 0 || first > self.time_at(self.tick - 1));
            let aircraft = &mut self.aircraft[*id];
            if (begins || aircraft.is_alive) && now > last && path.ends_in_a_wreck {
                aircraft.is_alive = true;
                self.scores[aircraft.side].wrecked += 1;
                self.destroy(*id as u32, *id as u32);
                self.note(EventKind::Kill, *id as u32, *id as u32, None);
            } else if (begins || aircraft.is_alive) && now > last {
                aircraft.is_alive = false;
                self.scores[aircraft.side].left += 1;
            } else if begins || (aircraft.is_alive && first <= now) {
                aircraft.fuel = aircraft.fuel.max(0.01);
                self.put(*id, path.at(now), None);
            } else {
                aircraft.is_alive = false;
            }
        }
    }
}
