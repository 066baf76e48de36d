//! Koza's multiplexers with ECJ's settings. A correct engine solves them about as often as ECJ does.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use sparrer_evolve::{Ranked, Search, Settings};
use sparrer_lang::{ActionRow, Brain, Node, Op, Role, RoleTable, SensorRow};
use std::sync::Arc;

/// A truth table, one bit for each case.
type Table<const WORDS: usize> = [u64; WORDS];

fn table<const WORDS: usize>(holds: impl Fn(usize) -> bool) -> Table<WORDS> {
    std::array::from_fn(|word| (0..64).map(|bit| u64::from(holds(64 * word + bit)) << bit).sum())
}

fn evaluate<const WORDS: usize>(code: &[Node], inputs: &[Table<WORDS>]) -> Table<WORDS> {
    let mut stack: Vec<Table<WORDS>> = Vec::new();
    for node in code {
        let first = stack.len() - node.arity();
        let value = match (node, &stack[first..]) {
            (Node::Sensor(slot), []) => inputs[usize::from(*slot) - Role::common_sensors().len()],
            (Node::Op(Op::Not), [a]) => a.map(|word| !word),
            (Node::Op(Op::And), [a, b]) => std::array::from_fn(|at| a[at] & b[at]),
            (Node::Op(Op::Or), [a, b]) => std::array::from_fn(|at| a[at] | b[at]),
            (Node::Op(Op::If), [a, b, c]) => std::array::from_fn(|at| a[at] & b[at] | !a[at] & c[at]),
            _ => panic!("{node:?} is not in the vocabulary"),
        };
        stack.truncate(first);
        stack.push(value);
    }
    stack[0]
}

/// How many of 30 runs find a perfect program.
fn solved<const WORDS: usize>(address_bits: usize) -> usize {
    let names: Vec<String> = (0..address_bits + (1 << address_bits)).map(|bit| format!("bit{bit}")).collect();
    let inputs: Vec<Table<WORDS>> = (0..names.len()).map(|bit| table(|case| case >> bit & 1 == 1)).collect();
    let wanted: Table<WORDS> = table(|case| case >> (address_bits + case % (1 << address_bits)) & 1 == 1);
    let role = RoleTable {
        format: RoleTable::FORMAT,
        name: "multiplexer".into(),
        period: 1.0,
        sensors: names.iter().map(|name| SensorRow::new(name, "bool", None, "")).collect(),
        actions: vec![ActionRow::new("answer", &[("bit", "bool")], sparrer_lang::Ends::Never, "")],
        ..RoleTable::default()
    };
    let brain =
        Brain::load("role multiplexer\ndo answer(evolve())", &[Arc::new(Role::new(role).unwrap())]).unwrap();
    let settings = Settings {
        population: 1024,
        elites: 0,
        crossover: 0.9,
        mutation: 0.0,
        fitting_points: false,
        max_first_depth: 6,
        max_nodes: 100_000,
        constants: false,
        leaves: names,
        functions: ["and", "or", "not", "if"].map(String::from).into(),
        ..Settings::default()
    };
    let search = Search::new(&brain, &settings).unwrap();
    let misses = |code: &[Node]| {
        evaluate(code, &inputs).iter().zip(wanted).map(|(a, b)| (a ^ b).count_ones() as usize).sum()
    };
    let solves = |seed: &u32| {
        let mut rng = ChaCha8Rng::seed_from_u64((*seed).into());
        let mut population = search.first_population(&mut rng);
        (0..51).any(|_| {
            let ranked: Vec<Ranked> =
                population.drain(..).map(|genome| Ranked { rank: misses(&genome[0]), genome }).collect();
            population = search.next_population(&ranked, &mut rng);
            ranked.iter().any(|ranked| ranked.rank == 0)
        })
    };
    let count = (1..31u32).into_par_iter().with_max_len(1).filter(solves).count();
    println!("{address_bits} address bits: {count} of 30 solved");
    count
}

/// ECJ solved 30 of 30: 89 to 100% at 95% confidence.
#[test]
fn the_six_multiplexer_is_solved_as_often_as_by_ecj() {
    assert!(solved::<1>(2) >= 27);
}

/// ECJ solved 5 of 30: 7 to 34%.
#[test]
fn the_eleven_multiplexer_is_solved_as_often_as_by_ecj() {
    assert!((2..=10).contains(&solved::<32>(3)));
}
