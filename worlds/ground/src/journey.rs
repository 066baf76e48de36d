//! One walker's way to a goal. It heads for the furthest point of its path that it can walk straight to.

use crate::geometry::{Area, Point};
use crate::map::Map;

/// Further off, a bend makes too little difference to be worth a look.
const LOOKS_AHEAD_M: f64 = 14.0;
const CLOSE_ENOUGH_M: f64 = 0.12;
/// So near to a bend, it goes on if it can brush past the corner.
const BESIDE_M: f64 = 0.35;
/// A goal that has moved by less keeps its path.
const DRIFT_M: f64 = 2.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    Point(Point),
    /// A place by its id, and its area. One who is held up inside that has come far enough.
    Place(u32, Area),
}

#[derive(Clone)]
pub struct Journey {
    pub goal: Goal,
    /// The end is first, and what it heads for last.
    points: Vec<Point>,
    pub has_arrived: bool,
}

impl Journey {
    pub fn new(map: &Map, goal: Goal, from: Point, to: Point) -> Option<Journey> {
        Some(Journey { goal, points: map.path(from, map.standing_room(to)?)?, has_arrived: false })
    }

    /// Gives false if it needs a new path for that.
    pub fn follow(&mut self, map: &Map, to: Point) -> bool {
        let Goal::Point(old) = self.goal else { return false };
        let end = Some(to).filter(|to| to.distance(old) < DRIFT_M).and_then(|to| map.standing_room(to));
        let Some(end) = end.filter(|end| map.grid.is_open(self.points[0], *end)) else { return false };
        if self.points.get(1).is_none_or(|before| map.grid.is_walkable(*before, end)) {
            self.points[0] = end;
        } else {
            self.points.insert(0, end);
        }
        self.goal = Goal::Point(to);
        true
    }

    pub fn is_done(&self, at: Point, stalled_s: f64) -> bool {
        let left = at.distance(self.points[0]);
        let is_near = match self.goal {
            Goal::Place(_, area) => area.contains(at),
            Goal::Point(_) => self.points.len() == 1 && left < 1.0,
        };
        left < CLOSE_ENOUGH_M || (is_near && stalled_s > 0.0)
    }

    /// Cuts what bends it can. One that has been pushed off its path finds another.
    pub fn look_ahead(&mut self, map: &Map, at: Point) {
        let before = self.points.len();
        while let [.., next, current] = self.points[..]
            && (at.distance(current) < CLOSE_ENOUGH_M
                || (at.distance(current) < BESIDE_M && map.grid.is_open(at, next))
                || (at.distance(current) < LOOKS_AHEAD_M && map.grid.is_walkable(at, next)))
        {
            self.points.pop();
        }
        if self.points.len() == before && !map.grid.is_open(at, self.points[before - 1]) {
            self.points = map.path(at, self.points[0]).unwrap_or(vec![at]);
        }
    }

    /// What it heads for, and whether that is the end.
    pub fn next(&self) -> (Point, bool) {
        (self.points[self.points.len() - 1], self.points.len() == 1)
    }
}
