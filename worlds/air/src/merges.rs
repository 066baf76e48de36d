//! Merges the tracks of a row of formations once, for all who hear that row.
//! Where all hear all, merging them one by one for each listener would be cubic.

use crate::track::Tracks;
use std::collections::BTreeMap;
use std::ops::Range;

/// Shorter rows cost more to keep than to merge again.
const SHORTEST_KEPT: usize = 4;

/// By each row's first place and its length, which is a power of two that divides that place.
#[derive(Default)]
pub(crate) struct Merges(BTreeMap<(usize, usize), Tracks>);

impl Merges {
    /// The same as offering the tracks at each place in turn. Those must not change while `self` lives.
    pub fn offer<'a>(&mut self, mut row: Range<usize>, at: impl Fn(usize) -> &'a Tracks, heard: &mut Tracks) {
        while !row.is_empty() {
            let (first, length) = (row.start, 1 << row.start.trailing_zeros().min(row.len().ilog2()));
            let merge_into =
                |all: &mut Tracks| (first..first + length).for_each(|place| all.offer_all(at(place)));
            if length < SHORTEST_KEPT {
                merge_into(heard);
            } else {
                heard.offer_all(self.0.entry((first, length)).or_insert_with(|| {
                    let mut merged = Tracks::NONE;
                    merge_into(&mut merged);
                    merged
                }));
            }
            row.start += length;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Motion;
    use crate::track::Track;
    use glam::DVec3;
    use sparrer_world::Seed;
    use std::cell::Cell;

    /// Many are equally good, and the heading tells whose each is.
    fn pictures(count: u64) -> Vec<Tracks> {
        let picture = |place: u64| {
            let mut tracks = Tracks::NONE;
            for draw in (0..12).map(|index| Seed(place).at(index)) {
                tracks.offer(Track {
                    id: (30.0 * draw.at(0).fraction()) as u32,
                    time: (3.0 * draw.at(1).fraction()).floor(),
                    motion: Motion { position: DVec3::ZERO, velocity: DVec3::ZERO },
                    heading: place as f64,
                    is_gone: draw.at(2).fraction() < 0.02,
                });
            }
            tracks
        };
        (0..count).map(picture).collect()
    }

    #[test]
    fn every_row_gives_what_one_by_one_gives() {
        let (pictures, mut merges) = (pictures(37), Merges::default());
        for row in (0..=37).flat_map(|end| (0..=end).map(move |start| start..end)) {
            let (mut heard, mut expected) = (Tracks::NONE, Tracks::NONE);
            pictures[row.clone()].iter().for_each(|tracks| expected.offer_all(tracks));
            merges.offer(row, |place| &pictures[place], &mut heard);
            assert_eq!(format!("{heard:?}"), format!("{expected:?}"));
        }
    }

    #[test]
    fn a_picture_is_read_a_few_times_however_many_listen() {
        let (pictures, mut merges, reads) = (pictures(250), Merges::default(), Cell::new(0));
        let read = |place: usize| {
            reads.set(reads.get() + 1);
            &pictures[place]
        };
        for listener in 0..250usize {
            let row = listener.saturating_sub(100)..(listener + 100).min(250);
            merges.offer(row, read, &mut Tracks::default());
        }
        assert!(reads.get() < 250 * 12, "{}", reads.get());
    }
}
