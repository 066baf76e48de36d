//! Where a game pays for each tick that a brain lasts, standing still is a hollow that no small step leads out of.
//! Once the leader stands in it, fresh sums get one heat with that pay taken back, as in Mania, Guy and Recht (2018).

use super::contest::Ranking;
use super::heats::CONTEST;
use super::lines::Line;
use super::{Growth, Shape};
use crate::revision::Placed;
use sparrer_files::Result;

/// The toll for a tick, over what the leader earns in one. Above 1, a brain would learn to end its episodes at once.
const TOLL: f64 = 0.97;
/// A brain that earns so many times as fast as that leader does more than last.
const FASTER: f64 = 1.2;
/// A leader that earns at most so many times as fast as no brain only stands. Toppling backwards earns less than standing.
const STANDS: f64 = 1.75;
/// Shares of the budget: for that heat, and those between which the toll fades.
const HEAT: f64 = 0.15;
const FADING: [f64; 2] = [0.55, 0.8];
/// A brain has learned to last if time runs out in this share of its episodes.
const LASTS: f64 = 0.75;
/// The fresh sums go on only if they gain this share of what the leader does. Less is a quick prize, and no way to move.
const PROMISING: f64 = 0.2;

#[derive(Default)]
pub(super) struct Lasting {
    /// How a brain that does nothing fared, if that was a gain and the heat is yet to come.
    idle: Option<Placed>,
    /// The most that a tick has earned a brain which gained more than that. Until it passes the leader's, lasting seems to be the whole game.
    best_pace: f64,
    /// In full, while it is taken.
    toll: f64,
}

/// What it gains in a tick.
fn pace(placed: &Placed) -> f64 {
    -placed.cost / placed.ticks
}

impl Lasting {
    pub fn after(idle: Placed) -> Lasting {
        Lasting { idle: Some(idle).filter(|idle| idle.cost < 0.0 && idle.ticks > 0.0), ..Lasting::default() }
    }

    pub fn note(&mut self, placed: &[Placed]) {
        let Some(idle) = &self.idle else { return };
        let better = placed.iter().filter(|it| it.cost < idle.cost);
        self.best_pace = better.map(pace).fold(self.best_pace, f64::max);
    }

    /// When so much of the budget is spent.
    pub fn toll(&self, share: f64) -> f64 {
        self.toll * ((FADING[1] - share) / (FADING[1] - FADING[0])).clamp(0.0, 1.0)
    }

    /// The toll, the first time that the best brain does no more than last.
    fn take_toll(&mut self, best: &Placed) -> Option<f64> {
        let toll = TOLL * pace(best);
        let is_stuck = |idle: &mut Placed| best.timeouts >= LASTS && pace(best) <= STANDS * pace(idle);
        self.idle
            .take_if(|idle| toll > 0.0 && self.best_pace > FASTER * pace(best) && is_stuck(idle))
            .map(|_| toll)
    }
}

impl Growth<'_> {
    /// After a heat that ended so. Gives the fresh sums and their contest, if they are to be refined.
    pub(super) fn past_standing_still(&mut self, last: &Ranking) -> Result<Option<(Line, Ranking)>> {
        let Some(toll) = last.first().and_then(|(_, best)| self.lasting.take_toll(best)) else {
            return Ok(None);
        };
        let Some(mut line) = self.line(Shape::Sums) else { return Ok(None) };
        (self.lasting.toll, self.stage) = (toll, "an extra heat, with no pay for lasting".into());
        self.run(&mut line, self.share() + HEAT, true)?;
        let entrants = self.entrants(std::slice::from_ref(&line));
        let (mut ranked, stander) = (self.contest(entrants.clone(), CONTEST)?, &last[0].1);
        ranked.retain(|(it, _)| entrants.iter().any(|own| own.brain.text == it.brain.text));
        let moves = ranked.first().is_some_and(|(_, it)| {
            pace(it) > FASTER * pace(stander)
                && it.cost < PROMISING * stander.cost
                && it.breaches <= stander.breaches
        });
        self.lasting.toll = if moves { toll } else { 0.0 };
        Ok(moves.then_some((line, ranked)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn placed(reward: f64, ticks: f64) -> Placed {
        Placed { cost: -reward, ticks, timeouts: f64::from(ticks == 1000.0), ..Placed::default() }
    }

    fn after(idle: Placed, other: Placed) -> Lasting {
        let mut lasting = Lasting::after(idle);
        lasting.note(&[other]);
        lasting
    }

    #[test]
    fn the_toll_comes_once_and_only_for_a_leader_that_does_no_more_than_last() {
        let mut lasting = after(placed(150.0, 150.0), placed(230.0, 110.0));
        let leaders = [(400.0, 400.0), (2500.0, 1000.0), (1000.0, 1000.0), (1000.0, 1000.0)];
        let tolls = leaders.map(|(reward, ticks)| lasting.take_toll(&placed(reward, ticks)));
        assert_eq!(tolls, [None, None, Some(0.97), None]);
    }

    #[test]
    fn a_leader_only_stands_although_toppling_earns_less() {
        let mut lasting = after(placed(88.0, 120.0), placed(280.0, 160.0));
        assert_eq!(lasting.take_toll(&placed(1000.0, 1000.0)), Some(0.97));
    }

    #[test]
    fn under_the_toll_moving_beats_standing_and_standing_beats_falling_at_once() {
        let (mover, stander, faller) = (placed(280.0, 160.0), placed(1000.0, 1000.0), placed(-3.0, 7.0));
        let toll = after(placed(88.0, 120.0), mover).take_toll(&stander).unwrap();
        assert!([mover, stander, faller].map(|it| it.cost_with(toll)).is_sorted());
    }

    #[test]
    fn there_is_none_where_lasting_is_the_game_or_does_not_pay() {
        let balanced = placed(9359.0, 1000.0);
        assert_eq!(after(placed(87.0, 10.6), balanced).take_toll(&balanced), None);
        assert_eq!(after(placed(-130.0, 70.0), placed(280.0, 200.0)).take_toll(&placed(-5.0, 1000.0)), None);
    }
}
