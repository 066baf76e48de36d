//! A tick of the full herd on each path, and the roots and divisions of such a tick alone, in nanoseconds, as JSON.
//! They take turns, and the least time of each counts, which other work on the machine disturbs the least.

use fearless_simd::prelude::*;
use fearless_simd::{Level, Simd, dispatch, f32x16};
use serde_json::{Map, json};
use sparrer_hunt::{HuntScenario, Settings, VectorPath};
use std::hint::black_box;
use std::time::Instant;

const TICKS: usize = 500;
const ROUNDS: usize = 200;

/// One of each for a pair. For a sheep: its distances to the wolf and the centroid and its speed, each with a
/// division, and a division for its alarm.
fn roots_and_divisions(sheep: usize) -> [usize; 2] {
    let pairs = sheep * (sheep - 1) / 2;
    [pairs + 3 * sheep, pairs + 4 * sheep]
}

/// Nothing waits for anything, and every lane of the processor's widest vectors is full.
#[inline(always)]
fn only_divide<S: Simd>(simd: S, [roots, divisions]: [usize; 2]) {
    let (values, mut results) = (black_box([[1.7f32; 16]; 32]), [[0.0f32; 16]; 32]);
    for _ in 0..roots * TICKS / 16 / values.len() {
        for (value, result) in black_box(&values).iter().zip(black_box(&mut results)) {
            f32x16::load_array_ref(simd, value).sqrt().store_array(result);
        }
    }
    for _ in 0..divisions * TICKS / 16 / values.len() {
        for (value, result) in black_box(&values).iter().zip(black_box(&mut results)) {
            (f32x16::splat(simd, 1.0) / f32x16::load_array_ref(simd, value)).store_array(result);
        }
    }
    black_box(results);
}

fn nanoseconds(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64() * 1e9 / TICKS as f64
}

fn main() {
    let mut settings = Settings::default();
    settings.wolf.reach = 0.0;
    let (paths, counts) = (VectorPath::available(), roots_and_divisions(settings.sheep.count));
    let (mut ticks, mut limit) = (vec![f64::INFINITY; paths.len()], f64::INFINITY);
    for _ in 0..ROUNDS {
        for (path, least) in paths.iter().zip(&mut ticks) {
            let scenario = HuntScenario::new(settings.clone(), *path).expect("the settings are valid");
            let mut world =
                scenario.simulator().start(&sparrer_world::Seed(1).into()).expect("a hunt starts");
            *least = least.min(nanoseconds(|| (0..TICKS).for_each(|_| drop(world.step(&mut [])))));
        }
        limit = limit.min(nanoseconds(|| dispatch!(Level::new(), simd => only_divide(simd, counts))));
    }
    let ticks: Map<_, _> =
        paths.iter().zip(ticks).map(|(path, least)| (path.name.into(), json!(least))).collect();
    println!(
        "{}",
        json!({ "tick_ns": ticks, "limit_ns": limit, "roots": counts[0], "divisions": counts[1] })
    );
}
