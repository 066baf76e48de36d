//! Finds what is near a point without looking at everything. Fronts run north to south, so it sorts by y.

use std::ops::Range;

#[derive(Clone, Default)]
pub(crate) struct Sweep(Vec<(f64, u32)>);

impl Sweep {
    pub fn of(ids: impl Iterator<Item = usize>) -> Sweep {
        Sweep(ids.map(|id| (0.0, id as u32)).collect())
    }

    /// It is found from the next refresh on.
    pub fn add(&mut self, id: usize) {
        if self.0.iter().all(|member| member.1 as usize != id) {
            self.0.push((f64::INFINITY, id as u32));
        }
    }

    pub fn remove(&mut self, id: usize) {
        self.0.retain(|member| member.1 as usize != id);
    }

    /// Reads each member's y again, and drops those that have none.
    pub fn refresh(&mut self, y_of: impl Fn(usize) -> Option<f64>) {
        self.0.retain_mut(|(y, id)| y_of(*id as usize).map(|new| *y = new).is_some());
        // Few members pass each other between two refreshes, so each moves only a few places.
        for next in 1..self.0.len() {
            let place = (0..next).rev().take_while(|before| self.0[*before].0 > self.0[next].0).last();
            self.0[place.unwrap_or(next)..=next].rotate_right(1);
        }
    }

    /// Every member within `range` of `y`, north or south.
    pub fn near(&self, y: f64, range: f64) -> impl Iterator<Item = usize> {
        self.places_near(y, range).map(|place| self.id_at(place))
    }

    /// Where the members that are `near` stand in the order from south to north.
    pub fn places_near(&self, y: f64, range: f64) -> Range<usize> {
        let first = self.0.partition_point(|member| member.0 < y - range);
        first..first + self.0[first..].iter().take_while(|member| member.0 <= y + range).count()
    }

    pub fn id_at(&self, place: usize) -> usize {
        self.0[place].1 as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use sparrer_world::Seed;

    #[test]
    fn it_finds_what_a_look_at_everything_finds() {
        let mut sweep = Sweep::of(0..200);
        for round in 0..20 {
            let y_of =
                |id: usize| (id >= round).then(|| 1000.0 * Seed(round as u64).at(id as u64).fraction());
            sweep.refresh(y_of);
            let mut found: Vec<usize> = sweep.near(400.0, 75.0).collect();
            found.sort_unstable();
            let expected: Vec<usize> =
                (0..200).filter(|id| y_of(*id).is_some_and(|y| (y - 400.0).abs() <= 75.0)).collect();
            assert!(!expected.is_empty());
            assert_eq!(found, expected);
        }
    }
}
