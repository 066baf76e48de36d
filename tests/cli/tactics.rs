//! The manual's five tactics, each in a fight.

use crate::desk::*;
use serde_json::Value;
use sparrer_world::Senses;

const NM: f64 = 1852.0;

/// One update of one of Red's seats.
struct Update {
    seat: usize,
    time: f64,
    senses: Senses,
    trace: Value,
    command: Value,
}

impl Update {
    fn runs(&self, goal: &str) -> bool {
        self.trace["running"]["goal"] == goal
    }

    fn is_eligible(&self, goal: &str) -> bool {
        self.trace["scores"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["goal"] == goal && it["desire"].is_number())
    }

    fn sensor(&self, name: &str) -> f64 {
        let columns = sparrer_air::fighter_role().columns();
        self.senses.readings[columns.iter().find(|column| column.0.name == name).unwrap().1]
    }

    /// Each item's id, and these of its fields.
    fn items<const N: usize>(&self, list: usize, fields: [&str; N]) -> Vec<(f64, [f64; N])> {
        let role = sparrer_air::fighter_role();
        let kind = &role.kinds[usize::from(role.lists[list].1)];
        let places = fields.map(|name| 1 + kind.fields.iter().position(|field| field.name == name).unwrap());
        let items = self.senses.readings[self.senses.lists[list].clone()].chunks(kind.width());
        items.map(|item| (item[0], places.map(|place| item[place]))).collect()
    }

    fn argument(&self, place: usize) -> f64 {
        self.command["arguments"][place].as_f64().unwrap()
    }
}

fn fight(brain: &str, flags: &str) -> Vec<Update> {
    let (desk, page) = (Desk::new(), std::fs::read_to_string(format!("{ROOT}/docs/tactics.md")).unwrap());
    crate::docs::save_files(&desk, &page);
    assert!(desk.read(brain).lines().skip(1).count() <= 10);
    desk.ok(&format!("run air --brain {brain} --record fight.jsonl --set duration_s=400 {flags}"));
    let mut updates = Vec::new();
    for frame in desk.read("fight.jsonl").lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        for seat in frame["seats"].as_array().into_iter().flatten().filter(|seat| seat["readings"].is_array())
        {
            let Some(number) = seat["seat"].as_str().unwrap().strip_prefix("red.") else { continue };
            let readings =
                seat["readings"].as_array().unwrap().iter().map(|it| it.as_f64().unwrap_or(f64::NAN));
            let lists = seat["lists"]
                .as_array()
                .unwrap()
                .iter()
                .map(numbers)
                .map(|it| it[0] as usize..it[1] as usize);
            updates.push(Update {
                seat: number.parse::<usize>().unwrap() - 1,
                time: frame["time"].as_f64().unwrap(),
                senses: Senses { readings: readings.collect(), lists: lists.collect(), ..Senses::default() },
                trace: seat["trace"].clone(),
                command: seat["commands"][0].clone(),
            });
        }
    }
    updates
}

#[test]
fn it_leaves_exactly_while_it_is_outnumbered() {
    let updates = fight("outnumbered.spar", "--set red.count=2");
    for update in &updates {
        let within =
            |list, miles: f64| update.items(list, ["range"]).iter().filter(|it| it.1[0] < miles * NM).count();
        assert_eq!(update.is_eligible("outnumbered"), within(0, 30.0) > 1 + within(1, 10.0));
    }
    let leaving = updates.iter().find(|update| update.runs("outnumbered")).unwrap();
    assert_eq!(leaving.argument(0), leaving.sensor("home.bearing"));
}

