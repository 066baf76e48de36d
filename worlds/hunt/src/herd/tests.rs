use super::*;
use rand::RngExt;
use sparrer_world::{Seed, Stream};
use std::f64::consts::PI;

impl Herd {
    fn step(&mut self, settings: &Settings, path: VectorPath, wolf: [f32; 2]) {
        self.flock(&Kernel::new(settings, path), wolf);
        self.settle(settings, path, wolf);
    }
}

type Pair = [f64; 2];

fn length(v: Pair) -> f64 {
    v[0].hypot(v[1])
}

fn minus(a: Pair, b: Pair) -> Pair {
    [a[0] - b[0], a[1] - b[1]]
}

fn unit(v: Pair) -> Pair {
    if length(v) == 0.0 { v } else { v.map(|part| part / length(v)) }
}

/// The paper's equations, with its numbers, written as plainly as they can be.
fn one_tick_in_f64(herd: &[[f32; 4]], index: usize, wolf: Pair) -> [f64; 4] {
    let place = |sheep: &[f32; 4]| [f64::from(sheep[0]), f64::from(sheep[1])];
    let (p, e) = (place(&herd[index]), 0.001);
    let centroid = [0, 1].map(|k| herd.iter().map(|sheep| place(sheep)[k]).sum::<f64>() / herd.len() as f64);
    let r = length(minus(p, wolf));
    let s = ((300.0 - r) / 20.0).atan() / PI + 0.5;
    let mut v = [0, 1].map(|k| {
        let others = || herd.iter().enumerate().filter(|(other, _)| *other != index).map(|(_, sheep)| sheep);
        let gap = |sheep| minus(p, place(sheep));
        let coh = unit(minus(centroid, p))[k];
        let sep: f64 = others().map(|sheep| unit(gap(sheep))[k] / (length(gap(sheep)) + e).powi(2)).sum();
        let ali: f64 =
            others().filter(|sheep| length(gap(sheep)) < 50.0).map(|sheep| f64::from(sheep[2 + k])).sum();
        let esc = unit(minus(p, wolf))[k] / (r / 10.0 + e).powi(2);
        0.4 * (1.0 + 40.0 * s) * coh + 1100.0 * sep + 0.3 * (1.0 + 2.0 * s) * ali + 900.0 * esc
    });
    if length(v) > 3.35 {
        v = unit(v).map(|part| part * 3.35);
    }
    [(p[0] + v[0]).clamp(0.0, 800.0), (p[1] + v[1]).clamp(0.0, 800.0), v[0], v[1]]
}

/// A herd in a square at the corner, with some sheep on the edges and two in one spot.
fn random_herd(seed: u64) -> (Vec<[f32; 4]>, [f32; 2]) {
    let mut rng = Seed(seed).rng();
    // The large ones need several stretches of the ring.
    let most = if seed.is_multiple_of(20) { 300 } else { 50 };
    let (count, side) = (rng.random_range(1..=most), rng.random_range(60.0..800.0f32));
    let mut coordinate = || rng.random_range(-0.1 * side..side).max(0.0);
    let mut herd: Vec<[f32; 4]> = (0..count).map(|_| [coordinate(), coordinate(), 0.0, 0.0]).collect();
    let wolf = [coordinate(), coordinate()];
    herd.push(herd[0]);
    herd.iter_mut().for_each(|sheep| sheep[2..].fill_with(|| rng.random_range(-2.0..2.0)));
    (herd, wolf)
}

#[test]
fn one_tick_follows_the_equations_on_every_path() {
    let (mut caught, mut uncapped, mut clamped) = (0, 0, 0);
    for (seed, path) in
        (0..200).flat_map(|seed| VectorPath::available().into_iter().map(move |path| (seed, path)))
    {
        let (before, wolf) = random_herd(seed);
        let mut herd = Herd::new(&before);
        herd.step(&Settings::default(), path, wolf);

        let wolf = wolf.map(f64::from);
        let expected = (0..before.len()).map(|index| (index as u32, one_tick_in_f64(&before, index, wolf)));
        let expected: Vec<_> =
            expected.filter(|(_, sheep)| length(minus([sheep[0], sheep[1]], wolf)) >= 10.0).collect();
        assert_eq!(herd.living(), expected.len(), "seed {seed} on {}", path.name);
        caught += before.len() - expected.len();
        for ((id, found), (expected_id, expected)) in herd.sheep().zip(expected) {
            let is_close = found
                .iter()
                .zip(expected)
                .all(|(found, expected)| (f64::from(*found) - expected).abs() < 1e-3);
            assert!(
                id == expected_id && is_close,
                "seed {seed} on {}: {found:?} for {expected:?}",
                path.name
            );
            uncapped += usize::from(length([expected[2], expected[3]]) < 3.3);
            clamped += usize::from(expected[0] == 0.0 && expected[2] < 0.0);
        }
    }
    assert!(caught > 0 && uncapped > 0 && clamped > 0, "the cases must reach every branch");
}

#[test]
fn a_lone_sheep_under_the_wolf_stays_finite() {
    let settings =
        Settings { wolf: crate::settings::Wolf { reach: 0.0, ..Default::default() }, ..Settings::default() };
    let mut herd = Herd::new(&[[100.0, 100.0, 0.0, 0.0]]);
    herd.step(&settings, VectorPath::chosen().unwrap(), [100.0, 100.0]);
    assert_eq!(herd.sheep().collect::<Vec<_>>(), [(0, [100.0, 100.0, 0.0, 0.0])]);
}

#[test]
fn every_path_gives_the_scalar_bits_as_the_herd_shrinks() {
    let settings =
        Settings { wolf: crate::settings::Wolf { reach: 30.0, ..Default::default() }, ..Settings::default() };
    for (seed, path) in [3, 20, 40]
        .into_iter()
        .flat_map(|seed| VectorPath::available().into_iter().skip(1).map(move |path| (seed, path)))
    {
        let (before, _) = random_herd(seed);
        let (mut scalar, mut vector) = (Herd::new(&before), Herd::new(&before));
        for tick in 0..200 {
            let prey = scalar.sheep().next().filter(|_| tick % 25 == 0);
            let wolf = prey.map_or(scalar.centroid, |(_, [x, y, ..])| [x, y]);
            scalar.step(&settings, VectorPath::SCALAR, wolf);
            vector.step(&settings, path, wolf);
            assert!(scalar.sheep().eq(vector.sheep()), "{} first differs at tick {tick}", path.name);
        }
        assert!(scalar.living() < before.len(), "seed {seed} catches nothing");
    }
}
