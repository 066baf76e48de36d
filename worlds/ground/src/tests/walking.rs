use super::{Order, crosses, ground, seeded, step};
use crate::geometry::Point;
use crate::map::{BODY, Block, cell_at, centre_of};
use crate::settings::PERIOD;
use crate::start::stream;
use crate::state::{FIRST_THING, Ground};
use itertools::Itertools;
use proptest::prelude::*;
use rand::RngExt;
use rand::seq::IndexedRandom;
use sparrer_world::ActionStatus;

const NO_SOLDIERS: &str = "red.count = 0\nblue.count = 0\n";

/// One update, after which nobody is in or beyond a wall or another body.
pub fn checked_step(ground: &mut Ground, orders: &[Order]) -> Vec<ActionStatus> {
    let before: Vec<Point> = ground.people.iter().map(|person| person.at).collect();
    let statuses = step(ground, orders);
    let here = || ground.people.iter().zip(&before).filter(|(person, _)| person.is_here());
    for (person, from) in here() {
        assert!(
            !crosses(&ground.grid, *from, person.at, |cell| !cell.is_passable()),
            "{from} to {}",
            person.at
        );
        let walls = Block::new(cell_at(person.at), glam::IVec2::ONE)
            .grown(1)
            .cells()
            .filter(|cell| !ground.grid.get(*cell).is_passable());
        let gaps = walls
            .map(|cell| Block::new(cell, glam::IVec2::ONE).area().nearest_to(person.at).distance(person.at));
        assert!(gaps.fold(1.0, f64::min) > BODY - 1e-6, "in a wall at {}", person.at);
    }
    for ((one, one_before), (other, other_before)) in here().tuple_combinations() {
        let (now, then) = (one.at - other.at, *one_before - *other_before);
        assert!(
            now.length() > 2.0 * BODY - 1e-6 && now.midpoint(then).length() > BODY,
            "two meet at {}",
            one.at
        );
    }
    statuses
}

/// Each goes to its point, and stays where it has arrived. Gives how long the last took.
fn send(ground: &mut Ground, goals: &[Point], speed: f64, limit_s: f64) -> f64 {
    let mut left: Vec<usize> = (0..goals.len()).collect();
    while let Some(&late) = left.first() {
        assert!(
            ground.time() < limit_s,
            "{} are stuck, one at {} on its way to {}",
            left.len(),
            ground.people[late].at,
            goals[late]
        );
        let orders =
            left.iter().map(|seat| (*seat, "go_to_point", vec![goals[*seat].x, goals[*seat].y, speed]));
        let mut statuses = checked_step(ground, &orders.collect_vec()).into_iter();
        left.retain(|seat| match statuses.next().unwrap() {
            ActionStatus::Completed => ground.people[*seat].at.distance(goals[*seat]) > 1.0,
            status => status == ActionStatus::Active || panic!("no way to {}", goals[*seat]),
        });
    }
    ground.time()
}

fn reachable_points(ground: &Ground, seed: u64) -> Vec<Point> {
    let floor =
        ground.grid.whole().cells().map(centre_of).filter(|at| ground.map.is_reachable(*at)).collect_vec();
    floor.sample(&mut stream(seed, 9), ground.people.len()).copied().collect()
}

/// Two halls of 10 by 10 m, with a door in the wall between them.
fn halls(door_m: f64, more: &str) -> String {
    let door = (10.0 - door_m) as usize..(10.0 + door_m) as usize;
    let rows = (0..20)
        .map(|y| format!("{0}{1}{0}", ".".repeat(20), if door.contains(&y) { '+' } else { '#' }))
        .join("\n");
    format!("{NO_SOLDIERS}map.tile_m = 0.5\nmap.rows = '''{rows}'''\n{more}")
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn all_of_a_generated_map_is_reached(seed: u64, layout in "town|field|building", width in 30..110, height in 30..70, door in 1..5, mirrored: bool) {
        let map = format!("layout = '{layout}'\nwidth_m = {width}\nheight_m = {height}\ndoor_m = {}\nmirrored = {mirrored}", f64::from(door) / 2.0);
        let mut ground = ground(&format!("{NO_SOLDIERS}civilians.count = 30\n[map]\n{map}"), seed);
        let floor = ground.grid.whole().cells().filter(|cell| ground.grid.get(*cell).is_passable()).count();
        prop_assert_eq!(ground.map.floor_cells(), floor);
        let goals = reachable_points(&ground, seed);
        send(&mut ground, &goals, 2.0, 400.0);
    }

    #[test]
    fn whatever_can_be_reached_in_rubble_is_reached(seed: u64, density in 0.05..0.3, speed in 1.0..3.5) {
        let mut rng = stream(seed, 8);
        let mut letter = || if rng.random_bool(density) { *['#', '#', 'o', '=', '+'].choose(&mut rng).unwrap() } else { '.' };
        let rows = (0..30).map(|_| (0..40).map(|_| letter()).collect::<String>()).join("\n");
        let mut ground = ground(&format!("{NO_SOLDIERS}civilians.count = 8\nmap.tile_m = 0.5\nmap.rows = '''{rows}'''"), seed);
        let goals = reachable_points(&ground, seed);
        send(&mut ground, &goals, speed, 150.0);
    }

    #[test]
    fn two_streams_pass_each_other_in_one_door(seed: u64, door in 1..5, count in 2..30usize) {
        let mut ground = ground(&halls(f64::from(door) / 2.0, &format!("civilians.count = {count}")), seed);
        let goals = ground.people.iter().map(|person| Point::new(20.5, 10.0) - person.at).collect_vec();
        send(&mut ground, &goals, 1.3, 30.0 + if door == 1 { 12.0 } else { 3.5 } * count as f64);
    }
}

