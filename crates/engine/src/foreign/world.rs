//! One episode of a game, as a world. It keeps the last state, so that only a step or a picture asks the game anything.

use super::description::Offer;
use super::drawing::checked_image;
use super::{Description, Game, Sensed, State};
use sparrer_world::{Action, Advice, Event, Failure, Phase, Picture, Senses, Start, World};
use std::cell::OnceCell;
use std::sync::Arc;

/// How an episode reaches its game.
pub(super) trait Driver: Sized + Send + 'static {
    fn announce(&mut self, _actions: &[Action]) {}
    fn step(&mut self, actions: &[Action]) -> Result<Arc<State>, Failure>;
    fn measure(&self) -> Result<Vec<f64>, Failure>;
    fn draw(&self, ask: impl FnOnce(&mut dyn Game) -> Result<Picture, Failure>) -> Result<Picture, Failure>;
    fn render(
        &self,
        ask: impl FnOnce(&mut dyn Game) -> Result<Option<Arc<str>>, Failure>,
    ) -> Result<Option<Arc<str>>, Failure>;

    fn advise(&self, _seat: usize, _player: &str) -> Result<Advice, Failure> {
        Err("an episode that can be copied gives no advice".into())
    }

    fn copy(&self) -> Result<Option<Self>, Failure> {
        Ok(None)
    }
}

pub(super) struct Foreign<D> {
    driver: D,
    game: Arc<Description>,
    /// The last that told of the seats.
    state: Arc<State>,
    own_seats: Vec<usize>,
    steps: u64,
    events: Vec<Event>,
    /// Of a call that cannot fail. The next that can tells of it.
    fault: OnceCell<String>,
}

impl<D: Driver> Foreign<D> {
    pub fn new(
        game: &Arc<Description>,
        start: &Start,
        state: Arc<State>,
        driver: D,
    ) -> Result<Self, Failure> {
        if state.phase != Phase::Running {
            return Err("an episode cannot end before its first step".into());
        }
        let own_seats = start.own_players.iter().map(|(seat, _)| *seat).collect();
        let mut world = Foreign {
            driver,
            game: game.clone(),
            state: state.clone(),
            own_seats,
            steps: 0,
            events: Vec::new(),
            fault: OnceCell::new(),
        };
        world.take(state).map(|()| world)
    }

    fn take(&mut self, state: Arc<State>) -> Result<(), Failure> {
        let time = self.steps as f64 * self.game.period();
        self.events.extend(state.events.iter().map(|event| event.at(time)));
        match (state.seats.len(), self.game.seats()) {
            (0, _) if state.phase != Phase::Running => {}
            (given, seats) if given == seats => self.state = state,
            (given, seats) => return Err(format!("it gave senses for {given} seats, and has {seats}").into()),
        }
        Ok(())
    }

    fn kept<T>(&self, call: &str, result: Result<T, Failure>) -> Option<T> {
        result.map_err(|cause| self.fault.set(format!("as it was asked to {call}: {cause}"))).ok()
    }

    fn check(&self) -> Result<(), Failure> {
        self.fault.get().map_or(Ok(()), |fault| Err(fault.as_str().into()))
    }
}

impl<D: Driver> World for Foreign<D> {
    fn sense(&mut self, senses: &mut Senses) -> Result<(), Failure> {
        if let Sensed::Now(readings) = &self.state.seats[senses.seat()] {
            readings.add_to(senses);
        }
        Ok(())
    }

    fn announce(&mut self, actions: &[Action]) {
        self.driver.announce(actions);
    }

    fn step(&mut self, actions: &mut [Action]) -> Result<Phase, Failure> {
        self.check()?;
        let state = self.driver.step(actions)?;
        let (phase, statuses) = (state.phase, state.statuses.len());
        if ![0, actions.len()].contains(&statuses) {
            return Err(format!("it gave {statuses} statuses for {} actions", actions.len()).into());
        }
        actions.iter_mut().zip(&state.statuses).for_each(|(action, status)| action.status = *status);
        self.steps += 1;
        self.take(state).map(|()| phase)
    }

    fn measure(&mut self) -> Result<Vec<f64>, Failure> {
        self.check().and_then(|()| self.driver.measure())
    }

    fn is_present(&self, seat: usize) -> bool {
        !matches!(self.state.seats[seat], Sensed::Absent)
    }

    fn is_waiting(&self, seat: usize) -> bool {
        matches!(self.state.seats[seat], Sensed::Waiting) || self.own_seats.contains(&seat)
    }

    fn draw(&self, picture: &mut Picture) {
        if self.game.offers(Offer::Draw) && self.fault.get().is_none() {
            *picture = self
                .kept("draw", self.driver.draw(|game| game.draw()?.into_picture(&self.game)))
                .unwrap_or_default();
        }
    }

    fn render(&self) -> Option<Arc<str>> {
        (self.game.offers(Offer::Render) && self.fault.get().is_none()).then_some(())?;
        self.kept("render", self.driver.render(|game| game.render()?.map(checked_image).transpose()))?
    }

    fn advice(&self, seat: usize, player: &str) -> Option<Advice> {
        self.kept("consult the teacher", self.driver.advise(seat, player))
    }

    fn events(&self) -> &[Event] {
        &self.events
    }

    fn copy(&self) -> Option<Box<dyn World>> {
        Some(Box::new(Foreign {
            driver: self.kept("save", self.driver.copy())??,
            game: self.game.clone(),
            state: self.state.clone(),
            own_seats: self.own_seats.clone(),
            steps: self.steps,
            events: self.events.clone(),
            fault: self.fault.clone(),
        }))
    }
}
