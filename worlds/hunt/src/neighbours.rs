//! Finds the sheep nearest to a place without looking at them all, so that every sheep can ask in every tick.
//! It is a k-d tree in one array. The usual herd is a single leaf.

const LEAF: usize = 48;

/// A place, and its sheep's row.
type Point = ([f32; 2], usize);

/// In each part, the middle point parts the others along an axis, which alternates.
#[derive(Clone, Default)]
pub(crate) struct Neighbours(Vec<Point>);

#[inline(always)]
pub(crate) fn squared_distance([x, y]: [f32; 2], [to_x, to_y]: [f32; 2]) -> f32 {
    (x - to_x) * (x - to_x) + (y - to_y) * (y - to_y)
}

impl Neighbours {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn fill(&mut self, places: impl Iterator<Item = [f32; 2]>) {
        self.0.extend(places.zip(0..));
        arrange(&mut self.0, 0);
    }

    /// Other than the one in the row `except`.
    pub fn nearest(&self, to: [f32; 2], except: Option<usize>) -> Option<[f32; 2]> {
        let mut best = (f32::INFINITY, None);
        search(&self.0, 0, (to, except), &mut best);
        best.1
    }
}

fn arrange(points: &mut [Point], axis: usize) {
    if points.len() > LEAF {
        let order = |a: &Point, b: &Point| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1));
        let (lower, _, upper) = points.select_nth_unstable_by(points.len() / 2, order);
        arrange(lower, 1 - axis);
        arrange(upper, 1 - axis);
    } else {
        // The first of equals wins, which must not hang on how the selection left them.
        points.sort_unstable_by_key(|point| point.1);
    }
}

fn search(
    points: &[Point],
    axis: usize,
    query: ([f32; 2], Option<usize>),
    best: &mut (f32, Option<[f32; 2]>),
) {
    let (to, except) = query;
    if points.len() <= LEAF {
        for &(place, row) in points {
            let squared = squared_distance(place, to);
            if squared < best.0 && Some(row) != except {
                *best = (squared, Some(place));
            }
        }
        return;
    }
    let middle = points.len() / 2;
    let (lower, upper, gap) = (&points[..middle], &points[middle + 1..], to[axis] - points[middle].0[axis]);
    let (near, far) = if gap < 0.0 { (lower, upper) } else { (upper, lower) };
    search(near, 1 - axis, query, best);
    if gap * gap < best.0 {
        search(&points[middle..=middle], axis, query, best);
        search(far, 1 - axis, query, best);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use sparrer_world::Seed;

    #[test]
    fn it_finds_a_sheep_as_near_as_a_look_at_all_of_them_finds() {
        for count in [1, 2, 48, 49, 700] {
            // A tenth of them stand on each wall, and some in the corner.
            let along =
                |row: u64, axis| (900.0 * Seed(count).at(row).at(axis).fraction() - 100.0).max(0.0) as f32;
            let places: Vec<[f32; 2]> = (0..count).map(|row| [along(row, 0), along(row, 1)]).collect();
            let mut neighbours = Neighbours::default();
            neighbours.fill(places.iter().copied());
            for (row, &to) in places.iter().enumerate() {
                let others = places.iter().enumerate().filter(|(other, _)| *other != row);
                let least = others.map(|(_, place)| squared_distance(*place, to)).reduce(f32::min);
                assert_eq!(neighbours.nearest(to, Some(row)).map(|place| squared_distance(place, to)), least);
            }
        }
    }
}
