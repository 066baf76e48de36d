//! What has been seen of hostile aircraft: one track for each, which coasts until it expires.

use crate::geometry::Motion;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Track {
    pub id: u32,
    /// When it was seen, and how it was moving then.
    pub time: f64,
    pub motion: Motion,
    pub heading: f64,
    /// It was seen to be destroyed. The track stays, so that older reports cannot bring it back.
    pub is_gone: bool,
}

impl Track {
    pub fn at(&self, now: f64) -> Motion {
        self.motion.after(now - self.time)
    }

    pub fn supersedes(&self, other: &Track) -> bool {
        (self.is_gone, self.time) > (other.is_gone, other.time)
    }
}

/// In the order of their ids.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tracks(Vec<Track>);

impl Tracks {
    pub const NONE: Tracks = Tracks(Vec::new());

    pub fn get(&self, id: u32) -> Option<&Track> {
        self.0.binary_search_by_key(&id, |track| track.id).ok().map(|index| &self.0[index])
    }

    pub fn iter(&self) -> impl Iterator<Item = &Track> {
        self.0.iter()
    }

    /// Keeps the better of this track and the one already held.
    pub fn offer(&mut self, track: Track) {
        match self.0.binary_search_by_key(&track.id, |track| track.id) {
            Ok(index) if track.supersedes(&self.0[index]) => self.0[index] = track,
            Ok(_) => {}
            Err(index) => self.0.insert(index, track),
        }
    }

    pub fn offer_all(&mut self, others: &Tracks) {
        others.iter().for_each(|track| self.offer(*track));
    }

    pub fn expire(&mut self, seen_before: f64) {
        self.0.retain(|track| track.time >= seen_before);
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }
}
