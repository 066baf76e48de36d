//! What a world says of itself in data: its sides and seats, metrics and clock, and the way to start an episode.

use crate::stats::Bounds;
use crate::{Backdrop, Failure, Group, Insights, Metric, Referee, Seed, World};
use sparrer_lang::{Formula, Role};
use std::ops::Range;
use std::sync::Arc;
use std::thread::ThreadId;

#[derive(Clone, Debug)]
pub struct Side {
    pub name: String,
    pub role: Arc<Role>,
    /// Its seats among all of the world's.
    pub seats: Range<usize>,
    pub default_brain: &'static str,
    /// The metric by which this side's brains are compared, unless another is asked for.
    pub metric: String,
    pub higher_is_better: bool,
    /// In its place for each seat that is judged alone, if the seats have their own.
    pub seat_metrics: Vec<String>,
    /// The game's own players that can take its seats, by the names that cast them.
    pub bots: Vec<String>,
    /// Whether a user's Python policy can.
    pub takes_policies: bool,
}

impl Side {
    /// It is idle unless it is cast, and has no metric yet.
    pub fn new(name: &str, role: Arc<Role>, seats: Range<usize>) -> Side {
        Side {
            name: name.into(),
            role,
            seats,
            default_brain: "idle",
            metric: String::new(),
            higher_is_better: true,
            seat_metrics: Vec::new(),
            bots: Vec::new(),
            takes_policies: false,
        }
    }
}

/// What an episode begins with.
#[derive(Clone, Debug)]
pub struct Start {
    pub seed: Seed,
    /// The seats that the world plays itself, each with the name of its bot or policy.
    pub own_players: Vec<(usize, String)>,
    /// Whether it will be cloned, which may need a record of all that it has done.
    pub is_forkable: bool,
}

impl From<Seed> for Start {
    fn from(seed: Seed) -> Start {
        Start { seed, own_players: Vec::new(), is_forkable: false }
    }
}

/// What a world's code runs in, if it is not compiled.
pub trait Interpreter: Send + Sync {
    /// Runs the work, which may call into it many times.
    fn enter(&self, work: &mut (dyn FnMut() + Send));
    /// Closes what this thread has kept between episodes.
    fn leave(&self);
    /// Tries to end the work that this thread has entered with. Gives what may tell a user why that hung.
    fn interrupt(&self, thread: ThreadId) -> Option<String>;
}

type Begin = dyn Fn(&[Start]) -> Result<Vec<Box<dyn World>>, Failure> + Send + Sync;

/// A world's sides and metrics, and the way to start an episode of it.
#[derive(Clone)]
pub struct Simulator {
    /// Gives a world for each start. Those of one call are a batch: all that go on must be announced, and then stepped.
    #[doc(hidden)]
    pub begin: Arc<Begin>,
    /// How many starts it is worth giving that.
    #[doc(hidden)]
    pub batch: usize,
    #[doc(hidden)]
    pub sides: Vec<Side>,
    /// Each of them is out of the world until [`World::bring_in`] is called for it.
    #[doc(hidden)]
    pub groups: Vec<Group>,
    #[doc(hidden)]
    pub is_open_to_missions: bool,
    /// Those of [`World::measure`].
    #[doc(hidden)]
    pub own_metrics: Vec<Metric>,
    #[doc(hidden)]
    pub counts_ticks: bool,
    /// A tick, in the roles' base unit of duration. It divides the roles' one period.
    #[doc(hidden)]
    pub tick_length: f64,
    #[doc(hidden)]
    pub tick_limit: u64,
    /// How long an order takes to arrive.
    #[doc(hidden)]
    pub order_delay: f64,
    #[doc(hidden)]
    pub backdrop: Backdrop,
    #[doc(hidden)]
    pub insights: Arc<dyn Insights>,
    /// Each episode gets a clone of it.
    #[doc(hidden)]
    pub referee: Option<Box<dyn Referee>>,
    #[doc(hidden)]
    pub interpreter: Option<Arc<dyn Interpreter>>,
}

pub fn parse_role(json: &str) -> Result<Arc<Role>, Failure> {
    let table = serde_json::from_str(json).map_err(|error| format!("this is not a role's table: {error}"))?;
    Ok(Arc::new(Role::new(table)?))
}