#[test]
fn wingmen_go_for_the_hostile_that_is_nearest_to_their_leader() {
    let (updates, mut is_not_own_nearest) = (
        (1..=3).flat_map(|seed| fight("bodyguard.spar", &format!("--seed {seed}"))).collect::<Vec<_>>(),
        false,
    );
    for update in updates.iter().filter(|update| update.runs("guard")) {
        let apart = |[x, y]: [f64; 2]| (x - update.sensor("leader.x")).hypot(y - update.sensor("leader.y"));
        let hostiles = update.items(0, ["x", "y"]);
        let nearest = hostiles.iter().min_by(|one, other| apart(one.1).total_cmp(&apart(other.1))).unwrap();
        assert!(update.sensor("self.number") > 1.0 && update.argument(0) == nearest.0);
        is_not_own_nearest |= nearest.0 != hostiles[0].0;
    }
    assert!(is_not_own_nearest);
}

#[test]
fn it_gives_a_shot_up_after_20_s() {
    let updates = fight(
        "impatient.spar",
        "--set red.count=1 --set blue.count=1 --set blue.missiles=0 --brain blue=idle",
    );
    let mut trying = updates.iter().filter(|update| update.runs("snap_shot"));
    let first = trying.next().unwrap();
    let away = trying.find(|update| update.command["action"] != "pursue").unwrap();
    assert_eq!((&first.command["action"], away.time - first.time), (&"pursue".into(), 20.0));
    assert_eq!(away.argument(0), away.sensor("nearest.bearing") + std::f64::consts::PI);
}

#[test]
fn it_probes_until_35_nm_and_then_commits() {
    let updates = fight("prober.spar", "");
    let own: Vec<_> = updates.iter().filter(|update| update.seat == 0 && update.runs("approach")).collect();
    let commits = own.iter().position(|update| update.sensor("nearest.range") < 35.0 * NM).unwrap();
    assert!(commits > 20);
    for (place, update) in own.iter().enumerate().take(commits + 20) {
        let (phase, knots) = if place < commits { ("probe", 400.0) } else { ("commit", 700.0) };
        assert!(
            update.trace["phases"][0] == phase && (update.argument(1) * 3600.0 / NM - knots).abs() < 1e-6
        );
    }
}

#[test]
fn a_wingmans_call_brings_the_others_over_unless_the_link_is_off() {
    let updates = fight("caller.spar", "--seed 2");
    let helpers: Vec<_> = updates.iter().filter(|update| update.runs("help")).collect();
    for helper in &helpers {
        let caller = helper.trace["running"]["item"].as_f64().unwrap();
        let is_calling = |it: &Update| it.seat == caller as usize && it.runs("evade");
        assert!(updates.iter().any(|it| is_calling(it) && (0.5..=2.0).contains(&(helper.time - it.time))));
        let friends = helper.items(1, ["bearing"]);
        assert_eq!(helper.argument(0), friends.iter().find(|friend| friend.0 == caller).unwrap().1[0]);
    }
    assert!(helpers.iter().any(|helper| helper.trace["running"]["item"] != 0));
    assert!(
        !fight("caller.spar", "--seed 2 --set datalink.enabled=false")
            .iter()
            .any(|update| update.runs("help"))
    );
}

#[test]
fn an_order_reaches_those_that_it_is_meant_for_in_any_world() {
    let desk = Desk::new();
    let sheep = |to: &str| {
        desk.write(
            "s.spar",
            format!(
                "role sheep\norder hi()\nmemory who = 0 next sum(1 + o.sender for o in hi)\ndo send hi() {to}"
            ),
        );
        desk.ok("run hunt --brain sheep=s.spar --set sheep.count=3 --set tick_limit=5 --record r.jsonl");
        let frame: Value = serde_json::from_str(desk.read("r.jsonl").lines().nth(3).unwrap()).unwrap();
        frame["seats"].as_array().unwrap()[1..]
            .iter()
            .map(|seat| seat["trace"]["memories"][0][1].as_f64().unwrap())
            .collect::<Vec<_>>()
    };
    // The wolf has seat 0, so the sheep count as 2, 3 and 4.
    assert_eq!(
        [sheep(""), sheep("to leader"), sheep("to team")],
        [[0.0, 2.0, 2.0], [7.0, 0.0, 0.0], [7.0, 6.0, 5.0]]
    );
}
