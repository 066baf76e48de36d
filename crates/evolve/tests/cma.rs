//! Our CMA-ES on standard functions, against the `cma` package on PyPI. `bench/cma_peer.py` writes its figures.

use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use sparrer_evolve::Cma;

const TARGET: f64 = 1e-8;
const MOST_EVALUATIONS: usize = 40_000;
const RUNS: u64 = 21;

fn value(name: &str, x: &[f64]) -> f64 {
    let squares = x.iter().map(|x| x * x);
    let weighted = |weight: &dyn Fn(usize) -> f64| {
        squares.clone().enumerate().map(|(at, square)| weight(at) * square).sum()
    };
    match name {
        "sphere" => weighted(&|_| 1.0),
        "ellipsoid" => weighted(&|at| 1e6f64.powf(at as f64 / (x.len() - 1) as f64)),
        "cigar" => weighted(&|at| if at == 0 { 1.0 } else { 1e6 }),
        "discus" => weighted(&|at| if at == 0 { 1e6 } else { 1.0 }),
        "schwefel" => (1..=x.len()).map(|end| x[..end].iter().sum::<f64>().powi(2)).sum(),
        "rosenbrock" => {
            x.windows(2).map(|x| 100.0 * (x[1] - x[0] * x[0]).powi(2) + (1.0 - x[0]).powi(2)).sum()
        }
        _ => panic!("no function {name}"),
    }
}

fn evaluations(name: &str, dimensions: usize, seed: u64) -> usize {
    let population = Cma::usual_population(dimensions);
    let (mut cma, mut rng) =
        (Cma::new(vec![0.5; dimensions], 0.3, population), ChaCha8Rng::seed_from_u64(seed));
    for spent in (population..MOST_EVALUATIONS).step_by(population) {
        let values: Vec<f64> = cma.ask(&mut rng).iter().map(|point| value(name, point)).collect();
        let mut order: Vec<usize> = (0..population).collect();
        order.sort_by(|a, b| values[*a].total_cmp(&values[*b]));
        if values[order[0]] < TARGET {
            return spent;
        }
        cma.tell(&order);
    }
    MOST_EVALUATIONS
}

#[test]
fn it_needs_about_as_many_evaluations_as_the_cma_package() {
    let cases: Vec<(String, usize, f64)> = serde_json::from_str(include_str!("cma_peer.json")).unwrap();
    assert!(cases.len() >= 6);
    for (name, dimensions, peer) in cases {
        let mut runs: Vec<usize> = (0..RUNS).map(|seed| evaluations(&name, dimensions, seed)).collect();
        runs.sort_unstable();
        let ratio = runs[runs.len() / 2] as f64 / peer;
        println!("| {name} | {dimensions} | {} | {peer} | {ratio:.2} |", runs[runs.len() / 2]);
        assert!((0.75..1.25).contains(&ratio), "{name} in {dimensions} dimensions: {ratio}");
    }
}
