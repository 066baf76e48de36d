//! Halves a replay that has grown too large, for a run whose length is not known beforehand.

use super::{Replay, Series, Track};

impl<T> Series<T> {
    /// What came in a frame that is left out comes in the next.
    fn halve(&mut self) {
        self.0.iter_mut().for_each(|change| change.0 = change.0.div_ceil(2));
    }

    /// Of the values that then share a frame, the last holds.
    fn thin(&mut self) {
        self.halve();
        self.0.reverse();
        self.0.dedup_by_key(|change| change.0);
        self.0.reverse();
    }
}

impl Track {
    fn thin(&mut self) {
        let skipped = self.first % 2;
        for (steps, at) in [&mut self.x, &mut self.y].into_iter().zip(&mut self.at) {
            let (first, later) = steps.split_at_checked(skipped + 1).unwrap_or_default();
            *steps = [first]
                .into_iter()
                .filter(|first| !first.is_empty())
                .chain(later.chunks_exact(2))
                .map(|steps| steps.iter().sum())
                .collect();
            *at = steps.iter().sum();
        }
        self.first = self.first.div_ceil(2);
        [&mut self.heading, &mut self.altitude, &mut self.speed].into_iter().for_each(Series::thin);
        [&mut self.target, &mut self.missiles].into_iter().for_each(Series::thin);
        self.fuel.thin();
        self.seeking.thin();
    }
}

impl Replay {
    /// Keeps the first frame and every second one after it, and all events.
    pub fn thin(&mut self) {
        self.times = self.times.iter().copied().step_by(2).collect();
        self.events.halve();
        self.marks.thin();
        self.images.thin();
        self.tracks.iter_mut().for_each(Track::thin);
        self.tracks.retain(|track| track.frames() > 0);
        self.track_of = self.tracks.iter().enumerate().map(|(index, track)| (track.id, index)).collect();
        for mind in &mut self.minds {
            mind.running.thin();
            mind.is_gone.thin();
            if let Some(detail) = &mut mind.detail {
                detail.scores.iter_mut().for_each(Series::thin);
                [&mut detail.sent, &mut detail.received].into_iter().for_each(Series::thin);
                detail.plots.iter_mut().for_each(|plot| plot.1.thin());
                detail.tree.thin();
                detail.suspended.thin();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use sparrer_world::{Backdrop, Entity, Picture, Shape};

    #[test]
    fn a_thinned_replay_goes_on_as_one_that_never_had_the_other_frames() {
        let empty = || Replay::new(String::new(), Backdrop::of_flights(), Vec::new(), Vec::new());
        let add = |replay: &mut Replay, frame: u32| {
            let (time, is_there) =
                (f64::from(frame), |id: &u32| (*id..*id + 1 + id * id % 7).contains(&frame));
            let entity = |id| Entity {
                id,
                shape: Shape::Aircraft,
                x: 70.0 * time * time,
                y: -300.0 * time,
                altitude: 100.0 * time,
                ..Entity::default()
            };
            replay.add_frame(
                time,
                &Picture { entities: (0..20).filter(is_there).map(entity).collect(), ..Picture::default() },
            );
        };
        let shown = |replay: &Replay| {
            let altitudes = |track: &Track| track.altitude.piece(&(0..track.first + track.frames())).0;
            let tracks =
                replay.tracks.iter().map(|it| (it.id, it.first, it.x.clone(), it.y.clone(), altitudes(it)));
            (replay.times.clone(), tracks.collect::<Vec<_>>())
        };
        for length in 1..20 {
            let (mut thinned, mut sparse) = (empty(), empty());
            (0..length).for_each(|frame| add(&mut thinned, frame));
            thinned.thin();
            (length..30).filter(|frame| frame % 2 == 0).for_each(|frame| add(&mut thinned, frame));
            (0..30).step_by(2).for_each(|frame| add(&mut sparse, frame));
            assert_eq!(shown(&thinned), shown(&sparse), "after {length} frames");
        }
    }
}
