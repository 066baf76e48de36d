//! The formats against real samples, and against the faults that other programs have had.

mod acmi;
mod captures;
mod exercise;
mod framing;
mod samples;
mod telemetry;

use sparrer_interop::{Fault, Summary, read_recording};
use sparrer_world::Stream;

fn summed_up(bytes: impl AsRef<[u8]>) -> Result<Summary, Fault> {
    read_recording(std::io::Cursor::new(bytes.as_ref()), &Default::default(), &mut |_| Ok(()))
}

/// A public sample, which is not part of the project. Without it a test is skipped, unless `SPARRER_NEEDS_SAMPLES` is set.
fn sample(name: &str) -> Option<Vec<u8>> {
    let read = std::fs::read(format!("{}/../../../shared/data/{name}", env!("CARGO_MANIFEST_DIR")));
    assert!(read.is_ok() || std::env::var_os("SPARRER_NEEDS_SAMPLES").is_none(), "no sample {name}");
    read.ok()
}

/// Copies of the bytes with some changed, repeated or cut out.
fn mangled(bytes: &[u8], count: u64) -> impl Iterator<Item = Vec<u8>> {
    use rand::RngExt;
    (0..count).map(|seed| {
        let (mut rng, mut copy) = (sparrer_world::Seed(seed).rng(), bytes.to_vec());
        for _ in 0..rng.random_range(1..6) {
            let (at, from) = (rng.random_range(0..copy.len()), rng.random_range(0..bytes.len()));
            match rng.random_range(0..4) {
                0 => copy[at] = rng.random(),
                1 => copy[at] = [0, 0xff, 0x7f, b'\\', b'\n', b'|'][from % 6],
                2 => copy.truncate(at + 1),
                _ => drop(copy.splice(at..at, bytes[from..].iter().take(20).copied())),
            }
        }
        copy
    })
}
