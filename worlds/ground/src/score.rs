//! Who holds the objective, how far each route has come, when it is over, and the metrics that tell of it.

use crate::settings::{CIVILIANS, PERIOD, Purpose, SIDES, Task};
use crate::state::{Ground, Scenario};
use sparrer_world::Simulator;
use std::cmp::Ordering;

type Measure = Box<dyn Fn(&Ground) -> f64 + Send + Sync>;

pub struct Metric {
    name: String,
    meaning: String,
    most: f64,
    /// It can rise while nobody fights.
    is_timed: bool,
    pub measure: Measure,
}

impl Metric {
    pub fn describe(&self, simulator: Simulator) -> Simulator {
        let simulator = simulator.metric(&self.name).meaning(&self.meaning, [0.0, self.most]);
        if self.is_timed { simulator.timed() } else { simulator }
    }
}

pub fn metrics(Scenario { settings, roster, .. }: &Scenario) -> Vec<Metric> {
    let (mut all, longest) = (Vec::new(), (settings.duration_s / PERIOD).ceil() * PERIOD);
    let mut add = |owner: &str, name: &str, meaning: &str, most: f64, measure: Measure| {
        let is_timed = ["held_s", "arrived", "escaped", "sheltered", "duration_s"].contains(&name);
        let name = if owner.is_empty() { name.into() } else { format!("{owner}.{name}") };
        all.push(Metric { name, meaning: meaning.replace("NAME", owner), most, is_timed, measure });
    };
    let [civilians, whole] = [roster.sides[CIVILIANS].len() as f64, f64::INFINITY];
    for (side, name) in SIDES.into_iter().enumerate().take(CIVILIANS) {
        let count = roster.sides[side].len() as f64;
        add(
            name,
            "won",
            "1 if NAME won, 0 if it lost, and 0.5 for a draw",
            1.0,
            Box::new(move |it| it.won(side)),
        );
        add(
            name,
            "losses",
            "the number of soldiers that NAME lost",
            count,
            Box::new(move |it| it.scores[side].losses as f64),
        );
        add(
            name,
            "shots",
            "the number of bursts that NAME fired",
            whole,
            Box::new(move |it| it.scores[side].shots as f64),
        );
        add(
            name,
            "held_s",
            "how long NAME alone had somebody in the objective",
            longest,
            Box::new(move |it| it.scores[side].held_s),
        );
        let harmed = Box::new(move |it: &Ground| it.scores[side].civilians_harmed as f64);
        add(
            name,
            "civilians_harmed",
            "the number of civilians that NAME was the first to hit",
            civilians,
            harmed,
        );
        add(
            name,
            "arrived",
            "how many of NAME were left at the end of their route",
            count,
            Box::new(move |it| it.arrived(side) as f64),
        );
    }
    let name = SIDES[CIVILIANS];
    add(
        name,
        "safe",
        "the share of NAME who are unhurt, and have left or are in a shelter",
        1.0,
        Box::new(Ground::safe_share),
    );
    add(
        name,
        "escaped",
        "the number of NAME who left by an exit",
        civilians,
        Box::new(|it| it.escaped as f64),
    );
    add(
        name,
        "sheltered",
        "the number of NAME who are in a shelter",
        civilians,
        Box::new(|it| it.sheltered().count() as f64),
    );
    add(
        name,
        "losses",
        "the number of NAME who were brought down",
        civilians,
        Box::new(|it| it.scores[CIVILIANS].losses as f64),
    );
    add("", "duration_s", "how long it lasted", longest, Box::new(Ground::time));
    for (index, team) in roster.teams.iter().enumerate().filter(|(_, team)| team.side != CIVILIANS) {
        if let Some(name) = team.key.strip_prefix("groups.").filter(|name| !SIDES.contains(name)) {
            let arrived = Box::new(move |it: &Ground| it.progress[index].arrived as f64);
            add(
                name,
                "arrived",
                "how many of NAME were left at the end of its route",
                team.seats.len() as f64,
                arrived,
            );
        }
    }
    all
}

impl Ground {
    /// Whether it has somebody in the objective.
    pub fn occupies(&self, side: usize) -> bool {
        let own = || self.people[self.scenario.roster.sides[side].clone()].iter().filter(|it| it.is_here());
        self.objective.is_some_and(|place| own().any(|it| self.map.places[place].area.contains(it.at)))
    }

    pub fn keep_score(&mut self) {
        let [red, blue] = [0, 1].map(|side| self.occupies(side));
        if red != blue {
            self.scores[usize::from(blue)].held_s += PERIOD;
        }
        for seat in 0..self.soldiers.len() {
            let (person, progress) = (&self.people[seat], &self.progress[self.people[seat].team]);
            let is_under_way = progress.reached < progress.route.len() && person.is_here();
            if is_under_way
                && self.area_of(seat, self.objective_of(seat)).is_some_and(|it| it.contains(person.at))
            {
                let (left, progress) =
                    (1 + self.mates(seat).count(), &mut self.progress[self.people[seat].team]);
                progress.reached += 1;
                progress.arrived = if progress.reached == progress.route.len() { left } else { 0 };
            }
        }
    }

    fn arrived(&self, side: usize) -> usize {
        let teams = self.scenario.roster.teams.iter().zip(&self.progress);
        teams.filter(|(team, _)| team.side == side).map(|(_, progress)| progress.arrived).sum()
    }

    fn sheltered(&self) -> impl Iterator<Item = usize> {
        let shelters = self.map.places.iter().filter(|place| place.purpose == Purpose::Shelter);
        let is_in =
            move |seat: &usize| shelters.clone().any(|place| place.area.contains(self.people[*seat].at));
        self.scenario.roster.sides[CIVILIANS]
            .clone()
            .filter(|seat| self.people[*seat].is_here())
            .filter(is_in)
    }

    fn safe_share(&self) -> f64 {
        let gone = self
            .people
            .iter()
            .filter(|it| it.presence == crate::person::Presence::Gone && it.hits == 0)
            .count();
        let safe = gone + self.sheltered().filter(|seat| self.people[*seat].hits == 0).count();
        safe as f64 / self.scores[CIVILIANS].appeared.max(1) as f64
    }

    fn is_wiped_out(&self, side: usize) -> bool {
        self.scores[side].appeared > 0 && self.scores[side].losses == self.scores[side].appeared
    }

    pub fn is_decided(&self) -> bool {
        let (mission, [red, blue, civilians]) = (&self.settings().mission, &self.scores);
        match mission.task {
            _ if red.appeared + blue.appeared == 0 => self.escaped + civilians.losses == civilians.appeared,
            Task::Patrol => self.is_wiped_out(0) || self.arrived(0) > 0,
            Task::Hold if red.held_s.max(blue.held_s) >= mission.hold_s => true,
            _ => self.is_wiped_out(0) || self.is_wiped_out(1),
        }
    }

    fn won(&self, side: usize) -> f64 {
        let merit = |side: usize| {
            let score = &self.scores[side];
            let (stands, of_task) = match self.settings().mission.task {
                Task::Fight => {
                    (!self.is_wiped_out(side), -(score.losses as f64) / score.appeared.max(1) as f64)
                }
                Task::Hold if self.is_wiped_out(side) => (false, 0.0),
                Task::Hold => (true, score.held_s),
                Task::Patrol => (true, f64::from((self.arrived(0) > 0) == (side == 0))),
            };
            (-(score.civilians_harmed as i64), stands, of_task)
        };
        match merit(side).partial_cmp(&merit(1 - side)) {
            Some(Ordering::Greater) => 1.0,
            Some(Ordering::Less) => 0.0,
            _ => 0.5,
        }
    }
}
