//! `sparrer export`, and the recordings that a game writes, as users meet them. `.ci/bindings` tests the other languages.

#[allow(dead_code)]
#[path = "../cli/desk.rs"]
mod desk;
mod export;
mod recordings;
#[allow(dead_code)]
#[path = "../cli/ui_client.rs"]
mod ui_client;

use desk::{Desk, ROOT};
use sparrer_runtime::game::Brain;

fn desk_with_sentry() -> Desk {
    let desk = Desk::new();
    for name in ["sentry.spar", "sentry.role.json"] {
        desk.write(name, std::fs::read(format!("{ROOT}/bindings/example/{name}")).unwrap());
    }
    desk
}

fn exported(desk: &Desk, brain: &str) -> Brain {
    desk.ok(&format!("export {brain} --out brain.json"));
    Brain::load(desk.read("brain.json").as_bytes()).unwrap()
}
