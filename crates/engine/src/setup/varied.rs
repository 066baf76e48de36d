//! A setup whose scenario has `[vary]` stands for many. Each start is played in one of them.

use super::Setup;
use crate::cast::{self, Brains, CastOverride, Seat};
use crate::vary::{Conditions, Vary, entry_of, in_words};
use sparrer_files::{Error, Result, Source, lock};
use sparrer_lang::{Brain, Diagnostic};
use sparrer_world::Seed;
use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{Arc, Mutex};

/// So many are kept, since a world may be slow to make, and a short list of values comes round again.
const MOST_KEPT: usize = 256;

/// A change to the seats that a side or seat casts.
pub(crate) type Recast = (String, Arc<dyn Fn(&mut Seat) + Send + Sync>);

pub struct Varied {
    pub vary: Vary,
    /// They are read once, so that a file that changes cannot change a running search.
    pub brains: Brains,
    made: Mutex<HashMap<String, Setup>>,
}

impl Varied {
    /// The first of the trials becomes the setup that stands for all. `compared` are its brains, and those of the setups beside it.
    pub(super) fn over(
        vary: Vary,
        brains: Brains,
        mut trials: Vec<Setup>,
        compared: &[Arc<Brain>],
    ) -> Result<Setup> {
        let mut setup = trials.remove(0);
        for trial in trials {
            setup.check_alike(&trial)?;
            setup.warnings.extend(
                trial.warnings.into_iter().filter(|new| !setup.warnings.contains(new)).collect::<Vec<_>>(),
            );
        }
        let varied = Varied { vary, brains, made: Mutex::default() };
        varied.check_pools(compared)?;
        varied.vary.restore(&mut setup.resolved);
        Ok(Setup { varied: Some(Arc::new(varied)), ..setup })
    }

    /// Each brain of a pool must run, and a tactic that is drawn must be one that a brain has.
    fn check_pools(&self, compared: &[Arc<Brain>]) -> Result<()> {
        for key in self.vary.keys() {
            let (level, setting) = cast::key_of_seat(key);
            let refuse = |error: Diagnostic| self.vary.table.point(&entry_of(key), error);
            for name in self.vary.listed(key) {
                if setting == "brain" {
                    let CastOverride { brain, tactic, .. } = CastOverride::of_player(None, name);
                    let Some((source, brain)) = brain.and_then(|brain| self.brains.find(level, brain)) else {
                        continue;
                    };
                    source.check_runnable(&brain)?;
                    tactic.map(|tactic| brain.params_for(tactic)).transpose().map_err(refuse)?;
                } else if setting == "tactic" {
                    let found = compared.iter().map(|brain| brain.params_for(name));
                    found.reduce(|one, other| one.or(other)).transpose().map_err(refuse)?;
                }
            }
        }
        Ok(())
    }

    pub(super) fn make(&self, conditions: &Conditions) -> Result<Setup> {
        let key = format!("{conditions:?}");
        if let Some(setup) = lock(&self.made).get(&key) {
            return Ok(setup.clone());
        }
        let (mut setup, cast) = Setup::with_no_seats(&self.vary.scenario(conditions))?;
        setup.seats = cast::seat_all(&cast, setup.scenario.sides(), &self.brains)?;
        // A recording sets its run up again from these, and a key that reaches no seat would be refused there.
        for reach in cast::Reach::of_all(&cast, &setup.seats).iter().filter(|reach| reach.is_void()) {
            setup.resolved.remove(&reach.key);
        }
        if lock(&self.made).len() < MOST_KEPT {
            lock(&self.made).insert(key, setup.clone());
        }
        Ok(setup)
    }

    /// The brains that a side or a seat is drawn from, each with its name in the pool.
    pub fn pool(&self, cast_by: &str) -> Vec<(&str, Arc<Source>)> {
        let source =
            |name| Some((name, self.brains.find(cast_by, CastOverride::of_player(None, name).brain?)?.0));
        self.vary.listed(&format!("{cast_by}.brain")).into_iter().filter_map(source).collect()
    }
}

impl Setup {
    /// The setup in which this start is played. Only such a one can begin an episode.
    pub fn at(&self, seed: Seed) -> Result<Cow<'_, Setup>> {
        let Some(varied) = &self.varied else { return Ok(Cow::Borrowed(self)) };
        let conditions = varied.vary.draw(seed);
        let made = varied.make(&conditions).and_then(|made| self.check_alike(&made).map(|()| made));
        let during = || format!("the start with seed {}, which drew {}", seed.0, in_words(&conditions));
        let mut setup = made.map_err(|error| error.during(&during()))?;
        if let (Some(own), Some(shared)) = (&mut setup.guard, &self.guard) {
            own.retried = shared.retried.clone();
        }
        for (cast_by, change) in &self.recasts {
            setup.seats.iter_mut().filter(|seat| seat.cast_by == *cast_by).for_each(|seat| change(seat));
        }
        Ok(Cow::Owned(Setup {
            conditions,
            name: self.name.clone(),
            is_repeatable: self.is_repeatable,
            cluster: self.cluster.clone(),
            extras: self.extras.clone(),
            warnings: self.warnings.clone(),
            ..setup
        }))
    }

    pub fn into_start(self, seed: Seed) -> Result<Setup> {
        self.at(seed).map(Cow::into_owned)
    }

    fn check_alike(&self, other: &Setup) -> Result<()> {
        let sides = self.scenario.sides().iter().map(|side| (&side.name, &side.role));
        if sides.eq(other.scenario.sides().iter().map(|side| (&side.name, &side.role)))
            && self.metric_names() == other.metric_names()
        {
            return Ok(());
        }
        Err(Error::new(format!("what `{}` varies changes its world's sides, roles or metrics", self.name))
            .help("all starts must be played by the same brains, and judged alike"))
    }

    /// A seat of the brain that a method is to change. It must be the same brain on every start.
    pub fn seat_to_change(&self, cast_by: &str) -> Result<&Seat> {
        let key = format!("{cast_by}.brain");
        if let Some(varied) = self.varied.as_ref().filter(|varied| varied.vary.keys().any(|own| *own == key))
        {
            let error =
                varied.vary.table.error(&entry_of(&key), "this side needs one brain here, not a pool");
            return Err(error.help(format!("name one, as in `--brain {cast_by}=BRAIN`")));
        }
        self.seat_of(cast_by).ok_or_else(|| Error::new(format!("`{cast_by}` has no seat")))
    }
}
