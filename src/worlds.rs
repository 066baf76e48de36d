//! The built-in worlds. A new one is one crate, and one line here. The workbench opens the last, unless it is told otherwise.

use sparrer_engine::hosted::{how_to_get, stock_file};
use sparrer_engine::worlds::{self, WorldKind};
use sparrer_files::library::{LIBRARY, Library};
use {sparrer_air as air, sparrer_hunt as hunt};

/// Each way into the library begins with this.
pub fn install() {
    LIBRARY.get_or_init(|| {
        worlds::add(WorldKind::built_in("hunt", hunt::roles, hunt::LIBRARY, hunt::simulator));
        worlds::add(WorldKind::built_in("air", air::roles, air::LIBRARY, air::AirSettings::simulator));
        let files = worlds::built_in().iter().flat_map(|world| world.library).collect();
        Library { files, made: stock_file, elsewhere: how_to_get }
    });
}
