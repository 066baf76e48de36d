//! The built-in worlds. A new one is one crate, and one line here. The workbench opens the last, unless it is told otherwise.

use sparrer_engine::hosted::{how_to_get, register_programs, stock_file};
use sparrer_engine::worlds::{self, WorldKind};
use sparrer_files::library::{LIBRARY, Library};
use {sparrer_air as air, sparrer_ground as ground, sparrer_hunt as hunt};

/// For the help of the command that each begins with.
pub const EXAMPLES: &[&str] = &[
    "check mine.spar",
    "fmt --check brains",
    "run air --brain ace --brain blue=fighter@defensive --record fight.html",
    "compare hunt raider chaser --runs 200 --report compare.html",
    "explain raider --report raider.html",
    "imitate games --brain wolf-sketch --out copy",
    "evolve air --brain mine.spar --set search.generations=10 --out found",
    "exploit air --brain ace --out trick",
    "adapt air --brain fighter-rules --against fighter --target 0.5 --out trainee",
    "roster air --against fighter --out squadron",
    "verify range.toml --brain mine.spar",
    "ui duel",
    "link air --brain ace --listen 3000 --send 3001",
    "inspect sortie.acmi",
    "debrief games/lesson-1-1.jsonl --out debrief.html",
    "import best.txt --role wolf --name ARG0=herd.bearing",
    "export ace --out ace.json --names fighter.h",
    "new fighter",
    "schema air > schemas/air.json",
];

/// Each way into the library begins with this.
pub fn install() {
    LIBRARY.get_or_init(|| {
        worlds::add(WorldKind::built_in("hunt", hunt::roles, hunt::LIBRARY, hunt::simulator));
        worlds::add(WorldKind::described("ground", ground::LIBRARY, ground::simulator));
        worlds::add(WorldKind::built_in("air", air::roles, air::LIBRARY, air::AirSettings::simulator));
        register_programs();
        let files = worlds::built_in().iter().flat_map(|world| world.library).collect();
        Library { files, made: stock_file, elsewhere: how_to_get }
    });
}
