//! The built-in worlds. A new world is one crate and one entry here.

use sparrer_air::AirSettings;
use sparrer_engine::worlds::{WorldKind, build};
use sparrer_files::{Error, Schema};

const WORLDS: &[WorldKind] = &[
    WorldKind {
        name: "hunt",
        sides: &["wolf", "sheep"],
        roles: || vec![sparrer_hunt::wolf_role(), sparrer_hunt::sheep_role()],
        schema: Schema::of::<sparrer_hunt::Settings>,
        library: sparrer_hunt::LIBRARY,
        build: |_, document, cast| {
            let path = sparrer_hunt::VectorPath::chosen().map_err(Error::new)?;
            build(document, |settings: &mut sparrer_hunt::Settings, _| {
                let hunt = sparrer_hunt::HuntScenario::new(settings.clone(), path)
                    .map_err(|bad| document.refuse(bad))?;
                Ok(if cast.get("sheep").is_some() { hunt.with_seated_sheep() } else { hunt })
            })
        },
    },
    WorldKind {
        name: "air",
        sides: &["red", "blue"],
        roles: || vec![sparrer_air::fighter_role(); 2],
        schema: Schema::of::<AirSettings>,
        library: sparrer_air::LIBRARY,
        build: |_, document, _| {
            build(document, |settings: &mut AirSettings, warnings| settings.scenario(document, warnings))
        },
    },
];

/// Each way into the library begins with this.
pub fn install() {
    sparrer_engine::worlds::install(WORLDS);
}
