//! Makes a user's world one that an episode can play. Its first failure ends the episode, and is kept as the fault.

use super::settings::SIDE;
use super::{Action, Failure, Patience, Phase, Senses, Simulator, World};
use sparrer_files::Stop;
use sparrer_world::stats::Bounds;
use sparrer_world::{Backdrop, Command, Decision, Digest, Event, Metric, Scenario, Seed, Side, Status};
use std::sync::Arc;
use std::time::Instant;

pub struct CustomScenario {
    simulator: Arc<Simulator>,
    sides: [Side; 1],
    tick_limit: u64,
    patience: Patience,
}

impl CustomScenario {
    pub fn new(simulator: Simulator, tick_limit: u64, patience: Patience) -> Result<Self, Failure> {
        let (metric, higher_is_better) =
            simulator.aim.clone().ok_or("it names no metric to maximize or minimize")?;
        let role = simulator.role.clone();
        let sides =
            [Side { name: SIDE.into(), role, seats: 0..1, default_brain: "idle", metric, higher_is_better }];
        let scenario = CustomScenario { simulator: Arc::new(simulator), sides, tick_limit, patience };
        let [side] = &scenario.sides;
        let metrics: Vec<String> = scenario.metrics().into_iter().map(|metric| metric.name).collect();
        // A fitness names them, so they must be fit for an expression.
        sparrer_lang::Formula::parse(&side.metric, &metrics, &side.role)
            .map_err(|error| format!("in its metrics: {}", error.message))?;
        Ok(scenario)
    }
}

impl Scenario for CustomScenario {
    fn sides(&self) -> &[Side] {
        &self.sides
    }

    fn metrics(&self) -> Vec<Metric> {
        let ticks = Metric::new("ticks", "the number of steps that the episode took", Bounds::NOT_NEGATIVE);
        self.simulator.metrics.iter().map(|name| Metric::new(name, "", Bounds::NONE)).chain([ticks]).collect()
    }

    fn tick_length(&self) -> f64 {
        self.simulator.role.table.period
    }

    fn tick_limit(&self) -> u64 {
        self.tick_limit
    }

    fn backdrop(&self) -> Backdrop {
        Backdrop { world: self.simulator.role.name().into(), ..Backdrop::default() }
    }

    fn start(&self, seed: Seed) -> Box<dyn sparrer_world::World> {
        let (simulator, tick_limit, began) = (self.simulator.clone(), self.tick_limit, Instant::now());
        let state =
            self.patience.guard(began, &Stop::default(), move || State::start(simulator, seed, tick_limit));
        Box::new(Adapter { state: state.flatten(), patience: self.patience.clone(), began })
    }
}

struct State {
    simulator: Arc<Simulator>,
    world: Box<dyn World>,
    senses: Senses,
    commands: Vec<Command>,
    actions: Vec<Action>,
    phase: Phase,
    tick: u64,
    tick_limit: u64,
    metrics: Vec<f64>,
}

impl State {
    fn start(simulator: Arc<Simulator>, seed: Seed, tick_limit: u64) -> Result<Box<State>, String> {
        let seed = if seed.0 < Seed::NARROW { seed } else { seed.narrowed() };
        let at_start = |cause: Failure| format!("at its start: {cause}");
        let (world, senses) = ((simulator.start)(seed.0).map_err(at_start)?, Senses::new(&simulator.role));
        let (commands, actions, metrics) = Default::default();
        let mut state = State {
            simulator,
            world,
            senses,
            commands,
            actions,
            phase: Phase::Running,
            tick: 0,
            tick_limit,
            metrics,
        };
        state.sense().map_err(at_start)?;
        Ok(Box::new(state))
    }

    fn sense(&mut self) -> Result<(), Failure> {
        self.senses.clear();
        self.world.sense(&mut self.senses)?;
        self.senses.check_complete(|_| true)
    }

    fn step(&mut self) -> Result<(), Failure> {
        self.tick += 1;
        self.actions.clear();
        self.actions.extend(self.commands.iter().map(|command| Action::of(command, &self.simulator.role)));
        self.phase = match self.world.step(&mut self.actions)? {
            Phase::Running if self.tick < self.tick_limit => return self.sense(),
            Phase::Running => Phase::TimedOut,
            phase => phase,
        };
        self.metrics = self.world.measure()?;
        let (names, found) = (&self.simulator.metrics, self.metrics.len());
        if found != names.len() {
            return Err(format!("it measured {found} values, for the metrics {}", names.join(", ")).into());
        }
        let unfit = names.iter().zip(&self.metrics).find(|(_, value)| !value.is_finite());
        unfit.map_or(Ok(()), |(name, value)| Err(format!("the metric `{name}` is {value}").into()))
    }
}

struct Adapter {
    state: Result<Box<State>, String>,
    patience: Patience,
    began: Instant,
}

impl sparrer_world::World for Adapter {
    fn is_present(&self, _: usize) -> bool {
        true
    }

    fn sense(&self, _: usize, senses: &mut sparrer_world::Senses) {
        self.state.iter().for_each(|state| state.senses.append_to(senses));
    }

    fn status(&self, _: usize, command: &Command) -> Status {
        let mut issued = self.state.iter().flat_map(|state| state.commands.iter().zip(&state.actions));
        issued
            .find(|(issued, _)| *issued == command)
            .map_or(Status::Active, |(_, action)| action.status_for_brain())
    }

    fn act(&mut self, _: usize, decision: &Decision) {
        self.state.iter_mut().for_each(|state| state.commands.clone_from(&decision.commands));
    }

    fn step(&mut self) {
        self.state = std::mem::replace(&mut self.state, Err(String::new())).and_then(|mut state| {
            let step = move || match state.step() {
                Ok(()) => Ok(state),
                Err(cause) => Err(format!("in step {}: {cause}", state.tick)),
            };
            self.patience.guard(self.began, &Stop::default(), step).flatten()
        });
    }

    fn is_over(&self) -> bool {
        !self.state.as_ref().is_ok_and(|state| state.phase == Phase::Running)
    }

    fn timed_out(&self) -> bool {
        self.state.as_ref().is_ok_and(|state| state.phase == Phase::TimedOut)
    }

    fn fault(&self) -> Option<&str> {
        self.state.as_ref().err().map(String::as_str)
    }

    fn measure(&self) -> Vec<f64> {
        self.state.iter().flat_map(|state| state.metrics.iter().copied().chain([state.tick as f64])).collect()
    }

    fn events(&self) -> &[Event] {
        &[]
    }

    fn digest(&self, digest: &mut Digest) {
        self.state
            .iter()
            .for_each(|state| digest.numbers(state.senses.values().chain(state.metrics.iter().copied())));
    }

    fn fork(&self) -> Box<dyn sparrer_world::World> {
        unreachable!("only the workbench and shared simulation fork, and neither takes a registered world")
    }
}