impl Simulator {
    /// A world with one seat, whose side is `agent`. The rest is as in [`Simulator::of`] and [`Simulator::side`].
    pub fn new<W: World>(
        role: &str,
        start: impl Fn(u64) -> Result<W, Failure> + Send + Sync + 'static,
    ) -> Result<Simulator, Failure> {
        Simulator::of(start).side(Simulator::LONE_SIDE, role, 1)
    }

    /// A world with no side yet. `start` takes an episode's seed.
    pub fn of<W: World>(start: impl Fn(u64) -> Result<W, Failure> + Send + Sync + 'static) -> Simulator {
        let begin = move |Start { seed, .. }: &Start| Ok(Box::new(start(seed.0)?) as Box<dyn World>);
        Simulator::of_batches(1, move |starts| starts.iter().map(&begin).collect())
    }

    #[doc(hidden)]
    pub fn of_batches(
        batch: usize,
        begin: impl Fn(&[Start]) -> Result<Vec<Box<dyn World>>, Failure> + Send + Sync + 'static,
    ) -> Simulator {
        Simulator {
            begin: Arc::new(begin),
            batch,
            sides: Vec::new(),
            groups: Vec::new(),
            is_open_to_missions: false,
            own_metrics: Vec::new(),
            counts_ticks: true,
            tick_length: 1.0,
            tick_limit: 100_000,
            order_delay: 0.0,
            backdrop: Backdrop::default(),
            insights: Arc::new(()),
            referee: None,
            interpreter: None,
        }
    }

    /// Adds a side with so many seats. `role` is a role's table in JSON, as `sparrer reference --role` prints one.
    /// All roles of a world have one period. A brain takes the first side unless another is named.
    pub fn side(mut self, name: &str, role: &str, seats: usize) -> Result<Simulator, Failure> {
        let (role, first) = (parse_role(role)?, self.seats());
        if self.sides.is_empty() {
            self.tick_length = role.table.period;
        }
        self.sides.push(Side::new(name, role, first..first.saturating_add(seats)));
        Ok(self)
    }

    /// Adds a metric. Every world also has `ticks`, its number of steps.
    pub fn metric(mut self, name: &str) -> Simulator {
        self.own_metrics.push(Metric::new(name, "", Bounds::NONE));
        self
    }

    /// Says what the metric that was added last means, in words that read after "NAME is", and what it never leaves.
    /// Intervals, and the check of a mission's conditions, go by those bounds.
    pub fn meaning(mut self, meaning: &str, [low, high]: [f64; 2]) -> Simulator {
        if let Some(metric) = self.own_metrics.last_mut() {
            (metric.meaning, metric.bounds) = (meaning.into(), Bounds { low, high });
        }
        self
    }

    /// Says that the metric that was added last can rise while nobody fights, as a clock does. A group that waits for it then holds an episode open.
    pub fn timed(mut self) -> Simulator {
        self.own_metrics.last_mut().into_iter().for_each(|metric| metric.is_timed = true);
        self
    }

    /// Names the built-in brain, or the file, that plays the side that was added last, unless a scenario casts another.
    pub fn usual_brain(mut self, brain: &'static str) -> Simulator {
        self.sides.last_mut().into_iter().for_each(|side| side.default_brain = brain);
        self
    }

    /// Times an episode out after so many steps.
    pub fn tick_limit(self, tick_limit: u64) -> Simulator {
        Simulator { tick_limit, ..self }
    }

    /// Promises that [`World::measure`] may be called after any step, so that a scenario can have ends of its own.
    pub fn open_to_missions(self) -> Simulator {
        Simulator { is_open_to_missions: true, ..self }
    }

    /// Adds a mission's group, which is out of the world until [`World::bring_in`] is called for it, and opens the world to missions.
    /// `ids` are seats of the side with this index. With no side, they are entities that no brain plays.
    pub fn group(mut self, name: &str, side: Option<usize>, ids: Range<usize>) -> Simulator {
        self.groups.push(Group { name: name.into(), side, ids });
        self.open_to_missions()
    }

    /// Gives it keys of its own, a reward for learners, or words for the end of a game.
    pub fn with_insights(self, insights: impl Insights + 'static) -> Simulator {
        Simulator { insights: Arc::new(insights), ..self }
    }

