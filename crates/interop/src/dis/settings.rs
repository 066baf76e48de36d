//! The `[dis]` table of a scenario.

use super::EntityType;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smart_default::SmartDefault;
use sparrer_world::{BadSetting, Entity, Shape};

#[derive(Clone, Debug, PartialEq, SmartDefault, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The exercise that `link` joins. PDUs of any other are dropped. If it is set, it is also the one that `outside.tracks` takes from a capture
    #[default(1)]
    #[schemars(range(min = 0, max = 255))]
    pub exercise: u8,
    /// The version that it sends. It accepts both
    #[default(7)]
    #[schemars(range(min = 6, max = 7))]
    pub version: u8,
    /// The site in our entities' ids
    #[default(77)]
    #[schemars(range(min = 1, max = 65_534))]
    pub site: u16,
    /// The application in them; 0 takes 1 for Red and 2 for Blue
    #[schemars(range(min = 0, max = 65_534))]
    pub application: u16,
    /// The entity type of our aircraft. The default is a combat aircraft of no country
    #[default("1.2.0.1.0.0.0")]
    pub aircraft_type: String,
    /// That of our missiles and bombs
    #[default("2.1.0.1.0.0.0")]
    pub missile_type: String,
    /// That of our ground sites. An outside entity of its kind, domain and category is a site to us
    #[default("1.1.0.28.0.0.0")]
    pub site_type: String,
    /// That of our neutrals. The default is a commercial aircraft of no country
    #[default("1.2.0.57.0.0.0")]
    pub neutral_type: String,
    /// An entity's state is sent at least this often
    #[default(5.0)]
    #[schemars(range(min = 0.1, max = 3600))]
    pub heartbeat_s: f64,
    /// It is also sent when the others' dead reckoning is off by this much
    #[default(1.0)]
    #[schemars(range(min = 0, max = 100_000))]
    pub threshold_m: f64,
    /// Or by this angle
    #[default(3.0)]
    #[schemars(range(min = 0, max = 180))]
    pub threshold_deg: f64,
    /// An outside entity is gone when it has been silent for this long
    #[default(12.0)]
    #[schemars(range(min = 0.5, max = 86_400))]
    pub timeout_s: f64,
    /// The same, for one that stands still
    #[default(144.0)]
    #[schemars(range(min = 0.5, max = 86_400))]
    pub stationary_timeout_s: f64,
    /// The most outside entities at one time, munitions too. PDUs of further ones are dropped
    #[default(4096)]
    #[schemars(range(min = 1, max = 20_000))]
    pub max_entities: usize,
    /// A detonation that is no direct hit destroys what is this close to it
    #[default(150.0)]
    #[schemars(range(min = 0, max = 100_000))]
    pub lethal_m: f64,
    /// Whether it flies and sends the mission's neutrals. Where two links use one mission, only one should
    #[default(true)]
    pub sends_neutrals: bool,
    /// Whether it begins frozen, and waits for a Start/Resume
    pub wait_for_start: bool,
}

/// Who we are in an exercise.
#[derive(Clone)]
pub struct Identity {
    pub settings: Settings,
    /// Our site and application.
    pub address: [u16; 2],
    /// Blue is friendly, which is 1, and Red is opposing, which is 2.
    pub force: u8,
    types: [EntityType; 4],
}

impl Identity {
    /// Red is side 0.
    pub fn new(settings: &Settings, side: usize) -> Result<Identity, BadSetting> {
        let read = |key: &str, text: &str| {
            let message = "an entity type is seven numbers, as in \"1.2.0.1.0.0.0\"".into();
            EntityType::parse(text).ok_or(BadSetting { key: format!("dis.{key}"), message })
        };
        let types = [
            read("aircraft_type", &settings.aircraft_type)?,
            read("missile_type", &settings.missile_type)?,
            read("site_type", &settings.site_type)?,
            read("neutral_type", &settings.neutral_type)?,
        ];
        let application = if settings.application == 0 { side as u16 + 1 } else { settings.application };
        Ok(Identity {
            settings: settings.clone(),
            address: [settings.site, application],
            force: 2 - side as u8,
            types,
        })
    }

    /// One that is on no side is a neutral.
    pub(crate) fn force_and_type_of(&self, entity: &Entity) -> (u8, EntityType) {
        entity.side.map_or((3, self.types[3]), |_| (self.force, self.type_of(entity.shape)))
    }

    pub(crate) fn type_of(&self, shape: Shape) -> EntityType {
        match shape {
            Shape::Missile => self.types[1],
            Shape::Site => self.types[2],
            _ => self.types[0],
        }
    }
}
