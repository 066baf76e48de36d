//! A world each of whose steps runs under guard, for play that cannot be handed to another thread as a whole.

use super::Guard;
use sparrer_files::Stop;
use sparrer_world::{
    Action, Command, Decision, Digest, Event, Failure, OutsideUpdate, Phase, Picture, Seed, Senses,
    Simulator, Status, World,
};
use std::sync::Arc;
use std::time::{Duration, Instant};

struct Guarded {
    /// It is lost to a call that hangs or panics.
    world: Option<Box<dyn World>>,
    guard: Guard,
    /// Only its own time counts, since a person may pause it.
    spent: Duration,
}

/// Its worlds also get only narrow seeds.
pub(super) fn guard_worlds(simulator: &mut Simulator, guard: Guard) {
    let start = simulator.start.clone();
    simulator.start = Arc::new(move |seed| {
        let seed = if seed < Seed::NARROW { seed } else { Seed(seed).narrowed().0 };
        if Guard::is_guarding() {
            return start(seed);
        }
        let (start, began) = (start.clone(), Instant::now());
        let world = Some(guard.run(Duration::ZERO, &Stop::default(), move || start(seed))??);
        Ok(Box::new(Guarded { world, guard: guard.clone(), spent: began.elapsed() }))
    });
}

impl Guarded {
    fn call<T: Send + 'static>(
        &mut self,
        work: impl FnOnce(&mut dyn World) -> Result<T, Failure> + Send + 'static,
    ) -> Result<T, Failure> {
        let (mut world, began) = (self.world.take().ok_or("it was given up")?, Instant::now());
        let (result, world) =
            self.guard.run(self.spent, &Stop::default(), move || (work(&mut *world), world))?;
        (self.world, self.spent) = (Some(world), self.spent + began.elapsed());
        result
    }
}

// One that was left out would play otherwise here than in a search.
#[deny(clippy::missing_trait_methods)]
impl World for Guarded {
    fn sense(&mut self, senses: &mut Senses) -> Result<(), Failure> {
        let mut lent = std::mem::take(senses);
        self.call(move |world| world.sense(&mut lent).map(|()| lent)).map(|lent| *senses = lent)
    }

    fn step(&mut self, actions: &mut [Action]) -> Result<Phase, Failure> {
        let mut lent = actions.to_vec();
        let (phase, lent) = self.call(move |world| Ok((world.step(&mut lent)?, lent)))?;
        actions.clone_from_slice(&lent);
        Ok(phase)
    }

    fn measure(&mut self) -> Result<Vec<f64>, Failure> {
        self.call(|world| world.measure())
    }

    fn is_present(&self, seat: usize) -> bool {
        self.world.as_ref().is_some_and(|world| world.is_present(seat))
    }

    fn draw(&self, picture: &mut Picture) {
        self.world.iter().for_each(|world| world.draw(picture));
    }

    fn events(&self) -> &[Event] {
        self.world.as_ref().map_or(&[], |world| world.events())
    }

    fn copy(&self) -> Option<Box<dyn World>> {
        let world = Some(self.world.as_ref()?.copy()?);
        Some(Box::new(Guarded { world, guard: self.guard.clone(), spent: self.spent }))
    }

    fn act(&mut self, seat: usize, decision: &Decision) -> bool {
        self.world.as_mut().is_some_and(|world| world.act(seat, decision))
    }

    fn status(&self, seat: usize, command: &Command) -> Status {
        self.world.as_ref().map_or(Status::Active, |world| world.status(seat, command))
    }

    fn sense_faultlessly(&self, seat: usize, senses: &mut Senses) -> bool {
        self.world.as_ref().is_some_and(|world| world.sense_faultlessly(seat, senses))
    }

    fn digest(&self, digest: &mut Digest) -> bool {
        self.world.as_ref().is_some_and(|world| world.digest(digest))
    }

    fn warm_up(&self, _: usize) {}

    fn admit(&mut self, incoming: &[OutsideUpdate]) {
        self.world.iter_mut().for_each(|world| world.admit(incoming));
    }

    fn team(&self, seat: usize) -> Option<std::ops::Range<usize>> {
        self.world.as_ref()?.team(seat)
    }
}
