//! A world of your own: a ferry crosses a shipping lane, and must keep clear of the traffic. All numbers are invented.
//!
//! `cargo run --release --example ship` evolves a helm in `runs/ship`, and then sails it as a plain policy.
//! With arguments it is the `sparrer` command, which then knows the world: `... --example ship -- run ship`.

use sparrer::{Action, Failure, Phase, Policy, Senses, Simulator, Status, World};
use std::f64::consts::{PI, TAU};
use std::process::ExitCode;

/// Lengths are in metres, times in seconds and angles in radians. Headings run clockwise from north.
const ROLE: &str = r#"{
    "format": 1, "name": "ship", "period": 10,
    "units": [{"name": "m", "type": "length", "scale": 1}, {"name": "min", "type": "duration", "scale": 60}],
    "kinds": [{"name": "vessel", "fields": [
        {"name": "range", "type": "length", "range": [0, 4000]},
        {"name": "bearing", "type": "angle"},
        {"name": "miss", "type": "length", "range": [0, 1500], "help": "How close it will pass if neither turns"},
        {"name": "until", "type": "duration", "range": [0, 600], "help": "The time until then"}
    ]}],
    "sensors": [{"name": "self.heading", "type": "angle"}, {"name": "harbour.bearing", "type": "angle"}],
    "lists": [{"name": "traffic", "of": "vessel"}],
    "actions": [{"name": "steer", "arguments": [{"name": "heading", "type": "angle"}], "help": "Completes on that heading"}]
}"#;

const HELM: &str = "role ship

param room = evolve(100 m) in 0 m .. 1500 m
param notice = evolve(1 min) in 0 min .. 10 min

goal cross {
    desire 1
    do repeat { steer(harbour.bearing) }
}

goal give_way for other in traffic {
    when other.miss < room and other.until > 0 min and other.until < notice
    desire 2 + 1000 m / other.range
    do repeat { steer(evolve(self.heading + 10 deg)) }
}
";

const PERIOD: f64 = 10.0;
const HARBOUR: [f64; 2] = [0.0, 6000.0];
const TOO_CLOSE: f64 = 400.0;
const MOST_TURN: f64 = 0.15;
const SPEED: f64 = 7.0;

struct Vessel {
    place: [f64; 2],
    eastward: f64,
}

struct Crossing {
    place: [f64; 2],
    heading: f64,
    traffic: Vec<Vessel>,
    seconds: f64,
    seconds_too_close: f64,
}

impl Crossing {
    fn new(seed: u64) -> Crossing {
        // A linear congruential generator, with Knuth's constants, is enough for placing traffic.
        let mut state = seed;
        let mut between = |low: f64, high: f64| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            low + (high - low) * (state >> 11) as f64 / (1u64 << 53) as f64
        };
        let traffic = [1.0, -1.0].repeat(3).into_iter().map(|way| {
            let (north, eastward) = (3000.0 - way * between(300.0, 1500.0), way * between(5.0, 9.0));
            Vessel { place: [-eastward * north / SPEED + between(-2000.0, 2000.0), north], eastward }
        });
        Crossing {
            place: [0.0; 2],
            heading: 0.0,
            traffic: traffic.collect(),
            seconds: 0.0,
            seconds_too_close: 0.0,
        }
    }

    fn way_to(&self, [east, north]: [f64; 2]) -> [f64; 2] {
        [east - self.place[0], north - self.place[1]]
    }

    fn range_to(&self, place: [f64; 2]) -> f64 {
        let [east, north] = self.way_to(place);
        east.hypot(north)
    }
}

impl World for Crossing {
    fn sense(&mut self, senses: &mut Senses) -> Result<(), Failure> {
        let [east, north] = self.way_to(HARBOUR);
        senses.set("self.heading", self.heading)?;
        senses.set("harbour.bearing", east.atan2(north))?;
        for (id, other) in (0..).zip(&self.traffic) {
            let [east, north] = self.way_to(other.place);
            let drift = [other.eastward - SPEED * self.heading.sin(), -SPEED * self.heading.cos()];
            let until =
                (-(east * drift[0] + north * drift[1]) / (drift[0].powi(2) + drift[1].powi(2))).max(0.0);
            let miss = (east + drift[0] * until).hypot(north + drift[1] * until);
            let fields = [
                ("range", east.hypot(north)),
                ("bearing", east.atan2(north)),
                ("miss", miss),
                ("until", until),
            ];
            senses.add("traffic", id, &fields)?;
        }
        Ok(())
    }

    fn step(&mut self, actions: &mut [Action]) -> Result<Phase, Failure> {
        if let Some(steer) = actions.last_mut() {
            let turn = (steer.arguments[0] - self.heading + PI).rem_euclid(TAU) - PI;
            self.heading += turn.clamp(-MOST_TURN, MOST_TURN);
            if turn.abs() <= MOST_TURN {
                steer.status = Status::Completed;
            }
        }
        self.place[0] += SPEED * PERIOD * self.heading.sin();
        self.place[1] += SPEED * PERIOD * self.heading.cos();
        self.traffic.iter_mut().for_each(|other| other.place[0] += other.eastward * PERIOD);
        self.seconds += PERIOD;
        if self.traffic.iter().any(|other| self.range_to(other.place) < TOO_CLOSE) {
            self.seconds_too_close += PERIOD;
        }
        Ok(match self.seconds {
            _ if self.range_to(HARBOUR) < 200.0 => Phase::Ended,
            3600.0.. => Phase::TimedOut,
            _ => Phase::Running,
        })
    }

    fn measure(&mut self) -> Result<Vec<f64>, Failure> {
        Ok(vec![self.seconds_too_close, self.seconds + 20.0 * self.seconds_too_close])
    }
}

fn evolve_and_sail() -> Result<u8, Failure> {
    std::fs::create_dir_all("runs")?;
    std::fs::write("runs/helm.spar", HELM)?;
    let evolve =
        "sparrer evolve ship --brain runs/helm.spar --set baseline=runs/helm.spar --out runs/ship --resume";
    let code = sparrer::command_line(evolve.split(' '));
    if code == 0 {
        let (mut helm, mut crossing) =
            (Policy::open("runs/ship/champion.spar", Some(ROLE))?, Crossing::new(7));
        loop {
            let actions = helm.update(|senses| crossing.sense(senses))?;
            if crossing.step(actions)? != Phase::Running {
                break;
            }
        }
        println!(
            "In our own loop it crossed in {} s, and was too close for {} s.",
            crossing.seconds, crossing.seconds_too_close
        );
    }
    Ok(code)
}

fn main() -> Result<ExitCode, Failure> {
    sparrer::register("ship", |_| {
        let simulator = Simulator::new(ROLE, |seed| Ok(Crossing::new(seed)))?;
        Ok(simulator.metric("seconds_too_close").metric("cost").minimize("cost"))
    });
    let has_arguments = std::env::args_os().len() > 1;
    Ok(if has_arguments { sparrer::command_line(std::env::args_os()) } else { evolve_and_sail()? }.into())
}
