//! A fight's aircraft, sites and weapons as the entities of a frame, and how they are shown.

use crate::fight::Air;
use crate::geometry::{FT, KT, Motion, bearing};
use crate::settings::{NEUTRAL, Settings};
use crate::weapon::Guidance;
use sparrer_world::{Backdrop, Cockpit, Dial, Entity, Glyph, Look, Shape};

pub fn backdrop(Settings { red, blue, .. }: &Settings) -> Backdrop {
    let mut dials = vec![
        Dial::new("kt", "self.speed", ("", KT)),
        Dial::new("ft", "self.altitude", ("", FT)),
        Dial::new("missiles", "self.missiles", ("", 1.0)),
        Dial::new("fuel", "self.fuel", ("%", 0.01)),
    ];
    dials.extend((red.bombs > 0 || blue.bombs > 0).then(|| Dial::new("bombs", "self.bombs", ("", 1.0))));
    let alarms = [("threat", "missile"), ("spike", "locked"), ("paint", "scanned")];
    let identities = [("unknowns", "unknown"), ("neutrals", "neutral"), ("allies", "friendly")];
    let lists = ["hostiles", "friends", "unknowns", "neutrals", "allies"];
    Backdrop {
        looks: vec![
            lists.into_iter().fold(Look::new(Shape::Aircraft, Glyph::Aircraft), Look::sensed_as),
            Look::new(Shape::Site, Glyph::Site).sensed_as("sites"),
        ],
        pace: Some(10.0),
        caption: "a white missile needs its shooter; a yellow one guides itself".into(),
        cockpit: Cockpit {
            dials,
            alarms: alarms.map(|(thing, word)| (thing.into(), word.into())).into(),
            paces: vec![4.0, 1.0, 2.0, 8.0, 20.0],
            identities: identities.map(|(list, word)| (list.into(), word.into())).into(),
        },
        ..Backdrop::of_flights()
    }
}

fn entity(id: u32, shape: Shape, side: usize, Motion { position, velocity }: Motion) -> Entity {
    let (heading, speed) = (bearing(velocity), velocity.length());
    Entity {
        id,
        shape,
        side: (side != NEUTRAL).then_some(side as u8),
        x: position.x,
        y: position.y,
        altitude: position.z,
        heading,
        speed,
        ..Entity::default()
    }
}

impl Air {
    pub fn add_entities(&self, entities: &mut Vec<Entity>) {
        entities.extend((0..).zip(&self.aircraft).filter(|(_, aircraft)| aircraft.is_alive).map(
            |(id, aircraft)| Entity {
                target: aircraft.emission.map_or(aircraft.locked_target(), |(_, locks)| locks[0]),
                missiles: ((id as usize) < self.seated).then_some(aircraft.missiles),
                fuel: ((id as usize) < self.seated).then_some(aircraft.fuel),
                outside: self.visitors.key_of(id),
                ..entity(id, Shape::Aircraft, aircraft.side, aircraft.motion)
            },
        ));
        entities.extend(self.sites.iter().filter(|site| site.is_alive).map(|site| Entity {
            target: site.lock.filter(|lock| lock.is_held).map(|lock| lock.target),
            missiles: Some(site.missiles),
            outside: self.visitors.key_of(site.id),
            ..entity(site.id, Shape::Site, site.side, Motion { position: site.position, ..Motion::default() })
        }));
        let incoming = self.visitors.incoming.iter().map(|(key, incoming)| (&incoming.weapon, Some(*key)));
        entities.extend(self.weapons.iter().map(|weapon| (weapon, None)).chain(incoming).map(
            |(weapon, outside)| Entity {
                target: Some(weapon.target).filter(|target| *target != u32::MAX),
                outside,
                seeking: weapon.guidance != Guidance::Supported,
                ..entity(weapon.id, Shape::Missile, weapon.side, weapon.motion)
            },
        ));
    }
}