    /// Judges the brains of the side that was added last by this metric, unless another is asked for. Higher is better.
    pub fn maximize(self, metric: &str) -> Simulator {
        self.aim(metric, true)
    }

    /// The same, where lower is better.
    pub fn minimize(self, metric: &str) -> Simulator {
        self.aim(metric, false)
    }

    fn aim(mut self, metric: &str, higher_is_better: bool) -> Simulator {
        if let Some(side) = self.sides.last_mut() {
            (side.metric, side.higher_is_better) = (metric.into(), higher_is_better);
        }
        self
    }

    /// Says what stays still on its map, and how its shapes look.
    pub fn with_backdrop(self, backdrop: Backdrop) -> Simulator {
        Simulator { backdrop, ..self }
    }
}

#[doc(hidden)]
impl Simulator {
    pub const LONE_SIDE: &str = "agent";
    const MOST_SIDES: usize = 16;
    const MOST_SEATS: usize = 100_000;
    /// The top keys of a scenario file that are no side's.
    const TAKEN: [&str; 8] =
        ["format", "world", "folder", "vary", "options", "tick_limit", "timeout_s", "retries"];

    /// One world, by itself.
    pub fn start(&self, start: &Start) -> Result<Box<dyn World>, Failure> {
        Ok((self.begin)(std::slice::from_ref(start))?.swap_remove(0))
    }

    pub fn sides(&self) -> &[Side] {
        &self.sides
    }

    pub fn seats(&self) -> usize {
        self.sides.last().map_or(0, |side| side.seats.end)
    }

    #[inline]
    pub fn role_of(&self, seat: usize) -> &Arc<Role> {
        &self.sides.iter().find(|side| seat < side.seats.end).expect("a seat has a side").role
    }

    /// The world's own, and its referee's.
    pub fn metrics(&self) -> Vec<Metric> {
        let ticks = Metric::new("ticks", "the number of steps that the episode took", Bounds::NOT_NEGATIVE);
        let judged = self.referee.iter().flat_map(|referee| referee.metrics());
        self.own_metrics.iter().cloned().chain(self.counts_ticks.then_some(ticks)).chain(judged).collect()
    }

    /// Of what it says of itself, with no episode played.
    pub fn check(&self) -> Result<(), Failure> {
        if self.seats() == 0 || self.seats() > Self::MOST_SEATS || self.sides.len() > Self::MOST_SIDES {
            let (sides, seats) = (Self::MOST_SIDES, Self::MOST_SEATS);
            return Err(format!("it must have 1 to {sides} sides, and 1 to {seats} seats").into());
        }
        for Group { name, side, ids } in &self.groups {
            let room =
                side.map_or(Some(self.seats()..usize::MAX), |side| Some(self.sides.get(side)?.seats.clone()));
            if room.is_none_or(|room| !ids.is_empty() && (ids.start < room.start || ids.end > room.end)) {
                return Err(format!(
                    "the group `{name}` must have seats of its side, or no side and no seats"
                )
                .into());
            }
        }
        let metrics: Vec<String> = self.metrics().into_iter().map(|metric| metric.name).collect();
        for (index, Side { name, role, metric, .. }) in self.sides.iter().enumerate() {
            let is_word = name.starts_with(|first: char| first.is_ascii_alphabetic())
                && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
            let earlier = || self.sides[..index].iter();
            if !is_word || Self::TAKEN.contains(&&**name) || earlier().any(|other| other.name == *name) {
                return Err(
                    format!("a side needs a word of its own as its name, which `{name}` is not").into()
                );
            }
            if earlier().any(|other| other.role.table.period != role.table.period) {
                return Err(format!("the role of `{name}` has another period than the first side's").into());
            }
            if earlier().any(|other| other.role.name() == role.name() && other.role != *role) {
                return Err(format!("two roles that differ are both named `{}`", role.name()).into());
            }
            if metric.is_empty() {
                return Err(format!("it names no metric to maximize or minimize for `{name}`").into());
            }
            // A fitness names them, so they must be fit for an expression.
            Formula::parse(metric, &metrics, role)
                .map_err(|error| format!("in its metrics: {}", error.message))?;
        }
        Ok(())
    }
}
