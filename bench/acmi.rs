//! Reads the ACMI file that is named, by turns with our reader and the `tacview` crate, and prints the best times as JSON.

use std::hint::black_box;
use std::io::Cursor;
use std::time::Instant;

fn main() {
    let bytes = std::fs::read(std::env::args().nth(1).expect("name a file")).expect("the file can be read");
    let ours = || {
        let mut look = |change: sparrer_interop::Change| {
            black_box(change);
            Ok(())
        };
        black_box(
            sparrer_interop::read_recording(Cursor::new(&bytes), &Default::default(), &mut look)
                .expect("we read it"),
        );
    };
    let theirs = || {
        let records = tacview::Parser::new(&bytes[..]).expect("it has a header");
        records.for_each(|record| drop(black_box(record.expect("it reads it"))));
    };
    let mut best = [f64::INFINITY; 2];
    for (reader, read) in [&ours as &dyn Fn(), &theirs].into_iter().enumerate().cycle().take(14) {
        let began = Instant::now();
        read();
        best[reader] = best[reader].min(began.elapsed().as_secs_f64());
    }
    println!("{}", serde_json::json!({ "ours": best[0], "tacview": best[1], "bytes": bytes.len() }));
}
