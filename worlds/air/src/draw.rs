//! A fight's aircraft, sites and weapons as the entities of a frame.

use crate::geometry::{Motion, bearing};
use crate::missile::Guidance;
use crate::world::Air;
use sparrer_world::{Entity, Shape};

fn entity(id: u32, shape: Shape, side: usize, Motion { position, velocity }: Motion) -> Entity {
    let (heading, speed) = (bearing(velocity), velocity.length());
    Entity {
        id,
        shape,
        side: Some(side as u8),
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
                target: aircraft.locked_target(),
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
