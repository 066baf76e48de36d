//! A world of one's own, and a brain as a policy, through what the library exports.

use sparrer::{Action, Failure, Phase, Policy, Senses, Simulator, Status, World};
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

const ROLE: &str = r#"{
    "format": 1, "name": "porter", "period": 1,
    "kinds": [{"name": "box", "fields": [{"name": "weight", "type": "number"}]}],
    "sensors": [], "lists": [{"name": "boxes", "of": "box"}],
    "actions": [{"name": "carry", "arguments": [{"name": "it", "type": "box"}]}]
}"#;
const HEAVIEST_FIRST: &str = "role porter\ngoal work for it in boxes { desire it.weight; do carry(it) }";

/// It takes two steps to carry a box away. One of weight 13 breaks the world.
struct Yard {
    boxes: Vec<(u32, f64)>,
    carried: Vec<f64>,
    is_lifted: bool,
}

impl Yard {
    fn new(heaviest: f64) -> Yard {
        Yard { boxes: vec![(7, 1.0), (8, heaviest), (9, 2.0)], carried: Vec::new(), is_lifted: false }
    }
}

impl World for Yard {
    fn sense(&mut self, senses: &mut Senses) -> Result<(), Failure> {
        self.boxes.iter().try_for_each(|(id, weight)| senses.add("boxes", *id, &[("weight", *weight)]))
    }

    fn step(&mut self, actions: &mut [Action]) -> Result<Phase, Failure> {
        self.is_lifted ^= true;
        if let Some(carry) = actions.first_mut().filter(|_| !self.is_lifted) {
            let place = self.boxes.iter().position(|(id, _)| f64::from(*id) == carry.arguments[0]).unwrap();
            assert_ne!(self.boxes[place].1, 13.0, "an unlucky box");
            self.carried.push(self.boxes.remove(place).1);
            carry.status = Status::Completed;
        }
        Ok(if self.boxes.is_empty() { Phase::Ended } else { Phase::Running })
    }

    fn measure(&mut self) -> Result<Vec<f64>, Failure> {
        Ok(vec![self.carried.first().copied().unwrap_or(0.0)])
    }
}

#[test]
fn a_policy_runs_goals_over_a_list() {
    let (mut policy, mut yard) = (Policy::from_text(HEAVIEST_FIRST, Some(ROLE)).unwrap(), Yard::new(5.0));
    let mut step = || {
        let actions = policy.update(|senses| yard.sense(senses)).unwrap();
        yard.step(actions).unwrap()
    };
    assert_eq!((0..9).position(|_| step() == Phase::Ended), Some(5));
    assert_eq!(yard.carried, [5.0, 2.0, 1.0]);

    let mut error = |fields: &[(&str, f64)]| {
        policy.update(|senses| senses.add("boxes", 1, fields)).unwrap_err().to_string()
    };
    assert!(error(&[("wieght", 1.0)]).contains("did you mean `weight`"));
    assert!(error(&[]).contains("lacks its field `weight`"));
    assert!(error(&[("weight", f64::NAN)]).contains("`boxes.weight` is NaN"));
}

#[test]
fn the_command_plays_a_registered_world_and_outlives_its_panic() {
    sparrer::register("yard", |options| {
        let heaviest = options.number("heaviest")?.unwrap_or(5.0);
        Ok(Simulator::new(ROLE, move |_| Ok(Yard::new(heaviest)))?.metric("first").maximize("first"))
    });
    let folder = tempfile::tempdir().unwrap();
    let [brain, record] =
        ["porter.spar", "run.jsonl"].map(|name| folder.path().join(name).display().to_string());
    std::fs::write(&brain, HEAVIEST_FIRST).unwrap();
    let run = |set: &str| {
        sparrer::command_line([
            "sparrer", "run", "yard", "--brain", &brain, "--record", &record, "--set", set,
        ])
    };

    assert_eq!([run("options.heaviest=13"), run("options.haeviest=4")], [1, 1]);
    assert!(!std::path::Path::new(&record).exists());
    assert_eq!(run("options.heaviest=4"), 0);
    let text = std::fs::read_to_string(&record).unwrap();
    let result: serde_json::Value = serde_json::from_str(text.lines().last().unwrap()).unwrap();
    assert_eq!([&result["metrics"]["first"], &result["metrics"]["ticks"]], [4.0, 6.0]);
}

#[test]
fn an_episode_that_fails_is_tried_again_also_by_run_and_verify() {
    static FAILURES_LEFT: AtomicU32 = AtomicU32::new(0);
    sparrer::register("flaky-yard", |_| {
        let start = |_| match FAILURES_LEFT.fetch_update(SeqCst, SeqCst, |left| left.checked_sub(1)) {
            Ok(_) => Ok(Yard::new(13.0)),
            Err(_) => Ok(Yard::new(5.0)),
        };
        Ok(Simulator::new(ROLE, start)?.metric("first").maximize("first"))
    });
    let folder = tempfile::tempdir().unwrap();
    let brain = folder.path().join("porter.spar").display().to_string();
    std::fs::write(&brain, HEAVIEST_FIRST).unwrap();
    for command in [&["run"][..], &["verify", "--runs=1", "--set=agent.rules.early=time < 99 * dt"]] {
        let codes = [2, 3].map(|failures| {
            FAILURES_LEFT.store(failures, SeqCst);
            sparrer::command_line(
                [&["sparrer"], command, &["flaky-yard", "--brain", &brain, "--set=retries=2"]].concat(),
            )
        });
        assert_eq!(codes, [0, 1], "{command:?}");
    }
}
