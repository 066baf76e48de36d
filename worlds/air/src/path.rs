//! Flight paths from a recording: where an aircraft was at each time, and how it moved.

use crate::geometry::{Motion, bearing};
use glam::DVec3;

/// Its velocity at a moment is that over so long a time around it, which evens out a recorder's rounding.
const SMOOTHING: f64 = 1.0;

#[derive(Clone, Debug)]
pub struct Path {
    /// Times and places, in order of time.
    points: Vec<(f64, DVec3)>,
    pub(crate) ends_in_a_wreck: bool,
}

impl Path {
    /// `None` unless there are two different times.
    pub fn new(points: impl IntoIterator<Item = (f64, [f64; 3])>) -> Option<Path> {
        let mut points: Vec<(f64, DVec3)> =
            points.into_iter().map(|(time, place)| (time, place.into())).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        points.dedup_by_key(|point| point.0);
        (points.len() > 1).then_some(Path { points, ends_in_a_wreck: false })
    }

    pub fn ending_in_a_wreck(self) -> Path {
        Path { ends_in_a_wreck: true, ..self }
    }

    pub(crate) fn span(&self) -> [f64; 2] {
        [self.points[0].0, self.points[self.points.len() - 1].0]
    }

    fn place(&self, time: f64) -> DVec3 {
        let next = self.points.partition_point(|point| point.0 < time).clamp(1, self.points.len() - 1);
        let ((then, from), (later, to)) = (self.points[next - 1], self.points[next]);
        from.lerp(to, ((time - then) / (later - then)).clamp(0.0, 1.0))
    }

    pub(crate) fn at(&self, time: f64) -> Motion {
        let [first, last] = self.span();
        let middle = time.min(last - SMOOTHING / 2.0).max(first + SMOOTHING / 2.0);
        let (from, to) = ((middle - SMOOTHING / 2.0).max(first), (middle + SMOOTHING / 2.0).min(last));
        Motion { position: self.place(time), velocity: (self.place(to) - self.place(from)) / (to - from) }
    }
}

/// Moves and turns the paths as one, so that the earliest begin around this place, on this heading. Altitudes stay.
pub(crate) fn bring_to(paths: &mut [Path], place: DVec3, heading: f64) {
    /// A path that begins within this long of the first counts as one of the earliest, and gives its course over as long.
    const EARLY: f64 = 30.0;
    let first = paths.iter().map(|path| path.span()[0]).fold(f64::INFINITY, f64::min);
    let early: Vec<&Path> = paths.iter().filter(|path| path.span()[0] <= first + EARLY).collect();
    let [from, to] = [0.0, EARLY].map(|later| {
        early.iter().map(|path| path.place(path.span()[0] + later)).sum::<DVec3>() / early.len() as f64
    });
    let (sin, cos) = libm::sincos(heading - bearing(to - from));
    for (_, point) in paths.iter_mut().flat_map(|path| &mut path.points) {
        let way = *point - from;
        *point = (place + way * cos + crate::geometry::right_of(way) * sin).with_z(point.z);
    }
}