#[test]
fn one_who_stands_in_a_door_makes_room() {
    let mut ground = ground(&halls(0.5, "civilians.count = 2"), 1);
    (ground.people[0].at, ground.people[1].at) = (Point::new(5.0, 4.75), Point::new(10.25, 4.75));
    assert!(send(&mut ground, &[Point::new(15.0, 4.75)], 1.3, 30.0) < 12.0);
}

/// People for each metre and second, between the tenth and the ninetieth of a hundred.
fn flow(door_m: f64, hurry: f64, seed: u64) -> f64 {
    let places = "map.places.start = { kind = 'civilians', area_m = [1, 0, 7, 10] }\nmap.places.out = { kind = 'exit', area_m = [19, 0, 1.5, 10] }";
    let (mut ground, mut times) =
        (ground(&halls(door_m, &format!("civilians.count = 100\n{places}")), seed), Vec::new());
    while times.len() < 90 && ground.time() < 300.0 {
        let order = |seat: usize| match ground.people[seat].at.x > 19.0 {
            true => (seat, "leave", vec![]),
            false => (seat, "go_to", vec![f64::from(FIRST_THING + 1), hurry * ground.civilians[seat].pace]),
        };
        let orders = (0..100).map(order).collect_vec();
        step(&mut ground, &orders);
        times.resize(
            ground.people.iter().filter(|person| person.at.x > 10.5).count().max(times.len()),
            ground.time(),
        );
    }
    80.0 / (times[89] - times[9]) / door_m
}

#[test]
fn the_flow_through_a_door_is_as_people_are_measured() {
    for hurry in [1.0, 1.7] {
        let flows = [1.0, 1.5, 2.0, 3.0]
            .map(|width| (width, (0..3).map(|seed| flow(width, hurry, seed)).sum::<f64>() / 3.0));
        println!("{flows:?}");
        assert!(flows.iter().all(|(_, flow)| (1.2..1.9).contains(flow)), "{flows:?}");
        assert!(flows.is_sorted_by_key(|(width, flow)| width * flow), "{flows:?}");
    }
}

#[test]
fn people_walk_freely_at_their_own_pace() {
    let mut ground = ground(
        &format!(
            "{NO_SOLDIERS}civilians.count = 200\nmap.layout = 'field'\nmap.width_m = 200\nmap.height_m = 200"
        ),
        1,
    );
    let (goals, mut walked) = (reachable_points(&ground, 1), 0.0);
    let orders = goals
        .iter()
        .enumerate()
        .map(|(seat, to)| (seat, "go_to_point", vec![to.x, to.y, ground.civilians[seat].pace]))
        .collect_vec();
    for update in 0..44 {
        step(&mut ground, &orders);
        walked += ground.people.iter().map(|person| person.velocity.length() * PERIOD).sum::<f64>()
            * f64::from(update >= 4);
    }
    let speed = walked / 200.0 / 10.0;
    assert!((1.25..1.4).contains(&speed), "{speed}");
}

#[test]
fn the_room_of_a_point_ends_at_a_wall() {
    let rows = format!("{}..........", "..#.......\\n".repeat(9));
    let settings = format!(
        "red.count = 3\nblue.count = 0\nmission.task = 'patrol'\n[map]\nrows = \"{rows}\"\nroute_m = [[3.5, 2.5]]
        places.here = {{ kind = 'red', area_m = [1.6, 2.5, 0, 0] }}\nplaces.there = {{ kind = 'objective', area_m = [3.5, 2.5, 0, 0] }}"
    );
    for seed in 0..10 {
        let mut ground = ground(&settings, seed);
        step(&mut ground, &[]);
        assert!(ground.people.iter().all(|person| person.at.x < 2.0));
        assert!(!ground.occupies(0) && ground.progress[0].reached == 0);
    }
}
